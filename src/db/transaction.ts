/**
 * Transactions that the cache's change log commits. Drizzle's own would hide why a commit failed
 * behind the failure of the rollback that follows it.
 */
import type { Connection, RowDataPacket } from 'mysql2/promise';
import { DatabaseError } from '../connections/error.ts';
import { forceClose } from '../connections/mysql.ts';
import { classify, ERRNO, errnoOf } from './errors.ts';
import { IDLE_SECONDS, type Session } from './session.ts';

/** By the names of its columns, with dates as text, as Drizzle has the driver give them. */
export type RawRow = Readonly<Record<string, unknown>>;

export interface Transaction {
  /** The result of each statement that was sent with the start. */
  readonly first: readonly RawRow[][];
  /** Tells that there is nothing to roll back, which spares a busy connection a round trip. */
  committed(): void;
}

export interface Start {
  /** SQL to send in the same round trip. */
  readonly first?: string | undefined;
  /** Default: as the session has it. */
  readonly lockWaitSeconds?: number | undefined;
}

const ATTEMPTS = 4;
/** How long a connection that has committed waits for its next transaction, before it is reset. */
const RESET_AFTER_MS = 250;
const resets = new WeakMap<Connection, NodeJS.Timeout>();
/** After these the server has rolled the transaction back, in favour of another. */
const CONFLICTS: readonly unknown[] = [ERRNO.deadlock, ERRNO.changedSinceRead];

/**
 * Runs `work` in a transaction, and again from the start if it loses a conflict. Whatever `work`
 * has not committed when it ends is rolled back.
 *
 * If this process stalls for `stallSeconds` between two statements, the server cuts it off, which
 * frees its row locks. `wait_timeout` is the one setting that does so on both servers.
 */
export async function inTransaction<T>(
  { connection }: Session,
  stallSeconds: number,
  work: (transaction: Transaction) => Promise<T>,
  start: Start = {},
): Promise<T> {
  clearTimeout(resets.get(connection));
  for (let attempt = 1; ; attempt++) {
    let isCommitted = false;
    const committed = (): void => {
      isCommitted = true;
    };
    try {
      return await work({ first: await begin(connection, stallSeconds, start), committed });
    } catch (error) {
      if (!CONFLICTS.includes(errnoOf(error)) || attempt === ATTEMPTS) throw classify(error);
    } finally {
      if (!isCommitted) reset(connection);
      else resets.set(connection, setTimeout(reset, RESET_AFTER_MS, connection).unref());
    }
  }
}

/** Not awaited: the driver sends it before the connection's next statement. */
function reset(connection: Connection): void {
  connection
    .query(`ROLLBACK; SET SESSION wait_timeout = ${IDLE_SECONDS}`)
    .catch(() => forceClose(connection));
}

/**
 * `read_only` does not stop an account with SUPER, whose write to a demoted primary would be lost.
 * So on such a server the sum overflows, and the statements after it never run.
 */
async function begin(
  connection: Connection,
  stallSeconds: number,
  { first = '', lockWaitSeconds }: Start,
): Promise<RawRow[][]> {
  const lockWait = lockWaitSeconds ? `, innodb_lock_wait_timeout = ${lockWaitSeconds}` : '';
  const sql = `SET @writable = ~0 + (CONCAT(@@read_only) NOT IN ('0', 'OFF')),
    SESSION wait_timeout = ${stallSeconds}${lockWait}; START TRANSACTION; ${first}`.trimEnd();
  try {
    const [results] = await connection.query<RowDataPacket[][]>({ sql, dateStrings: true });
    return results.slice(2);
  } catch (error) {
    if (errnoOf(error) !== ERRNO.outOfRange) throw error;
    throw new DatabaseError('UNAVAILABLE', 'MySQL is read-only.');
  }
}
