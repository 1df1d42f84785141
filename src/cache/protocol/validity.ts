/**
 * The rule that keeps the promise. What always holds:
 *
 * - The log's records are numbered in commit order, and each names what its write changed.
 * - Every record up to `cursor` is applied. Forgetting a name never lowers its `minStamp`: `floor`
 *   stands for the records that this instance never saw.
 * - A stamp is a cursor that was noted before a load began, so the loaded value reflects every
 *   write up to it.
 * - So a value is valid if its stamp covers the last write to each name that it depends on, or if
 *   the details of the later writes show that they left it as it was.
 */

import type { LogRecord, Position, Stamp } from '../ports.ts';
import { RecentDetails } from './details.ts';
import type { Entry } from './entry.ts';
import { hashName, type NameHash } from './names.ts';

/** The cursor of an instance that has not read the log yet. */
export const NOWHERE: Position = { logId: '', seq: 0, nonce: '' };

/** What the rule needs to know of an entry, or of the part of one that a response used. */
export type Stamped = Pick<
  Entry,
  'logId' | 'seq' | 'dependsOn' | 'value' | 'affectedBy' | 'validAt'
>;

/** The rule: `stamp` belongs to the same history as `min`, and is no older. */
export function covers(stamp: Stamp, min: Stamp): boolean {
  return stamp.logId === min.logId && stamp.seq >= min.seq;
}

/** What this instance knows of the log: how far it has read, and when each name last changed. */
export class Validity {
  /** The last record applied. It is replaced, never changed, so it can be kept as a stamp. */
  cursor: Position = NOWHERE;

  #floor = 0;
  /** Indexed by a name's hash. Nothing is ever evicted, and a collision costs one miss. */
  readonly #lastChanged: Float64Array;
  readonly #slots: number;
  readonly #details = new RecentDetails((name) => this.#lastChangeOf(name));

  /** `slots` is a power of two, from 16. */
  constructor(slots: number) {
    this.#slots = slots;
    this.#lastChanged = new Float64Array(slots + (slots >> 4));
  }

  /** The oldest stamp that is valid now for a value that depends on these names. */
  minStamp(names: readonly NameHash[]): Stamp {
    let seq = this.#floor;
    for (const name of names) seq = Math.max(seq, this.#lastChangeOf(name));
    return { logId: this.cursor.logId, seq };
  }

  accepts(stamp: Stamp, names: readonly NameHash[]): boolean {
    return covers(stamp, this.minStamp(names));
  }

  isValid(entry: Stamped): boolean {
    if (entry.validAt === this.cursor) return true;
    if (!this.accepts(entry, entry.dependsOn) && !this.#spares(entry)) return false;
    entry.validAt = this.cursor;
    return true;
  }

  apply(record: LogRecord): void {
    const { seq, nonce, names } = record;
    this.#details.add(record);
    for (const name of names) this.#lastChanged[this.#slotOf(hashName(name))] = seq;
    this.cursor = { logId: this.cursor.logId, seq, nonce };
  }

  /** We cannot know what the skipped records named, so they count as having named everything. */
  skipTo(position: Position): void {
    if (position.logId !== this.cursor.logId && this.cursor !== NOWHERE) this.#lastChanged.fill(0);
    this.#floor = position.seq;
    this.cursor = position;
  }

  #spares({ logId, seq, validAt, value, dependsOn, affectedBy }: Stamped): boolean {
    if (!affectedBy || logId !== this.cursor.logId) return false;
    const from = Math.max(seq, validAt?.seq ?? 0);
    const isAffected = (detail: unknown): boolean => affectedBy(value, detail);
    return (
      from >= this.#floor && dependsOn.every((name) => this.#details.spare(name, from, isAffected))
    );
  }

  #lastChangeOf(name: NameHash): number {
    return this.#lastChanged[this.#slotOf(name)] as number;
  }

  /** Whole caches have slots of their own. A key that shared one would empty it at each write. */
  #slotOf(name: NameHash): number {
    return name < 0 ? this.#slots + (name & ((this.#slots >> 4) - 1)) : name & (this.#slots - 1);
  }
}
