import type { Definition } from '../api/options.ts';
import type { Strategies } from '../expiry/strategies.ts';
import type { Entry } from '../protocol/entry.ts';
import { isEscaped } from '../protocol/names.ts';
import type { Validity } from '../protocol/validity.ts';
import type { Lru, LruOwner } from './lru.ts';

/**
 * One cache's entries in the LRU. Most keys equal their string form, and a hit finds those without
 * building that string: small integers are indexed as numbers, and escaped strings are kept apart.
 */
export class LruNamespace<K, V> implements LruOwner {
  readonly lru: Lru;

  readonly #definition: Definition<K, V>;
  readonly #validity: Validity;
  readonly #strategies: Strategies<K, V>;
  readonly #plain = new Map<unknown, Entry<V>>();
  readonly #escaped = new Map<unknown, Entry<V>>();

  constructor(
    definition: Definition<K, V>,
    lru: Lru,
    validity: Validity,
    strategies: Strategies<K, V>,
  ) {
    this.lru = lru;
    this.#definition = definition;
    this.#validity = validity;
    this.#strategies = strategies;
  }

  /** The key's entry, if no write has replaced it and it has not expired. */
  get(key: K, now: number): Entry<V> | undefined {
    const quick = this.#definition.plainKeys
      ? this.#plain.get(typeof key === 'string' ? indexOf(key) : key)
      : undefined;
    const entry = quick ?? this.#findSlowly(key);
    return entry !== undefined && this.isUsable(entry, now) ? entry : undefined;
  }

  isUsable(entry: Entry<V>, now: number): boolean {
    if (!this.#validity.isValid(entry)) return false;
    return now < 1_000 * entry.sampleAtSecond || this.#strategies.isAlive(entry, now);
  }

  /** The key's entry, usable or not. */
  find(keyString: string): Entry<V> | undefined {
    return this.#mapOf(keyString).get(indexOf(keyString));
  }

  put(entry: Entry<V>, now: number): void {
    const old = this.find(entry.keyString);
    if (old && old.logId === entry.logId && old.seq > entry.seq) return;
    if (old) this.evicted(old);
    if (!this.lru.add(entry, this, old, now)) return;
    this.#mapOf(entry.keyString).set(indexOf(entry.keyString), entry);
  }

  remove(keyString: string): Entry<V> | undefined {
    const entry = this.find(keyString);
    if (entry === undefined) return undefined;
    this.evicted(entry);
    this.lru.delete(entry);
    return entry;
  }

  clear(): void {
    for (const map of [this.#plain, this.#escaped]) {
      for (const entry of map.values()) this.lru.delete(entry);
      map.clear();
    }
  }

  evicted({ keyString }: Entry): void {
    this.#mapOf(keyString).delete(indexOf(keyString));
  }

  #findSlowly(key: K): Entry<V> | undefined {
    if (this.#definition.plainKeys && isOwnIndex(key)) return undefined;
    const entry = this.find(this.#definition.keyToString(key));
    return entry?.variant === this.#definition.variantOf?.(key) ? entry : undefined;
  }

  #mapOf(keyString: string): Map<unknown, Entry<V>> {
    return isEscaped(keyString) ? this.#escaped : this.#plain;
  }
}

function isOwnIndex(key: unknown): boolean {
  return Number.isInteger(key) && (key as number) > 0 && (key as number) < 1e9;
}

/** The number for up to nine digits without a leading zero, and otherwise the string. */
function indexOf(keyString: string): string | number {
  if (keyString.length > 9) return keyString;
  let number = 0;
  for (let i = 0; i < keyString.length; i++) {
    const digit = keyString.charCodeAt(i) - 48;
    number = number * 10 + digit;
    if (digit < 0 || digit > 9 || number === 0) return keyString;
  }
  return number || keyString;
}
