import { type Clock, within } from '../clock.ts';
import { CacheUnavailableError } from '../errors.ts';
import type { Events } from '../events.ts';
import type { Follower } from './follower.ts';

const WAIT_MS = 750;
const PROBE_EVERY_MS = 100;

/**
 * What a read does in place of a lease: it reads the log itself. That vouches for the reads that
 * began before it and for no others, because writers do not wait for an instance without a lease.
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

  constructor(parts: { clock: Clock; follower: Follower; events: Events }) {
    this.#clock = parts.clock;
    this.#follower = parts.follower;
    this.#events = parts.events;
    this.caughtUpAt = this.#clock.monotonicMs();
  }

  /** Resolves to the reason if it cannot vouch for a read that began before the call. */
  async vouch(): Promise<CacheUnavailableError | undefined> {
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
      // A read that began later and succeeded knows better.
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
    void this.vouch().then(() => {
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
