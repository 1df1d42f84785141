/** The caches behind `rows(column, value)`: one for each column, defined when it is first asked for. */
import { type Column, getTableName, is } from 'drizzle-orm';
import { MySqlColumn } from 'drizzle-orm/mysql-core';
import type { Cache, Inspection } from '../cache/index.ts';
import { type CatalogContext, modelOf } from '../catalog/index.ts';

type Row = Readonly<Record<string, unknown>>;
type Key = string | number | bigint;

export class RowCaches {
  readonly #byColumn = new Map<MySqlColumn, Cache<Key, readonly Row[]>>();

  async read(
    { store, reader }: CatalogContext,
    column: MySqlColumn,
    value: unknown,
  ): Promise<readonly Row[]> {
    const cache = this.#byColumn.get(column) ?? this.#add(store, column);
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

  #add({ defineRows }: CatalogContext['store'], column: MySqlColumn): Cache<Key, readonly Row[]> {
    if (!is(column, MySqlColumn)) {
      throw new TypeError('rows takes a column and a value, as in rows(reviews.shopId, 7).');
    }
    const table = getTableName(column.table);
    const name = `${table}.${column.name}`.replaceAll(/[^\w.-]/g, '_');
    // Two extensions may each declare the table.
    const twins = [...this.#byColumn.values()].filter((cache) => cache.name.split('-')[0] === name);
    const cache = defineRows.many<Key, Row>(modelOf(column.table), column, {
      name: twins.length > 0 ? `${name}-${twins.length}` : name,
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
