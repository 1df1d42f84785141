import { DAY_MS, type Definition } from '../api/options.ts';
import type { Strategy } from '../api/types.ts';
import type { Clock } from '../ports.ts';
import { type Entry, type ExpiryMode, type Lifetime, NEVER } from '../protocol/entry.ts';
import { HotKeys } from './hot-keys.ts';

const MIN_HOT_GRACE_MS = 60_000;

/** What the strategies differ in: whether a miss takes a lock, and how an entry ages. */
export class Strategies<K, V> {
  readonly hotKeys: HotKeys;

  readonly #definition: Definition<K, V>;
  readonly #clock: Clock;

  constructor(definition: Definition<K, V>, clock: Clock) {
    this.#definition = definition;
    this.#clock = clock;
    this.hotKeys = new HotKeys(definition);
  }

  takesLock(key: K): boolean {
    return this.#definition.strategy(key) !== 'pass-through';
  }

  /** Whether it is young enough to serve. `Validity` says whether a write has replaced it. */
  isAlive(entry: Entry, now: number): boolean {
    if (now >= entry.expiresAt) return false;
    return now < entry.refreshAt || entry.mode !== 'hot' || this.hotKeys.isHot(entry.name, now);
  }

  /** For a value that has just been loaded. `keep` is a mode that it should keep. */
  lifetime(key: K, name: string, value: V | null, now: number, keep?: ExpiryMode): Lifetime {
    const { nullTtlMs, jitterMs, ttlMs } = this.#definition.optionsOf(key);
    // A null always expires, or a flood of unknown keys would stay for ever.
    if (value === null) return plain(now + nullTtlMs * (1 + this.#clock.random() / 2));

    const chosen = this.#definition.strategy(key, value);
    if (chosen === 'pinned') return { mode: 'pinned', refreshAt: NEVER, expiresAt: NEVER };
    const ttlEndsAt = now + ttlMs + (jitterMs ?? ttlMs / 3) * this.#clock.random();
    if (chosen === 'logical' || keep === 'warmed') {
      // Any read after `ttlEndsAt` stores it anew, so only an entry that nobody reads gets this old.
      const expiresAt = Math.max(now + DAY_MS, ttlEndsAt + ttlMs);
      return { mode: chosen === 'logical' ? 'logical' : 'warmed', refreshAt: ttlEndsAt, expiresAt };
    }
    const hot = chosen === 'auto' && (keep === 'hot' || this.hotKeys.isHot(name, now));
    return hot ? this.#hot(ttlEndsAt) : plain(ttlEndsAt);
  }

  /** Counts reads. Returns a longer lifetime if they made the key hot, or slid its TTL. */
  afterReads(key: K, entry: Entry<V>, reads: number, now: number): Lifetime | undefined {
    if (entry.value === null) return undefined;
    const { strategy, ttlMs, slidingMaxAgeMs } = this.#definition;
    const hot = strategy(key, entry.value) === 'auto' && this.hotKeys.count(entry.name, reads, now);
    if (entry.mode !== 'ttl') return undefined;
    if (hot) return this.#hot(entry.expiresAt);
    if (slidingMaxAgeMs === undefined || now < this.slidesAt(entry)) return undefined;
    const expiresAt = Math.min(now + ttlMs, entry.loadedAt + slidingMaxAgeMs);
    return expiresAt > entry.expiresAt ? plain(expiresAt) : undefined;
  }

  /** A TTL slides only once half of it is gone, so Redis is written at most twice a TTL. */
  slidesAt(entry: Entry): number {
    const { slidingMaxAgeMs, ttlMs } = this.#definition;
    return slidingMaxAgeMs === undefined ? NEVER : entry.expiresAt - ttlMs / 2;
  }

  /** The strategy that a key is under now, as users name it. */
  current(
    key: K,
    name: string,
    entry: Entry<V> | undefined,
    now: number,
  ): Exclude<Strategy, 'auto'> {
    if (entry?.mode === 'logical' || entry?.mode === 'warmed') return 'logical';
    const chosen = this.#definition.strategy(key, entry?.value ?? undefined);
    if (chosen !== 'auto') return chosen;
    return entry?.value !== null && this.hotKeys.isHot(name, now) ? 'logical' : 'mutex';
  }

  #hot(refreshAt: number): Lifetime {
    const graceMs = Math.max(this.#definition.ttlMs, MIN_HOT_GRACE_MS);
    return { mode: 'hot', refreshAt, expiresAt: refreshAt + graceMs };
  }
}

/** A value is due no later than those that it was computed from. */
export function dueBy(time: number, { mode, refreshAt, expiresAt }: Lifetime): Lifetime {
  return mode === 'ttl'
    ? plain(Math.min(expiresAt, time))
    : { mode, refreshAt: Math.min(refreshAt, time), expiresAt };
}

function plain(expiresAt: number): Lifetime {
  return { mode: 'ttl', refreshAt: NEVER, expiresAt };
}
