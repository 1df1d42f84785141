/**
 * A per-key mutex lets one instance load a key while the others wait for its entry. It only saves
 * work: each waiter checks the stamp of what it finds, and with Redis down everybody just loads.
 */
import { CacheBusyError } from '../api/errors.ts';
import type { Metrics } from '../observe/metrics.ts';
import { startSpan } from '../observe/tracing.ts';
import type { Claim, Clock, LockOwner, LockRequest, SharedStore } from '../ports.ts';
import { repeat, sleep } from '../runtime/timers.ts';

/** Others take over a lock that has not been renewed for `MEMBER_TTL_MS`. */
const RENEW_EVERY_MS = 500;
const FIRST_PAUSE_MS = 3;
const MAX_PAUSE_MS = 50;

/** The locks that this instance holds. A watchdog renews them during a slow load. */
export class Locks {
  readonly #clock: Clock;
  readonly #store: SharedStore;
  readonly #held = new Map<LockOwner, { keys: readonly string[]; stopWatchdog(): void }>();

  constructor(clock: Clock, store: SharedStore) {
    this.#clock = clock;
    this.#store = store;
  }

  async claim(requests: readonly LockRequest[], owner: LockOwner): Promise<Claim[]> {
    // A claim that timed out may still have been carried out, so its locks count as ours.
    const claims =
      (await this.#store.claim(requests, owner)) ??
      requests.map(() => ({ locked: true, text: null }));
    const keys = requests.filter((_, i) => claims[i]?.locked).map(({ key }) => key);
    if (keys.length > 0) {
      const pauseMs = Math.min(owner.ttlMs / 3, RENEW_EVERY_MS);
      const stopWatchdog = repeat(this.#clock, pauseMs, () => this.#store.renew(keys, owner));
      this.#held.set(owner, { keys, stopWatchdog });
    }
    return claims;
  }

  /** Storing an entry releases its lock, so the keys in `stored` are skipped. */
  async release(owner: LockOwner, stored: ReadonlySet<string> = new Set()): Promise<void> {
    const held = this.#held.get(owner);
    if (!held) return;
    this.#held.delete(owner);
    held.stopWatchdog();
    const unstored = held.keys.filter((key) => !stored.has(key));
    await this.#store.release(unstored, owner);
  }

  async releaseAll(): Promise<void> {
    await Promise.all([...this.#held.keys()].map((owner) => this.release(owner)));
  }
}

/** One batch's wait for locks that other instances hold. */
export interface LockWait {
  waitedMs(): number;
  isOver(): boolean;
  /** Sleeps a little longer each time. Rejects with `BUSY` once `lockWaitMs` has passed. */
  pause(): Promise<void>;
  end(timedOut: boolean): void;
}

export function startLockWait(
  { name, lockWaitMs }: { name: string; lockWaitMs: number },
  clock: Clock,
  metrics: Metrics,
  keys: number,
): LockWait {
  const startedAt = clock.monotonicMs();
  let pauseMs = FIRST_PAUSE_MS;
  metrics.counts.lockWaits++;
  const span = startSpan('cache.lock_wait', { 'shopgraph.cache': name, 'shopgraph.keys': keys });
  return {
    waitedMs: () => clock.monotonicMs() - startedAt,
    isOver: () => clock.monotonicMs() - startedAt >= lockWaitMs,
    async pause(): Promise<void> {
      if (this.isOver()) {
        this.end(true);
        metrics.counts.busy++;
        throw new CacheBusyError(
          `Cache "${name}" is busy: another instance has been loading for over ${lockWaitMs} ms ` +
            '(lockWaitMs).',
          Math.round(500 * (1 + clock.random())),
        );
      }
      await sleep(clock, pauseMs * (0.5 + clock.random() / 2));
      pauseMs = Math.min(pauseMs * 2, MAX_PAUSE_MS);
    },
    end(timedOut): void {
      span?.setAttribute('shopgraph.timed_out', timedOut).end();
      metrics.ended('lockWait', { keys, durationMs: this.waitedMs(), timedOut });
    },
  };
}
