import {
  type ChangeLog,
  covers,
  isRecord,
  type Lane,
  type LogPage,
  type LogRecord,
  type Position,
  type Stamp,
} from './change-log.ts';
import type { LastChanged, Slot } from './last-changed.ts';
import { sharedRead } from './shared-read.ts';

const NOWHERE: Position = { logId: '', seq: 0, nonce: '' };
const REMEMBERED_NONCES = 1_024;

export interface FollowerListener {
  /** Called in the tick in which the record is applied. */
  changed(names: readonly string[]): void;
  /** The log has a new `logId`. */
  voided(logId: string): void;
}

/** Applies the log's records in order, and so knows each name's `need`. */
export class Follower {
  /** The last record applied. It is replaced, never changed, so it can be kept as a stamp. */
  cursor: Position = NOWHERE;
  /** Reads the log to its end, in a read that begins after the call. */
  readonly catchUp: () => Promise<void> = sharedRead(() => this.read('reader'));

  readonly #log: ChangeLog;
  readonly #lastChanged: LastChanged;
  readonly #listener: FollowerListener;
  readonly #recentNonces = new Map<number, string>();
  #floor = 0;

  constructor(log: ChangeLog, lastChanged: LastChanged, listener: FollowerListener) {
    this.#log = log;
    this.#lastChanged = lastChanged;
    this.#listener = listener;
  }

  slot(name: string): Slot {
    return this.#lastChanged.slot(name);
  }

  /** The lowest stamp that is acceptable now for something that depends on these names. */
  need(slots: readonly Slot[]): number {
    return this.#lastChanged.latest(slots, this.#floor);
  }

  /** The rule. */
  accepts(stamp: Stamp, slots: readonly Slot[]): boolean {
    return stamp.logId === this.cursor.logId && stamp.seq >= this.need(slots);
  }

  hasApplied(position: Position): boolean {
    const nonce = this.#recentNonces.get(position.seq) ?? position.nonce;
    return covers(this.cursor, position) && nonce === position.nonce;
  }

  /** Takes in news of a write, our own or another's. Anything out of turn sends us to the log. */
  async follow(position: Position): Promise<void> {
    if (isRecord(position)) this.#apply(position);
    if (!this.hasApplied(position)) await this.catchUp();
  }

  /** Resolves once the cursor has reached what was the log's head at some time after the call. */
  async read(lane: Lane): Promise<void> {
    for (;;) {
      // Messages and the other lane may move the cursor meanwhile, so the answer is judged
      // against the cursor that this read set out with.
      const from = this.cursor;
      const page = await this.#log.read(from.seq, lane);
      if (this.cursor.logId !== from.logId) continue;

      if (from !== NOWHERE && page.head.logId !== from.logId) {
        this.#startOver(page.head);
      } else if (from !== NOWHERE && contradicts(page, from)) {
        await this.#log.redraw(from.logId);
        continue;
      } else {
        this.#replay(page);
      }
      // An empty page proves nothing, since records may have been pruned. The head does.
      if (this.hasApplied(page.head)) return;
    }
  }

  #replay({ head, records }: LogPage): void {
    const first = records[0];
    const start = first
      ? { logId: first.logId, seq: first.seq - 1, nonce: first.previousNonce }
      : head;
    if (this.cursor === NOWHERE || start.seq > this.cursor.seq) this.#skipTo(start);
    for (const record of records) this.#apply(record);
  }

  /** The only way in for a record, whoever brings it. */
  #apply(record: LogRecord): void {
    const { logId, seq, nonce } = this.cursor;
    if (record.logId !== logId || record.seq !== seq + 1 || record.previousNonce !== nonce) return;
    for (const name of record.names) this.#lastChanged.note(name, record.seq);
    this.#moveTo({ logId, seq: record.seq, nonce: record.nonce });
    this.#listener.changed(record.names);
  }

  /** We cannot know what the skipped records named, so they count as having named everything. */
  #skipTo(position: Position): void {
    this.#floor = position.seq;
    this.#recentNonces.clear();
    this.#moveTo(position);
  }

  #startOver(head: Position): void {
    this.#lastChanged.clear();
    this.#skipTo(head);
    this.#listener.voided(head.logId);
  }

  #moveTo(position: Position): void {
    this.cursor = position;
    this.#recentNonces.set(position.seq, position.nonce);
    this.#recentNonces.delete(position.seq - REMEMBERED_NONCES);
  }
}

/** Whether the log has lost the record at `from`. One that was pruned is a gap, not a fork. */
function contradicts({ head, records: [first] }: LogPage, from: Position): boolean {
  if (head.seq <= from.seq) return head.seq < from.seq || head.nonce !== from.nonce;
  return first?.seq === from.seq + 1 && first.previousNonce !== from.nonce;
}
