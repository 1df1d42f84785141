import {
  bytesOf,
  type ChangeLog,
  type Clock,
  type LogConnection,
  type LogPage,
  type LogRecord,
  type Position,
} from '../ports.ts';
import { effectsOf } from '../rows/effects.ts';
import type { Tables } from '../rows/tables.ts';
import { EarlyRecords } from './early-records.ts';
import type { Effects } from './inputs.ts';
import { sharedRead } from './shared-read.ts';
import { covers, NOWHERE, type Validity } from './validity.ts';

const REMEMBERED_NONCES = 1_024;
/** The most that one catch-up reads. Older records are skipped, which costs only misses. */
const REPLAY_BYTES = 4 * 2 ** 20;
const RECORD_OVERHEAD_BYTES = 64;

/** The log can be read, but not written. */
export class ReadOnlyLogError extends Error {
  constructor(symptom = 'is read-only') {
    super(`its server ${symptom}, and so may no longer be the primary`);
  }
}

export interface FollowerListener {
  /** Called in the tick in which the record is applied. */
  changed(effects: Effects): void;
  /** The cursor has jumped over a gap or to a new `logId`, or a table's watch has begun or ended. Anything may have changed. */
  skipped(): void;
  logIdChanged(logId: string, from: string): void;
}

/**
 * Applies the log's records in order. Each record carries its own nonce and its predecessor's, so a
 * log that came back without its last commits, and reused their numbers, is noticed.
 */
export class Follower {
  /** Reads the log to its end, in a read that begins after the call. */
  readonly catchUp: () => Promise<void> = sharedRead(() => this.read('reader'));

  readonly #drain: () => Promise<unknown> = sharedRead(async () =>
    this.#log.drain?.(this.cursor.logId),
  );
  readonly #log: ChangeLog;
  readonly #validity: Validity;
  readonly #tables: Tables;
  readonly #listener: FollowerListener;
  readonly #recentNonces = new Map<number, string>();
  readonly #early: EarlyRecords;

  constructor(
    clock: Clock,
    log: ChangeLog,
    validity: Validity,
    tables: Tables,
    listener: FollowerListener,
  ) {
    this.#early = new EarlyRecords(clock);
    this.#log = log;
    this.#validity = validity;
    this.#tables = tables;
    this.#listener = listener;
  }

  get cursor(): Position {
    return this.#validity.cursor;
  }

  hasApplied(position: Position): boolean {
    const nonce = this.#recentNonces.get(position.seq) ?? position.nonce;
    return covers(this.cursor, position) && nonce === position.nonce;
  }

  /** Applies a write that we made or heard of. If those before it do not come, reads the log. */
  async follow(position: Position | LogRecord): Promise<void> {
    if ('names' in position) {
      const { logId, seq } = this.cursor;
      if (position.logId === logId && position.seq > seq + 1) await this.#early.hold(position);
      else this.#apply(position);
    }
    if (!this.hasApplied(position)) await this.catchUp();
  }

  /** Resolves once the cursor covers all that anybody had committed before the call. */
  async read(through: LogConnection): Promise<void> {
    let drainedUnder: string | undefined;
    let bytesLeft = REPLAY_BYTES;
    let skipToSeq = 0;
    for (;;) {
      // Messages and other reads may move the cursor meanwhile, so the page is compared with
      // the cursor that this read began with.
      const from = this.cursor;
      const page = await this.#log.read(Math.max(from.seq, skipToSeq), through);
      const { head, records } = page;
      skipToSeq = 0;
      if (page.readOnly) throw new ReadOnlyLogError();
      if (this.cursor.logId !== from.logId) continue;
      if (page.tables && this.#tables.update(page.tables)) this.#listener.skipped();

      if (from !== NOWHERE && head.logId !== from.logId) {
        this.#skipTo(head);
        this.#listener.logIdChanged(head.logId, from.logId);
      } else if (from !== NOWHERE && hasLost(page, from)) {
        await this.#log.rotateLogId(from.logId);
        continue;
      } else {
        this.#replay(page);
      }

      // An empty page proves nothing, since records may have been pruned. The head does.
      if (!this.hasApplied(head)) {
        const bytes = records.reduce(
          (sum, { names }) => sum + bytesOf(names) + RECORD_OVERHEAD_BYTES,
          0,
        );
        bytesLeft = Math.max(bytesLeft - bytes, 0);
        // Goes on with as many of the newest records as should fit, if they are like these.
        if (bytes > 0) skipToSeq = head.seq - Math.floor((bytesLeft * records.length) / bytes);
      } else if (page.inboxWaiting && drainedUnder !== head.logId) {
        // Once is enough: rows that come later were committed after this call began.
        await this.#drain();
        drainedUnder = head.logId;
      } else {
        return;
      }
    }
  }

  /** If the log has lost a record that some instance applied, starts afresh under a new `logId`. */
  async rotateIfLost(applied: Position): Promise<void> {
    if (this.#recentNonces.get(applied.seq) === applied.nonce) return;
    const page = await this.#log.read(applied.seq, 'reader');
    if (page.readOnly) throw new ReadOnlyLogError();
    if (page.head.logId === applied.logId && !hasLost(page, applied)) return;
    await this.#log.rotateLogId(applied.logId);
    await this.catchUp();
  }

  #replay({ head, records }: LogPage): void {
    if (records.length === 0) this.#skipAheadTo(head);
    for (const record of records) {
      this.#skipAheadTo({ logId: record.logId, seq: record.seq - 1, nonce: record.previousNonce });
      this.#apply(record);
    }
  }

  #skipAheadTo(position: Position): void {
    if (this.cursor === NOWHERE || position.seq > this.cursor.seq) this.#skipTo(position);
  }

  /** Ignores any record but the one that continues the cursor, and goes on with the early ones. */
  #apply(first: LogRecord): void {
    let record: LogRecord | undefined = first;
    while (record && continues(this.cursor, record)) {
      const { logId, seq, nonce, names } = record;
      const effects = effectsOf(names, this.#tables);
      if (effects) {
        this.#validity.apply(record, effects);
        this.#recentNonces.set(seq, nonce).delete(seq - REMEMBERED_NONCES);
        this.#listener.changed(effects);
      } else {
        this.#skipTo({ logId, seq, nonce });
      }
      record = this.#early.take(record.seq + 1);
    }
  }

  #skipTo(position: Position): void {
    this.#validity.skipTo(position);
    this.#recentNonces.clear();
    this.#recentNonces.set(position.seq, position.nonce);
    this.#listener.skipped();
  }
}

function continues({ logId, seq, nonce }: Position, record: LogRecord): boolean {
  return record.logId === logId && record.seq === seq + 1 && record.previousNonce === nonce;
}

/** Whether the log has lost the record at `from`. One that was only pruned does not count. */
function hasLost({ head, records: [first] }: LogPage, from: Position): boolean {
  if (head.seq <= from.seq) return head.seq < from.seq || head.nonce !== from.nonce;
  return first?.seq === from.seq + 1 && first.previousNonce !== from.nonce;
}
