/** A catalog with one running instance, and imports into it. */
import { onTestFinished } from 'vitest';
import { type FileImportOptions, importFile } from '../../src/transfer/index.ts';
import { createFleet } from '../support/catalog.ts';
import { type Content, streamOf } from './reading.ts';

export async function openTestCatalog(options: { shops?: number } = {}) {
  const fleet = await createFleet(options);
  onTestFinished(() => fleet.close());
  const instance = await fleet.start();
  return {
    fleet,
    instance,
    import: (content: Content, importOptions?: FileImportOptions) =>
      importFile(instance, streamOf(content), importOptions),
    /** Straight from MySQL, in the order of their ids. */
    shops: (columns = 'name') => fleet.sql(`SELECT ${columns} FROM shops ORDER BY id`),
    count: async (table = 'shops') => (await fleet.sql(`SELECT COUNT(*) AS n FROM ${table}`))[0].n,
  };
}

export const rows = (count: number, row: (n: number) => string) =>
  Array.from({ length: count }, (_, index) => `${row(index + 1)}\n`).join('');
