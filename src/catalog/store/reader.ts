import DataLoader from 'dataloader';
import type { Cache, ReadScope } from '../../cache/index.ts';
import { rethrowForClient } from '../graphql/errors.ts';
import { MINUTE_MS } from '../hours/week.ts';

/** A promise only where there is something to wait for: each one slows a warm request down. */
export type Awaitable<T> = T | Promise<T>;

export function andThen<T, U>(value: Awaitable<T>, next: (value: T) => Awaitable<U>): Awaitable<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** The most keys that one load, and so one SQL statement, is given. */
const MAX_BATCH = 1_000;

type BatchRead = 'getMany' | 'getExisting';

/** Reads the caches for one request. LRU hits return at once, and DataLoader batches the misses. */
export class Reader {
  readonly scope: ReadScope;
  #minute: number | undefined;
  #loaders: Partial<Record<BatchRead, Map<object, DataLoader<unknown, unknown>>>> | undefined;

  constructor(scope: ReadScope) {
    this.scope = scope;
  }

  get<K, V>(cache: Cache<K, V>, key: K): Awaitable<V | null> {
    const hit = cache.peek(key, this.scope);
    return hit === undefined ? this.#loaderOf(cache, 'getMany').load(key) : hit;
  }

  /** For a key that MySQL has given us, which no Bloom filter or cached null may then deny. */
  getExisting<K, V>(cache: Cache<K, V>, key: K): Awaitable<V | null> {
    return cache.peek(key, this.scope) ?? this.#loaderOf(cache, 'getExisting').load(key);
  }

  /** For a key whose load may scan. In a batch, several would share one time limit. */
  getAlone<K, V>(cache: Cache<K, V>, key: K): Awaitable<V | null> {
    const hit = cache.peek(key, this.scope);
    return hit === undefined ? cache.get(key, this.scope).catch(rethrowForClient) : hit;
  }

  /** `getExisting` for each key of a list. Unlike `cache.getMany`, it trusts no cached null. */
  getMany<K, V>(cache: Cache<K, V>, keys: readonly K[]): Awaitable<(V | null)[]> {
    const values = keys.map((key) => this.getExisting(cache, key));
    return values.some((value) => value instanceof Promise)
      ? Promise.all(values)
      : (values as (V | null)[]);
  }

  /** Minutes since 1970, the same for the whole request. Its answer then expires with the minute. */
  currentMinute(): number {
    if (this.#minute === undefined) {
      this.#minute = Math.floor(Date.now() / MINUTE_MS);
      this.scope.expireBy((this.#minute + 1) * MINUTE_MS);
    }
    return this.#minute;
  }

  #loaderOf<K, V>(cache: Cache<K, V>, read: BatchRead): DataLoader<K, V | null> {
    this.#loaders ??= {};
    this.#loaders[read] ??= new Map();
    let loader = this.#loaders[read].get(cache);
    if (!loader) {
      loader = new DataLoader<unknown, unknown>(
        (keys) => cache[read](keys as readonly K[], this.scope).catch(rethrowForClient),
        // With DataLoader's own cache, a request's second mutation would see the first's rows.
        { cache: false, maxBatchSize: MAX_BATCH },
      );
      this.#loaders[read].set(cache, loader);
    }
    return loader as DataLoader<K, V | null>;
  }
}
