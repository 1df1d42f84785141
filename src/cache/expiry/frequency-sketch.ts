const ROWS = 4;
const WIDTH = 2 ** 15;
const MAX_COUNT = 0xffff;
/** Halving after this many additions keeps the noise in a counter low under any load. */
const ADDITIONS_PER_HALVING = 4 * WIDTH;

/**
 * A count-min sketch whose counts decay, in 256 KiB however many keys there are. It may count too
 * high, but never too low.
 */
export class FrequencySketch {
  readonly #counts = new Uint16Array(ROWS * WIDTH);
  readonly #halfLifeMs: number;
  #halveAt: number;
  #additions = 0;

  constructor(halfLifeMs: number, now: number) {
    this.#halfLifeMs = halfLifeMs;
    this.#halveAt = now + halfLifeMs;
  }

  /** Returns the new count. */
  add(hash: number, amount: number, now: number): number {
    const count = Math.min(this.count(hash, now) + amount, MAX_COUNT);
    // Raising only the counters that are too low spares the keys that share the others.
    for (let row = 0; row < ROWS; row++) {
      const cell = cellOf(hash, row);
      if ((this.#counts[cell] as number) < count) this.#counts[cell] = count;
    }
    this.#additions += amount;
    return count;
  }

  count(hash: number, now: number): number {
    if (now >= this.#halveAt || this.#additions >= ADDITIONS_PER_HALVING) this.#decay(now);
    let count = MAX_COUNT;
    for (let row = 0; row < ROWS; row++) {
      count = Math.min(count, this.#counts[cellOf(hash, row)] as number);
    }
    return count;
  }

  #decay(now: number): void {
    const missed = Math.floor(Math.max(now - this.#halveAt, 0) / this.#halfLifeMs);
    const halvings = Math.min(1 + missed, 16);
    // Two counters to a word, with the bits that cross from one to the other masked off.
    const words = new Int32Array(this.#counts.buffer);
    const mask = (MAX_COUNT >>> halvings) * 0x10001;
    for (let i = 0; i < words.length; i++) words[i] = ((words[i] as number) >>> halvings) & mask;
    this.#halveAt = now + this.#halfLifeMs;
    this.#additions = 0;
  }
}

function cellOf(hash: number, row: number): number {
  return row * WIDTH + ((hash + row * ((hash >>> 15) | 1)) & (WIDTH - 1));
}
