import type { Pool } from 'mysql2/promise';
import { describe, invalid } from '../../check.ts';
import { closedError } from '../../errors.ts';
import { randomId } from '../../names.ts';
import {
  type ChangeLog,
  type Lane,
  type LogPage,
  type LogRecord,
  MEMBER_TTL_MS,
  type Member,
  PAGE_RECORDS,
  RETAINED_MS,
  RETAINED_RECORDS,
  type Roster,
  type SqlTransaction,
} from '../../ports.ts';
import { commitRecord, runnerOf, sqlText } from './commit.ts';
import { connectionOptionsOf, MysqlLane } from './lane.ts';

const PRUNE_BATCH = 5_000;

/** The statements that create the tables of `mysqlChangeLog`. They can be run more than once. */
export const mysqlChangeLogDdl: readonly string[] = Object.freeze([
  `CREATE TABLE IF NOT EXISTS cache_clock (
  id TINYINT UNSIGNED NOT NULL PRIMARY KEY,
  log_id CHAR(16) NOT NULL,
  seq BIGINT UNSIGNED NOT NULL,
  nonce CHAR(16) NOT NULL,
  previous_nonce CHAR(16) NOT NULL
) ENGINE = InnoDB`,
  `CREATE TABLE IF NOT EXISTS cache_log (
  seq BIGINT UNSIGNED NOT NULL PRIMARY KEY,
  log_id CHAR(16) NOT NULL,
  nonce CHAR(16) NOT NULL,
  previous_nonce CHAR(16) NOT NULL,
  names MEDIUMTEXT NOT NULL,
  created_at DATETIME(6) NOT NULL
) ENGINE = InnoDB`,
  `CREATE TABLE IF NOT EXISTS cache_members (
  id CHAR(16) NOT NULL PRIMARY KEY,
  label VARCHAR(255) NOT NULL,
  log_id CHAR(16) NOT NULL,
  cursor_seq BIGINT UNSIGNED NOT NULL,
  expires_at DATETIME(6) NOT NULL
) ENGINE = InnoDB`,
]);

/**
 * Logs changes in MySQL or MariaDB, inside the transactions that make them.
 *
 * @param pool The pool that those transactions come from. The log takes none of its connections,
 * but opens three of its own with the same address. With `multipleStatements: true`, logging and
 * committing take one round trip.
 */
export function mysqlChangeLog(pool: Pool): ChangeLog {
  if (!Object(pool).pool?.config?.connectionConfig) {
    throw invalid(`mysqlChangeLog takes a pool from mysql2/promise, but got ${describe(pool)}.`);
  }
  return new MysqlLog(pool);
}

/** The clock's row has no names. */
type PageRow = Omit<LogRecord, 'names'> & { names: string | null };
type MemberRow = Omit<Member, 'cursor'> & { logId: string; seq: number; leftUs: number };

class MysqlLog implements ChangeLog {
  readonly inSource = true;

  readonly #lanes: Record<Lane | 'writer', MysqlLane>;
  readonly #inOneTrip: boolean;
  #clients = 0;

  constructor(pool: Pool) {
    this.#inOneTrip = connectionOptionsOf(pool).multipleStatements === true;
    this.#lanes = {
      heartbeat: new MysqlLane(pool, 1),
      reader: new MysqlLane(pool, 1),
      writer: new MysqlLane(pool, 5),
    };
  }

  open(): void {
    this.#clients++;
  }

  close(): void {
    if (--this.#clients > 0) return;
    for (const lane of Object.values(this.#lanes)) lane.close();
  }

  async read(afterSeq: number, lane: Lane): Promise<LogPage> {
    // One statement, so that the clock and the records come from one snapshot.
    const rows = await this.#query<PageRow[]>(
      lane,
      `(SELECT log_id logId, seq, nonce, previous_nonce previousNonce, NULL names FROM cache_clock WHERE id = 1)
       UNION ALL
       (SELECT log_id, seq, nonce, previous_nonce, names FROM cache_log
        WHERE seq > ${afterSeq} AND log_id = (SELECT log_id FROM cache_clock WHERE id = 1)
        ORDER BY seq LIMIT ${PAGE_RECORDS})`,
    );
    const clock = rows.find((row) => row.names === null);
    if (!clock) {
      await this.#startClock();
      return this.read(afterSeq, lane);
    }
    const records = rows
      .flatMap((row) => (row.names === null ? [] : { ...row, names: JSON.parse(row.names) }))
      .sort((a, b) => a.seq - b.seq);
    return { head: { logId: clock.logId, seq: clock.seq, nonce: clock.nonce }, records };
  }

  append(names: readonly string[]): Promise<LogRecord> {
    const run = async (sql: string): Promise<unknown> =>
      (await this.#query<unknown[]>('writer', `START TRANSACTION; ${sql}`)).slice(1);
    return commitRecord(run, names, true);
  }

  async commit(transaction: SqlTransaction, names: readonly string[]): Promise<LogRecord> {
    return commitRecord(runnerOf(transaction), names, this.#inOneTrip);
  }

  async rotateLogId(logId: string): Promise<void> {
    await this.#query(
      'writer',
      `UPDATE cache_clock SET log_id = '${randomId()}' WHERE id = 1 AND log_id = ${sqlText(logId)}`,
    );
  }

  async renew({ id, label, cursor }: Member): Promise<void> {
    await this.#query(
      'heartbeat',
      `INSERT INTO cache_members (id, label, log_id, cursor_seq, expires_at)
       VALUES ('${id}', ${sqlText(label)}, ${sqlText(cursor.logId)}, ${cursor.seq},
         UTC_TIMESTAMP(6) + INTERVAL ${MEMBER_TTL_MS * 1_000} MICROSECOND)
       ON DUPLICATE KEY UPDATE
         log_id = VALUES(log_id), cursor_seq = VALUES(cursor_seq), expires_at = VALUES(expires_at)`,
    );
  }

  async leave(memberId: string): Promise<void> {
    await this.#query('heartbeat', `DELETE FROM cache_members WHERE id = '${memberId}'`);
  }

  async roster(): Promise<Roster> {
    const rows = await this.#query<MemberRow[]>(
      'reader',
      `SELECT id, label, log_id logId, cursor_seq seq,
         TIMESTAMPDIFF(MICROSECOND, UTC_TIMESTAMP(6), expires_at) leftUs
       FROM cache_members WHERE expires_at > UTC_TIMESTAMP(6)`,
    );
    const members = rows.map(({ id, label, logId, seq, leftUs }) => ({
      id,
      label,
      cursor: { logId, seq },
      expiresInMs: Math.round(leftUs / 1_000),
    }));
    return { members, complete: true };
  }

  async prune(): Promise<void> {
    const [log] = await this.#query<{ oldest: number; recent: number | null; newest: number }[]>(
      'writer',
      `SELECT MIN(seq) oldest, MAX(seq) newest,
         (SELECT seq FROM cache_log
          WHERE created_at > UTC_TIMESTAMP(6) - INTERVAL ${RETAINED_MS / 1_000} SECOND
          ORDER BY seq LIMIT 1) recent
       FROM cache_log`,
    );
    if (log?.newest) {
      const keepFrom = Math.max(log.recent ?? log.newest, log.newest - RETAINED_RECORDS + 1);
      // From the oldest up, so that what is left never has a hole.
      for (let from = log.oldest; from < keepFrom; from += PRUNE_BATCH) {
        const below = Math.min(from + PRUNE_BATCH, keepFrom);
        await this.#query('writer', `DELETE FROM cache_log WHERE seq < ${below}`);
      }
    }
    await this.#query('writer', 'DELETE FROM cache_members WHERE expires_at < UTC_TIMESTAMP(6)');
  }

  async countRecords(): Promise<number> {
    const [log] = await this.#query<{ records: number | string | null }[]>(
      'reader',
      'SELECT MAX(seq) - MIN(seq) + 1 records FROM cache_log',
    );
    return Number(log?.records ?? 0);
  }

  async #startClock(): Promise<void> {
    await this.#query(
      'writer',
      `INSERT IGNORE INTO cache_clock (id, log_id, seq, nonce, previous_nonce)
       SELECT 1, '${randomId()}', COALESCE(MAX(seq), 0), '${randomId()}', '' FROM cache_log`,
    );
  }

  async #query<Result>(lane: Lane | 'writer', sql: string): Promise<Result> {
    if (this.#clients <= 0) throw closedError();
    return this.#lanes[lane].query(sql);
  }
}
