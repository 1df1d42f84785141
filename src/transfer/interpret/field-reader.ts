/** Reads one field of a record from the columns that are mapped to it. */
import { shopRules } from '../../catalog/index.ts';
import type { Attribute } from '../../db/index.ts';
import type { Field } from '../choices.ts';
import { BadValue, describeProblems, quote, TransferError } from '../errors.ts';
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

interface Context extends FieldOptions, Mapping {
  readonly kind: Source['kind'];
  /** Records that show how the columns write numbers and points. */
  readonly sample: readonly SourceRecord[];
  readonly cellReaders: Map<string, CellReader>;
}

type Cell = { readonly column: MappedColumn; readonly value: unknown };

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
  readonly target: Target;
  readonly #context: Context;
  readonly #columns: { column: MappedColumn; read: CellReader }[];

  constructor(target: Target, context: Context) {
    this.target = target;
    this.#context = context;
    this.#columns = (context.columns.get(target) ?? []).map((column) => {
      const key = `${target} ${column.index} ${column.key} ${column.name}`;
      const read = context.cellReaders.get(key) ?? this.#readerOf(column);
      context.cellReaders.set(key, read);
      return { column, read };
    });
  }

  /** Null if the record leaves the field empty. Undefined, which keeps a stored value, if it is unclear. */
  read(record: SourceRecord, problems: Problem[], note: Noter): unknown {
    const withoutRepeats = GATHERED[this.target];
    const items: never[] = [];
    let last: MappedColumn | undefined;
    let isEmpty = false;
    let hasContent = false;
    for (const { column, read } of this.#columns) {
      const cell = this.#clean(cellOf(record, column), note);
      if (cell === null) isEmpty = true;
      if (cell === null || cell === undefined) continue;
      hasContent = true;
      try {
        if (typeof cell === 'string' && !this.#context.isExport && FORMULA_ERROR.test(cell)) {
          throw new BadValue('is the error of a formula');
        }
        const value = this.#checked(read(cell, note));
        if (value === undefined) continue;
        if (!withoutRepeats) return value;
        items.push(...(value as never[]));
        last = column;
      } catch (error) {
        problems.push(...this.#report(error, record, { column, value: cell }, note));
        if (this.#refuses(column)) return undefined;
      }
    }
    if (!withoutRepeats || !last) return isEmpty && !hasContent ? null : undefined;
    try {
      return this.#checked(withoutRepeats(items));
    } catch (error) {
      problems.push(...this.#report(error, record, { column: last, value: items }, note));
      return undefined;
    }
  }

  #refuses(column: MappedColumn): boolean {
    return !column.isLoose || this.target === 'name';
  }

  #report(error: unknown, record: SourceRecord, { column, value }: Cell, note: Noter): Problem[] {
    if (!(error instanceof BadValue)) throw error;
    if (!this.#refuses(column)) {
      const text = `a value in column ${quote(column.name)} that cannot be the ${this.target}: left out`;
      note(text, `${quote(value)} ${error.message}`);
      return [];
    }
    const problem = { column: column.name, value, reason: error.message };
    if (error instanceof AmbiguousValue) {
      throw new TransferError(`Line ${record.line}: ${describeProblems([problem])}.`);
    }
    return [{ ...problem, advice: column.key ? undefined : this.#adviceOn(value) }];
  }

  #checked<Value>(value: Value): Value {
    const reason = value == null ? undefined : rules[this.target]?.(value as never);
    if (reason) throw new BadValue(reason);
    return value;
  }

  #readerOf(column: MappedColumn): CellReader {
    const read = cellReader(this.target, column, this.#context);
    for (const record of this.#context.sample) {
      const cell = record.fault ? null : this.#clean(cellOf(record, column), () => {});
      try {
        if (cell !== null && cell !== undefined) read(cell, () => {});
      } catch (error) {
        // The record is read again later, and the error is reported then.
        if (!(error instanceof BadValue)) throw error;
      }
    }
    return read;
  }

  /** Null for a cell that is empty, or holds a placeholder such as `N/A`. */
  #clean(cell: unknown, note: Noter): unknown {
    const { target } = this;
    if (typeof cell === 'number') return this.#isUnknown(String(cell)) ? null : cell;
    if (typeof cell !== 'string') return cell;
    if (cell === '' && this.#context.kind === 'table') return null;
    const written = this.#context.isGuarded ? unguard(cell) : cell;
    if (this.#isUnknown(written)) return null;
    if (this.#context.isExport && TEXT_TARGETS.has(target)) return written;

    const text = tidy(written);
    if (text === '') return null;
    if (target === 'name' || !isPlaceholder(text, TEXT_TARGETS.has(target))) return text;
    note(`${target} is "${text}", taken as empty`);
    return null;
  }

  #isUnknown(text: string): boolean {
    const { target } = this;
    const unknown = this.#context.unknown?.[target as Field];
    const sameNumber = (other: string): boolean =>
      !TEXT_TARGETS.has(target) && Number.parseFloat(other) === Number(text.replace(',', '.'));
    return unknown?.some((other) => other === text.trim() || sameNumber(other)) ?? false;
  }

  #adviceOn(cell: unknown): string | undefined {
    const { target } = this;
    if (target === 'name' || this.#context.isExport) return undefined;
    const field = target === 'latitude' || target === 'longitude' ? 'location' : target;
    const leaveOut = `If that column is not the ${field}, leave it out with --map ${field}=`;
    return target === 'score' && Number.parseFloat(String(cell)) > 5
      ? `For scores on another scale, add --score-out-of, as in --score-out-of 10.\n${leaveOut}`
      : leaveOut;
  }
}
