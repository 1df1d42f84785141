/** Counts the records that cannot be imported, and describes the first of them. */
import { printable, quote, TransferError } from './errors.ts';
import type { Problem } from './records.ts';

const MAX_SHOWN = 20;

export function describeProblems(problems: readonly Problem[]): string {
  const describe = ({ column, value, reason }: Problem): string =>
    column === undefined
      ? printable(reason)
      : `column ${quote(column)}: ${quote(value ?? '')} ${printable(reason)}`;
  return problems.map(describe).join('; ');
}

export class BadRecords {
  count = 0;
  readonly shown: string[] = [];
  readonly #advice = new Set<string>();
  readonly #tolerated: boolean;

  /** Unless bad records are tolerated, `add` throws once there are more than can be shown. */
  constructor(tolerated: boolean) {
    this.#tolerated = tolerated;
  }

  add(place: string, problems: readonly Problem[]): void {
    this.count += 1;
    if (this.count > MAX_SHOWN) {
      if (!this.#tolerated) throw this.refusal(`More than ${MAX_SHOWN}`);
      return;
    }
    this.shown.push(`${place}: ${describeProblems(problems)}`);
    for (const line of problems.flatMap(({ advice }) => advice?.split('\n') ?? [])) {
      this.#advice.add(line);
    }
  }

  /** Whether the import will fail because of the records so far. */
  get fatal(): boolean {
    return this.count > 0 && !this.#tolerated;
  }

  refusal(howMany = this.count.toLocaleString('en')): TransferError {
    return new TransferError(
      [
        `${howMany} ${this.count === 1 ? 'record' : 'records'} cannot be imported:`,
        ...this.shown.map((line) => `  ${line}`),
        ...this.#advice,
        'To import the rest, add --skip-invalid.',
      ].join('\n'),
    );
  }
}
