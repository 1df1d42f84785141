import type { Events } from '../observe/events.ts';
import { type ChangeLog, type Clock, type Identity, LEASE_MS } from '../ports.ts';
import { repeat } from '../runtime/timers.ts';
import { type Follower, ReadOnlyLogError } from './follower.ts';
import { COMMITS_NOTHING, type LogCheck } from './log-check.ts';
import { sharedRead } from './shared-read.ts';

const HEARTBEAT_MS = 250;
/** We stop trusting a lease a little before a writer stops waiting, in case the writer's clock runs faster. */
const TRUSTED_MS = LEASE_MS * 0.99;

/**
 * An instance's membership. While it holds the lease it has applied every acknowledged write,
 * because writers wait for it.
 */
export class Lease {
  lapses = 0;

  readonly #clock: Clock;
  readonly #log: ChangeLog;
  readonly #follower: Follower;
  readonly #identity: Identity;
  readonly #logCheck: LogCheck;
  readonly #events: Events;
  #untilMonotonicMs = Number.NEGATIVE_INFINITY;
  #untilWallMs = Number.NEGATIVE_INFINITY;
  #lapsed = false;
  /** When the last heartbeat that committed began. */
  #committedAt = { monotonicMs: Number.NEGATIVE_INFINITY, wallMs: Number.NEGATIVE_INFINITY };
  readonly #beat = sharedRead(() => this.#heartbeat().catch(() => this.#logCheck.probe()));
  #stopBeating: (() => void) | undefined;
  #cancelLapse: (() => void) | undefined;

  constructor(
    clock: Clock,
    log: ChangeLog,
    follower: Follower,
    identity: Identity,
    logCheck: LogCheck,
    events: Events,
  ) {
    this.#clock = clock;
    this.#log = log;
    this.#follower = follower;
    this.#identity = identity;
    this.#logCheck = logCheck;
    this.#events = events;
  }

  /** Either clock alone can be fooled: one by a suspended machine, the other by being set back. */
  isHeld(wallMs: number): boolean {
    return wallMs < this.#untilWallMs && this.#clock.monotonicMs() < this.#untilMonotonicMs;
  }

  /** Resolves after the first heartbeat, whether or not that succeeded. */
  async join(): Promise<void> {
    this.#stopBeating = repeat(this.#clock, HEARTBEAT_MS, this.#beat);
    await this.#beat();
  }

  /**
   * Rejects unless the log's server has committed a heartbeat within the last lease. A primary that
   * has lost its group's majority answers reads, and is writable in name, while another takes over.
   */
  async requireCommits(): Promise<void> {
    const sinceMonotonicMs = this.#clock.monotonicMs() - TRUSTED_MS;
    const sinceWallMs = this.#clock.wallMs() - TRUSTED_MS;
    const hasCommitted = (): boolean =>
      this.#committedAt.monotonicMs > sinceMonotonicMs && this.#committedAt.wallMs > sinceWallMs;
    if (!this.#log.inSource || !this.#stopBeating || hasCommitted()) return;
    await this.#beat();
    if (!hasCommitted()) throw new ReadOnlyLogError(COMMITS_NOTHING);
  }

  /** For the only instance, which no write can bypass. It needs no heartbeats. */
  async joinForever(): Promise<void> {
    await this.#log.renew({ ...this.#identity, cursor: this.#follower.cursor });
    await this.#follower.catchUp();
    this.#untilMonotonicMs = Number.POSITIVE_INFINITY;
    this.#untilWallMs = Number.POSITIVE_INFINITY;
  }

  /** Gives up the lease first: once the row is gone, writers no longer wait for us. */
  async leave(): Promise<void> {
    this.#untilWallMs = Number.NEGATIVE_INFINITY;
    if (!this.#stopBeating) return;
    this.#stopBeating();
    this.#stopBeating = undefined;
    this.#cancelLapse?.();
    await this.#beat(); // Waits for the one under way, and starts none.
    await this.#log.leave(this.#identity.id);
  }

  async #heartbeat(): Promise<void> {
    if (!this.#stopBeating) return;
    // Note the time, write our row, then read the log. If a writer did not see our row, it
    // committed before we read the log. Otherwise it waits for us, or until this lease is over.
    const monotonicMs = this.#clock.monotonicMs();
    const wallMs = this.#clock.wallMs();
    const written = this.#follower.cursor;
    await this.#log.renew({ ...this.#identity, cursor: written });
    this.#committedAt = { monotonicMs, wallMs };
    await this.#follower.read('heartbeat');
    if (!this.#stopBeating) return;
    this.#extend(monotonicMs + TRUSTED_MS, wallMs + TRUSTED_MS);
    this.#logCheck.caughtUp(monotonicMs);

    // With Redis down, the row is the only confirmation that a waiting writer gets.
    const { cursor } = this.#follower;
    if (cursor !== written) await this.#log.renew({ ...this.#identity, cursor });
  }

  #extend(untilMonotonicMs: number, untilWallMs: number): void {
    this.#untilMonotonicMs = untilMonotonicMs;
    this.#untilWallMs = untilWallMs;
    const leftMs = untilMonotonicMs - this.#clock.monotonicMs();
    if (leftMs <= 0) return;

    // The timer only reports. `isHeld` never depends on it.
    this.#cancelLapse?.();
    this.#cancelLapse = this.#clock.after(leftMs, () => {
      this.#lapsed = true;
      this.lapses++;
      this.#events.emit.lease?.({ sure: false });
      this.#logCheck.probe();
    });
    if (this.#lapsed) this.#events.emit.lease?.({ sure: true });
    this.#lapsed = false;
  }
}
