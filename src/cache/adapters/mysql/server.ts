/** What a statement asks of the server that runs it. An open connection alone proves nothing. */
import { asciiJson } from '../sql/commit.ts';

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

/** With no names it skips a `seq`. That gap makes every follower forget all. */
export function recordStatements(
  nonce: string,
  names: readonly string[] | undefined,
): { bump: string; insert: string } {
  return {
    bump: `UPDATE cache_clock SET seq = seq + ${names ? 1 : 2}, previous_nonce = nonce, nonce = '${nonce}' WHERE id = 1`,
    insert: `INSERT INTO cache_log (seq, log_id, nonce, previous_nonce, names, created_at)
      SELECT seq, log_id, nonce, previous_nonce, ${sqlText(asciiJson(names ?? []))}, UTC_TIMESTAMP(6)
      FROM cache_clock WHERE id = 1`,
  };
}

/** Like `sqlText`, but of a text type, and readable where it can be. */
export function literal(value: string): string {
  return /^[\w :./-]*$/.test(value) ? `'${value}'` : `CONVERT(${sqlText(value)} USING utf8mb4)`;
}

export function quoteName(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}
