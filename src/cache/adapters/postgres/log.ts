import {
  type ChangeLog,
  type Lane,
  LEASE_MS,
  LOST_MEMBER_MS,
  type LogPage,
  type LogRecord,
  type LostMember,
  MEMBER_TTL_MS,
  type Member,
  PAGE_RECORDS,
  type Position,
  RECORD_BYTES,
  RETAINED_MS,
  RETAINED_RECORDS,
  type Roster,
  type SqlTransaction,
} from '../../ports.ts';
import { randomId } from '../../protocol/names.ts';
import { FORMER_MEMBERS, PRUNE_BATCH, positionIn, recordIn, runnerOf } from '../sql.ts';
import { SqlLanes } from '../sql-lane.ts';
import { commit, POSITION_SQL, recordStatement } from './commit.ts';
import { CREATE_INBOX, drainInbox, INBOX_HAS_ROWS } from './inbox.ts';
import { DATABASE_ID, IS_READ_ONLY, sqlText } from './server.ts';
import { internalsOf, openSession, type PostgresPool } from './session.ts';

const IS_FOREIGN = `left(log_id, 8) <> ${DATABASE_ID}`;

/** The statements that create the tables of `postgresChangeLog`. They can be run more than once. */
export const postgresChangeLogDdl: readonly string[] = Object.freeze([
  `CREATE TABLE IF NOT EXISTS cache_clock (
  id smallint PRIMARY KEY,
  log_id text NOT NULL,
  seq bigint NOT NULL,
  nonce text NOT NULL,
  previous_nonce text NOT NULL
)`,
  `CREATE TABLE IF NOT EXISTS cache_log (
  seq bigint PRIMARY KEY,
  log_id text NOT NULL,
  nonce text NOT NULL,
  previous_nonce text NOT NULL,
  names text NOT NULL,
  created_at timestamptz NOT NULL
)`,
  `CREATE TABLE IF NOT EXISTS cache_members (
  id text PRIMARY KEY,
  label text NOT NULL,
  log_id text NOT NULL,
  cursor_seq bigint NOT NULL,
  expires_at timestamptz NOT NULL
)`,
  CREATE_INBOX,
]);

/**
 * Logs changes in Postgres, inside the transactions that make them.
 *
 * @param pool A `Pool` of `pg` for the database that those transactions run in. The log takes none
 * of its connections, but opens three of its own in the same way.
 */
export function postgresChangeLog(pool: PostgresPool): ChangeLog {
  const internals = internalsOf(pool);
  return new PostgresLog(
    new SqlLanes('Postgres', (limits, onLost) => openSession(internals, limits, onLost)),
  );
}

interface Page {
  head: Position;
  records: (Omit<LogRecord, 'names' | 'logId'> & { names: string })[] | null;
  readOnly: boolean;
  isForeign: boolean | null;
  inboxWaiting: boolean;
}

class PostgresLog implements ChangeLog {
  readonly inSource = true;
  readonly proof: ChangeLog['proof'] = { sql: POSITION_SQL, positionIn };

  readonly #lanes: SqlLanes;
  /** What the last read found. */
  #readOnly = false;
  #logId: string | undefined;

  constructor(lanes: SqlLanes) {
    this.#lanes = lanes;
  }

  open(): void {
    this.#lanes.open();
  }

  close(): void {
    this.#lanes.close();
  }

  async read(afterSeq: number, lane: Lane): Promise<LogPage> {
    const page = await this.#lanes[lane].select<Page | null>(selectPage(afterSeq));
    if (!page || (page.isForeign && !page.readOnly)) {
      await this.#lanes[lane].query(page ? adopt(page.head.logId) : startClock());
      return this.read(afterSeq, lane);
    }
    const { head, records, readOnly, inboxWaiting } = page;
    const { logId } = head;
    // Our other connections may be to a server that this one has replaced.
    if (readOnly || logId !== (this.#logId ?? logId)) this.#lanes.reconnect();
    this.#logId = logId;
    this.#readOnly = readOnly;
    return {
      head,
      records: (records ?? []).map((row) => ({ ...row, logId, names: JSON.parse(row.names) })),
      ...(inboxWaiting && { inboxWaiting }),
      ...(readOnly && { readOnly }),
    };
  }

  async append(names: readonly string[]): Promise<LogRecord> {
    const nonce = randomId();
    return recordIn(await this.#lanes.writer.query(recordStatement(nonce, names)), nonce, names);
  }

  async commit(transaction: SqlTransaction, names: readonly string[]): Promise<LogRecord> {
    // A client of pg gives the results of several statements. An ORM may refuse or drop them.
    return commit(runnerOf(transaction), names, 'escapeLiteral' in Object(transaction));
  }

  drain(logId: string): Promise<void> {
    return drainInbox(this.#lanes.writer, logId);
  }

  async rotateLogId(logId: string): Promise<void> {
    // A foreign logId is left to the next read, which has more to do for it.
    await this.#lanes.writer.query(`${replaceLogId(logId)} AND NOT (${IS_FOREIGN})`);
  }

  async renew(member: Member): Promise<void> {
    await this.#lanes.heartbeat.query(upsertMember(member, MEMBER_TTL_MS));
  }

  async leave(memberId: string): Promise<void> {
    if (this.#readOnly) return;
    await this.#lanes.heartbeat.query(`DELETE FROM cache_members WHERE id = ${sqlText(memberId)}`);
  }

  async roster(): Promise<Roster> {
    const { members, moved } = await this.#lanes.reader.select<
      Pick<Roster, 'members'> & { moved: boolean | null }
    >(`SELECT json_build_object(
         'moved', ${IS_READ_ONLY} OR (SELECT ${IS_FOREIGN} FROM cache_clock WHERE id = 1),
         'members', coalesce(json_agg(json_build_object(
           'id', id, 'label', label, 'cursor', json_build_object('logId', log_id, 'seq', cursor_seq),
           'expiresInMs', round(1000 * extract(epoch FROM expires_at - clock_timestamp())))), '[]')
       )::text AS result
       FROM cache_members WHERE expires_at > statement_timestamp()`);
    const present = members.filter(({ id }) => id !== FORMER_MEMBERS.id);
    return { members: present, complete: !moved && present.length === members.length };
  }

  lostMembers(): Promise<LostMember[]> {
    return this.#lanes.reader.select(
      `SELECT coalesce(json_agg(json_build_object('id', id, 'label', label, 'silentMs',
         ${MEMBER_TTL_MS} + round(1000 * extract(epoch FROM clock_timestamp() - expires_at)))
         ORDER BY expires_at), '[]')::text AS result
       FROM cache_members
       WHERE expires_at <= statement_timestamp() AND id <> ${sqlText(FORMER_MEMBERS.id)}`,
    );
  }

  async prune(): Promise<void> {
    const { writer } = this.#lanes;
    const { oldest, keepFrom } = await writer.select<{ oldest: number; keepFrom: number }>(
      `SELECT json_build_object('oldest', min(seq), 'keepFrom', greatest(
         max(seq) - ${RETAINED_RECORDS - 1},
         coalesce((SELECT seq FROM cache_log WHERE created_at > now() - interval '${RETAINED_MS} ms'
           ORDER BY seq LIMIT 1), max(seq))))::text AS result
       FROM cache_log`,
    );
    // From the oldest up, so that what is left never has a hole.
    for (let from = oldest; from < keepFrom; from += PRUNE_BATCH) {
      const below = Math.min(from + PRUNE_BATCH, keepFrom);
      await writer.query(`DELETE FROM cache_log WHERE seq < ${below}`);
    }
    await writer.query(
      `DELETE FROM cache_members WHERE expires_at < now() - interval '${LOST_MEMBER_MS} ms'`,
    );
  }

  countRecords(): Promise<number> {
    return this.#lanes.reader.select(
      'SELECT coalesce(max(seq) - min(seq) + 1, 0)::text AS result FROM cache_log',
    );
  }
}

/** One statement, so that the clock, the records and the inbox come from one snapshot. */
function selectPage(afterSeq: number): string {
  return `SELECT json_build_object(
      'head', json_build_object('logId', log_id, 'seq', seq, 'nonce', nonce),
      'readOnly', ${IS_READ_ONLY}, 'isForeign', ${IS_FOREIGN}, 'inboxWaiting', ${INBOX_HAS_ROWS},
      'records', (
        SELECT json_agg(json_build_object(
          'seq', seq, 'nonce', nonce, 'previousNonce', previous_nonce, 'names', names) ORDER BY seq)
        FROM (
          SELECT *, sum(octet_length(names)) OVER (ORDER BY seq) AS page_bytes
          FROM (SELECT * FROM cache_log WHERE seq > ${afterSeq} AND log_id = clock.log_id
                ORDER BY seq LIMIT ${PAGE_RECORDS}) next
          WHERE octet_length(names) <= ${RECORD_BYTES}) sized
        WHERE page_bytes <= ${RECORD_BYTES})
    )::text AS result
    FROM cache_clock clock WHERE id = 1`;
}

function newLogId(): string {
  return `${DATABASE_ID} || '${randomId().slice(8)}'`;
}

function startClock(): string {
  return `INSERT INTO cache_clock (id, log_id, seq, nonce, previous_nonce)
    SELECT 1, ${newLogId()}, coalesce(max(seq), 0), '${randomId()}', '' FROM cache_log
    ON CONFLICT DO NOTHING`;
}

function replaceLogId(logId: string): string {
  return `UPDATE cache_clock SET log_id = ${newLogId()} WHERE id = 1 AND log_id = ${sqlText(logId)}`;
}

/** Replaces the logId that a promoted standby, a restore or a clone brought with it. */
function adopt(logId: string): string {
  return `${upsertMember(FORMER_MEMBERS, LEASE_MS)}; ${replaceLogId(logId)}`;
}

function upsertMember({ id, label, cursor }: Member, ttlMs: number): string {
  return `INSERT INTO cache_members (id, label, log_id, cursor_seq, expires_at)
    VALUES (${sqlText(id)}, ${sqlText(label)}, ${sqlText(cursor.logId)}, ${cursor.seq},
      clock_timestamp() + interval '${ttlMs} ms')
    ON CONFLICT (id) DO UPDATE SET
      log_id = excluded.log_id, cursor_seq = excluded.cursor_seq, expires_at = excluded.expires_at`;
}
