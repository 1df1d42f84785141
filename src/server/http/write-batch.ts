/** Bounds how long the first response of a batch waits for the others. */
const MAX_BATCH = 32;

/**
 * Delays socket writes until the event loop has read every request that is ready. A write that has
 * to wake its reader, such as a proxy on the same machine, is slow, and in a batch only the first
 * write does. A lone response still goes out in the same turn of the event loop.
 */
export class WriteBatch {
  readonly #writes: (() => void)[] = [];

  add(write: () => void): void {
    const size = this.#writes.push(write);
    if (size === 1) setImmediate(this.#flush);
    else if (size === MAX_BATCH) this.#flush();
  }

  readonly #flush = (): void => {
    for (const write of this.#writes.splice(0)) write();
  };
}
