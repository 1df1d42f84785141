/**
 * Writes what is derived from shops, such as their search terms, so that SQL can filter by it.
 *
 * Deriving takes TypeScript, which writers in SQL and earlier releases do not run. So each shop has
 * a fingerprint of the values that it was derived from, and MySQL marks it as stale when its values
 * no longer fit (see `db/tables.ts`). What is derived is written with the fingerprint, from one read
 * under the shop's lock. The shop's `version` stays as it is.
 */
import { getTableName } from 'drizzle-orm';
import { type Connection, escape as quote, type RowDataPacket } from 'mysql2/promise';
import {
  DERIVE_STATE,
  fingerprint,
  insertStatement,
  searchTerms,
  searchWords,
  shops,
} from '../../db/index.ts';
import type { TermRow } from '../search/terms.ts';
import { newWordRows } from '../search/vocabulary.ts';
import { columnsOf, type Shop } from '../shops/model.ts';
import {
  DERIVED_COLUMNS,
  derivedValues,
  SOURCE_FIELDS,
  type Source,
  TABLE_DERIVERS,
} from './derivers.ts';

const SOURCE_COLUMNS = (
  ['id', 'sold', 'commentCount', ...SOURCE_FIELDS.flatMap(columnsOf)] as const
)
  .map((key) => `${shops[key].name} AS ${key}`)
  .join();

/** Keeps a transaction short, and a statement within `max_allowed_packet` for the wordiest shops. */
const BATCH_SIZE = 250;

export type WhenLocked = 'wait' | 'skip';

/**
 * Derives those of the shops that need it, in the connection's transaction, and says how many those
 * were. If there were any, the caller must log `DERIVED_TAG`.
 */
export function deriveShops(
  connection: Connection,
  ids: readonly number[],
  whenLocked: WhenLocked,
): Promise<number> {
  const batches = Array.from({ length: Math.ceil(ids.length / BATCH_SIZE) }, (_, index) =>
    ids.slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE),
  );
  return writeBatches(connection, lockStale(connection, batches, whenLocked), deriveAnew);
}

/** For a shop that the transaction has just inserted. The caller must log `DERIVED_TAG`. */
export async function deriveNew(connection: Connection, shop: Shop): Promise<void> {
  const { latitude = null, longitude = null } = shop.location ?? {};
  const batch = deriveAnew([{ ...shop, latitude, longitude }]);
  await connection.query(await withNewWords(connection, batch));
}

/** The last step of a bulk write: derives the shops that it has left stale. */
export async function deriveWritten(connection: Connection): Promise<void> {
  const batches = staleIds((statement) => connection.query(statement));
  await writeBatches(connection, lockStale(connection, batches, 'skip'), deriveAnew);
}

/**
 * Fills the derived tables for the shops that this transaction has added, all with ids above
 * `lastIdBefore`. It must have inserted them with their `DERIVED_COLUMNS` and their fingerprint.
 * Setting those afterwards would cost as much as the insert, and split every page of the table.
 */
export async function deriveAdded(connection: Connection, lastIdBefore: number): Promise<void> {
  // Every row refers to a shop that no one else can see, so MySQL need not look for it.
  await connection.query('SET foreign_key_checks = 0');
  try {
    await writeBatches(connection, readAdded(connection, lastIdBefore), insertRows);
  } finally {
    await connection.query('SET foreign_key_checks = 1');
  }
}

/** Others may add shops meanwhile. Theirs have no fingerprint, or else they have terms. */
async function* readAdded(connection: Connection, lastIdBefore: number): AsyncGenerator<Source[]> {
  for (let after = lastIdBefore; ; ) {
    const [sources] = await connection.query<(Source & RowDataPacket)[]>(
      `SELECT ${SOURCE_COLUMNS} FROM shops FORCE INDEX (PRIMARY)
      WHERE id > ${after} AND derived_from IS NOT NULL
        AND (SELECT 1 FROM search_terms FORCE INDEX (PRIMARY) WHERE shop_id = id LIMIT 1) IS NULL
      ORDER BY id LIMIT ${BATCH_SIZE}`,
    );
    yield sources;
    if (sources.length < BATCH_SIZE) return;
    after = (sources.at(-1) as Source).id;
  }
}

async function* lockStale(
  connection: Connection,
  batches: AsyncIterable<readonly number[]> | Iterable<readonly number[]>,
  whenLocked: WhenLocked,
): AsyncGenerator<Source[]> {
  for await (const ids of batches) {
    // MySQL refuses to lock a JSON_TABLE, and MariaDB has no `OF`.
    const [sources] = await connection.query<(Source & RowDataPacket)[]>(
      `SELECT ${SOURCE_COLUMNS} FROM ${rowsOf('shops', 'id', ids)}
      WHERE derive_state <> ${DERIVE_STATE.current}
      FOR UPDATE /*!80001 OF shops */ ${whenLocked === 'skip' ? 'SKIP LOCKED' : ''}`,
    );
    yield sources;
  }
}

/** The ids of the stale shops, a batch at a time. It takes no locks. */
export async function* staleIds(
  query: (statement: string) => Promise<unknown>,
): AsyncGenerator<number[]> {
  for (let after = 0; ; ) {
    const [rows] = (await query(
      `SELECT id FROM shops FORCE INDEX (by_derive_state)
      WHERE derive_state = ${DERIVE_STATE.stale} AND id > ${after} ORDER BY id LIMIT ${BATCH_SIZE}`,
    )) as [{ id: number }[]];
    const ids = rows.map(({ id }) => id);
    if (ids.length > 0) yield ids;
    if (ids.length < BATCH_SIZE) return;
    after = ids.at(-1) as number;
  }
}

interface Batch {
  readonly statements: string;
  readonly terms: readonly TermRow[];
}

/** Each batch is worked out while MySQL writes the one before. Resolves to the number of shops. */
async function writeBatches(
  connection: Connection,
  batches: AsyncIterable<readonly Source[]>,
  workOut: (sources: readonly Source[]) => Batch,
): Promise<number> {
  let derived = 0;
  let unwritten: Batch | undefined;
  for await (const sources of batches) {
    if (sources.length === 0) continue;
    const writing = unwritten && connection.query(await withNewWords(connection, unwritten));
    [unwritten] = await Promise.all([Promise.resolve(sources).then(workOut), writing]);
    derived += sources.length;
  }
  if (unwritten) await connection.query(await withNewWords(connection, unwritten));
  return derived;
}

async function withNewWords(connection: Connection, { statements, terms }: Batch): Promise<string> {
  return insertStatement(searchWords, await newWordRows(connection, terms)) + statements;
}

function insertRows(sources: readonly Source[]): Batch {
  let statements = '';
  let terms: readonly TermRow[] = [];
  for (const { table, rows: rowsOfShop } of TABLE_DERIVERS) {
    const rows = sources.flatMap(rowsOfShop);
    statements += insertStatement(table, rows);
    if (table === searchTerms) terms = rows as TermRow[];
  }
  return { statements, terms };
}

/** Replaces the shops' rows in the derived tables, and sets their columns and fingerprints. */
function deriveAnew(sources: readonly Source[]): Batch {
  const ids = sources.map(({ id }) => id);
  const deletes = TABLE_DERIVERS.map(({ table }) => getTableName(table)).map(
    (name) => `DELETE ${name} FROM ${rowsOf(name, 'shop_id', ids)};`,
  );
  // `place` counts the ids from 1, and so picks each shop's value from a list.
  const values = sources.map(derivedValues);
  const assignments = DERIVED_COLUMNS.map(
    ({ name }, index) => `${name} = ELT(place, ${values.map((row) => quote(row[index]))})`,
  );
  const update = `UPDATE ${rowsOf('shops', 'id', ids)}
    SET ${assignments}, derived_from = ${fingerprint()}`;
  const { statements, terms } = insertRows(sources);
  return { statements: deletes.join('') + statements + update, terms };
}

/** Touches only these rows. `IN (…)` scans a small table, and waits for any row that is locked. */
function rowsOf(table: string, column: string, ids: readonly number[]): string {
  return `JSON_TABLE('[${ids}]', '$[*]'
      COLUMNS (place FOR ORDINALITY, wanted_id BIGINT UNSIGNED PATH '$')) wanted
    STRAIGHT_JOIN ${table} FORCE INDEX (PRIMARY) ON ${table}.${column} = wanted_id`;
}
