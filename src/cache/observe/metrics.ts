import type { Tier } from '../api/types.ts';
import type { Entry } from '../protocol/entry.ts';
import type { Events } from './events.ts';
import type { CacheEvents, CacheStats } from './stats.ts';

type Outcome<E extends keyof CacheEvents> = Omit<CacheEvents[E], 'cache'>;

/** Counts what one cache does, and emits the event for it. */
export class Metrics {
  readonly counts: Omit<CacheStats, 'rebuildQueue' | 'bloomReady'> = {
    lruHits: 0,
    lruMisses: 0,
    redisHits: 0,
    redisMisses: 0,
    nulls: 0,
    bloomRejections: 0,
    stale: 0,
    loads: 0,
    loadFailures: 0,
    busy: 0,
    lockWaits: 0,
    rebuilds: 0,
  };

  readonly #cache: string;
  readonly #emit: Events['emit'];

  constructor(cache: string, events: Events) {
    this.#cache = cache;
    this.#emit = events.emit;
  }

  answered({ name: key, value }: Entry, from: Tier | 'bloom', stale: boolean): void {
    if (from === 'lru' || from === 'redis') {
      if (from === 'lru') this.counts.lruHits++;
      else this.counts.redisHits++;
      this.#emit.hit?.({ cache: this.#cache, key, tier: from });
    }
    if (value === null) {
      this.counts.nulls++;
      if (from === 'bloom') this.counts.bloomRejections++;
      this.#emit.null?.({ cache: this.#cache, key, from });
    }
    if (stale) {
      this.counts.stale++;
      this.#emit.stale?.({ cache: this.#cache, key });
    }
  }

  missed(key: string, tier: 'lru' | 'redis'): void {
    if (tier === 'lru') this.counts.lruMisses++;
    else this.counts.redisMisses++;
    this.#emit.miss?.({ cache: this.#cache, key, tier });
  }

  ended<E extends 'load' | 'lockWait' | 'rebuild'>(event: E, outcome: Outcome<E>): void {
    this.#emit[event]?.({ cache: this.#cache, ...outcome } as never);
  }
}
