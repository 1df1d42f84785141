/** The log's SQL on MySQL and MariaDB. */
import { CacheBusyError } from '../../api/errors.ts';
import { randomId } from '../../protocol/names.ts';
import { driverError, notInTransaction, POSITION } from '../sql/caller.ts';
import { STALL_SECONDS } from '../sql/commit.ts';
import type { TableDialect } from '../tables/dialect.ts';
import { mysqlCatalog } from './catalog.ts';
import {
  DATABASE_ID,
  failIf,
  GUARD_ERROR,
  IS_READ_ONLY,
  recordStatements,
  sqlText,
} from './server.ts';
import { mysqlTriggerWriter } from './trigger-sql.ts';

const MISSING = { table: 1146, column: 1054 };
const NO_SUCH_SAVEPOINT = 1305;
/** Under MariaDB's `innodb_snapshot_isolation`: the clock row is newer than the snapshot. */
const ROW_CHANGED = 1020;
/** A lock wait timed out (1205), a deadlock was lost (1213), the server is read-only (1290, 1836). */
const REFUSALS: readonly unknown[] = [ROW_CHANGED, 1205, 1213, 1290, 1836];
const RETRY_AFTER_MS = 10;

export function mysqlDialect(): TableDialect {
  /** Set once the server has refused the bump for its snapshot, which the clock has no use for. */
  let bumpPrefix = '';

  return {
    now: 'UTC_TIMESTAMP(6)',
    fromNow: (ms) => `UTC_TIMESTAMP(6) + INTERVAL ${ms * 1_000} MICROSECOND`,
    msUntil: (time) => `TIMESTAMPDIFF(MICROSECOND, UTC_TIMESTAMP(6), ${time}) DIV 1000`,
    text: sqlText,
    onDuplicate: (columns) =>
      `ON DUPLICATE KEY UPDATE ${columns.map((column) => `${column} = VALUES(${column})`)}`,
    hasTable: (name) => `EXISTS (SELECT 1 FROM information_schema.tables
      WHERE table_schema = DATABASE() AND table_name = '${name}')`,
    isReadOnly: IS_READ_ONLY,
    isForeign: `(LEFT(log_id, 8) <> CAST(${DATABASE_ID} AS BINARY))`,
    inboxHasRows: 'EXISTS (SELECT 1 FROM cache_inbox)',

    transaction,
    // Into a variable, which replicas are sent by value.
    withNewLogId: (statements) =>
      `SET @cache_log_id = CAST(CONCAT(${DATABASE_ID}, '${randomId().slice(8)}') AS BINARY),
        @cache_writable = ${failIf(IS_READ_ONLY)}; ${transaction(statements('@cache_log_id'))}`,
    record(nonce, names): string[] {
      const { bump, insert } = recordStatements(nonce, names);
      // An account with SUPER could commit on a demoted primary, where nobody would see the write.
      const select = `SELECT ${POSITION} FROM cache_clock WHERE id = 1 AND ${failIf(IS_READ_ONLY)}`;
      return [bumpPrefix + bump, insert, select];
    },
    // Outside a transaction a savepoint ends with its own statement, so the second of these fails.
    beforeRecord: ['SAVEPOINT cache_commit', 'RELEASE SAVEPOINT cache_commit'],
    stallLimit: {
      set: `SET @cache_wait_timeout = @@SESSION.wait_timeout, SESSION wait_timeout = ${STALL_SECONDS}`,
      undo: 'SET SESSION wait_timeout = @cache_wait_timeout',
    },

    isMissing: (what, error) => driverError(error).errno === MISSING[what],
    isRefusal(error): boolean {
      const { errno, sqlState = '' } = driverError(error);
      return REFUSALS.includes(errno) || /^(?:22|23|25|42)/.test(sqlState);
    },
    explain(error): unknown {
      const { errno } = driverError(error);
      if (errno === NO_SUCH_SAVEPOINT) return notInTransaction();
      if (errno === GUARD_ERROR) return readOnlyError();
      if (errno !== ROW_CHANGED) return error;
      bumpPrefix = 'SET STATEMENT innodb_snapshot_isolation = OFF FOR ';
      return new CacheBusyError(
        'Another write committed first, so MariaDB rolled this one back. It is safe to retry.',
        RETRY_AFTER_MS,
      );
    },

    async moveToLog(connection, logId, ids, names): Promise<boolean> {
      // Exactly the rows that were read: ids do not commit in order, and both a range and `IN` would
      // wait for the row of a transaction that is still open.
      const remove = `DELETE i
        FROM JSON_TABLE('[${ids}]', '$[*]' COLUMNS (id BIGINT UNSIGNED PATH '$')) taken
        STRAIGHT_JOIN cache_inbox i FORCE INDEX (PRIMARY) ON i.id = taken.id`;
      const { bump, insert } = recordStatements(randomId(), names);
      const hasMoved = `log_id <> ${sqlText(logId)} OR ${IS_READ_ONLY}`;
      const check = `SELECT ${failIf(hasMoved)} FROM cache_clock WHERE id = 1`;
      try {
        await connection.query(`SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
          ${transaction([...(ids.length > 0 ? [remove] : []), bump, insert, check])}`);
        return true;
      } catch (error) {
        if (driverError(error).errno === GUARD_ERROR) return false;
        throw error;
      }
    },
    catalog: mysqlCatalog,
    triggers: mysqlTriggerWriter,
  };
}

function transaction(statements: readonly string[]): string {
  return ['START TRANSACTION', ...statements, 'COMMIT'].join('; ');
}

/** With the server's own code, which an account that may write there regardless is never sent. */
function readOnlyError(): Error {
  const error = new Error('The MySQL server is read-only, so it may no longer be the primary.');
  return Object.assign(error, { code: 'ER_OPTION_PREVENTS_STATEMENT', errno: 1290 });
}
