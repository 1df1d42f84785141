/**
 * The change log, which everything else rests on. What always holds:
 *
 * - Records are numbered without gaps, in commit order, and each names what its write changed.
 * - Every record up to an instance's `cursor` is applied there. Forgetting a name never lowers
 *   `need`: what the log no longer holds is covered by `floor`.
 * - A stamp is a cursor that was noted before a load began, so the loaded value reflects every
 *   write up to it. The rule: accept a stamp of the same `logId` that is at least `need`.
 * - An instance trusts its cursor only while it holds a lease, and a writer acknowledges only once
 *   every lease holder has applied its record, or every lease that began before it has run out.
 * - Each record carries its own nonce and its predecessor's. A log that came back without its last
 *   commits, and reused their numbers, therefore cannot pass for the one that we were following.
 */

/** How long a heartbeat makes an instance sure, and so the longest that a writer waits. */
export const LEASE_MS = 1_000;
/** A member's row outlasts its lease, so a writer that ignores an expired row is safe. */
export const MEMBER_TTL_MS: number = 2 * LEASE_MS;
export const RETAINED_MS = 3_600_000;
export const RETAINED_RECORDS = 200_000;
/** A page must arrive within one read's time limit, and a record can have thousands of names. */
export const PAGE_RECORDS = 250;

export interface Stamp {
  readonly logId: string;
  readonly seq: number;
}

export interface Position extends Stamp {
  readonly nonce: string;
}

export interface LogRecord extends Position {
  readonly previousNonce: string;
  readonly names: readonly string[];
}

/** The clock and the records, as of one moment. */
export interface LogPage {
  readonly head: Position;
  /** The next records of the head's `logId` that are still kept, at most `PAGE_RECORDS`. */
  readonly records: readonly LogRecord[];
}

export interface Member {
  readonly id: string;
  readonly label: string;
  readonly cursor: Stamp;
}

export interface Roster {
  /** Those whose rows have not expired. */
  readonly members: readonly (Member & { readonly expiresInMs: number })[];
  /** False if the log may have lost the row of a member that is still sure. */
  readonly complete: boolean;
}

/** A mysql2 promise connection, or a Drizzle transaction. */
export type SqlTransaction =
  { query(sql: string): Promise<unknown> } | { execute(sql: string): Promise<unknown> };

/** Heartbeats write, and can stall with the commits. They must not hold up those who only read. */
export type Lane = 'heartbeat' | 'reader';

/**
 * Where changes are logged. Get one from `mysqlChangeLog`: the methods are for the library's own
 * use, and may change. Each of them settles within seconds.
 */
export interface ChangeLog {
  /** Whether it lives in the database that loaders read, so that the two fail together. */
  readonly inSource: boolean;
  open(): void;
  close(): void;
  read(afterSeq: number, lane: Lane): Promise<LogPage>;
  head(): Promise<Position>;
  append(names: readonly string[]): Promise<LogRecord>;
  /** Appends within the caller's transaction, and commits that. */
  commit(transaction: SqlTransaction, names: readonly string[]): Promise<LogRecord>;
  /** Draws a new `logId`, unless somebody has already replaced this one. */
  redraw(logId: string): Promise<void>;
  /** Writes the member's row, to expire `MEMBER_TTL_MS` from now by the log's own clock. */
  renew(member: Member): Promise<void>;
  leave(memberId: string): Promise<void>;
  roster(): Promise<Roster>;
  /** Drops old records, but never the newest, and the rows of dead members. */
  prune(): Promise<void>;
  countRecords(): Promise<number>;
}

export function isRecord(position: Position): position is LogRecord {
  return 'names' in position;
}

/** Whether a cursor at `cursor` has passed `target`. */
export function covers(cursor: Stamp, target: Stamp): boolean {
  return cursor.logId === target.logId && cursor.seq >= target.seq;
}
