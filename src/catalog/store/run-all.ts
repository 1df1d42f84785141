import type { Connection } from 'mysql2/promise';

/** Far below `max_allowed_packet`, and quick enough to send that other requests hardly wait. */
const ROUND_TRIP_LENGTH = 50_000;

/**
 * Sends the statements several at a time, and resolves to the result of each. It stops at the first
 * that fails. Queued one by one, those after a deadlock would still run, outside the transaction.
 */
export async function runAll(
  connection: Connection,
  statements: readonly string[],
): Promise<unknown[]> {
  const results: unknown[] = [];
  let sql = '';
  for (const [index, statement] of statements.entries()) {
    sql += `${statement};`;
    if (sql.length < ROUND_TRIP_LENGTH && index < statements.length - 1) continue;
    const [result] = await connection.query({ sql, dateStrings: true });
    if (index === results.length) results.push(result);
    else results.push(...(result as unknown[]));
    sql = '';
  }
  return results;
}
