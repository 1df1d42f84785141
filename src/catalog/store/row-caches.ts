/** Caches of a table's rows by a column. They follow every write with nothing more to declare. */
import { type Column, getTableName, sql } from 'drizzle-orm';
import { getTableConfig, type MySqlTable } from 'drizzle-orm/mysql-core';
import { escapeId, escape as quote } from 'mysql2/promise';
import type { Cache, PlainKey } from '../../cache/index.ts';
import type { Db, RawRow } from '../../db/index.ts';
import { versionOf } from './cache-options.ts';
import type { CatalogCacheOptions, DefineCache } from './define-cache.ts';
import type { Model } from './model.ts';

export type OddValue = {
  readonly table: string;
  /** The row's `id`, if it has such a column. */
  readonly id: unknown;
  readonly column: string;
};

const MAX_KEYS_IN_UNION = 100;

type Options<K, V> = Omit<CatalogCacheOptions<K, V>, 'load' | 'rows'>;

export interface RowCaches {
  /** The row that has a key in a unique column. */
  one<K extends PlainKey, T>(model: Model<T>, by: Column, options: Options<K, T>): Cache<K, T>;
  /**
   * All rows that have a key in a column, in the order of their primary key. A key without rows has
   * an empty list, which is cached for longer than a null.
   */
  many<K extends PlainKey, T>(
    model: Model<T>,
    by: Column,
    options: Options<K, readonly T[]>,
  ): Cache<K, readonly T[]>;
}

export function rowCaches(define: DefineCache, onOddValue: (odd: OddValue) => void): RowCaches {
  function defineBy<K extends PlainKey, T, V>(
    model: Model<T>,
    by: Column,
    options: Options<K, V>,
    toValue: (rows: T[]) => V | undefined,
  ): Cache<K, V> {
    const table = getTableName(model.table);
    const order = orderOf(model.table as MySqlTable, by);
    const read = (row: RawRow): T =>
      model.fromRow(row, ({ name }) => onOddValue({ table, id: row.id, column: name }));
    return define<K, V>({
      version: versionOf(model.columns),
      ...(!isInteger(by) && { maxBatchSize: MAX_KEYS_IN_UNION }),
      ...options,
      rows: { table, column: by.name },
      async load(db, keys) {
        const rows = await selectByKeys(db, model.select, by, keys, order);
        return new Map(keys.map((key, index) => [key, toValue(rows[index]?.map(read) ?? [])]));
      },
    });
  }
  return {
    one: (model, by, options) => defineBy(model, by, options, ([row]) => row),
    many: (model, by, options) => defineBy(model, by, options, (rows) => rows),
  };
}

function isInteger(column: Column): boolean {
  return /^(?:\w*int|serial|boolean)\b/.test(column.getSQLType());
}

/** The rows of each key, in one statement. */
async function selectByKeys(
  db: Db,
  select: string,
  by: Column,
  keys: readonly PlainKey[],
  order: string,
): Promise<RawRow[][]> {
  const column = escapeId(by.name);
  const literals = keys.map((key) => (typeof key === 'string' ? quote(key) : String(key)));
  // Only MySQL knows which texts its collation takes for equal, so it says whose row each one is.
  const ofKey = (literal: string, index: number): string =>
    `select ${index} as \`key index\`, found.* from (${select} where ${column} = ${literal}) found`;
  const byInteger = isInteger(by);
  const statement = byInteger
    ? `${select} where ${column} in (${literals})`
    : literals.map(ofKey).join(' union all ');
  const [rows] = await db.execute(sql.raw(statement + order));

  const indexOf = new Map(keys.map((key, index) => [String(key), index]));
  const byKey = keys.map((): RawRow[] => []);
  for (const row of rows as unknown as RawRow[]) {
    byKey[(byInteger ? indexOf.get(String(row[by.name])) : row['key index']) as number]?.push(row);
  }
  return byKey;
}

function orderOf(table: MySqlTable, by: Column): string {
  if (by.primary) return '';
  const { columns, primaryKeys } = getTableConfig(table);
  const order = (primaryKeys[0]?.columns ?? columns.filter(({ primary }) => primary)).map(
    // A bigint is selected as text.
    ({ name, dataType }) =>
      dataType === 'bigint' ? `cast(${escapeId(name)} as decimal(20))` : escapeId(name),
  );
  return order.length > 0 ? ` order by ${order}` : '';
}
