/**
 * Transactions that the cache's change log commits. Drizzle's own would hide why a commit failed
 * behind the failure of the rollback that follows it.
 */
import type { Connection, RowDataPacket } from 'mysql2/promise';
import { classify, DatabaseError, ERRNO, errnoOf } from './errors.ts';
import { IDLE_SECONDS, type Session } from './session.ts';
import { forceClose } from './socket.ts';

const ATTEMPTS = 4;
/** After these the server has rolled the transaction back, in favour of another. */
const CONFLICTS: readonly unknown[] = [ERRNO.deadlock, ERRNO.changedSinceRead];

/**
 * Runs `work` in a transaction, and again from the start if it loses a conflict. Whatever `work`
 * has not committed when it ends is rolled back. `first` is a statement to send with the start.
 *
 * If this process stalls for `stallSeconds` between two statements, the server cuts it off, which
 * frees its row locks. `wait_timeout` is the one setting that does so on both servers.
 */
export async function inTransaction<T>(
  { connection }: Session,
  stallSeconds: number,
  work: () => Promise<T>,
  first?: string,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      await begin(connection, stallSeconds, first);
      return await work();
    } catch (error) {
      if (!CONFLICTS.includes(errnoOf(error)) || attempt === ATTEMPTS) throw classify(error);
    } finally {
      // Not awaited: the driver sends it before the connection's next statement.
      connection
        .query(`ROLLBACK; SET SESSION wait_timeout = ${IDLE_SECONDS}`)
        .catch(() => forceClose(connection));
    }
  }
}

/** `read_only` does not stop an account with SUPER, whose write to a demoted primary would be lost. */
async function begin(connection: Connection, stallSeconds: number, first = ''): Promise<void> {
  const [[[server] = []]] = await connection.query<RowDataPacket[][]>(
    `SELECT @@read_only IN ('0', 'OFF') AS writable;
     SET SESSION wait_timeout = ${stallSeconds}; START TRANSACTION; ${first}`.trimEnd(),
  );
  if (!server?.writable) throw new DatabaseError('UNAVAILABLE', 'MySQL is read-only.');
}
