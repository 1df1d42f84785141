import type { Events } from './events.ts';

/** Work that no caller awaits. Its failures become events, and `close` can wait for it. */
export class Background {
  readonly #events: Events;
  readonly #running = new Set<Promise<void>>();

  constructor(events: Events) {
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

  async idle(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running);
  }
}
