import type { Socket } from 'node:net';
import type { BackPressure } from '../http/back-pressure.ts';

/** About what the objects of a waiting message take. */
const MESSAGE_BYTES = 512;

/**
 * What a connection has yet to write. While the client reads too slowly, each sender keeps only its
 * latest message, and the senders take turns. Every unsent byte is counted by `backPressure`.
 */
export class Outbox {
  readonly #socket: Socket;
  readonly #backPressure: BackPressure;
  readonly #waiting = new Map<unknown, { write(): void; bytes: number }>();
  #bytes = 0;

  constructor(socket: Socket, backPressure: BackPressure) {
    this.#socket = socket;
    this.#backPressure = backPressure;
  }

  get size(): number {
    return this.#waiting.size;
  }

  /** Returns whether the message took the place of an unsent one. */
  put(sender: unknown, write: () => void, length = 0): boolean {
    const replaced = this.#waiting.get(sender);
    const bytes = MESSAGE_BYTES + length;
    this.#waiting.set(sender, { write, bytes });
    this.#bytes += bytes - (replaced?.bytes ?? 0);
    this.flush();
    return replaced !== undefined;
  }

  remove(sender: unknown): void {
    this.#bytes -= this.#waiting.get(sender)?.bytes ?? 0;
    this.#waiting.delete(sender);
  }

  /** Call it when the socket has drained. */
  flush(): void {
    for (const [sender, { write }] of this.#waiting) {
      if (this.#socket.writableNeedDrain) break;
      this.remove(sender);
      write();
    }
    this.#backPressure.count(this.#socket, this.#bytes);
  }
}
