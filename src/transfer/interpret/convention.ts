import { TransferError } from '../errors.ts';

/** A value that can be read two ways. It stops the import, since skipping it would answer nothing. */
export class Question extends TransferError {}

/**
 * Which of two ways a column is written in, such as with a decimal point or a decimal comma.
 * A value that could be either follows the column's other values, but only while they all agree.
 */
export class Convention<Way extends string> {
  readonly #seen = new Set<Way>();
  #reliedOn: string | undefined;

  /** Notes a value that can be read in this way only. */
  saw(way: Way): void {
    if (this.#reliedOn !== undefined && !this.#seen.has(way)) {
      throw new Question(`is written unlike the values before it, one of which ${this.#reliedOn}`);
    }
    this.#seen.add(way);
  }

  /** The way to read a value that could be either. */
  settle(question: () => string): Way {
    const [way, other] = this.#seen;
    if (way === undefined || other !== undefined) throw new Question(question());
    this.#reliedOn ??= question();
    return way;
  }
}
