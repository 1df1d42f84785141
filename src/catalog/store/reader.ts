import type { Cache, ReadScope } from '../../cache/index.ts';
import { rethrowForClient } from '../graphql/errors.ts';
import { MINUTE_MS } from '../hours/week.ts';

/** A promise only where there is something to wait for: each one slows a warm request down. */
export type Awaitable<T> = T | Promise<T>;

export function andThen<T, U>(value: Awaitable<T>, next: (value: T) => Awaitable<U>): Awaitable<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** Reads the caches for one request. LRU hits return at once, and the caches batch the misses. */
export class Reader {
  readonly scope: ReadScope;
  #minute: number | undefined;

  constructor(scope: ReadScope) {
    this.scope = scope;
  }

  get<K, V>(cache: Cache<K, V>, key: K): Awaitable<V | null> {
    const hit = cache.peek(key, this.scope);
    return hit === undefined ? cache.get(key, this.scope).catch(rethrowForClient) : hit;
  }

  /** For a key that MySQL has given us, which no Bloom filter or cached null may then deny. */
  getExisting<K, V>(cache: Cache<K, V>, key: K): Awaitable<V | null> {
    return andThen(this.getMany(cache, [key]), ([value]) => value as V | null);
  }

  /** `getExisting` for each key of a list. */
  getMany<K, V>(cache: Cache<K, V>, keys: readonly K[]): Awaitable<(V | null)[]> {
    const hits = keys.map((key) => cache.peek(key, this.scope) ?? null);
    if (!hits.includes(null)) return hits;
    const missing = keys.filter((_, index) => hits[index] === null);
    return cache
      .getExisting(missing, this.scope)
      .then((loaded) => hits.map((hit) => hit ?? (loaded.shift() as V | null)), rethrowForClient);
  }

  /** Minutes since 1970, the same for the whole request. Its answer then expires with the minute. */
  currentMinute(): number {
    if (this.#minute === undefined) {
      this.#minute = Math.floor(Date.now() / MINUTE_MS);
      this.scope.expireBy((this.#minute + 1) * MINUTE_MS);
    }
    return this.#minute;
  }
}
