import { createHash } from 'node:crypto';

/** Seeded chance. Each stream has a name, so that what one draws does not depend on the others. */
export class Random {
  #state: number;

  constructor(seed: number, stream: string) {
    this.#state = createHash('sha256').update(`${seed} ${stream}`).digest().readUInt32LE();
  }

  /** A whole number from `min` to `max`, both included. */
  between(min: number, max: number): number {
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    return min + Math.floor((this.#state / 2 ** 32) * (max - min + 1));
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)] as T;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.between(0, left.length - 1), 1));
  }
}
