/** What a statement asks of the server that runs it. An open connection alone proves nothing. */

/** MariaDB 12 made `read_only` a word, and Aurora marks its readers with `innodb_read_only`. */
export const IS_READ_ONLY =
  "(CONCAT(@@read_only) NOT IN ('0', 'OFF') OR CONCAT(@@innodb_read_only) NOT IN ('0', 'OFF'))";

/**
 * Eight hex digits for this database on this server. A `logId` starts with them, so one that
 * replication or a dump has carried elsewhere is known to be foreign. Only MySQL runs the comment.
 */
export const DATABASE_ID = `LEFT(SHA2(CONCAT_WS(' ', @@hostname, @@port, @@datadir, @@server_id,
  /*!80000 @@server_uuid, */ DATABASE()), 256), 8)`;

/** ER_DATA_OUT_OF_RANGE, which `failIf` raises. */
export const GUARD_ERROR = 1690;

/** An expression that overflows if the condition holds, so that the statements after it never run. */
export function failIf(condition: string): string {
  return `~0 + (${condition})`;
}

/** A literal that reads the same whatever the session's character set and SQL mode. */
export function sqlText(text: string): string {
  return `X'${Buffer.from(text).toString('hex')}'`;
}

/** Drizzle wraps the driver's error. */
export function driverError(error: unknown): { errno?: number; sqlState?: string; fatal?: true } {
  return Object(Object(error).cause ?? error);
}

/** With the server's own code, which an account that may write there regardless is never sent. */
export function readOnlyError(): Error {
  const error = new Error('The MySQL server is read-only, so it may no longer be the primary.');
  return Object.assign(error, { code: 'ER_OPTION_PREVENTS_STATEMENT', errno: 1290 });
}
