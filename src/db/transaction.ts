/**
 * Transactions that the cache's change log commits. Drizzle's own would hide why a commit failed
 * behind the failure of the rollback that follows it.
 */
import { classify, ERRNO, errnoOf } from './errors.ts';
import { IDLE_SECONDS, type Session } from './session.ts';
import { forceClose } from './socket.ts';

const ATTEMPTS = 4;

/**
 * Runs `work` in a transaction, and again from the start if it loses a deadlock. Whatever `work`
 * has not committed when it ends is rolled back.
 *
 * If this process stalls for `stallSeconds` between two statements, the server cuts it off, which
 * frees its row locks. `wait_timeout` is the one setting that does so on both servers.
 */
export async function inTransaction<T>(
  { connection }: Session,
  stallSeconds: number,
  work: () => Promise<T>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      await connection.query(`SET SESSION wait_timeout = ${stallSeconds}; START TRANSACTION`);
      return await work();
    } catch (error) {
      if (errnoOf(error) !== ERRNO.deadlock || attempt === ATTEMPTS) throw classify(error);
    } finally {
      // Not awaited: the driver sends it before the connection's next statement.
      connection
        .query(`ROLLBACK; SET SESSION wait_timeout = ${IDLE_SECONDS}`)
        .catch(() => forceClose(connection));
    }
  }
}
