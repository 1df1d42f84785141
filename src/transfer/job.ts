/** What every import and export is given. */
import type { Catalog } from '../catalog/index.ts';
import type { Database } from '../db/index.ts';

export interface Services {
  readonly database: Database;
  readonly catalog: Catalog;
}

export type Step = 'reading' | 'waiting' | 'merging' | 'writing';

export interface JobOptions {
  readonly signal?: AbortSignal | undefined;
  /** `done` runs from 0 to 1 in each step, and stays at 0 where the end is not known. */
  readonly onProgress?: ((step: Step, done: number) => void) | undefined;
}
