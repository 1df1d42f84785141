/**
 * Moves rows from `cache_inbox` into the log. A trigger cannot take the clock row, since it would
 * hold it for the rest of someone else's transaction. So it inserts a row there, which commits or
 * rolls back with the change.
 */
import type { SqlConnection } from '../sql/connection.ts';
import type { Dialect } from '../sql/dialect.ts';
import { Report } from './report.ts';
import type { TableWatch } from './watch.ts';

/** More rows than this are a backlog, of which only the tables are read. */
export const INBOX_ROWS = 1_000;
/** The most text that is read of one row, and of all. Past that, too, only its table is read. */
const ROW_BYTES = 65_536;
const PAGE_BYTES = 2 ** 21;
/** Readers wait while a backlog is searched for its tables, so a longer one counts as everything. */
const BACKLOG_ROWS = 100_000;
const BACKLOG_BATCH = 10_000;

/** A row cut down to its table and its install. One of another form becomes NULL. */
const SHORTENED = `CASE WHEN LEFT(changes, 1) = '[' THEN
  CONCAT(LEFT(changes, POSITION(',' IN LEFT(changes, 600)) + 19), ']') END`;

interface InboxRow {
  id: string;
  changes: string | null;
}

export class Inbox {
  readonly #sql: Dialect;
  readonly #connection: SqlConnection;
  readonly #watch: TableWatch;
  #isClearing = false;

  constructor(sql: Dialect, connection: SqlConnection, watch: TableWatch) {
    this.#sql = sql;
    this.#connection = connection;
    this.#watch = watch;
  }

  /** Logs every change that was in the inbox at the call, if the log still has this `logId`. */
  async drain(logId: string): Promise<void> {
    const rows = await this.#connection.select<InboxRow>(
      `SELECT CONCAT(page.id) AS id, (SELECT
         CASE WHEN bytes <= ${ROW_BYTES} AND total <= ${PAGE_BYTES} THEN changes ELSE ${SHORTENED} END
         FROM cache_inbox i WHERE i.id = page.id) AS changes
       FROM (SELECT id, bytes, SUM(bytes) OVER (ORDER BY id) AS total FROM (
         SELECT id, OCTET_LENGTH(changes) AS bytes FROM cache_inbox ORDER BY id LIMIT ${INBOX_ROWS + 1}
       ) oldest) page`,
    );
    if (rows.length > INBOX_ROWS) await this.#logBacklog(logId);
    else if (rows.length > 0) await this.#move(logId, rows);
  }

  /** Readers wait for this record, so the rows are left for later. */
  async #logBacklog(logId: string): Promise<void> {
    const tables = await this.#connection.select<InboxRow & { size: number }>(
      `SELECT changes, COUNT(*) AS size
       FROM (SELECT ${SHORTENED} AS changes FROM cache_inbox LIMIT ${BACKLOG_ROWS + 1}) backlog
       GROUP BY changes`,
    );
    const isAll = tables.reduce((sum, { size }) => sum + size, 0) <= BACKLOG_ROWS;
    const names = isAll ? await this.#namesOf(logId, tables) : undefined;
    await this.#sql.moveToLog(this.#connection, logId, [], names);
    void this.#clearBacklog(logId);
  }

  async #clearBacklog(logId: string): Promise<void> {
    if (this.#isClearing) return;
    this.#isClearing = true;
    try {
      for (;;) {
        const rows = await this.#connection.select<InboxRow>(
          `SELECT CONCAT(i.id) AS id, ${SHORTENED} AS changes
           FROM cache_inbox i ORDER BY i.id LIMIT ${BACKLOG_BATCH}`,
        );
        if (rows.length <= INBOX_ROWS || !(await this.#move(logId, rows))) break;
      }
    } catch {
      // The next drain finds the backlog again.
    }
    this.#isClearing = false;
  }

  async #move(logId: string, rows: readonly InboxRow[]): Promise<boolean> {
    const ids = rows.map(({ id }) => id);
    return this.#sql.moveToLog(this.#connection, logId, ids, await this.#namesOf(logId, rows));
  }

  async #namesOf(logId: string, rows: readonly InboxRow[]): Promise<string[] | undefined> {
    const read = (): Report => {
      const report = new Report(this.#watch.view);
      for (const text of new Set(rows.map(({ changes }) => changes))) report.addRow(text);
      return report;
    };
    const report = read();
    if (!report.hasUnknownInstall) return report.names();
    await this.#watch.look(logId);
    return read().names();
  }
}
