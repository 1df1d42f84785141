import pLimit from 'p-limit';
import type { Clock } from '../ports.ts';
import { sleep, within } from '../runtime/timers.ts';

/**
 * `first` is for a watch's first run, `busy` for one that is slow or keeps being outdated, and
 * `quick` for the rest. So neither a crowd of newcomers nor heavy lists delay a single change.
 */
export type Lane = 'first' | 'quick' | 'busy';

/** A run that takes longer goes on without its slot, so a function that hangs stops no other. */
const SLOT_MS = 1_000;
const MAX_REST_MS = 100;

/** Bounds what all watches together can take of the event loop and of the source. */
export class Lanes {
  readonly #clock: Clock;
  readonly #limits = { first: pLimit(4), quick: pLimit(4), busy: pLimit(2) };

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** `run` must not reject. */
  add(lane: Lane, run: () => Promise<void>): void {
    const clock = this.#clock;
    void this.#limits[lane](async () => {
      // Runs that only hit the LRU would otherwise follow each other with no I/O in between.
      await sleep(clock, 0);
      const startedAt = clock.monotonicMs();
      await within(clock, SLOT_MS, run(), () => new Error()).catch(() => {});
      if (lane !== 'busy') return;
      await sleep(clock, Math.min(2 * (clock.monotonicMs() - startedAt), MAX_REST_MS));
    });
  }
}
