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
  FINGERPRINT,
  insertStatement,
  searchTerms,
  searchWords,
  shops,
} from '../../db/index.ts';
import type { TermRow } from '../search/terms.ts';
import { newWordRows } from '../search/vocabulary.ts';
import { columnsOf } from '../shops/model.ts';
import { COLUMN_DERIVERS, SOURCE_FIELDS, type Source, TABLE_DERIVERS } from './derivers.ts';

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
  return deriveBatches(connection, batches, whenLocked);
}

/** The last step of a bulk write: derives all that it has added or changed. */
export async function deriveWritten(connection: Connection): Promise<void> {
  // Every row refers to a shop that this transaction has locked, so MySQL need not look for it.
  await connection.query('SET foreign_key_checks = 0');
  try {
    for (const state of [DERIVE_STATE.adding, DERIVE_STATE.stale]) {
      const batches = idsInState((statement) => connection.query(statement), state);
      await deriveBatches(connection, batches, 'skip');
    }
  } finally {
    await connection.query('SET foreign_key_checks = 1');
  }
}

/** Each batch is worked out while MySQL writes the one before. */
async function deriveBatches(
  connection: Connection,
  batches: AsyncIterable<readonly number[]> | Iterable<readonly number[]>,
  whenLocked: WhenLocked,
): Promise<number> {
  let derived = 0;
  let unwritten: Batch | undefined;
  for await (const ids of batches) {
    const sources = await lockSources(connection, ids, whenLocked);
    if (sources.length === 0) continue;
    const writing = unwritten && connection.query(await withNewWords(connection, unwritten));
    [unwritten] = await Promise.all([Promise.resolve(sources).then(workOut), writing]);
    derived += sources.length;
  }
  if (unwritten) await connection.query(await withNewWords(connection, unwritten));
  return derived;
}

type LockedSource = Source & { readonly state: number };

async function lockSources(
  connection: Connection,
  ids: readonly number[],
  whenLocked: WhenLocked,
): Promise<LockedSource[]> {
  // MySQL refuses to lock a JSON_TABLE, and MariaDB has no `OF`.
  const [sources] = await connection.query<(LockedSource & RowDataPacket)[]>(
    `SELECT ${SOURCE_COLUMNS}, derive_state AS state FROM ${rowsOf('shops', 'id', ids)}
    WHERE derive_state <> ${DERIVE_STATE.current}
    FOR UPDATE /*!80001 OF shops */ ${whenLocked === 'skip' ? 'SKIP LOCKED' : ''}`,
  );
  return sources;
}

/** The ids of the shops in a state, a batch at a time. It takes no locks. */
export async function* idsInState(
  query: (statement: string) => Promise<unknown>,
  state: number,
): AsyncGenerator<number[]> {
  for (let after = 0; ; ) {
    const [rows] = (await query(
      `SELECT id FROM shops FORCE INDEX (by_derive_state)
      WHERE derive_state = ${state} AND id > ${after} ORDER BY id LIMIT ${BATCH_SIZE}`,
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

function workOut(sources: readonly LockedSource[]): Batch {
  const existing = sources.filter(({ state }) => state !== DERIVE_STATE.adding).map(({ id }) => id);
  let statements = '';
  let terms: readonly TermRow[] = [];
  for (const { table, rows: rowsOfShop } of TABLE_DERIVERS) {
    const name = getTableName(table);
    const rows = sources.flatMap(rowsOfShop);
    if (existing.length > 0)
      statements += `DELETE ${name} FROM ${rowsOf(name, 'shop_id', existing)};`;
    statements += insertStatement(table, rows);
    if (table === searchTerms) terms = rows as TermRow[];
  }
  return { statements: statements + updateStatement(sources), terms };
}

async function withNewWords(connection: Connection, { statements, terms }: Batch): Promise<string> {
  return insertStatement(searchWords, await newWordRows(connection, terms)) + statements;
}

function updateStatement(sources: readonly Source[]): string {
  // `place` counts the ids from 1, and so picks each shop's value from a list.
  const assignments = COLUMN_DERIVERS.flatMap(({ columns, values }) => {
    const rows = sources.map(values);
    return columns.map(
      ({ name }, index) => `${name} = ELT(place, ${rows.map((row) => quote(row[index]))})`,
    );
  });
  const ids = sources.map(({ id }) => id);
  return `UPDATE ${rowsOf('shops', 'id', ids)}
    SET ${[...assignments, `derived_from = ${FINGERPRINT}`].join()}`;
}

/** Touches only these rows. `IN (…)` scans a small table, and waits for any row that is locked. */
function rowsOf(table: string, column: string, ids: readonly number[]): string {
  return `JSON_TABLE('[${ids}]', '$[*]'
      COLUMNS (place FOR ORDINALITY, wanted_id BIGINT UNSIGNED PATH '$')) wanted
    STRAIGHT_JOIN ${table} FORCE INDEX (PRIMARY) ON ${table}.${column} = wanted_id`;
}
