import { getTableColumns, getTableName } from 'drizzle-orm';
import type { MySqlTable } from 'drizzle-orm/mysql-core';
import { format, type SqlValue } from 'mysql2/promise';

/**
 * An INSERT that ends with a semicolon, or nothing for no rows. All rows have the first one's keys.
 * The driver formats them: for thousands of rows, Drizzle's builder would take longer than MySQL.
 */
export function insertStatement<Table extends MySqlTable>(
  table: Table,
  rows: readonly Table['$inferInsert'][],
): string {
  const [first] = rows;
  if (!first) return '';
  const columns = Object.entries(getTableColumns<MySqlTable>(table)).filter(
    ([key]) => key in first,
  );
  const values = rows.map((row: Record<string, unknown>) =>
    columns.map(([key, column]) => (row[key] === null ? null : column.mapToDriverValue(row[key]))),
  );
  const names = columns.map(([, column]) => column.name);
  return format('INSERT INTO ?? (??) VALUES ?;', [
    getTableName(table),
    names,
    values as SqlValue[],
  ]);
}
