import type { MySqlColumn } from 'drizzle-orm/mysql-core';
import type { Connection, ResultSetHeader } from 'mysql2/promise';

export async function select<Row>(
  connection: Connection,
  sql: string,
  values?: unknown[],
): Promise<Row[]> {
  const [rows] = await connection.query(sql, values);
  return rows as Row[];
}

/** The first column of the first row, or 0 if there is none. */
export async function selectNumber(
  connection: Connection,
  sql: string,
  values?: unknown[],
): Promise<number> {
  const [row = {}] = await select<object>(connection, sql, values);
  return Number(Object.values(row)[0] ?? 0);
}

/** Resolves to the number of rows affected. */
export async function execute(
  connection: Connection,
  sql: string,
  values?: unknown[],
): Promise<number> {
  const [result] = await connection.query<ResultSetHeader>(sql, values);
  return result.affectedRows;
}

/** Nullable columns of the same names, types and collations, for a temporary table. */
export function columnsLike(columns: readonly MySqlColumn[]): string {
  return columns.map((column) => `${column.name} ${column.getSQLType()}`).join(', ');
}

/** Compares as bytes, since the collations hide a change of letter case, accents or spaces. */
export function differs(a: string, b: string): string {
  return `NOT (CAST(${a} AS BINARY) <=> CAST(${b} AS BINARY))`;
}
