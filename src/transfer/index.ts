export { exportShops } from './export.ts';
export { importHmdp } from './hmdp/index.ts';
export { type FileImportOptions, importFile } from './import-file.ts';
export type { ImportSummary } from './intake.ts';
export type { Step } from './job.ts';
export { describeSummary } from './report.ts';
