import type { Writable } from 'node:stream';

/**
 * What a connection has yet to write. While the client reads too slowly, each sender keeps only its
 * latest message, and the senders take turns.
 */
export class Outbox {
  readonly #stream: Writable;
  readonly #blocked: () => void;
  readonly #waiting = new Map<unknown, () => void>();

  /** `blocked` is called whenever a write fills the stream's buffer. */
  constructor(stream: Writable, blocked: () => void) {
    this.#stream = stream;
    this.#blocked = blocked;
    stream.on('drain', () => this.#flush());
  }

  get size(): number {
    return this.#waiting.size;
  }

  /** Returns whether the message took the place of an unsent one. */
  put(sender: unknown, write: () => void): boolean {
    const replaces = this.#waiting.has(sender);
    this.#waiting.set(sender, write);
    this.#flush();
    return replaces;
  }

  remove(sender: unknown): void {
    this.#waiting.delete(sender);
  }

  #flush(): void {
    for (const [sender, write] of this.#waiting) {
      if (this.#stream.writableNeedDrain) return;
      this.#waiting.delete(sender);
      write();
      if (this.#stream.writableNeedDrain) this.#blocked();
    }
  }
}
