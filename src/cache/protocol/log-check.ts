import { CacheUnavailableError } from '../errors.ts';
import type { Events } from '../events.ts';
import type { Clock } from '../ports.ts';
import { within } from '../timers.ts';
import type { Follower } from './follower.ts';

const WAIT_MS = 750;
const PROBE_EVERY_MS = 100;

/**
 * Without a lease, a read first catches up with the log itself. That covers only the reads that
 * began before it, because writers do not wait for an instance without a lease.
 */
export class LogCheck {
  /** Set from a failed check until the log is next read. */
  outage: CacheUnavailableError | undefined;
  /** When the last log read that caught up began, by the monotonic clock. */
  caughtUpAt: number;

  readonly #clock: Clock;
  readonly #follower: Follower;
  readonly #events: Events;
  #nextProbeAt = 0;

  constructor(clock: Clock, follower: Follower, events: Events) {
    this.#clock = clock;
    this.#follower = follower;
    this.#events = events;
    this.caughtUpAt = this.#clock.monotonicMs();
  }

  /** Catches up with the log. Resolves to the error if that fails or takes too long. */
  async check(): Promise<CacheUnavailableError | undefined> {
    const startedAt = this.#clock.monotonicMs();
    const read = this.#follower.catchUp().then(() => this.caughtUp(startedAt));
    try {
      await within(this.#clock, WAIT_MS, read, () => new Error(`no answer in ${WAIT_MS} ms`));
      return undefined;
    } catch (cause) {
      const reason = cause instanceof Error ? cause.message : String(cause);
      const error = new CacheUnavailableError(`The change log cannot be read: ${reason}`, {
        cause,
      });
      // It is no outage if a read that began later has succeeded.
      if (!this.outage && this.caughtUpAt <= startedAt) {
        this.outage = error;
        this.#events.emit.log?.({ reachable: false, error });
      }
      return error;
    }
  }

  /** Finds out in the background whether the log can be read. Cheap to call on every request. */
  probe(): void {
    if (this.#clock.monotonicMs() < this.#nextProbeAt) return;
    this.#nextProbeAt = Number.POSITIVE_INFINITY;
    void this.check().then(() => {
      this.#nextProbeAt = this.#clock.monotonicMs() + PROBE_EVERY_MS;
    });
  }

  caughtUp(startedAt: number): void {
    this.caughtUpAt = Math.max(this.caughtUpAt, startedAt);
    if (!this.outage) return;
    this.outage = undefined;
    this.#events.emit.log?.({ reachable: true });
  }
}
