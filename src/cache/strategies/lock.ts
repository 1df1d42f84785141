import { type Clock, repeat } from '../clock.ts';
import type { LockOwner, SharedTier } from '../tiers/shared-tier.ts';

/** Well inside the silence after which others take a lock over. */
const RENEW_EVERY_MS = 500;

/** The locks that this instance holds. Each has a watchdog that renews it during a slow load. */
export class HeldLocks {
  readonly #clock: Clock;
  readonly #shared: SharedTier;
  readonly #held = new Map<LockOwner, { keys: readonly string[]; stopWatchdog(): void }>();

  constructor(clock: Clock, shared: SharedTier) {
    this.#clock = clock;
    this.#shared = shared;
  }

  hold(keys: readonly string[], owner: LockOwner): void {
    const pauseMs = Math.min(owner.ttlMs / 3, RENEW_EVERY_MS);
    const stopWatchdog = repeat(this.#clock, pauseMs, () => this.#shared.renew(keys, owner));
    this.#held.set(owner, { keys, stopWatchdog });
  }

  /** `stored` are the keys whose locks were released along with their entries. */
  async release(owner: LockOwner, stored: ReadonlySet<string> = new Set()): Promise<void> {
    const held = this.#held.get(owner);
    if (!held) return;
    this.#held.delete(owner);
    held.stopWatchdog();
    await this.#shared.release(
      held.keys.filter((key) => !stored.has(key)),
      owner,
    );
  }

  async releaseAll(): Promise<void> {
    await Promise.all([...this.#held.keys()].map((owner) => this.release(owner)));
  }
}
