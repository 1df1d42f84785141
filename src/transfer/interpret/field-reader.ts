/** Reads one field of a record from the columns that are mapped to it. */
import { shopRules } from '../../catalog/index.ts';
import type { Attribute } from '../../db/index.ts';
import { describeProblems } from '../bad-records.ts';
import type { Field } from '../choices.ts';
import { BadValue, quote, TransferError } from '../errors.ts';
import { unguard } from '../formula-guard.ts';
import type { Noter } from '../notes.ts';
import type { Source, SourceRecord } from '../read/source.ts';
import type { Point, Problem } from '../records.ts';
import { type CellOptions, type CellReader, cellReader, TEXT_TARGETS } from './cells.ts';
import { AmbiguousValue } from './convention.ts';
import { cellOf, type MappedColumn } from './guess.ts';
import type { Mapping, Target } from './mapping.ts';
import { FORMULA_ERROR, isPlaceholder, tidy } from './text.ts';

export interface FieldOptions extends CellOptions {
  /** Values that stand for "not known", by field. */
  readonly unknown?: Partial<Record<Field, readonly string[]>> | undefined;
}

/** Collects what there is to say about a record. */
export interface Findings {
  readonly problems: Problem[];
  readonly note: Noter;
}

const rules: Partial<Record<Target, (value: never) => string | undefined>> = {
  ...shopRules,
  type: shopRules.name,
  location: ({ latitude, longitude }: Point) => {
    const [north, east] = [shopRules.latitude(latitude), shopRules.longitude(longitude)];
    return north ? `has a latitude that ${north}` : east && `has a longitude that ${east}`;
  },
};

/** The fields that are gathered from all of their columns, and how each loses its repeats. */
const GATHERED: Partial<Record<Target, (items: never[]) => unknown[]>> = {
  tags: (tags: string[]) => [...new Set(tags)],
  attributes: (list: Attribute[]) => [...new Map(list.map((item) => [item.key, item])).values()],
};

export class FieldReader {
  readonly #kind: Source['kind'];
  readonly #target: Target;
  readonly #options: FieldOptions;
  /** By the column's name and index. They outlive a mapping, since they learn from their cells. */
  readonly #known = new Map<string, CellReader>();
  #columns: { column: MappedColumn; read: CellReader }[] = [];
  #mapping: Pick<Mapping, 'isExport' | 'isGuarded'> = { isExport: false, isGuarded: false };

  constructor(kind: Source['kind'], target: Target, options: FieldOptions) {
    this.#kind = kind;
    this.#target = target;
    this.#options = options;
  }

  /** Switches to a mapping. `sample` shows how its columns write numbers and points. */
  use(mapping: Mapping, sample: readonly SourceRecord[]): void {
    this.#mapping = mapping;
    this.#columns = (mapping.columns.get(this.#target) ?? []).map((column) => {
      const key = `${column.index} ${column.key} ${column.name}`;
      const read = this.#known.get(key) ?? this.#readerOf(column, sample);
      this.#known.set(key, read);
      return { column, read };
    });
  }

  /** Null if the record leaves the field empty. Undefined, which keeps a stored value, if it is unclear. */
  read(record: SourceRecord, findings: Findings): unknown {
    const withoutRepeats = GATHERED[this.#target];
    const items: never[] = [];
    let last: MappedColumn | undefined;
    let isEmpty = false;
    let hasContent = false;
    for (const { column, read } of this.#columns) {
      const cell = this.#clean(cellOf(record, column), findings.note);
      if (cell === null) isEmpty = true;
      if (cell === null || cell === undefined) continue;
      hasContent = true;
      try {
        if (typeof cell === 'string' && !this.#mapping.isExport && FORMULA_ERROR.test(cell)) {
          throw new BadValue('is the error of a formula');
        }
        const value = this.#checked(read(cell, findings.note));
        if (value === undefined) continue;
        if (!withoutRepeats) return value;
        items.push(...(value as never[]));
        last = column;
      } catch (error) {
        this.#report(error, { record, column, cell }, findings);
        if (this.#refuses(column)) return undefined;
      }
    }
    if (!withoutRepeats || !last) return isEmpty && !hasContent ? null : undefined;
    try {
      return this.#checked(withoutRepeats(items));
    } catch (error) {
      this.#report(error, { record, column: last, cell: items }, findings);
      return undefined;
    }
  }

  #refuses(column: MappedColumn): boolean {
    return !column.isLoose || this.#target === 'name';
  }

  #report(
    error: unknown,
    { record, column, cell }: { record: SourceRecord; column: MappedColumn; cell: unknown },
    { note, problems }: Findings,
  ): void {
    if (!(error instanceof BadValue || error instanceof AmbiguousValue)) throw error;
    const problem = { column: column.name, value: cell, reason: error.message };
    if (!this.#refuses(column)) {
      note(
        `a value in column ${quote(column.name)} that cannot be the ${this.#target}: left out`,
        `${quote(cell)} ${error.message}`,
      );
    } else if (error instanceof AmbiguousValue) {
      throw new TransferError(`Line ${record.line}: ${describeProblems([problem])}.`);
    } else {
      problems.push({ ...problem, advice: column.key ? undefined : this.#adviceOn(cell) });
    }
  }

  #checked<Value>(value: Value): Value {
    const reason = value == null ? undefined : rules[this.#target]?.(value as never);
    if (reason) throw new BadValue(reason);
    return value;
  }

  #readerOf(column: MappedColumn, sample: readonly SourceRecord[]): CellReader {
    const { isExport } = this.#mapping;
    const read = cellReader(this.#target, column, { ...this.#options, isExport });
    for (const record of sample) {
      const cell = record.fault ? null : this.#clean(cellOf(record, column), () => {});
      try {
        if (cell !== null && cell !== undefined) read(cell, () => {});
      } catch (error) {
        // The record is read again later, and the error is reported then.
        if (!(error instanceof BadValue || error instanceof AmbiguousValue)) throw error;
      }
    }
    return read;
  }

  /** Null for a cell that is empty, or holds a placeholder such as `N/A`. */
  #clean(cell: unknown, note: Noter): unknown {
    const target = this.#target;
    if (typeof cell === 'number') return this.#isUnknown(String(cell)) ? null : cell;
    if (typeof cell !== 'string') return cell;
    if (cell === '' && this.#kind === 'table') return null;
    const written = this.#mapping.isGuarded ? unguard(cell) : cell;
    if (this.#isUnknown(written)) return null;
    if (this.#mapping.isExport && TEXT_TARGETS.has(target)) return written;

    const text = tidy(written);
    if (text === '') return null;
    if (target === 'name' || !isPlaceholder(text, TEXT_TARGETS.has(target))) return text;
    note(`${target} is "${text}", taken as empty`);
    return null;
  }

  #isUnknown(text: string): boolean {
    const target = this.#target;
    const unknown = this.#options.unknown?.[target as Field];
    const sameNumber = (other: string): boolean =>
      !TEXT_TARGETS.has(target) && Number.parseFloat(other) === Number(text.replace(',', '.'));
    return unknown?.some((other) => other === text.trim() || sameNumber(other)) ?? false;
  }

  #adviceOn(cell: unknown): string | undefined {
    const target = this.#target;
    if (target === 'name' || this.#mapping.isExport) return undefined;
    const field = target === 'latitude' || target === 'longitude' ? 'location' : target;
    const leaveOut = `If that column is not the ${field}, leave it out with --map ${field}=`;
    return target === 'score' && Number.parseFloat(String(cell)) > 5
      ? `For scores on another scale, add --score-out-of, as in --score-out-of 10.\n${leaveOut}`
      : leaveOut;
  }
}
