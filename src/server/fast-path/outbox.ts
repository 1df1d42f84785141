/** Bounds how long the first answer waits for the work of those behind it. */
const MAX_WAITING = 32;

/**
 * Holds answers until the event loop has read every request that is ready, then sends them in a
 * row. A write that has to wake its reader, such as a proxy on the same machine, is costly, and of
 * a row of writes only the first does. A lone request does not wait.
 */
export class Outbox {
  readonly #waiting: (() => void)[] = [];

  add(send: () => void): void {
    const waiting = this.#waiting.push(send);
    if (waiting === 1) setImmediate(this.#flush);
    else if (waiting === MAX_WAITING) this.#flush();
  }

  readonly #flush = (): void => {
    for (const send of this.#waiting.splice(0)) send();
  };
}
