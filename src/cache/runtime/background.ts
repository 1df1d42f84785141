import { closedError } from '../api/errors.ts';
import type { Events } from '../observe/events.ts';
import type { Clock } from '../ports.ts';

/** Work that no caller awaits. Its failures become events, and closing cancels its timers. */
export class Background {
  closed = false;

  readonly #clock: Clock;
  readonly #events: Events;
  readonly #running = new Set<Promise<void>>();
  readonly #timers = new Set<() => void>();

  constructor(clock: Clock, events: Events) {
    this.#clock = clock;
    this.#events = events;
  }

  /** The returned promise never rejects. */
  run(task: string, work: Promise<unknown>): Promise<void> {
    const running = work
      .catch((error: unknown) => this.#events.emit.backgroundError?.({ task, error }))
      .then(() => void this.#running.delete(running));
    this.#running.add(running);
    return running;
  }

  /** Returns a function that cancels the call. */
  after(delayMs: number, call: () => void): () => void {
    if (this.closed) return () => {};
    const cancelTimer = this.#clock.after(delayMs, () => this.#timers.delete(cancel) && call());
    const cancel = (): void => void (this.#timers.delete(cancel) && cancelTimer());
    this.#timers.add(cancel);
    return cancel;
  }

  async idle(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running);
  }

  throwIfClosed(): void {
    if (this.closed) throw closedError();
  }

  close(): void {
    this.closed = true;
    for (const cancel of this.#timers) cancel();
  }
}
