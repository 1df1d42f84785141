import type { KeyOptions } from '../api/options.ts';
import type { Tier } from '../api/types.ts';
import type { Stamp } from '../ports.ts';
import type { Address, Entry, ExpiryMode } from '../protocol/entry.ts';
import { covers, UNFOLLOWED, type Validity } from '../protocol/validity.ts';
import type { Read } from './nesting.ts';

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
  /** Set if the value was computed from a stale one. */
  readonly stale?: boolean;
  readonly failure?: { readonly error: unknown } | undefined;
}

/** The fetch of one key that the LRU lacks. Later readers of the key join it (single flight). */
export class Flight<K, V> implements Result<V> {
  readonly key: K;
  readonly address: Address;
  readonly options: KeyOptions<V>;
  /** Fixed when the flight starts, so that constant writes cannot starve a reader. */
  readonly minStamp: Stamp;
  /** The cursor at that moment. An entry that covers it is valid whatever it depends on. */
  readonly cursor: Stamp;
  readonly refresh: Refresh | undefined;
  readonly read: Read;
  /** False if it depends on a table whose changes are not all logged. It then only goes to the source. */
  readonly isCacheable: boolean;
  /** Set if the key's lock may be held by a load that is waiting for this flight. */
  skipsLock = false;

  entry: Entry<V> | undefined;
  from: Tier = 'source';
  stale = false;
  failure: Result<V>['failure'];

  #settled: Promise<void> | undefined;
  #settle: (() => void) | undefined;

  constructor(
    key: K,
    address: Address,
    options: KeyOptions<V>,
    validity: Validity,
    read: Read,
    refresh: Refresh | undefined,
  ) {
    this.key = key;
    this.address = address;
    this.options = options;
    this.minStamp = validity.minStamp(address);
    this.cursor = validity.cursor;
    this.isCacheable = this.minStamp.seq !== UNFOLLOWED;
    this.read = read;
    this.refresh = refresh;
  }

  get isSettled(): boolean {
    return this.entry !== undefined || this.failure !== undefined;
  }

  accepts(entry: Entry<V>, validity: Validity, now: number): boolean {
    if (!this.isRecentEnough(entry, validity)) return false;
    if (this.refresh === undefined) return true;
    if (entry.value === null) return !this.refresh.exists;
    const isWarm = entry.mode !== 'ttl' && entry.mode !== 'hot';
    return now < entry.refreshAt && (isWarm || this.refresh.mode !== 'warmed');
  }

  isRecentEnough(entry: Entry<V>, validity: Validity): boolean {
    const needs = entry.nested ? this.cursor : this.minStamp;
    return this.isCacheable && (covers(entry, needs) || validity.isValid(entry));
  }

  /** Whether it began after every write that the reader of `later` must see, as far as the key tells. */
  canAnswer(later: Flight<K, V>): boolean {
    if (later.refresh || later.address.variant !== this.address.variant) return false;
    return this.isCacheable && covers(this.minStamp, later.minStamp);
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
  /** Includes those whose place a later flight of the same key has taken. */
  #count = 0;

  /** Returns a flight of the same key that is under way and will do, or else starts this one. */
  joinOrStart(flight: Flight<K, V>): Flight<K, V> {
    const other = this.#byKey.get(flight.address.keyString);
    if (other && !other.isSettled) {
      if (other.canAnswer(flight) && flight.read.join(other.read)) return other;
      flight.skipsLock = flight.read.outer !== undefined;
    }
    this.#byKey.set(flight.address.keyString, flight);
    this.#count++;
    return flight;
  }

  remove(flights: readonly Flight<K, V>[]): void {
    this.#count -= flights.length;
    if (this.#count === 0) {
      // Quicker than deleting each. Also, V8 links each table that a Map outgrows to the next, so an
      // old Map keeps finished flights alive until a full collection.
      this.#byKey = new Map();
      return;
    }
    for (const flight of flights) {
      const { keyString } = flight.address;
      if (this.#byKey.get(keyString) === flight) this.#byKey.delete(keyString);
    }
  }
}

export function entryOf<V>({ entry, failure }: Result<V>): Entry<V> {
  if (entry === undefined) throw failure?.error;
  return entry;
}
