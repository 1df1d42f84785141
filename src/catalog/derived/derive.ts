/**
 * Writes what is derived from shops, such as their search terms, so that SQL can filter by it.
 *
 * Deriving takes TypeScript, which writers in SQL do not run. So each shop has a fingerprint of the
 * values that it was derived from, and MySQL marks it as stale when its values no longer fit (see
 * `db/tables.ts`). That one is copied and restored with the row, so the derived tables keep another,
 * in `derived_shops`. Both are written from one read under the shop's lock. The shop's `version`
 * stays as it is.
 */
import { isDeepStrictEqual } from 'node:util';
import { type Connection, escape as quote, type RowDataPacket } from 'mysql2/promise';
import type { RowChange } from '../../cache/index.ts';
import { DERIVE_STATE, fingerprint, ROWS_FINGERPRINT, shops } from '../../db/index.ts';
import { describeTermsChange } from '../search/changes.ts';
import { insertNewWords } from '../search/vocabulary.ts';
import { columnsOf } from '../shops/model.ts';
import {
  COLUMN_SOURCES,
  DERIVED_COLUMNS,
  type DerivedRows,
  derivedRows,
  derivedValues,
  ROW_SOURCES,
  type Source,
} from './derivers.ts';
import { BATCH_SIZE, batchesOf, staleIds } from './outdated.ts';

export type WhenLocked = 'wait' | 'skip';

type SourceRow = Source & RowDataPacket & { readonly fingerprint: number };

/** What the derived tables hold for a shop, or should. */
interface ShopRows extends DerivedRows {
  readonly id: number;
  /** Undefined if `derived_shops` has no row for it. */
  fingerprint: number | null | undefined;
}

/** With these in its change, a list can tell that a shop whose hours were derived is not in it. */
const LISTED_BY = [
  'id',
  'typeId',
  'area',
  'city',
  'latitude',
  'longitude',
  'featured',
  'sold',
  'commentCount',
  'score',
  'avgPrice',
  'createdAt',
] as const;
const SOURCE_COLUMNS = [
  ...new Set([...LISTED_BY, ...[...ROW_SOURCES, ...COLUMN_SOURCES].flatMap(columnsOf)]),
]
  .map((key) => `${shops[key].name} AS ${key}`)
  .concat(`${ROWS_FINGERPRINT} AS fingerprint`)
  .join();
const COLUMN_NAMES = DERIVED_COLUMNS.map(({ name }) => name);

/**
 * Brings what is derived from these shops up to date, in the connection's transaction, and removes
 * it for those that are gone. Resolves to the changes that the caller must report.
 */
export async function deriveShops(
  connection: Connection,
  ids: readonly number[],
  whenLocked: WhenLocked,
): Promise<RowChange[]> {
  const changes: RowChange[] = [];
  for (const batch of batchesOf(ids)) {
    changes.push(...(await deriveBatch(connection, batch, whenLocked)));
  }
  return changes;
}

/** The last step of a bulk write: derives the shops that it has left stale. */
export async function deriveWritten(connection: Connection): Promise<void> {
  for await (const ids of staleIds((statement) => connection.query(statement))) {
    await deriveBatch(connection, ids, 'skip');
  }
}

/**
 * Fills the derived tables for the shops that this transaction has added, all with ids above
 * `lastIdBefore`. It must have inserted them with their `DERIVED_COLUMNS` and their fingerprint.
 * Setting those afterwards would cost as much as the insert, and split every page of the table.
 */
export async function deriveAdded(connection: Connection, lastIdBefore: number): Promise<void> {
  // Each batch is worked out while MySQL writes the one before.
  const workOut = (sources: readonly SourceRow[]): string => inserts(sources.map(wantedRows));
  let unwritten = '';
  for (let after: number | undefined = lastIdBefore; after !== undefined; ) {
    // Others may add shops meanwhile. Theirs have no fingerprint, or else they are derived.
    const [sources]: [SourceRow[], unknown] = await connection.query<SourceRow[]>(
      `SELECT ${SOURCE_COLUMNS} FROM shops FORCE INDEX (PRIMARY)
      WHERE id > ${after} AND derived_from IS NOT NULL
        AND (SELECT 1 FROM derived_shops WHERE shop_id = id) IS NULL
      ORDER BY id LIMIT ${BATCH_SIZE}`,
    );
    const writing: Promise<unknown> | '' = unwritten && connection.query(unwritten);
    [unwritten] = await Promise.all([Promise.resolve(sources).then(workOut), writing]);
    after = sources[BATCH_SIZE - 1]?.id;
  }
  if (unwritten) await connection.query(unwritten);
}

async function deriveBatch(
  connection: Connection,
  ids: readonly number[],
  whenLocked: WhenLocked,
): Promise<RowChange[]> {
  const { sources, goneIds, storedOf } = await lockAndRead(connection, ids, whenLocked);
  const changes: RowChange[] = [];
  const differing: ShopRows[] = [];
  for (const wanted of [...sources.map(wantedRows), ...goneIds.map(noRows)]) {
    const stored = storedOf(wanted.id);
    const ofShop = rowChanges(stored, wanted);
    if (ofShop.length > 0 || stored.fingerprint !== wanted.fingerprint) differing.push(wanted);
    changes.push(...ofShop);
  }
  const stale: SourceRow[] = [];
  for (const source of sources) {
    const ofColumns = columnChanges(source);
    if (ofColumns.length > 0 || source.derive_state !== DERIVE_STATE.current) stale.push(source);
    changes.push(...ofColumns);
  }

  const statements = deletes(differing) + inserts(differing) + update(stale);
  if (statements) await connection.query(statements);
  return changes;
}

/** A shop that is gone has no row to lock, so its row of `derived_shops` is locked as well. */
async function lockAndRead(
  connection: Connection,
  ids: readonly number[],
  whenLocked: WhenLocked,
): Promise<{ sources: SourceRow[]; goneIds: number[]; storedOf(id: number): ShopRows }> {
  // MySQL refuses to lock a JSON_TABLE, and MariaDB has no `OF`.
  const locking = (table: string, column: string): string => `FROM ${rowsOf(table, column, ids)}
    FOR UPDATE /*!80001 OF ${table} */ ${whenLocked === 'skip' ? 'SKIP LOCKED' : ''}`;
  const [[sources = [], derived = [], existing = [], terms = [], tags = []]] =
    await connection.query<RowDataPacket[][]>(
      `SELECT ${SOURCE_COLUMNS}, derive_state, ${COLUMN_NAMES} ${locking('shops', 'id')};
    SELECT shop_id, fingerprint ${locking('derived_shops', 'shop_id')};
    SELECT id FROM shops WHERE id IN (${ids});
    SELECT shop_id, term, tier FROM search_terms WHERE shop_id IN (${ids});
    SELECT shop_id, tag FROM shop_tags WHERE shop_id IN (${ids})`,
    );
  const stored = new Map(ids.map((id) => [id, noRows(id)]));
  const storedOf = (id: number): ShopRows => stored.get(id) as ShopRows;
  for (const { shop_id, fingerprint } of derived) storedOf(shop_id).fingerprint = fingerprint;
  for (const { shop_id, term, tier } of terms) storedOf(shop_id).terms.set(String(term), tier);
  for (const { shop_id, tag } of tags) storedOf(shop_id).tags.push(String(tag));
  const existingIds = new Set(existing.map(({ id }) => id));
  const goneIds = derived.map(({ shop_id }) => shop_id).filter((id) => !existingIds.has(id));
  return { sources: sources as SourceRow[], goneIds, storedOf };
}

function noRows(id: number): ShopRows {
  return { id, fingerprint: undefined, terms: new Map(), tags: [] };
}

function wantedRows(source: SourceRow): ShopRows {
  return { id: source.id, fingerprint: source.fingerprint, ...derivedRows(source) };
}

/** A change to a shop's terms is reported as one to its row of `derived_shops`. */
function rowChanges(stored: ShopRows, wanted: ShopRows): RowChange[] {
  // Without that row locked, another transaction may be removing the rows that were read.
  const { terms, tags } = stored.fingerprint === undefined ? noRows(stored.id) : stored;
  const row = { shop_id: wanted.id };
  const detail = describeTermsChange(terms, wanted.terms);
  const only = (own: readonly string[], other: readonly string[]): RowChange['before'][] =>
    own.filter((tag) => !other.includes(tag)).map((tag) => ({ ...row, tag }));
  const ofTerms = { before: row, after: row, changed: ['fingerprint'], detail };
  return [
    ...(detail ? [{ table: 'derived_shops', ...ofTerms }] : []),
    ...only(stored.tags, wanted.tags).map((before) => ({ table: 'shop_tags', before })),
    ...only(wanted.tags, tags).map((after) => ({ table: 'shop_tags', after })),
  ];
}

function columnChanges(source: SourceRow): RowChange[] {
  const values = derivedValues(source);
  const changed = COLUMN_NAMES.filter((name, at) => !isDeepStrictEqual(source[name], values[at]));
  const row = Object.fromEntries(LISTED_BY.map((key) => [shops[key].name, source[key]]));
  return changed.length > 0 ? [{ table: 'shops', before: row, after: row, changed }] : [];
}

function deletes(rows: readonly ShopRows[]): string {
  if (rows.length === 0) return '';
  const ids = rows.map(({ id }) => id);
  return ['derived_shops', 'search_terms', 'shop_tags']
    .map((table) => `DELETE ${table} FROM ${rowsOf(table, 'shop_id', ids)};`)
    .join('');
}

function inserts(rows: readonly ShopRows[]): string {
  const values = { derived_shops: [], search_terms: [], shop_tags: [] } as Record<
    'derived_shops' | 'search_terms' | 'shop_tags',
    string[]
  >;
  const shopIdByTerm = new Map<string, number>();
  for (const { id, fingerprint, terms, tags } of rows) {
    if (fingerprint !== undefined) values.derived_shops.push(`(${id},${fingerprint})`);
    for (const tag of tags) values.shop_tags.push(`(${id},${quote(tag)})`);
    for (const [term, tier] of terms) {
      values.search_terms.push(`(${id},${quote(term)},${tier})`);
      shopIdByTerm.set(term, id);
    }
  }
  return Object.entries(values)
    .map(([table, list]) => (list.length > 0 ? `INSERT INTO ${table} VALUES ${list};` : ''))
    .concat(insertNewWords(shopIdByTerm))
    .join('');
}

/** Sets the shops' derived columns and their fingerprints. */
function update(sources: readonly Source[]): string {
  if (sources.length === 0) return '';
  const values = sources.map(derivedValues);
  // `place` counts the ids from 1, and so picks each shop's value from a list.
  const assignments = COLUMN_NAMES.map(
    (name, index) => `${name} = ELT(place, ${values.map((row) => quote(row[index]))})`,
  );
  const ids = sources.map(({ id }) => id);
  return `UPDATE ${rowsOf('shops', 'id', ids)} SET ${assignments}, derived_from = ${fingerprint()}`;
}

/** Touches only these rows. `IN (…)` scans a small table, and waits for any row that is locked. */
function rowsOf(table: string, column: string, ids: readonly number[]): string {
  return `JSON_TABLE('[${ids}]', '$[*]'
      COLUMNS (place FOR ORDINALITY, wanted_id BIGINT UNSIGNED PATH '$')) wanted
    STRAIGHT_JOIN ${table} FORCE INDEX (PRIMARY) ON ${table}.${column} = wanted_id`;
}
