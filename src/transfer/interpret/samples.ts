/** Judges what a column holds by its first values, where its header leaves a doubt. */
import type { Field } from '../choices.ts';
import type { Column, SourceRecord } from '../read/source.ts';
import { type CellOptions, cellReader, TEXT_TARGETS } from './cells.ts';
import { AmbiguousValue } from './convention.ts';
import type { Evidence } from './guess.ts';
import { wordingOf } from './headers.ts';
import { looksLikePoint } from './points.ts';
import { isPlaceholder, NO, YES } from './text.ts';

const SAMPLE_SIZE = 100;
/** A link, an e-mail address, a date, a code such as `A-1533`, or a sentence. */
const NO_NAME = /^https?:|\S@\S|^\d{4}-\d\d|^\S*\d\S*\d\S*\d\S*$|^[[{]|^.{100}/s;

const asText = (cell: unknown): string =>
  typeof cell === 'object' ? JSON.stringify(cell) : String(cell).trim();

export class Samples implements Evidence {
  readonly #options: CellOptions;
  readonly #cells = new Map<number, unknown[]>();

  constructor(options: CellOptions) {
    this.#options = options;
  }

  /** Samples the columns that are new, and says whether there were any. */
  addNew(columns: readonly Column[], records: readonly SourceRecord[]): boolean {
    const isFilled = (cell: unknown): boolean =>
      typeof cell !== 'string' || !(cell.trim() === '' || isPlaceholder(cell.trim(), false));
    const added = columns.slice(this.#cells.size);
    for (const column of added) {
      const cells = records.map((record) => (record.fault ? '' : (record.cell(column) ?? '')));
      this.#cells.set(column.index, cells.filter(isFilled).slice(0, SAMPLE_SIZE));
    }
    return added.length > 0;
  }

  allMatch(column: Column, pattern: RegExp): boolean {
    const cells = this.#cells.get(column.index) ?? [];
    return cells.length > 0 && cells.every((cell) => pattern.test(asText(cell)));
  }

  /** The share of the column's values that could be the field's. An empty `location` stays one. */
  fit(column: Column, field: Field): number {
    const cells = this.#cells.get(column.index) ?? [];
    if (cells.length === 0) return Number(field === 'location');
    return cells.filter(this.#testOf(column, field)).length / cells.length;
  }

  /** Names are words, and mostly differ. Between two such columns, the header decides. */
  likeliestName(columns: readonly Column[]): Column | undefined {
    const scored = columns.map((column) => {
      const cells = this.#cells.get(column.index) ?? [];
      const variety = new Set(cells).size / Math.max(cells.length, 1);
      const isNamed = ['name', 'business'].includes(wordingOf(column.name).field ?? '');
      return { column, score: this.fit(column, 'name') * (variety + Number(isNamed)) };
    });
    return scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)[0]?.column;
  }

  #testOf(column: Column, field: Field): (cell: unknown) => boolean {
    if (field === 'location') return looksLikePoint;
    const read = cellReader(field, column, { ...this.#options, isExport: false });
    return (cell) => {
      const text = asText(cell);
      const isFlag = YES.test(text) || NO.test(text);
      if (TEXT_TARGETS.has(field) && (isFlag || (field !== 'phone' && /^[\d.]+$/.test(text))))
        return false;
      if (field === 'name') return /\p{L}/u.test(text) && !NO_NAME.test(text);
      try {
        read(typeof cell === 'string' ? text : cell, () => {});
        return true;
      } catch (error) {
        return error instanceof AmbiguousValue;
      }
    };
  }
}
