/** Creates the shop types that an import names and the catalog lacks. */
import type { Connection } from 'mysql2/promise';
import { TransferError } from '../errors.ts';
import { MAX_TYPES, type TypeRecord } from '../records.ts';
import { execute, select } from './sql.ts';

export async function stagedTypes(connection: Connection): Promise<TypeRecord[]> {
  const types = await select<TypeRecord>(
    connection,
    `SELECT type AS name, MIN(type_id) AS id FROM import_shops
    WHERE type IS NOT NULL AND NOT only_if_stored GROUP BY type ORDER BY MIN(seq) LIMIT ${MAX_TYPES + 1}`,
  );
  if (types.length <= MAX_TYPES) return types;
  throw new TransferError(
    `The records have more than ${MAX_TYPES.toLocaleString('en')} different types. ` +
      'Choose another column with --map type=COLUMN, or none with --map type= alone.',
  );
}

/** Resolves to the number created. A type that exists stays as it is. */
export async function mergeTypes(
  connection: Connection,
  types: readonly TypeRecord[],
  options: { keepIds: boolean; dryRun: boolean },
): Promise<number> {
  if (types.length === 0) return 0;
  // The lock keeps a type from being renamed or deleted before its shops refer to it.
  const existing = await select<{ name: string }>(
    connection,
    `SELECT name FROM shop_types WHERE name IN (?) ${options.dryRun ? '' : 'LOCK IN SHARE MODE'}`,
    [types.map((type) => type.name)],
  );
  const names = new Set(existing.map(({ name }) => asCompared(name)));
  const missing = types.filter(({ name }) => isNew(names, asCompared(name)));
  if (missing.length === 0 || options.dryRun) return missing.length;

  const used = await select<{ id: number }>(connection, 'SELECT id FROM shop_types');
  const ids = new Set(used.map(({ id }) => id));
  const rows = missing.map(({ id, name, icon, sort }) => {
    const keepsId = options.keepIds && id !== null && isNew(ids, id);
    return [keepsId ? id : null, name, icon, sort ?? 0];
  });
  // Those with ids go first, so that the server's own ids are higher.
  rows.sort(([a], [b]) => Number(a === null) - Number(b === null));
  return execute(connection, 'INSERT INTO shop_types (id, name, icon, sort) VALUES ?', [rows]);
}

/** The column's collation ignores spaces at the end. */
function asCompared(name: string): string {
  return name.replace(/ +$/, '');
}

function isNew<T>(seen: Set<T>, value: T): boolean {
  return seen.size < seen.add(value).size;
}
