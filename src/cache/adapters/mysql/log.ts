import type { Pool } from 'mysql2/promise';
import { describe, invalid } from '../../api/check.ts';
import {
  type ChangeLog,
  fitPage,
  type Lane,
  LEASE_MS,
  LOST_MEMBER_MS,
  type LogPage,
  type LogRecord,
  type LostMember,
  MEMBER_TTL_MS,
  type Member,
  PAGE_RECORDS,
  RECORD_BYTES,
  RETAINED_MS,
  RETAINED_RECORDS,
  type Roster,
  type SqlTransaction,
} from '../../ports.ts';
import { randomId } from '../../protocol/names.ts';
import { FORMER_MEMBERS, PRUNE_BATCH, positionIn, runnerOf } from '../sql.ts';
import { SqlLanes } from '../sql-lane.ts';
import { Committer, POSITION_SQL } from './commit.ts';
import { MysqlInbox } from './inbox.ts';
import {
  DATABASE_ID,
  driverError,
  failIf,
  IS_READ_ONLY,
  readOnlyError,
  sqlText,
} from './server.ts';
import { connectionOptionsOf, openSession } from './session.ts';

const NO_SUCH_TABLE = 1146;
/** Longer names take a second statement, so that the first always fits on a page. */
const SHORT_NAMES_BYTES = Math.floor(RECORD_BYTES / PAGE_RECORDS);

const IS_FOREIGN = `(LEFT(log_id, 8) <> CAST(${DATABASE_ID} AS BINARY))`;
const INBOX_HAS_ROWS = 'EXISTS (SELECT 1 FROM cache_inbox)';
const INBOX_EXISTS = `EXISTS (SELECT 1 FROM information_schema.tables
  WHERE table_schema = DATABASE() AND table_name = 'cache_inbox')`;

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

interface ServerRow {
  readOnly: number;
  isForeign: number;
}
/** The clock's row has no `bytes`, and only it says anything of the server and the inbox. */
interface PageRow extends Omit<LogRecord, 'names'>, ServerRow {
  bytes: number | null;
  names: string | null;
  inbox: number;
}
type MemberRow = Omit<Member, 'cursor'> & { logId: string; seq: number; leftUs: number };

class MysqlLog implements ChangeLog {
  readonly inSource = true;
  readonly proof: ChangeLog['proof'] = { sql: POSITION_SQL, positionIn };

  readonly #lanes: SqlLanes;
  readonly #inOneTrip: boolean;
  readonly #committer = new Committer();
  readonly #inbox = new MysqlInbox((sql) => this.#lanes.writer.query(sql));
  /** What the last read found. */
  #hasInbox = false;
  #readOnly = false;
  #logId: string | undefined;

  constructor(pool: Pool) {
    this.#inOneTrip = connectionOptionsOf(pool).multipleStatements === true;
    this.#lanes = new SqlLanes('MySQL', (limits, onLost) => openSession(pool, limits, onLost));
  }

  open(): void {
    this.#lanes.open();
  }

  close(): void {
    this.#lanes.close();
  }

  async read(afterSeq: number, lane: Lane): Promise<LogPage> {
    const rows = await this.#readRows(afterSeq, lane);
    const clock = rows.find((row) => row.bytes === null);
    if (!clock) {
      await this.#startClock();
      return this.read(afterSeq, lane);
    }
    const { logId, seq, nonce, readOnly, isForeign, inbox } = clock;
    if (isForeign && !readOnly) {
      await this.#adopt(logId, lane);
      return this.read(afterSeq, lane);
    }
    // Our other connections may be to a server that this one has replaced.
    if (readOnly || logId !== (this.#logId ?? logId)) this.#lanes.reconnect();
    this.#logId = logId;
    this.#readOnly = readOnly === 1;

    const page = rows.filter((row) => row !== clock).sort((a, b) => a.seq - b.seq);
    return {
      head: { logId, seq, nonce },
      records: await this.#withNames(
        fitPage(page, ({ bytes }) => bytes ?? 0),
        lane,
      ),
      ...(inbox === 1 && { inboxWaiting: true }),
      ...(readOnly === 1 && { readOnly: true }),
    };
  }

  append(names: readonly string[]): Promise<LogRecord> {
    const run = (sql: string): Promise<unknown> =>
      this.#lanes.writer.query(`START TRANSACTION; ${sql}`);
    return this.#committer.commit(run, names, true);
  }

  async commit(transaction: SqlTransaction, names: readonly string[]): Promise<LogRecord> {
    // mysql2 and Drizzle use the pool that we were given. Other libraries open their own.
    const inOneTrip = this.#inOneTrip && 'execute' in Object(transaction);
    return this.#committer.commit(runnerOf(transaction), names, inOneTrip);
  }

  drain(logId: string): Promise<void> {
    return this.#inbox.drain(logId);
  }

  async rotateLogId(logId: string): Promise<void> {
    if (this.#readOnly) throw readOnlyError();
    // A foreign logId is left to the next read, which has more to do for it.
    await this.#lanes.writer.query(
      `${drawLogId()}; UPDATE cache_clock SET log_id = @cache_log_id
       WHERE id = 1 AND log_id = ${sqlText(logId)} AND LEFT(log_id, 8) = LEFT(@cache_log_id, 8)`,
    );
  }

  async renew(member: Member): Promise<void> {
    if (this.#readOnly) throw readOnlyError();
    await this.#lanes.heartbeat.query(upsertMember(member, MEMBER_TTL_MS));
  }

  async leave(memberId: string): Promise<void> {
    if (this.#readOnly) return;
    await this.#lanes.heartbeat.query(`DELETE FROM cache_members WHERE id = '${memberId}'`);
  }

  async roster(): Promise<Roster> {
    const rows = await this.#lanes.reader.select<(MemberRow & ServerRow)[]>(
      `SELECT ${IS_READ_ONLY} readOnly, (SELECT ${IS_FOREIGN} FROM cache_clock WHERE id = 1) isForeign,
         id, label, log_id logId, cursor_seq seq,
         TIMESTAMPDIFF(MICROSECOND, UTC_TIMESTAMP(6), expires_at) leftUs
       FROM (SELECT 1) server LEFT JOIN cache_members ON expires_at > UTC_TIMESTAMP(6)`,
    );
    const members = rows
      .filter(({ id }) => id !== null && id !== FORMER_MEMBERS.id)
      .map(({ id, label, logId, seq, leftUs }) => ({
        id,
        label,
        cursor: { logId, seq },
        expiresInMs: Math.round(leftUs / 1_000),
      }));
    const moved = rows.some((row) => row.readOnly || row.isForeign || row.id === FORMER_MEMBERS.id);
    return { members, complete: !moved };
  }

  async lostMembers(): Promise<LostMember[]> {
    const rows = await this.#lanes.reader.select<MemberRow[]>(
      `SELECT id, label, TIMESTAMPDIFF(MICROSECOND, UTC_TIMESTAMP(6), expires_at) leftUs
       FROM cache_members WHERE expires_at <= UTC_TIMESTAMP(6) AND id <> '${FORMER_MEMBERS.id}'
       ORDER BY expires_at`,
    );
    return rows.map(({ id, label, leftUs }) => ({
      id,
      label,
      silentMs: MEMBER_TTL_MS - Math.round(leftUs / 1_000),
    }));
  }

  async prune(): Promise<void> {
    const [log] = await this.#lanes.writer.query<
      { oldest: number; recent: number | null; newest: number }[]
    >(`SELECT MIN(seq) oldest, MAX(seq) newest,
         (SELECT seq FROM cache_log
          WHERE created_at > UTC_TIMESTAMP(6) - INTERVAL ${RETAINED_MS / 1_000} SECOND
          ORDER BY seq LIMIT 1) recent
       FROM cache_log`);
    if (log?.newest) {
      const keepFrom = Math.max(log.recent ?? log.newest, log.newest - RETAINED_RECORDS + 1);
      // From the oldest up, so that what is left never has a hole.
      for (let from = log.oldest; from < keepFrom; from += PRUNE_BATCH) {
        const below = Math.min(from + PRUNE_BATCH, keepFrom);
        await this.#lanes.writer.query(`DELETE FROM cache_log WHERE seq < ${below}`);
      }
    }
    await this.#lanes.writer.query(`DELETE FROM cache_members
      WHERE expires_at < UTC_TIMESTAMP(6) - INTERVAL ${LOST_MEMBER_MS / 1_000} SECOND`);
  }

  async countRecords(): Promise<number> {
    const [log] = await this.#lanes.reader.select<{ records: number | string | null }[]>(
      'SELECT MAX(seq) - MIN(seq) + 1 records FROM cache_log',
    );
    return Number(log?.records ?? 0);
  }

  /** One statement, so that the clock, the records and the inbox come from one snapshot. */
  async #readRows(afterSeq: number, lane: Lane): Promise<PageRow[]> {
    const hadInbox = this.#hasInbox;
    try {
      const rows = await this.#lanes[lane].select<PageRow[]>(
        `(SELECT log_id logId, seq, nonce, previous_nonce previousNonce, NULL bytes, NULL names,
            ${IS_READ_ONLY} readOnly, ${IS_FOREIGN} isForeign,
            ${hadInbox ? INBOX_HAS_ROWS : INBOX_EXISTS} inbox
          FROM cache_clock WHERE id = 1)
         UNION ALL
         (SELECT log_id, seq, nonce, previous_nonce, LENGTH(names),
            IF(LENGTH(names) <= ${SHORT_NAMES_BYTES}, names, NULL), 0, 0, 0
          FROM cache_log
          WHERE seq > ${afterSeq} AND log_id = (SELECT log_id FROM cache_clock WHERE id = 1)
          ORDER BY seq LIMIT ${PAGE_RECORDS})`,
      );
      if (hadInbox || !rows.some((row) => row.inbox)) return rows;
    } catch (error) {
      if (!hadInbox || driverError(error).errno !== NO_SUCH_TABLE) throw error;
    }
    // The inbox is optional, and has just come or gone.
    this.#hasInbox = !hadInbox;
    return this.#readRows(afterSeq, lane);
  }

  /** A record that is pruned meanwhile is left out, and so reads as a gap. */
  async #withNames(rows: readonly PageRow[], lane: Lane): Promise<LogRecord[]> {
    const long = rows.filter(({ names }) => names === null).map(({ seq }) => seq);
    const sql = `SELECT nonce, names FROM cache_log WHERE seq IN (${long})`;
    const fetched = long.length > 0 ? await this.#lanes[lane].select<PageRow[]>(sql) : [];
    return rows.flatMap(({ logId, seq, nonce, previousNonce, names }) => {
      const text = names ?? fetched.find((row) => row.nonce === nonce)?.names;
      return text ? { logId, seq, nonce, previousNonce, names: JSON.parse(text) } : [];
    });
  }

  async #startClock(): Promise<void> {
    await this.#lanes.writer.query(
      `${drawLogId()}; INSERT IGNORE INTO cache_clock (id, log_id, seq, nonce, previous_nonce)
       SELECT 1, @cache_log_id, COALESCE(MAX(seq), 0), '${randomId()}', '' FROM cache_log`,
    );
  }

  /** Replaces the logId that a promoted replica, a restore or a clone brought with it. */
  async #adopt(logId: string, lane: Lane): Promise<void> {
    await this.#lanes[lane].query(
      `${drawLogId()}; START TRANSACTION; ${upsertMember(FORMER_MEMBERS, LEASE_MS)};
       UPDATE cache_clock SET log_id = @cache_log_id WHERE id = 1 AND log_id = ${sqlText(logId)};
       COMMIT`,
    );
  }
}

/** Into a variable, which replicas are sent by value. It fails on a read-only server. */
function drawLogId(): string {
  return `SET @cache_log_id = CAST(CONCAT(${DATABASE_ID}, '${randomId().slice(8)}') AS BINARY),
    @cache_writable = ${failIf(IS_READ_ONLY)}`;
}

function upsertMember({ id, label, cursor }: Member, ttlMs: number): string {
  return `INSERT INTO cache_members (id, label, log_id, cursor_seq, expires_at)
    VALUES ('${id}', ${sqlText(label)}, ${sqlText(cursor.logId)}, ${cursor.seq},
      UTC_TIMESTAMP(6) + INTERVAL ${ttlMs * 1_000} MICROSECOND)
    ON DUPLICATE KEY UPDATE
      log_id = VALUES(log_id), cursor_seq = VALUES(cursor_seq), expires_at = VALUES(expires_at)`;
}
