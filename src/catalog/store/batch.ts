/**
 * The changes of one transaction to rows that it has locked. Writes plan theirs one after another,
 * each seeing the rows as those before it will leave them. All then go to MySQL together.
 *
 * What is reported to the cache is the rows as they were locked and as they are read back, never the
 * plan: MySQL may store a value differently from how it was given.
 */
import { type Column, getTableColumns, getTableName } from 'drizzle-orm';
import { type Connection, escapeId, escape as quote, type SqlValue } from 'mysql2/promise';
import type { Changes } from '../../cache/index.ts';
import type { RawRow } from '../../db/index.ts';
import type { Model } from './model.ts';
import { runAll } from './run-all.ts';

/** The model of a table whose primary key is `id`. */
export interface WritableModel<T> extends Model<T> {
  /** By the keys of `columns`. Default: the values as they are. */
  toColumns?(values: Partial<T>): Record<string, unknown>;
  /** Brings what is derived from the rows up to date. It is also given those that did not change. */
  derive?(connection: Connection, changes: Changes, rows: readonly Written[]): Promise<void>;
}

/** `before` is undefined for a new row, and `after` for a deleted one. */
export interface Written {
  before: RawRow | undefined;
  after: RawRow | undefined;
}

/** Can be called once the batch has run. */
export type Later<T> = () => T;

interface Tracked<T> extends Written {
  /** As the writes so far will leave it. */
  planned: T | undefined;
  isUpdated: boolean;
}

interface TableRows<T> {
  readonly locked: Map<number, Tracked<T>>;
  readonly inserted: Later<RawRow[]>[];
}

export class Batch {
  readonly #tables = new Map<WritableModel<unknown>, TableRows<unknown>>();
  readonly #statements: string[] = [];
  #results: readonly unknown[] = [];

  addLocked<T>(model: WritableModel<T>, rows: readonly RawRow[]): T[] {
    const { locked } = this.#rowsOf(model);
    return rows.map((row) => {
      const planned = model.fromRow(row);
      locked.set(row.id as number, { before: row, after: row, planned, isUpdated: false });
      return planned;
    });
  }

  /** Undefined if the row was not locked, or is to be deleted. */
  find<T>(model: WritableModel<T>, id: number): T | undefined {
    return this.#rowsOf(model).locked.get(id)?.planned;
  }

  insert<T>(model: WritableModel<T>, values: NoInfer<Partial<T>>): Later<T> {
    this.#statements.push(`insert into ${nameOf(model)} set ${assignments(model, values)}`);
    const rows = this.select(`${model.select} where id = last_insert_id()`);
    this.#rowsOf(model).inserted.push(rows);
    return () => model.fromRow(rows()[0] as RawRow);
  }

  /** `more` are further assignments, which MySQL makes last, so that they see the new values. */
  update<T>(
    model: WritableModel<T>,
    id: number,
    values: Partial<T>,
    more: string[] = [],
  ): Later<T> {
    const set = [...assignments(model, values), ...more];
    this.#statements.push(`update ${nameOf(model)} set ${set} where id = ${id}`);
    const row = this.#rowsOf(model).locked.get(id) as Tracked<T>;
    const planned = { ...row.planned } as T;
    for (const key in values) if (values[key] !== undefined) planned[key] = values[key];
    row.planned = planned;
    row.isUpdated = true;
    // Only the last write to a row can be read back.
    return () => (row.planned === planned && row.after ? model.fromRow(row.after) : planned);
  }

  delete<T>(model: WritableModel<T>, id: number): void {
    this.#statements.push(`delete from ${nameOf(model)} where id = ${id}`);
    const row = this.#rowsOf(model).locked.get(id) as Tracked<T>;
    row.planned = undefined;
    row.after = undefined;
  }

  select(statement: string): Later<RawRow[]> {
    const index = this.#statements.push(statement) - 1;
    return () => this.#results[index] as RawRow[];
  }

  /** Runs the statements, and reads the updated rows back. */
  async run(connection: Connection): Promise<void> {
    const readBack = [...this.#tables].flatMap(([model, { locked }]) => {
      const ids = [...locked].flatMap(([id, row]) => (row.isUpdated ? id : []));
      if (ids.length === 0) return [];
      return { locked, ids, rows: this.select(`${model.select} where id in (${ids})`) };
    });
    this.#results = await runAll(connection, this.#statements);
    for (const { locked, ids, rows } of readBack) {
      const byId = new Map(rows().map((row) => [row.id, row]));
      for (const id of ids) (locked.get(id) as Written).after = byId.get(id);
    }
  }

  /** After `run`: reports the rows that changed, and derives what follows from them. */
  async report(connection: Connection, changes: Changes): Promise<void> {
    for (const [model, { locked, inserted }] of this.#tables) {
      const added = inserted.map((rows) => ({ before: undefined, after: rows()[0] }));
      const written = [...locked.values(), ...added];
      const table = getTableName(model.table);
      for (const { before, after } of written) {
        if (before !== after)
          changes.row({ table, before: stored(model, before), after: stored(model, after) });
      }
      await model.derive?.(connection, changes, written);
    }
  }

  #rowsOf<T>(model: WritableModel<T>): TableRows<T> {
    const rows = this.#tables.get(model) ?? { locked: new Map(), inserted: [] };
    this.#tables.set(model, rows);
    return rows as TableRows<T>;
  }
}

/** Less what the model selects besides columns, which the cache would take for an unknown one. */
function stored({ table }: Model<unknown>, row: RawRow | undefined): RawRow | undefined {
  const names = Object.values(getTableColumns(table)).map(({ name }) => name);
  return row && Object.fromEntries(names.map((name) => [name, row[name]]));
}

function nameOf({ table }: Model<unknown>): string {
  return escapeId(getTableName(table));
}

/** For the values that are given. Those that are undefined are left alone. */
export function assignments<T>(model: WritableModel<T>, values: Partial<T>): string[] {
  return Object.entries(model.toColumns?.(values) ?? values).flatMap(([key, value]) => {
    if (value === undefined) return [];
    const column = model.columns[key] as Column;
    const stored = value === null ? null : column.mapToDriverValue(value);
    return `${escapeId(column.name)} = ${quote(stored as SqlValue, false, 'Z')}`;
  });
}
