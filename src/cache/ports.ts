/**
 * All that the cache knows of the outside world. `adapters/` implements these ports, and
 * `test/contract` holds the adapters of each port to the same behaviour.
 */
import type { Schemas } from './rows/types.ts';

/** How long a heartbeat's lease lasts, and so the longest that a writer waits. */
export const LEASE_MS = 1_000;
/** A member's row outlasts its lease, so a writer can safely ignore an expired row. */
export const MEMBER_TTL_MS: number = 2 * LEASE_MS;
/** How long a SQL log keeps an expired row, so that operators can see who was lost. */
export const LOST_MEMBER_MS: number = 600_000;
export const RETAINED_MS = 3_600_000;
export const RETAINED_RECORDS = 200_000;
/** A page must arrive within one read's time limit, on a slow link too. */
export const PAGE_RECORDS = 250;
/** The most names that a page holds. A record with more is left out of it, and so reads as a gap. */
export const RECORD_BYTES: number = 2 ** 18;

/** About how much room names take in the log. */
export function bytesOf(names: readonly string[]): number {
  return names.reduce((bytes, name) => bytes + Buffer.byteLength(name) + 3, 1);
}

/** The first of these records that fit on one page. */
export function fitPage<R>(records: readonly R[], sizeOf: (record: R) => number): R[] {
  let bytes = 0;
  return records.filter((record) => {
    const size = sizeOf(record);
    if (size > RECORD_BYTES) return false;
    bytes += size;
    return bytes <= RECORD_BYTES;
  });
}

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

/** The log's last position and some of its records, read at one moment. */
export interface LogPage {
  readonly head: Position;
  /** The next records of the head's `logId`. A `seq` that is missing, a gap, names everything. */
  readonly records: readonly LogRecord[];
  /** Set if other writers' changes were waiting in the inbox, so the head does not cover them. */
  readonly inboxWaiting?: true;
  /** Set if the server was read-only. It may have been replaced, so the page vouches for nothing. */
  readonly readOnly?: true;
  /** The watched tables, as last seen. It is the same object for as long as they stay the same. */
  readonly tables?: Schemas | undefined;
}

export interface Identity {
  readonly id: string;
  /** Host name and process id. */
  readonly label: string;
  readonly port?: number;
}

export interface Member extends Identity {
  readonly cursor: Stamp;
}

export interface LostMember extends Identity {
  /** Since its last heartbeat. */
  readonly silentMs: number;
}

export interface Roster {
  /** The members whose rows have not expired. */
  readonly members: readonly (Member & { readonly expiresInMs: number })[];
  /** False if the log may have lost the row of a member that still holds a lease. */
  readonly complete: boolean;
  /** The log's last position, and whether its inbox had rows, at that moment. Only if it has an inbox. */
  readonly inbox?: { readonly head: Position; readonly waiting: boolean };
}

/** A driver's connection, a transaction of Drizzle, Knex or TypeORM, or a function that runs SQL in one. */
export type SqlTransaction =
  | { query(sql: string): Promise<unknown> }
  | { execute(sql: string): Promise<unknown> }
  | { raw(sql: string): PromiseLike<unknown> }
  | ((sql: string) => PromiseLike<unknown>);

/** Which connection to use. Heartbeats write, so they can stall, and must not hold up readers. */
export type LogConnection = 'heartbeat' | 'reader';

/** What a log needs of its client, to warn of a wrong set-up. */
export interface LogClient {
  definedCaches(): readonly string[];
  warn(code: string, message: string): void;
}

/**
 * Where changes are logged. Get one from `mysqlChangeLog` or `postgresChangeLog`: the methods are for
 * the library's own use, and may change. Each of them settles within seconds.
 */
export interface ChangeLog {
  /** Whether it lives in the database that loaders read, so that the two fail together. */
  readonly inSource: boolean;
  open?(client?: LogClient): void;
  close?(): void;
  /** A log that finds itself on another writable server takes a new `logId` first. */
  read(afterSeq: number, through: LogConnection): Promise<LogPage>;
  append(names: readonly string[]): Promise<LogRecord>;
  /** Appends within the caller's transaction, and commits it. Only a log `inSource` can. */
  commit?(transaction: SqlTransaction, names: readonly string[]): Promise<LogRecord>;
  /** Logs every change that was in the inbox at the call, if the log still has this `logId`. */
  drain?(logId: string): Promise<void>;
  /** Logs every change that fired no trigger and was made before the call. Reads do so twice a second. */
  checkTables?(): Promise<void>;
  /** How a loader reads the log's position along with its rows. Only a log `inSource` has one. */
  readonly proof?: { readonly sql: string; positionIn(rows: unknown): Stamp | undefined };
  /** Gives the log a new `logId`, unless somebody has already replaced this one. */
  rotateLogId(logId: string): Promise<void>;
  /** Writes the member's row, to expire `MEMBER_TTL_MS` from now by the log's own clock. */
  renew(member: Member): Promise<void>;
  leave(memberId: string): Promise<void>;
  roster(): Promise<Roster>;
  /** The members whose rows have expired, but have not been pruned. */
  lostMembers?(): Promise<LostMember[]>;
  /** Deletes old records, but never the newest, and the rows of dead members. */
  prune(): Promise<void>;
  countRecords(): Promise<number>;
}

/**
 * Messages between instances. They may be lost, late or out of order: they only let a barrier end
 * sooner than the heartbeats would.
 */
export interface Bus {
  /** Resolves once messages can arrive, or once it is clear that for now they cannot. */
  listen(listener: BusListener): Promise<void>;
  /** Tells the other instances of a record, or of a position that a writer is waiting on. */
  announce(position: Position): void;
  confirm(writerId: string, cursor: Stamp): void;
  close(): void;
}

export interface BusListener {
  announced(writerId: string, position: Position): void;
  confirmed(memberId: string, cursor: Stamp): void;
}

/** One attempt to load some keys under their locks. */
export interface LockOwner {
  readonly token: string;
  /** The lowest stamp that its entries will have. */
  readonly stamp: Stamp;
  readonly ttlMs: number;
}

export interface LockRequest {
  readonly key: string;
  /** A holder that began before this `seq` is not worth waiting for. */
  readonly minSeq: number;
}

export interface Claim {
  readonly locked: boolean;
  /** The key's entry at the moment of the claim. */
  readonly text: string | null;
}

export interface StoredEntry {
  readonly key: string;
  /** JSON that begins with `logId`, `seq`, `mode` and `loadedAt`, in that order. */
  readonly text: string;
  /** Infinity for an entry that never expires. */
  readonly ttlMs: number;
}

/**
 * The tier that instances share. No method rejects: undefined means that the store is down. It is
 * not trusted either, since whoever reads an entry checks its stamp.
 */
export interface SharedStore {
  /** Its clock minus ours. */
  readonly clockOffsetMs: number;
  /** Starts every key. */
  readonly prefix: string;
  read(keys: readonly string[]): Promise<(string | null)[] | undefined>;
  /** Takes each lock that is free, or whose holder is too old or has stopped renewing it. */
  claim(requests: readonly LockRequest[], owner: LockOwner): Promise<Claim[] | undefined>;
  renew(keys: readonly string[], owner: LockOwner): Promise<unknown>;
  release(keys: readonly string[], owner: LockOwner): Promise<unknown>;
  /** Stores each entry, unless a newer one is there, and releases the owner's lock on it. */
  store(entries: readonly StoredEntry[], owner?: LockOwner): Promise<unknown>;
  /** Deletes the entries that are older than the stamp. Resolves to their modes, or ''. */
  drop(keys: readonly string[], stamp: Stamp): Promise<string[] | undefined>;
  /** Keeps the position if it is past the highest of its `logId`. Resolves to that one, or null. */
  raiseHighest(position: Position): Promise<Position | null | undefined>;
}

/** Time and randomness. The cache has no other source of either, so a simulation can own both. */
export interface Clock {
  /** Never jumps, but may stand still while the machine sleeps. */
  monotonicMs(): number;
  /** Runs through sleep, but may be set forward or back. */
  wallMs(): number;
  /** Returns a function that cancels the call. */
  after(delayMs: number, call: () => void): () => void;
  /** From 0 up to, but not including, 1. */
  random(): number;
}
