/** The records that were skipped, each with its reason, in a form that can be mended and imported. */
import { stringify } from 'csv-stringify/sync';
import { NEEDS_QUOTES, runsAsFormula } from '../formula-guard.ts';
import { isObject } from '../read/json-record.ts';
import type { Source } from '../read/source.ts';
import { createWholeFile, type Output } from './whole-file.ts';

export const REASON_COLUMN = 'rejectedBecause';

export class Rejects {
  readonly path: string;
  readonly #source: Source | undefined;
  #output: Output | undefined;
  #unwritten = '';

  /** A table's rejects are a table like it. All others are JSON Lines. */
  constructor(path: string, source?: Source) {
    this.path = path;
    this.#source = source?.kind === 'table' ? source : undefined;
  }

  add(original: unknown, reason: string): void {
    if (this.#source) this.#unwritten += this.#row([reason, ...(original as string[])]);
    else if (typeof original === 'string') this.#unwritten += `${original}\n`;
    else {
      const record = isObject(original) ? original : { value: original };
      this.#unwritten += `${JSON.stringify({ ...record, [REASON_COLUMN]: reason })}\n`;
    }
  }

  /** The file is not made until there is something to put in it. */
  async flush(): Promise<void> {
    if (this.#unwritten === '') return;
    if (!this.#output) {
      this.#output = await createWholeFile(this.path);
      const names = this.#source?.columns.map(({ name }) => name);
      // The byte order mark tells Excel that this is UTF-8, whatever the imported file was in.
      if (names) await this.#output.write(`\ufeff${this.#row([REASON_COLUMN, ...names])}`);
    }
    await this.#output.write(this.#unwritten);
    this.#unwritten = '';
  }

  async finish(): Promise<void> {
    await this.flush();
    await this.#output?.finish();
  }

  async discard(): Promise<void> {
    await this.#output?.discard();
  }

  #row(cells: readonly string[]): string {
    const guarded = cells.map((cell) => (runsAsFormula(cell) ? `'${cell}` : cell));
    const delimiter = this.#source?.layout?.delimiter;
    return stringify([guarded], { delimiter, quoted_match: NEEDS_QUOTES });
  }
}
