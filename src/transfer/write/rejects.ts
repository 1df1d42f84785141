/** The records that were skipped, each with its reason, ready to be corrected and imported. */
import { stringify } from 'csv-stringify/sync';
import { NEEDS_QUOTES, runsAsFormula, unguard } from '../formula-guard.ts';
import { isObject } from '../read/json-record.ts';
import type { Source } from '../read/source.ts';
import { createWholeFile, type Output } from './whole-file.ts';

export const REASON_COLUMN = 'rejectedBecause';

/** The file that the records came from. */
export interface Origin {
  readonly source: Source;
  /** As `--encoding` named it. */
  readonly encoding: string | undefined;
  /** Whether its cells are already guarded against formulas. Known once its columns are mapped. */
  isGuarded(): boolean;
}

export class Rejects {
  readonly path: string;
  readonly #origin: Origin | undefined;
  readonly #table: Source | undefined;
  #output: Output | undefined;
  #unwritten = '';

  /** A table's rejects are a table like it. All others are JSON Lines. */
  constructor(path: string, origin?: Origin) {
    this.path = path;
    this.#origin = origin;
    this.#table = origin?.source.kind === 'table' ? origin.source : undefined;
  }

  add(original: unknown, reason: string): void {
    if (this.#table) this.#unwritten += this.#row([reason, ...(original as unknown[]).map(String)]);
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
      await this.#output.write(this.#opening());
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

  /**
   * The byte order mark tells Excel, and an import with the first file's `--encoding`, that this is
   * UTF-8. Some readers of JSON refuse one, so JSON Lines has one only if `--encoding` was given.
   */
  #opening(): string {
    const names = this.#table?.columns.map(({ name }) => name);
    if (names) return `\ufeff${this.#row([REASON_COLUMN, ...names])}`;
    return this.#origin?.encoding === undefined ? '' : '\ufeff';
  }

  #row(cells: readonly string[]): string {
    const looksGuarded = (cell: string): boolean =>
      unguard(cell) !== cell && !this.#origin?.isGuarded();
    const guarded = cells.map((cell) =>
      runsAsFormula(cell) || looksGuarded(cell) ? `'${cell}` : cell,
    );
    const delimiter = this.#table?.layout?.delimiter;
    return stringify([guarded], { delimiter, quoted_match: NEEDS_QUOTES });
  }
}
