import { BadValue } from '../errors.ts';

/** A value that can be read two ways. It stops the import, since the whole column is in doubt. */
export class AmbiguousValue extends BadValue {}

/**
 * Which of two ways a column is written in, such as with a decimal point or a decimal comma.
 * A value that could be either follows the column's other values, but only while they all agree.
 */
export class Convention<Way extends string> {
  readonly #seen = new Set<Way>();
  #reliedOn: string | undefined;

  /** Records that the column has a value that can be read in this way only. */
  saw(way: Way): void {
    if (this.#reliedOn !== undefined && !this.#seen.has(way)) {
      throw new AmbiguousValue(
        `is written unlike the values before it, one of which ${this.#reliedOn}`,
      );
    }
    this.#seen.add(way);
  }

  /** The way to read an ambiguous value. Throws if the column's other values do not decide it. */
  resolve(describe: () => string): Way {
    const [way, other] = this.#seen;
    if (way === undefined || other !== undefined) throw new AmbiguousValue(describe());
    this.#reliedOn ??= describe();
    return way;
  }
}
