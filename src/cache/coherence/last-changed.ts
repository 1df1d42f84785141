import { hashName, isWholeCacheName } from '../names.ts';

/** A name's index in `LastChanged`. */
export type Slot = number;

/**
 * The seq of the last change to each name, in a fixed array indexed by a hash of the name. Nothing
 * is ever evicted, and a collision costs one miss.
 */
export class LastChanged {
  readonly #mask: number;
  readonly #wholeCacheMask: number;
  readonly #seqs: Float64Array;

  /** `size` is a power of two. */
  constructor(size: number) {
    const wholeCaches = Math.max(size >> 4, 1);
    this.#mask = size - 1;
    this.#wholeCacheMask = wholeCaches - 1;
    this.#seqs = new Float64Array(size + wholeCaches);
  }

  slot(name: string): Slot {
    const hash = hashName(name);
    // Whole caches have slots apart. A key that shared one would empty that cache at each write.
    return isWholeCacheName(name)
      ? this.#mask + 1 + (hash & this.#wholeCacheMask)
      : hash & this.#mask;
  }

  note(name: string, seq: number): void {
    this.#seqs[this.slot(name)] = seq;
  }

  latest(slots: readonly Slot[], floor: number): number {
    let latest = floor;
    for (let i = 0; i < slots.length; i++) {
      const seq = this.#seqs[slots[i] as Slot] as number;
      if (seq > latest) latest = seq;
    }
    return latest;
  }

  clear(): void {
    this.#seqs.fill(0);
  }
}
