/**
 * The change log in three tables of the database that loaders read. `cache_clock` has one row, which
 * numbers the records of `cache_log`. `cache_members` has a row for each instance.
 */

import { checkOptions } from '../../api/check.ts';
import {
  type ChangeLog,
  fitPage,
  type Identity,
  LEASE_MS,
  LOST_MEMBER_MS,
  type LogClient,
  type LogConnection,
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
import { someTables } from '../tables/declaration.ts';
import type { TableDialect } from '../tables/dialect.ts';
import { Inbox } from '../tables/inbox.ts';
import { Repairer } from '../tables/repair.ts';
import { Warnings } from '../tables/warnings.ts';
import { TableWatch } from '../tables/watch.ts';
import { POSITION, positionIn, runnerOf } from './caller.ts';
import { inOneTrip, inSteps, logRecord } from './commit.ts';
import { SqlConnection } from './connection.ts';
import type { Dialect, Driver } from './dialect.ts';

const PRUNE_BATCH = 5_000;
/** Longer names take a second statement, so that the first always fits on a page. */
const SHORT_NAMES_BYTES = Math.floor(RECORD_BYTES / PAGE_RECORDS);

/** Stands, for one lease, for the old server's members, whose rows a new server may not have. */
export const FORMER_MEMBERS: Member = {
  id: 'former',
  label: 'former server',
  cursor: { logId: '', seq: 0 },
};

export interface LogOptions {
  /** Tables that count as watched without triggers, as every writer reports its rows with `changes.row`. */
  readonly reportedTables?: readonly string[];
}

/** MySQL gives a condition as a number. */
type Flag = boolean | number | null;

interface ServerRow {
  read_only: Flag;
  is_foreign: Flag;
  inbox: Flag;
}

/** The clock's row has no `bytes`, and only it says anything of the server and the inbox. */
interface PageRow extends ServerRow {
  log_id: string;
  seq: number;
  nonce: string;
  previous_nonce: string;
  bytes: number | null;
  names: string | null;
}

interface MemberRow {
  id: string;
  label: string;
  port?: number | null;
  log_id: string;
  cursor_seq: number;
  left_ms: number;
}

/** Without members there is one row, whose `id` is null. */
interface RosterRow extends MemberRow, ServerRow {
  head_log_id: string;
  seq: number;
  nonce: string;
}

export class SqlLog implements ChangeLog {
  readonly inSource = true;
  readonly proof: ChangeLog['proof'] = {
    sql: `SELECT ${POSITION} FROM cache_clock WHERE id = 1`,
    positionIn,
  };

  readonly #sql: Dialect;
  readonly #driver: Driver;
  readonly #connections: Record<LogConnection | 'writer' | 'watch', SqlConnection>;
  readonly #warnings = new Warnings();
  readonly #repairer: Repairer;
  readonly #watch: TableWatch;
  readonly #inbox: Inbox;
  /** How many clients have the log open. */
  #clients = 0;
  /** What the last read found. */
  #hasInbox = false;
  #readOnly = false;
  #logId: string | undefined;
  /** Tables that were made before 0.3.0 have no column for a member's port. */
  #hasPortColumn = true;

  constructor(dialect: TableDialect, driver: Driver, options: LogOptions = {}) {
    checkOptions('The change log', options, { reportedTables: someTables });
    this.#sql = dialect;
    this.#driver = driver;
    this.#connections = {
      heartbeat: new SqlConnection(driver.connect, 1),
      reader: new SqlConnection(driver.connect, 1),
      writer: new SqlConnection(driver.connect, 5),
      watch: new SqlConnection(driver.connect, 1),
    };
    this.#repairer = new Repairer(dialect, new SqlConnection(driver.connect, 1), this.#warnings);
    this.#watch = new TableWatch(dialect, this.#connections.watch, {
      reportedTables: options.reportedTables ?? [],
      repairer: this.#repairer,
      warnings: this.#warnings,
      rotateLogId: (logId) => this.rotateLogId(logId),
    });
    this.#inbox = new Inbox(dialect, this.#connections.writer, this.#watch);
  }

  open(client?: LogClient): void {
    this.#warnings.client = client ?? this.#warnings.client;
    this.#clients++;
    for (const connection of Object.values(this.#connections)) connection.open();
  }

  close(): void {
    if (--this.#clients > 0) return;
    this.#repairer.stop();
    for (const connection of Object.values(this.#connections)) connection.close();
  }

  async read(afterSeq: number, through: LogConnection): Promise<LogPage> {
    const connection = this.#connections[through];
    // Taken first, so that the page has the record of whatever changed them.
    const { tables } = this.#watch;
    const rows = await this.#selectWithInbox<PageRow>(connection, (inbox) =>
      this.#selectPage(afterSeq, inbox),
    );
    const clock = rows.find((row) => row.bytes === null);
    if (!clock || (clock.is_foreign && !clock.read_only)) {
      await connection.query(clock ? this.#adopt(clock.log_id) : this.#startClock());
      return this.read(afterSeq, through);
    }
    const { log_id: logId, seq, nonce } = clock;
    this.#follow(logId, Boolean(clock.read_only));
    if (!clock.read_only && !this.#watch.isCurrent(logId)) {
      await this.#watch.look(logId);
      return this.read(afterSeq, through);
    }
    const page = rows.filter((row) => row !== clock).sort((a, b) => a.seq - b.seq);
    const fitting = fitPage(page, ({ bytes }) => bytes ?? 0);
    return {
      head: { logId, seq, nonce },
      records: await withNames(connection, fitting),
      tables,
      ...(clock.inbox ? { inboxWaiting: true } : {}),
      ...(clock.read_only ? { readOnly: true } : {}),
    };
  }

  append(names: readonly string[]): Promise<LogRecord> {
    return logRecord(this.#sql, names, (statements) =>
      this.#connections.writer.query(this.#sql.transaction(statements)),
    );
  }

  async commit(transaction: SqlTransaction, names: readonly string[]): Promise<LogRecord> {
    const run = runnerOf(transaction);
    const runBatch = this.#driver.batchRunner(transaction);
    const send = runBatch ? inOneTrip(this.#sql, runBatch) : inSteps(this.#sql, run);
    return await logRecord(this.#sql, names, send);
  }

  drain(logId: string): Promise<void> {
    return this.#inbox.drain(logId);
  }

  async checkTables(): Promise<void> {
    if (this.#logId === undefined) await this.read(Number.MAX_SAFE_INTEGER, 'reader');
    else if (!this.#readOnly) await this.#watch.look(this.#logId);
  }

  async rotateLogId(logId: string): Promise<void> {
    // A foreign logId is left to the next read, which has more to do for it.
    await this.#connections.writer.query(
      this.#sql.withNewLogId((drawn) => [
        `${this.#replaceLogId(logId, drawn)} AND LEFT(log_id, 8) = LEFT(${drawn}, 8)`,
      ]),
    );
  }

  async renew(member: Member): Promise<void> {
    // An account with SUPER could write there all the same.
    if (this.#readOnly) throw new Error('The server is read-only.');
    try {
      await this.#connections.heartbeat.query(this.#upsertMember(member, MEMBER_TTL_MS));
    } catch (error) {
      if (!this.#hasPortColumn || !this.#sql.isMissing('column', error)) throw error;
      this.#hasPortColumn = false;
      await this.renew(member);
    }
  }

  async leave(memberId: string): Promise<void> {
    if (this.#readOnly) return;
    await this.#connections.heartbeat.query(`DELETE FROM cache_members WHERE id = '${memberId}'`);
  }

  async roster(): Promise<Roster> {
    const { isReadOnly, isForeign, inboxHasRows, now, msUntil } = this.#sql;
    const hasInbox = this.#hasInbox;
    const rows = await this.#connections.reader.select<RosterRow>(
      `SELECT clock.*, m.*, ${msUntil('expires_at')} AS left_ms
       FROM (SELECT log_id AS head_log_id, seq, nonce, ${isReadOnly} AS read_only,
           ${isForeign} AS is_foreign, ${hasInbox ? inboxHasRows : 'FALSE'} AS inbox
         FROM cache_clock WHERE id = 1) clock
       LEFT JOIN cache_members m ON expires_at > ${now}`,
    );
    const members = rows
      .filter(({ id }) => id !== null && id !== FORMER_MEMBERS.id)
      .map((row) => ({
        ...identityOf(row),
        cursor: { logId: row.log_id, seq: row.cursor_seq },
        expiresInMs: row.left_ms,
      }));
    const [clock] = rows;
    if (!clock || clock.read_only || clock.is_foreign) return { members, complete: false };
    const complete = rows.every(({ id }) => id !== FORMER_MEMBERS.id);
    const head = { logId: clock.head_log_id, seq: clock.seq, nonce: clock.nonce };
    return {
      members,
      complete,
      ...(hasInbox && { inbox: { head, waiting: Boolean(clock.inbox) } }),
    };
  }

  async lostMembers(): Promise<LostMember[]> {
    const { now, msUntil } = this.#sql;
    const rows = await this.#connections.reader.select<MemberRow>(
      `SELECT *, ${msUntil('expires_at')} AS left_ms FROM cache_members
       WHERE expires_at <= ${now} AND id <> '${FORMER_MEMBERS.id}' ORDER BY expires_at`,
    );
    return rows.map((row) => ({ ...identityOf(row), silentMs: MEMBER_TTL_MS - row.left_ms }));
  }

  async prune(): Promise<void> {
    const { writer } = this.#connections;
    const { fromNow } = this.#sql;
    const [log] = await writer.select<{ oldest: number; recent: number | null; newest: number }>(
      `SELECT MIN(seq) AS oldest, MAX(seq) AS newest,
         (SELECT seq FROM cache_log WHERE created_at > ${fromNow(-RETAINED_MS)} ORDER BY seq LIMIT 1) AS recent
       FROM cache_log`,
    );
    if (log?.newest) {
      const keepFrom = Math.max(log.recent ?? log.newest, log.newest - RETAINED_RECORDS + 1);
      // From the oldest up, so that what is left never has a hole.
      for (let from = log.oldest; from < keepFrom; from += PRUNE_BATCH) {
        const below = Math.min(from + PRUNE_BATCH, keepFrom);
        await writer.query(`DELETE FROM cache_log WHERE seq < ${below}`);
      }
    }
    await writer.query(`DELETE FROM cache_members WHERE expires_at < ${fromNow(-LOST_MEMBER_MS)}`);
  }

  async countRecords(): Promise<number> {
    const [log] = await this.#connections.reader.select<{ records: number | string | null }>(
      'SELECT MAX(seq) - MIN(seq) + 1 AS records FROM cache_log',
    );
    return Number(log?.records ?? 0);
  }

  /** Other connections, ours and the caller's, may be to a server that this one has replaced. */
  #follow(logId: string, readOnly: boolean): void {
    const isNewLog = logId !== (this.#logId ?? logId);
    if (isNewLog) this.#driver.retirePool();
    if (isNewLog || readOnly) for (const each of Object.values(this.#connections)) each.replace();
    this.#logId = logId;
    this.#readOnly = readOnly;
  }

  /**
   * The inbox is optional, and may come or go at any time. `select` is given an expression that is
   * true if it has rows, and must name it `inbox`.
   */
  async #selectWithInbox<Row extends ServerRow>(
    connection: SqlConnection,
    select: (inbox: string) => string,
  ): Promise<Row[]> {
    const hadInbox = this.#hasInbox;
    const inbox = hadInbox ? this.#sql.inboxHasRows : this.#sql.hasTable('cache_inbox');
    try {
      const rows = await connection.select<Row>(select(inbox));
      if (hadInbox || !rows.some((row) => row.inbox)) return rows;
    } catch (error) {
      if (!hadInbox || !this.#sql.isMissing('table', error)) throw error;
    }
    this.#hasInbox = !hadInbox;
    return this.#selectWithInbox(connection, select);
  }

  /** One statement, so that the clock, the records and the inbox come from one snapshot. */
  #selectPage(afterSeq: number, inbox: string): string {
    return `(SELECT log_id, seq, nonce, previous_nonce, NULL AS bytes, NULL AS names,
        ${this.#sql.isReadOnly} AS read_only, ${this.#sql.isForeign} AS is_foreign, ${inbox} AS inbox
      FROM cache_clock WHERE id = 1)
      UNION ALL
      (SELECT log_id, seq, nonce, previous_nonce, OCTET_LENGTH(names),
        CASE WHEN OCTET_LENGTH(names) <= ${SHORT_NAMES_BYTES} THEN names END, FALSE, FALSE, FALSE
      FROM cache_log
      WHERE seq > ${afterSeq} AND log_id = (SELECT log_id FROM cache_clock WHERE id = 1)
      ORDER BY seq LIMIT ${PAGE_RECORDS})`;
  }

  #startClock(): string {
    return this.#sql.withNewLogId((drawn) => [
      `INSERT INTO cache_clock (id, log_id, seq, nonce, previous_nonce)
       SELECT 1, ${drawn}, COALESCE(MAX(seq), 0), '${randomId()}', '' FROM cache_log
       ${this.#sql.onDuplicate(['id'])}`,
    ]);
  }

  /** Replaces the logId that a promoted replica, a restore or a clone brought with it. */
  #adopt(logId: string): string {
    return this.#sql.withNewLogId((drawn) => [
      this.#upsertMember(FORMER_MEMBERS, LEASE_MS),
      this.#replaceLogId(logId, drawn),
    ]);
  }

  #replaceLogId(logId: string, drawn: string): string {
    return `UPDATE cache_clock SET log_id = ${drawn} WHERE id = 1 AND log_id = ${this.#sql.text(logId)}`;
  }

  #upsertMember({ id, label, port, cursor }: Member, ttlMs: number): string {
    const { text, fromNow, onDuplicate } = this.#sql;
    const [column, value] = port && this.#hasPortColumn ? [', port', `, ${port}`] : ['', ''];
    return `INSERT INTO cache_members (id, label, log_id, cursor_seq, expires_at${column})
      VALUES ('${id}', ${text(label)}, ${text(cursor.logId)}, ${cursor.seq}, ${fromNow(ttlMs)}${value})
      ${onDuplicate(['log_id', 'cursor_seq', 'expires_at'])}`;
  }
}

function identityOf({ id, label, port }: MemberRow): Identity {
  return port ? { id, label, port } : { id, label };
}

/** Fetches the long names. A record that is pruned meanwhile is left out, and so reads as a gap. */
async function withNames(
  connection: SqlConnection,
  rows: readonly PageRow[],
): Promise<LogRecord[]> {
  const long = rows.filter(({ names }) => names === null).map(({ seq }) => seq);
  const sql = `SELECT nonce, names FROM cache_log WHERE seq IN (${long})`;
  const fetched = long.length > 0 ? await connection.select<PageRow>(sql) : [];
  return rows.flatMap(({ log_id: logId, seq, nonce, previous_nonce: previousNonce, names }) => {
    const text = names ?? fetched.find((row) => row.nonce === nonce)?.names;
    return text ? { logId, seq, nonce, previousNonce, names: JSON.parse(text) } : [];
  });
}
