/**
 * The rule that keeps the promise. What always holds:
 *
 * - The log's records are numbered in commit order, and each says what its write changed.
 * - Every record up to `cursor` is applied. Forgetting a name or a detail never lowers a `minStamp`:
 *   `floor` stands for the records that this instance never saw.
 * - A stamp is a cursor that was noted before a load began, so the loaded value reflects every
 *   write up to it.
 * - So a value is valid if its stamp covers the last write that may have affected its inputs.
 */

import type { Position, Stamp } from '../ports.ts';
import { RecentDetails } from './details.ts';
import type { Effects, Inputs } from './inputs.ts';
import { hashName, type NameHash } from './names.ts';

/** The cursor of an instance that has not read the log yet. */
export const NOWHERE: Position = { logId: '', seq: 0, nonce: '' };

/** The last write to a table whose changes are not all logged. No stamp covers it. */
export const UNFOLLOWED: number = Number.POSITIVE_INFINITY;

/** What the rule needs to know of an entry or a receipt. */
export interface Stamped extends Stamp, Inputs {
  /** The cursor at which it was last found valid. Only a new cursor can change that. */
  validAt: Stamp | undefined;
}

/** The rule: `stamp` belongs to the same history as `min`, and is no older. */
export function covers(stamp: Stamp, min: Stamp): boolean {
  return stamp.logId === min.logId && stamp.seq >= min.seq;
}

/** What this instance knows of the log: how far it has read, and when each name last changed. */
export class Validity {
  /** The last record applied. It is replaced, never changed, so it can be kept as a stamp. */
  cursor: Position = NOWHERE;

  #floor = 0;
  /** Indexed by a name's hash. Nothing is ever evicted, and a collision costs one miss at most. */
  readonly #lastChanged: Float64Array;
  readonly #slots: number;
  readonly #details = new RecentDetails();
  readonly #unfollowed = new Set<NameHash>();

  /** `slots` is a power of two, from 16. */
  constructor(slots: number) {
    this.#slots = slots;
    this.#lastChanged = new Float64Array(slots + (slots >> 4));
  }

  /** The oldest stamp that is valid now for a value with these inputs. */
  minStamp(inputs: Inputs): Stamp {
    return { logId: this.cursor.logId, seq: this.#lastWrite(inputs, this.#floor) };
  }

  accepts({ logId, seq }: Stamp, inputs: Inputs): boolean {
    const isKnown = logId === this.cursor.logId && seq >= this.#floor;
    return isKnown && this.#lastWrite(inputs, seq) === seq;
  }

  isValid(value: Stamped): boolean {
    const { validAt } = value;
    if (validAt === this.cursor) return true;
    if (!this.accepts(validAt && validAt.seq > value.seq ? validAt : value, value)) return false;
    value.validAt = this.cursor;
    return true;
  }

  /** The changes to rows that have outdated a value. Undefined if anything else may have. */
  rowChangesSince(value: Stamped): unknown[] | undefined {
    const seq = Math.max(value.seq, value.validAt?.seq ?? 0);
    const names = { dependsOn: value.dependsOn, matchers: [] };
    if (!this.accepts({ logId: value.logId, seq }, names)) return undefined;
    const changes = new Set<unknown>();
    for (const matcher of value.matchers) {
      const details = this.#details.allAffecting(matcher, seq);
      // Only the matchers of tables have a filter.
      if (!details || (details.length > 0 && !matcher.filter)) return undefined;
      for (const change of details) changes.add(change);
    }
    return [...changes];
  }

  apply({ seq, nonce }: Position, { names, details }: Effects): void {
    this.cursor = { logId: this.cursor.logId, seq, nonce };
    const hashes = Array.from(names, hashName);
    this.#details.add(seq, hashes, details);
    for (const name of hashes) this.#noteChange(name);
  }

  /** For a name that records are given only from now on. Any earlier one may have changed it. */
  touch(name: NameHash): void {
    this.#details.addToAll(name);
    this.#noteChange(name);
  }

  #noteChange(name: NameHash): void {
    const slot = this.#slotOf(name);
    this.#lastChanged[slot] = Math.max(this.#lastChanged[slot] as number, this.cursor.seq);
  }

  /** Nothing that depends on a name is valid while it is not followed. Returns whether that is news. */
  setFollowed(name: NameHash, isFollowed: boolean): boolean {
    if (isFollowed !== this.#unfollowed.has(name)) return false;
    if (isFollowed) this.#unfollowed.delete(name);
    else this.#unfollowed.add(name);
    this.#lastChanged[this.#slotOf(name)] = this.cursor.seq;
    this.#markUnfollowed();
    if (this.cursor !== NOWHERE) this.cursor = { ...this.cursor };
    return true;
  }

  /** We cannot know what the skipped records named, so they count as having named everything. */
  skipTo(position: Position): void {
    if (position.logId !== this.cursor.logId && this.cursor !== NOWHERE) {
      this.#lastChanged.fill(0);
      this.#markUnfollowed();
    }
    this.#details.clear();
    this.#floor = position.seq;
    this.cursor = position;
  }

  /** The last write that may have affected the inputs, or `afterSeq` if that is later. */
  #lastWrite({ dependsOn, matchers }: Inputs, afterSeq: number): number {
    let seq = Math.max(afterSeq, this.#lastChangeOf(dependsOn));
    for (const matcher of matchers) {
      let latest = this.cursor.seq;
      for (const gate of matcher.gates) latest = Math.min(latest, this.#lastChangeOf(gate));
      if (latest > seq) seq = this.#details.lastAffecting(matcher, seq, latest);
    }
    return seq;
  }

  #lastChangeOf(names: readonly NameHash[]): number {
    let seq = 0;
    for (const name of names) seq = Math.max(seq, this.#lastChanged[this.#slotOf(name)] as number);
    return seq;
  }

  #markUnfollowed(): void {
    for (const name of this.#unfollowed) this.#lastChanged[this.#slotOf(name)] = UNFOLLOWED;
  }

  /** Whole caches and tables have slots of their own. A key that shared one would empty it at each write. */
  #slotOf(name: NameHash): number {
    return name < 0 ? this.#slots + (name & ((this.#slots >> 4) - 1)) : name & (this.#slots - 1);
  }
}
