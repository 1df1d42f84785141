/** Numbers that depend on the seed alone, so that every run sends the same requests. */
export class Random {
  #counter: number;

  constructor(seed: number) {
    this.#counter = mix(seed);
  }

  /** From 0 up to 1. */
  fraction(): number {
    this.#counter = (this.#counter + 0x9e3779b9) | 0;
    return mix(this.#counter) / 2 ** 32;
  }

  /** A whole number from `min` to `max`, both included. */
  between(min: number, max: number): number {
    return min + Math.floor(this.fraction() * (max - min + 1));
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)] as T;
  }
}

/** Draws by Zipf's law: the nth choice comes up 1/n as often as the first. */
export function zipf<T>(choices: readonly T[]): (random: Random) => T {
  let total = 0;
  const bounds = Float64Array.from(choices, (_, index) => (total += 1 / (index + 1)));
  return (random) => {
    const point = random.fraction() * total;
    let low = 0;
    for (let high = bounds.length - 1; low < high; ) {
      const middle = (low + high) >> 1;
      if ((bounds[middle] as number) > point) high = middle;
      else low = middle + 1;
    }
    return choices[low] as T;
  };
}

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return (twice ^ (twice >>> 15)) >>> 0;
}
