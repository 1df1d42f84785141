import { type Clock, repeat } from '../clock.ts';
import { type ChangeLog, LEASE_MS, type Member } from './change-log.ts';
import type { Follower } from './follower.ts';

const HEARTBEAT_MS = 250;
/** Ours ends a little before a writer stops waiting, in case the writer's clock runs faster. */
const TRUSTED_MS = LEASE_MS * 0.99;

export interface LeaseListener {
  /** A heartbeat read the log to its end. It began at this monotonic time. */
  caughtUp(startedAt: number): void;
  /** A heartbeat failed, which may or may not mean that the log cannot be read. */
  failed(): void;
  changed(sure: boolean): void;
}

/**
 * An instance's membership. While its lease lasts it is sure: no write has been acknowledged that
 * it has not applied, because writers wait for it.
 */
export class Lease {
  lapses = 0;

  readonly #clock: Clock;
  readonly #log: ChangeLog;
  readonly #follower: Follower;
  readonly #identity: Omit<Member, 'cursor'>;
  readonly #listener: LeaseListener;
  #untilMonotonicMs = Number.NEGATIVE_INFINITY;
  #untilWallMs = Number.NEGATIVE_INFINITY;
  #lapsed = false;
  #beat: Promise<void> | undefined;
  #stopBeating: (() => void) | undefined;
  #cancelLapse: (() => void) | undefined;

  constructor(
    parts: { clock: Clock; log: ChangeLog; follower: Follower },
    identity: Omit<Member, 'cursor'>,
    listener: LeaseListener,
  ) {
    this.#clock = parts.clock;
    this.#log = parts.log;
    this.#follower = parts.follower;
    this.#identity = identity;
    this.#listener = listener;
  }

  /** Either clock alone can be fooled: one by a suspended machine, the other by being set back. */
  isSure(wallMs: number): boolean {
    return wallMs < this.#untilWallMs && this.#clock.monotonicMs() < this.#untilMonotonicMs;
  }

  /** Resolves after the first heartbeat, whether or not that succeeded. */
  async join(): Promise<void> {
    const beat = (): Promise<void> => {
      this.#beat ??= this.#heartbeat()
        .catch(() => this.#listener.failed())
        .finally(() => {
          this.#beat = undefined;
        });
      return this.#beat;
    };
    this.#stopBeating = repeat(this.#clock, HEARTBEAT_MS, beat);
    await beat();
  }

  /** Stops being sure first: once the row is gone, writers no longer wait for us. */
  async leave(): Promise<void> {
    if (!this.#stopBeating) return;
    this.#stopBeating();
    this.#stopBeating = undefined;
    this.#cancelLapse?.();
    this.#untilWallMs = Number.NEGATIVE_INFINITY;
    await this.#beat;
    await this.#log.leave(this.#identity.id);
  }

  async #heartbeat(): Promise<void> {
    // The time, then the row, then the log. A writer that did not see our row committed before we
    // read the log. One that commits later sees the row, and waits for us or past this lease.
    const monotonicMs = this.#clock.monotonicMs();
    const wallMs = this.#clock.wallMs();
    const written = this.#follower.cursor;
    await this.#log.renew({ ...this.#identity, cursor: written });
    await this.#follower.read('heartbeat');
    if (!this.#stopBeating) return;
    this.#extend(monotonicMs + TRUSTED_MS, wallMs + TRUSTED_MS);
    this.#listener.caughtUp(monotonicMs);

    // With Redis down, the row is the only confirmation that a waiting writer gets.
    const { cursor } = this.#follower;
    if (cursor !== written) await this.#log.renew({ ...this.#identity, cursor });
  }

  #extend(untilMonotonicMs: number, untilWallMs: number): void {
    this.#untilMonotonicMs = untilMonotonicMs;
    this.#untilWallMs = untilWallMs;
    const leftMs = untilMonotonicMs - this.#clock.monotonicMs();
    if (leftMs <= 0) return;

    // The timer only reports. `isSure` never depends on it.
    this.#cancelLapse?.();
    this.#cancelLapse = this.#clock.after(leftMs, () => {
      this.#lapsed = true;
      this.lapses++;
      this.#listener.changed(false);
    });
    if (this.#lapsed) this.#listener.changed(true);
    this.#lapsed = false;
  }
}
