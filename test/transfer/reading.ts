/** Reads a file's text as an import does, without a database. */
import { Readable } from 'node:stream';
import { describeProblems } from '../../src/transfer/errors.ts';
import type { FileImportOptions } from '../../src/transfer/index.ts';
import { Interpreter } from '../../src/transfer/interpret/index.ts';
import { headerScore } from '../../src/transfer/interpret/mapping.ts';
import { openSource } from '../../src/transfer/read/index.ts';
import type { ShopValues } from '../../src/transfer/records.ts';
import { describeMapping } from '../../src/transfer/report.ts';

export type Content = string | Uint8Array | Iterable<Uint8Array>;

export function streamOf(content: Content) {
  if (typeof content === 'string') return Readable.from([Buffer.from(content)]);
  return Readable.from(content instanceof Uint8Array ? [content] : content);
}

export async function read(content: Content, options: FileImportOptions = {}) {
  const score = headerScore(options.map ?? {});
  const source = await openSource(streamOf(content), { format: 'csv', ...options }, score);
  const interpreter = new Interpreter(source, options);
  const shops: ShopValues[] = [];
  const problems: string[] = [];
  const notes: string[] = [];
  for await (const batch of source.batches) {
    interpreter.prepare(batch);
    for (const record of batch) {
      const reading = interpreter.read(record);
      notes.push(...reading.notes.map((note) => note.join(': ')));
      if (reading.leftOut) notes.push(reading.leftOut);
      else if (reading.problems.length === 0) shops.push(reading.values);
      else problems.push(`${record.line}: ${describeProblems(reading.problems)}`);
    }
  }
  interpreter.check();
  const mapping = interpreter.mapping && describeMapping(source, interpreter.mapping);
  return { shops, problems, notes, mapping };
}

/** Reads a table of one shop a cell, with the cells under `header`. */
export function readColumn(header: string, cells: string[], options?: FileImportOptions) {
  const rows = cells.map((cell) => `Shop,"${cell.replaceAll('"', '""')}"`);
  return read([`name,"${header}"`, ...rows].join('\n'), options);
}

export const jsonLines = (...records: unknown[]) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');
