import type { Tier } from '../api.ts';
import type { Address, Entry, ExpiryMode } from '../entry.ts';
import type { Stamp } from '../ports.ts';
import { covers } from '../protocol/validity.ts';

/** Marks a read as a rebuild or a warm-up, which an entry that is due for a rebuild cannot answer. */
export interface Refresh {
  /** The mode that the new entry should keep. */
  readonly mode: ExpiryMode | undefined;
  /** The key is known to exist, so a null cannot answer either. */
  readonly exists?: true;
}

/** How the read of one key ended: with an entry, or with an error. */
export interface Result<V> {
  readonly entry?: Entry<V> | undefined;
  readonly from: Tier | 'bloom';
  readonly failure?: { readonly error: unknown } | undefined;
}

/** The fetch of one key that the LRU lacks. Later readers of the key join it (single flight). */
export class Flight<K, V> implements Result<V> {
  readonly key: K;
  readonly address: Address;
  /** Fixed when the flight starts, so that constant writes cannot starve a reader. */
  readonly minStamp: Stamp;
  readonly refresh: Refresh | undefined;

  entry: Entry<V> | undefined;
  from: Tier = 'source';
  failure: Result<V>['failure'];

  #settled: Promise<void> | undefined;
  #settle: (() => void) | undefined;

  constructor(key: K, address: Address, minStamp: Stamp, refresh: Refresh | undefined) {
    this.key = key;
    this.address = address;
    this.minStamp = minStamp;
    this.refresh = refresh;
  }

  get isSettled(): boolean {
    return this.entry !== undefined || this.failure !== undefined;
  }

  accepts(entry: Entry<V>, now: number): boolean {
    if (!covers(entry, this.minStamp)) return false;
    if (this.refresh === undefined) return true;
    if (entry.value === null) return !this.refresh.exists;
    const isWarm = entry.mode !== 'ttl' && entry.mode !== 'hot';
    return now < entry.refreshAt && (isWarm || this.refresh.mode !== 'warmed');
  }

  resolve(entry: Entry<V>, from: Tier): void {
    this.entry = entry;
    this.from = from;
    this.#settle?.();
  }

  reject(error: unknown): void {
    if (this.isSettled) return;
    this.failure = { error };
    this.#settle?.();
  }

  /** For readers that join before it settles. Most flights have none, and so need no promise. */
  settled(): Promise<void> {
    this.#settled ??= new Promise((resolve) => {
      this.#settle = resolve;
    });
    return this.#settled;
  }
}

/** The flights under way, by key. */
export class Flights<K, V> {
  #byKey = new Map<string, Flight<K, V>>();

  /**
   * Returns a flight of the same key that is under way, or else starts this one. A flight that
   * began before a write which the reader must see cannot be joined.
   */
  joinOrStart(flight: Flight<K, V>): Flight<K, V> {
    const other = flight.refresh ? undefined : this.#byKey.get(flight.address.keyString);
    if (other && !other.isSettled && covers(other.minStamp, flight.minStamp)) return other;
    this.#byKey.set(flight.address.keyString, flight);
    return flight;
  }

  remove(flights: readonly Flight<K, V>[]): void {
    for (const flight of flights) {
      const { keyString } = flight.address;
      if (this.#byKey.get(keyString) === flight) this.#byKey.delete(keyString);
    }
    // V8 links each table that a Map outgrows to the next, so an old Map keeps finished flights
    // alive until a full collection.
    if (this.#byKey.size === 0) this.#byKey = new Map();
  }
}

export function entryOf<V>({ entry, failure }: Result<V>): Entry<V> {
  if (entry === undefined) throw failure?.error;
  return entry;
}
