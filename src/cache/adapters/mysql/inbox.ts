/**
 * Moves rows from `cache_inbox` into the log. A trigger cannot take the clock row, since it would
 * hold it for the rest of someone else's transaction. So it inserts a row here, which commits or
 * rolls back with the change.
 */
import { randomId } from '../../protocol/names.ts';
import { INBOX_PAGE_BYTES, INBOX_ROW_BYTES, INBOX_ROWS, namesOfInbox } from '../inbox.ts';
import { driverError } from '../sql/caller.ts';
import type { SqlConnection } from '../sql/connection.ts';
import { failIf, GUARD_ERROR, IS_READ_ONLY, recordStatements, sqlText } from './server.ts';

const BACKLOG_BATCH = 10_000;
/** Named locks are shared by all of a server's databases. */
const BACKLOG_LOCK = "CONCAT('cache_inbox ', CRC32(DATABASE()))";

export class MysqlInbox {
  readonly #connection: SqlConnection;
  #clearing = false;

  constructor(connection: SqlConnection) {
    this.#connection = connection;
  }

  async drain(logId: string): Promise<void> {
    // Past a limit in bytes a row comes without its text, and then means everything.
    const rows = await this.#connection.query<{ id: string; changes: string | null }>(
      `SELECT CONCAT(page.id) id,
         IF(bytes <= ${INBOX_ROW_BYTES} AND SUM(bytes) OVER (ORDER BY page.id) <= ${INBOX_PAGE_BYTES},
           (SELECT changes FROM cache_inbox i WHERE i.id = page.id), NULL) changes
       FROM (SELECT id, LENGTH(changes) bytes FROM cache_inbox ORDER BY id LIMIT ${INBOX_ROWS + 1}) page
       ORDER BY page.id`,
    );
    if (rows.length > INBOX_ROWS) {
      // Readers wait for this gap, so the rows are left for later.
      await this.#move(logId, [], undefined);
      void this.#clearBacklog(logId);
    } else if (rows.length > 0) {
      await this.#move(logId, rows, namesOfInbox(rows.map(({ changes }) => changes)));
    }
  }

  /** One instance does this at a time. If it fails, the next drain finds the backlog again. */
  async #clearBacklog(logId: string): Promise<void> {
    if (this.#clearing) return;
    this.#clearing = true;
    try {
      const [lock] = await this.#connection.query<{ ours: number }>(
        `SELECT GET_LOCK(${BACKLOG_LOCK}, 0) ours`,
      );
      while (lock?.ours === 1) {
        const rows = await this.#connection.query<{ id: string }>(
          `SELECT CONCAT(i.id) id FROM cache_inbox i ORDER BY i.id LIMIT ${BACKLOG_BATCH}`,
        );
        if (rows.length <= INBOX_ROWS || !(await this.#move(logId, rows, undefined))) break;
      }
      await this.#connection.query(`DO RELEASE_LOCK(${BACKLOG_LOCK})`);
    } catch {
      // The failure closed the connection, and so freed the lock.
    }
    this.#clearing = false;
  }

  /**
   * Deletes the rows and logs their names, or a gap, in one transaction. Another server may reuse
   * their ids, so under another `logId` it does nothing, and resolves to false.
   */
  async #move(
    logId: string,
    rows: readonly { id: string }[],
    names: readonly string[] | undefined,
  ): Promise<boolean> {
    // Exactly the rows that were read: ids do not commit in order, and both a range and `IN` would
    // wait for the row of a transaction that is still open.
    const remove = `DELETE i
      FROM JSON_TABLE('[${rows.map(({ id }) => id)}]', '$[*]' COLUMNS (id BIGINT UNSIGNED PATH '$')) taken
      STRAIGHT_JOIN cache_inbox i FORCE INDEX (PRIMARY) ON i.id = taken.id`;
    const { bump, insert } = recordStatements(randomId(), names);
    const moved = `log_id <> ${sqlText(logId)} OR ${IS_READ_ONLY}`;
    try {
      await this.#connection.query(
        `SET TRANSACTION ISOLATION LEVEL READ COMMITTED; START TRANSACTION;
         ${remove}; ${bump}; ${insert};
         SELECT ${failIf(moved)} FROM cache_clock WHERE id = 1; COMMIT`,
      );
      return true;
    } catch (error) {
      if (driverError(error).errno === GUARD_ERROR) return false;
      throw error;
    }
  }
}
