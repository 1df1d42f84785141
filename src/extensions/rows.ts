/** The caches behind `rows(column, value)`: one for each column, defined when it is first asked for. */
import { type Column, getTableColumns, getTableName, is, type SQL, sql } from 'drizzle-orm';
import { getTableConfig, MySqlColumn } from 'drizzle-orm/mysql-core';
import type { Cache, Inspection } from '../cache/index.ts';
import { type CatalogContext, type DefineCache, versionOf } from '../catalog/index.ts';
import type { Db } from '../db/index.ts';

type Row = Readonly<Record<string, unknown>>;
type Key = string | number | bigint;

/** Text is compared with every key of its batch, so the work grows with the square of this. */
const MAX_TEXT_KEYS = 100;
const MAX_NUMBER_KEYS = 1_000;

export class RowCaches {
  readonly #define: DefineCache;
  readonly #byColumn = new Map<MySqlColumn, Cache<Key, readonly Row[]>>();

  constructor(define: DefineCache) {
    this.#define = define;
  }

  async read(
    { reader }: CatalogContext,
    column: MySqlColumn,
    value: unknown,
  ): Promise<readonly Row[]> {
    const cache = this.#byColumn.get(column) ?? this.#add(column);
    const key = keyOf(column, value);
    return key === undefined ? [] : ((await reader.get(cache, key)) ?? []);
  }

  /** Undefined unless the name is that of a key, as in `reviews.shop_id:7`. */
  inspect(name: string): Promise<Inspection<unknown>> | undefined {
    const [column, cache] =
      [...this.#byColumn].find(([, each]) => name.startsWith(`${each.name}:`)) ?? [];
    const text = name.slice(name.indexOf(':') + 1);
    const key = column && isNumeric(column) ? keyOf(column, text) : text;
    return key === undefined ? undefined : cache?.inspect(key);
  }

  #add(column: MySqlColumn): Cache<Key, readonly Row[]> {
    if (!is(column, MySqlColumn)) {
      throw new TypeError('rows takes a column and a value, as in rows(reviews.shopId, 7).');
    }
    const table = getTableName(column.table);
    const version = versionOf(getTableColumns(column.table));
    const name = `${table}.${column.name}`.replaceAll(/[^\w.-]/g, '_');
    // Two extensions may each declare the table.
    const twins = [...this.#byColumn.values()].filter((cache) => cache.name.split('-')[0] === name);
    const cache = this.#define<Key, readonly Row[]>({
      name: twins.length > 0 ? `${name}-${twins.length}` : name,
      rows: { table, column: column.name },
      version,
      maxBatchSize: isNumeric(column) ? MAX_NUMBER_KEYS : MAX_TEXT_KEYS,
      load: (db, keys) => load(db, column, keys),
    });
    this.#byColumn.set(column, cache);
    return cache;
  }
}

function isNumeric({ dataType }: Column): boolean {
  return dataType === 'number' || dataType === 'bigint' || dataType === 'boolean';
}

/** Undefined if no row can have the value. An `ID` is text, and MySQL would take "7up" for 7. */
function keyOf(column: MySqlColumn, value: unknown): Key | undefined {
  if (value === null || value === undefined) return undefined;
  if (isNumeric(column)) {
    const text = String(typeof value === 'boolean' ? Number(value) : value);
    if (!/^-?\d+(\.\d+)?$/.test(text)) return undefined;
    const isExact = text.includes('.') || Number.isSafeInteger(Number(text));
    return isExact ? Number(text) : BigInt(text);
  }
  const stored = column.mapToDriverValue(value);
  if (typeof stored !== 'object') return String(stored);
  throw new TypeError(`rows finds numbers, text and times, which ${column.name} is not. Use db.`);
}

/** A key with no rows gets an empty list, so that it lives as long as any other value. */
async function load(db: Db, column: MySqlColumn, keys: Key[]): Promise<Map<Key, Row[]>> {
  const { columns, primaryKeys } = getTableConfig(column.table);
  const order = primaryKeys[0]?.columns ?? columns.filter(({ primary }) => primary);
  const fields = Object.entries(getTableColumns(column.table)).map(([key, each]) => [
    key,
    // The driver would round it.
    each.dataType === 'bigint' ? sql`cast(${each} as char)`.mapWith(BigInt) : each,
  ]);
  // Only the server knows which texts its collation takes for equal. It says so, a digit a key.
  const isEqual = keys.map((key) => sql`${column} = ${key}`);
  const match: SQL<string> = isNumeric(column)
    ? sql`cast(${column} as char)`
    : sql`concat(${sql.join(isEqual, sql`, `)})`;
  const found = await db
    .select({ row: Object.fromEntries(fields), match: match.mapWith(String) })
    .from(column.table)
    .where(sql`${column} in ${keys}`)
    .orderBy(...order);

  const byKey = new Map(keys.map((key): [Key, Row[]] => [key, []]));
  for (const { row, match } of found) {
    const matched = isNumeric(column)
      ? [keyOf(column, match)]
      : keys.filter((_, at) => match[at] === '1');
    for (const key of matched) byKey.get(key as Key)?.push(row as Row);
  }
  return byKey;
}
