/** The end of a write transaction: bump the clock, insert the record, commit. */
import { CacheBusyError, CacheCommitUnknownError } from '../../api/errors.ts';
import type { LogRecord } from '../../ports.ts';
import { randomId } from '../../protocol/names.ts';
import { asciiJson, notInTransaction, type RunSql, recordIn, STALL_SECONDS } from '../sql.ts';
import {
  driverError,
  failIf,
  GUARD_ERROR,
  IS_READ_ONLY,
  readOnlyError,
  sqlText,
} from './server.ts';

/** A lock wait timed out (1205), a deadlock was lost (1213), the server is read-only (1290, 1836). */
const REFUSALS: readonly unknown[] = [1205, 1213, 1290, 1836];
/** Under MariaDB's `innodb_snapshot_isolation`: the clock row is newer than the snapshot. */
const ROW_CHANGED = 1020;
const RETRY_AFTER_MS = 10;
/** Outside a transaction a savepoint ends with its own statement, so the second of these fails. */
const REQUIRE_TRANSACTION = ['SAVEPOINT cache_commit', 'RELEASE SAVEPOINT cache_commit'];
const NO_SUCH_SAVEPOINT = 1305;

/** One text column, which no result option of the caller's pool can reshape. */
const POSITION = "CONCAT_WS(' ', log_id, seq, previous_nonce)";
export const POSITION_SQL: string = `SELECT ${POSITION} position FROM cache_clock WHERE id = 1`;

/** With no names it skips a `seq`. That gap makes every follower, of any release, forget all. */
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

export class Committer {
  /** Set once the server has refused the bump for its snapshot, which the clock has no use for. */
  #bumpPrefix = '';

  /**
   * In one round trip the server never waits for us while we hold the clock row. That takes
   * `multipleStatements`; without it, a session timeout bounds the wait.
   */
  async commit(run: RunSql, names: readonly string[], inOneTrip: boolean): Promise<LogRecord> {
    const nonce = randomId();
    const { bump, insert } = recordStatements(nonce, names);
    // An account with SUPER could commit on a demoted primary, where nobody would see the write.
    const select = `SELECT ${POSITION} position FROM cache_clock WHERE id = 1 AND ${failIf(IS_READ_ONLY)}`;
    const steps = [this.#bumpPrefix + bump, insert, select];

    let rows: unknown;
    try {
      rows = inOneTrip ? await commitAtOnce(run, steps) : await commitInSteps(run, steps);
    } catch (cause) {
      const { errno } = driverError(cause);
      if (errno === NO_SUCH_SAVEPOINT) throw notInTransaction();
      if (errno !== ROW_CHANGED) throw errno === GUARD_ERROR ? readOnlyError() : cause;
      this.#bumpPrefix = 'SET STATEMENT innodb_snapshot_isolation = OFF FOR ';
      throw new CacheBusyError(
        'Another write committed first, so MariaDB rolled this one back. It is safe to retry.',
        RETRY_AFTER_MS,
      );
    }
    return recordIn(rows, nonce, names);
  }
}

/** Its result includes the last step's rows, as does that of `commitInSteps`. */
function commitAtOnce(run: RunSql, steps: readonly string[]): Promise<unknown> {
  return committing(run([...REQUIRE_TRANSACTION, ...steps, 'COMMIT'].join('; ')));
}

async function commitInSteps(run: RunSql, steps: readonly string[]): Promise<unknown> {
  for (const check of REQUIRE_TRANSACTION) await run(check);
  await run(
    `SET @cache_wait_timeout = @@SESSION.wait_timeout, SESSION wait_timeout = ${STALL_SECONDS}`,
  );
  try {
    let rows: unknown;
    for (const step of steps) rows = await run(step);
    await committing(run('COMMIT'));
    return rows;
  } finally {
    // If this fails the connection is gone, and its session with it.
    await run('SET SESSION wait_timeout = @cache_wait_timeout').catch(() => {});
  }
}

async function committing(result: Promise<unknown>): Promise<unknown> {
  try {
    return await result;
  } catch (cause) {
    const { errno, sqlState = '' } = driverError(cause);
    const refused =
      errno === ROW_CHANGED || REFUSALS.includes(errno) || /^(?:22|23|25|42)/.test(sqlState);
    throw refused ? cause : new CacheCommitUnknownError({ cause });
  }
}
