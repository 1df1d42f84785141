/** Virtual time. One event runs at a time, and all that it sets off runs before the next. */
import { setImmediate } from 'node:timers/promises';
import type { Clock } from '../../src/cache/ports.ts';

interface Event {
  at: number;
  run: (() => void) | undefined;
}

export class Timeline {
  now = 0;
  /** Latest first, so that the next event is popped. */
  #events: Event[] = [];

  monotonicMs() {
    return this.now;
  }

  after(delayMs: number, run: () => void) {
    const event: Event = { at: this.now + delayMs, run };
    this.#events.splice(this.#events.findLastIndex(({ at }) => at > event.at) + 1, 0, event);
    return () => {
      event.run = undefined;
    };
  }

  async runUntil(endMs: number, done = () => false) {
    await setImmediate();
    while (!done()) {
      const event = this.#events.at(-1);
      if (!event || event.at > endMs) {
        this.now = endMs;
        return;
      }
      this.#events.pop();
      if (!event.run) continue;
      this.now = event.at;
      event.run();
      // From a promise job, the next tick comes only once every other promise job has run.
      await new Promise((resolve) => process.nextTick(resolve));
    }
  }
}

/** One process: its own clocks, which agree with nobody's, and its own ways to stop. */
export class Process implements Clock {
  dead = false;
  readonly cutUntil = { mysql: 0, redis: 0 };
  wallOffsetMs: number;

  #timeline: Timeline;
  #rate: number;
  #pausedUntil = 0;
  #sleptMs = 0;
  #seed: number;

  constructor(timeline: Timeline, number: number) {
    this.#timeline = timeline;
    this.#rate = [1, 1.004, 0.996][number % 3] ?? 1;
    this.wallOffsetMs = 1e12 + (number % 5) * 90_000;
    this.#seed = number + 1;
  }

  get paused() {
    return this.#timeline.now < this.#pausedUntil;
  }

  /** The monotonic clock runs through a SIGSTOP, but not while a machine is suspended. */
  pause(ms: number, suspended: boolean) {
    if (this.paused) return;
    this.#pausedUntil = this.#timeline.now + ms;
    if (suspended) this.#sleptMs += ms;
  }

  monotonicMs() {
    return (this.#timeline.now - this.#sleptMs) * this.#rate;
  }

  wallMs() {
    return this.#timeline.now * this.#rate + this.wallOffsetMs;
  }

  random() {
    this.#seed = (this.#seed * 48_271) % 2_147_483_647;
    return this.#seed / 2_147_483_647;
  }

  after(delayMs: number, call: () => void) {
    return this.deliver(delayMs / this.#rate, call);
  }

  /** Runs `call` in this process, once it is awake, unless it has died. */
  deliver(delayMs: number, call: () => void) {
    const attempt = () => {
      if (this.paused)
        cancel = this.#timeline.after(this.#pausedUntil - this.#timeline.now + 1, attempt);
      else if (!this.dead) call();
    };
    let cancel = this.#timeline.after(delayMs, attempt);
    return () => cancel();
  }
}
