import type { Tier } from '../api.ts';
import type { Follower } from '../coherence/follower.ts';
import type { Address, Entry, Mode } from '../tiers/entry.ts';

/** What a rebuild or a warming asks of an entry, beyond what a reader does. */
export interface Renewal {
  /** The mode that the new entry should keep. */
  readonly wish: Mode | undefined;
}

/** The fetch of one key that the LRU lacks, which later readers of that key may join. */
export class Flight<K, V> {
  readonly key: K;
  readonly address: Address;
  /** Fixed at take-off, so that constant writes cannot starve a reader. */
  readonly logId: string;
  readonly need: number;
  readonly renewal: Renewal | undefined;

  entry: Entry<V> | undefined;
  tier: Tier = 'source';
  failure: { readonly error: unknown } | undefined;

  #ended: Promise<void> | undefined;
  #end: (() => void) | undefined;

  constructor(key: K, address: Address, follower: Follower, renewal?: Renewal) {
    this.key = key;
    this.address = address;
    this.logId = follower.cursor.logId;
    this.need = follower.need(address.slots);
    this.renewal = renewal;
  }

  get isOver(): boolean {
    return this.entry !== undefined || this.failure !== undefined;
  }

  /** Whether whatever it brings back will do for the other's reader too. */
  serves(other: Flight<K, V>): boolean {
    return this.logId === other.logId && this.need >= other.need;
  }

  /** The rule, and then what a renewal adds to it. */
  accepts(entry: Entry<V>, now: number): boolean {
    if (entry.logId !== this.logId || entry.seq < this.need) return false;
    if (this.renewal === undefined || entry.value === null) return true;
    const lacksWarmth = entry.mode === 'ttl' || entry.mode === 'hot';
    return now < entry.refreshAt && !(this.renewal.wish === 'warmed' && lacksWarmth);
  }

  land(entry: Entry<V>, tier: Tier): void {
    this.entry = entry;
    this.tier = tier;
    this.#end?.();
  }

  fail(error: unknown): void {
    if (this.isOver) return;
    this.failure = { error };
    this.#end?.();
  }

  /** For those who join before it is over. Most flights have none, and make no promise. */
  ended(): Promise<void> {
    this.#ended ??= new Promise((resolve) => {
      this.#end = resolve;
    });
    return this.#ended;
  }

  /** Once it is over. */
  result(): Entry<V> {
    if (this.entry === undefined) throw this.failure?.error;
    return this.entry;
  }
}
