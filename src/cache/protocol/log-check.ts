import { CacheUnavailableError } from '../api/errors.ts';
import type { Events } from '../observe/events.ts';
import type { Clock } from '../ports.ts';
import { within } from '../runtime/timers.ts';
import { type Follower, ReadOnlyLogError } from './follower.ts';

const WAIT_MS = 750;
const PROBE_EVERY_MS = 100;
export const COMMITS_NOTHING = 'commits no heartbeat';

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
  readonly #requireCommits: () => Promise<void>;
  #nextProbeAt = 0;

  constructor(
    clock: Clock,
    follower: Follower,
    events: Events,
    requireCommits: () => Promise<void>,
  ) {
    this.#clock = clock;
    this.#follower = follower;
    this.#events = events;
    this.#requireCommits = requireCommits;
    this.caughtUpAt = this.#clock.monotonicMs();
  }

  /** Whether the outage is only that the log's server takes no writes. Loaders can still read it. */
  get readOnly(): boolean {
    return this.outage?.cause instanceof ReadOnlyLogError;
  }

  /** Catches up with the log. Resolves to the error if that fails or takes too long. */
  async check(): Promise<CacheUnavailableError | undefined> {
    const startedAt = this.#clock.monotonicMs();
    let isRead = false;
    const checked = this.#follower.catchUp().then(async () => {
      isRead = true;
      await this.#requireCommits();
      this.caughtUp(startedAt);
    });
    const late = (): Error =>
      isRead ? new ReadOnlyLogError(COMMITS_NOTHING) : new Error(`no answer in ${WAIT_MS} ms`);
    try {
      await within(this.#clock, WAIT_MS, checked, late);
      return undefined;
    } catch (cause) {
      const reason = cause instanceof Error ? cause.message : String(cause);
      const problem = cause instanceof ReadOnlyLogError ? 'cannot be trusted' : 'cannot be read';
      const error = new CacheUnavailableError(`The change log ${problem}: ${reason}`, { cause });
      // It is no outage if a read that began later has succeeded.
      if (this.caughtUpAt <= startedAt) {
        const isNews = !this.outage || this.readOnly !== cause instanceof ReadOnlyLogError;
        this.outage = error;
        if (isNews) this.#events.emit.log?.({ reachable: false, error });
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
