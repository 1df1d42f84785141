/** The end of a write transaction: bump the clock, insert the record, commit. */
import { describe, invalid } from '../../check.ts';
import { CacheCommitUnknownError } from '../../errors.ts';
import { randomId } from '../../names.ts';
import type { LogRecord, SqlTransaction } from '../../ports.ts';

/** A writer that stalls between statements, holding the clock row, is cut off after this long. */
const STALL_SECONDS = 3;

/** The server refused a statement for a lock: it timed out (1205), or lost a deadlock (1213). */
const LOCK_ERRORS: readonly unknown[] = [1205, 1213];

export type RunSql = (sql: string) => Promise<unknown>;

/** A literal that reads the same whatever the session's character set and SQL mode. */
export function sqlText(text: string): string {
  return `X'${Buffer.from(text).toString('hex')}'`;
}

export function runnerOf(transaction: SqlTransaction): RunSql {
  // A Drizzle transaction has a `query` too, which is an object.
  const { query, execute, getConnection } = Object(transaction);
  const run: unknown = typeof query === 'function' ? query : execute;
  if (typeof run !== 'function' || getConnection) {
    throw invalid(
      'changes.commit takes the mysql2 promise connection or the Drizzle transaction that made ' +
        `the changes, but got ${describe(transaction)}.`,
    );
  }
  return async (sql) => (await run.call(transaction, sql))[0];
}

/**
 * In one round trip the server never waits for us while we hold the clock row. That takes
 * `multipleStatements`; without it, a session timeout bounds the wait.
 */
export async function commitRecord(
  run: RunSql,
  names: readonly string[],
  inOneTrip: boolean,
): Promise<LogRecord> {
  const nonce = randomId();
  const bump = `UPDATE cache_clock SET seq = seq + 1, previous_nonce = nonce, nonce = '${nonce}' WHERE id = 1`;
  const insert = `INSERT INTO cache_log (seq, log_id, nonce, previous_nonce, names, created_at)
    SELECT seq, log_id, nonce, previous_nonce, ${sqlText(asciiJson(names))}, UTC_TIMESTAMP(6)
    FROM cache_clock WHERE id = 1`;
  // One text column, which no result option of the caller's pool can reshape.
  const select = `SELECT CONCAT_WS(' ', log_id, seq, previous_nonce) FROM cache_clock WHERE id = 1`;

  let rows: unknown;
  if (inOneTrip) {
    const results = await committing(run(`${bump}; ${insert}; ${select}; COMMIT`));
    rows = (results as unknown[])[2];
  } else {
    await run(
      `SET @cache_wait_timeout = @@SESSION.wait_timeout, SESSION wait_timeout = ${STALL_SECONDS}`,
    );
    try {
      await run(bump);
      await run(insert);
      rows = await run(select);
      await committing(run('COMMIT'));
    } finally {
      // If this fails the connection is gone, and its session with it.
      await run('SET SESSION wait_timeout = @cache_wait_timeout').catch(() => {});
    }
  }

  // Without a clock row nothing was logged. Whoever reads the log next makes one with a new logId,
  // and a record with no logId makes the barrier wait a whole lease.
  const [position = ' 0 '] = Object.values((rows as object[])[0] ?? {});
  const [logId = '', seq, previousNonce = ''] = String(position).split(' ');
  return { logId, seq: Number(seq), nonce, previousNonce, names };
}

async function committing(result: Promise<unknown>): Promise<unknown> {
  try {
    return await result;
  } catch (cause) {
    // Drizzle wraps the driver's error.
    const { errno, sqlState } = Object(Object(cause).cause ?? cause);
    const refused = LOCK_ERRORS.includes(errno) || /^(?:22|23|25|42)/.test(sqlState ?? '');
    throw refused ? cause : new CacheCommitUnknownError({ cause });
  }
}

/** ASCII, so that the column's character set does not matter. */
function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
