import type { Query } from 'drizzle-orm';
import { type Connection, format, type SqlValue } from 'mysql2/promise';

/** One of Drizzle's builders, not yet run. */
export interface Statement {
  toSQL(): Query;
}

/** Far below `max_allowed_packet`, and quick enough to build that other requests hardly wait. */
const ROUND_TRIP_LENGTH = 50_000;

/**
 * Sends the statements several at a time, and stops at the first that fails. Queued one by one,
 * those after a deadlock would still run, and outside the transaction that it ended.
 */
export async function runAll(
  connection: Connection,
  statements: readonly Statement[],
): Promise<void> {
  let text = '';
  for (const [index, statement] of statements.entries()) {
    const { sql, params } = statement.toSQL();
    text += `${format(sql, params as SqlValue[])};`;
    if (text.length < ROUND_TRIP_LENGTH && index < statements.length - 1) continue;
    await connection.query(text);
    text = '';
  }
}
