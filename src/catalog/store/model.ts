/**
 * How a table's rows become values. Writers in SQL can store what no mutation would, such as a zero
 * date. That must cost only the field that holds it, so reading a row never throws.
 */
import { type Column, getTableColumns, getTableName, type Table } from 'drizzle-orm';
import { escapeId } from 'mysql2/promise';
import type { RawRow } from '../../db/index.ts';

/** Is told of a column whose value could not be used as it is. */
export type OnOddValue = (column: Column) => void;

export interface Model<T> {
  readonly table: Table;
  /** The columns that are read, by their keys in the Drizzle table. */
  readonly columns: Readonly<Record<string, Column>>;
  /** `select … from …`, spelt out once. Drizzle's builder would take longer than MySQL does. */
  readonly select: string;
  fromRow(row: RawRow, onOdd?: OnOddValue): T;
}

/** Rows as Drizzle would give them. */
export function modelOf<T extends Table>(table: T): Model<Readonly<T['$inferSelect']>> {
  const columns: Record<string, Column> = getTableColumns(table);
  const entries = Object.entries(columns);
  return {
    table,
    columns,
    select: selectFrom(table, Object.values(columns)),
    fromRow(row, onOdd): T['$inferSelect'] {
      const value: Record<string, unknown> = {};
      for (const [key, column] of entries) value[key] = readColumn(row, column, onOdd);
      return value as T['$inferSelect'];
    },
  };
}

export function selectFrom(table: Table, columns: readonly Column[], ...more: string[]): string {
  const list = columns.map(({ name, dataType }) =>
    // The driver would round a bigint, and fail a whole result for one value that is not JSON.
    dataType === 'json' || dataType === 'bigint'
      ? `cast(${escapeId(name)} as char) as ${escapeId(name)}`
      : escapeId(name),
  );
  return `select ${[...list, ...more].join(', ')} from ${escapeId(getTableName(table))}`;
}

/** A date that is none is read as the start of 1970, and broken JSON as null. */
export function readColumn(row: RawRow, column: Column, onOdd?: OnOddValue): unknown {
  const raw = row[column.name];
  if (raw === null) return null;
  if (column.dataType === 'json') {
    try {
      return JSON.parse(raw as string);
    } catch {
      onOdd?.(column);
      return null;
    }
  }
  const value = column.mapFromDriverValue(raw);
  if (!(value instanceof Date && Number.isNaN(value.getTime()))) return value;
  onOdd?.(column);
  return new Date(0);
}
