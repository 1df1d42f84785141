/** Makes a shop of a record, or says what is wrong with it. */
import { shopRules } from '../../catalog/index.ts';
import { describeProblems } from '../bad-records.ts';
import type { Field } from '../choices.ts';
import { BadValue, TransferError } from '../errors.ts';
import { unguard } from '../formula-guard.ts';
import type { Column, Source, SourceRecord } from '../read/source.ts';
import type { Point, Problem, ShopValues } from '../records.ts';
import { type CellOptions, type CellReader, cellReader, TEXT_TARGETS } from './cells.ts';
import { AmbiguousValue } from './convention.ts';
import type { Mapping, Target } from './mapping.ts';
import { isPlaceholder, tidy } from './text.ts';
import { Totals } from './totals.ts';

export interface ShopReaderOptions extends CellOptions {
  /** Values that stand for "not known", by field. */
  readonly unknown?: Partial<Record<Field, readonly string[]>> | undefined;
}

export interface Reading {
  readonly values: ShopValues;
  readonly problems: Problem[];
  readonly notes: string[];
}

/** What the columns say, before the parts of an address and of a location are put together. */
interface Draft extends ShopValues {
  street?: string | null;
  houseNumber?: string | null;
  location?: Point | null;
}

const rules: Partial<Record<Target, (value: never) => string | undefined>> = {
  ...shopRules,
  type: shopRules.name,
  location: ({ latitude, longitude }: Point) => {
    const [north, east] = [shopRules.latitude(latitude), shopRules.longitude(longitude)];
    return north ? `has a latitude that ${north}` : east && `has a longitude that ${east}`;
  },
};

export class ShopReader {
  readonly #source: Source;
  readonly #options: ShopReaderOptions;
  readonly #readers = new Map<Target, Map<Column, CellReader>>();
  readonly #totals = new Totals();
  #mapping: Mapping = { columns: new Map(), isExport: false, isGuarded: false };

  constructor(source: Source, options: ShopReaderOptions) {
    this.#source = source;
    this.#options = options;
  }

  /** Switches to a mapping. `sample` shows how its columns write numbers and points. */
  use(mapping: Mapping, sample: readonly SourceRecord[]): void {
    this.#mapping = mapping;
    for (const [target, mapped] of mapping.columns) {
      const known = this.#readers.get(target) ?? new Map<Column, CellReader>();
      this.#readers.set(target, known);
      for (const column of mapped.filter((each) => !known.has(each))) {
        const reader = cellReader(target, column, { ...this.#options, isExport: mapping.isExport });
        known.set(column, reader);
        for (const record of sample) this.#learnFrom(reader, target, record, column);
      }
    }
  }

  read(record: SourceRecord): Reading {
    const values: Draft = {};
    const reading: Reading = { values, problems: [], notes: [] };
    if (record.fault) {
      reading.problems.push({ reason: record.fault });
      return reading;
    }
    for (const [target, columns] of this.#mapping.columns) {
      if (values.location && (target === 'latitude' || target === 'longitude')) continue;
      const value = this.#readField(record, target, columns, reading);
      (values as Record<Target, unknown>)[target] = value;
    }
    if (reading.problems.length === 0) this.#complete(record, values, reading);
    return reading;
  }

  #learnFrom(reader: CellReader, target: Target, record: SourceRecord, column: Column): void {
    const cell = record.fault ? null : this.#clean(record.cell(column), target, () => {});
    try {
      if (cell !== null && cell !== undefined) reader(cell, () => {});
    } catch (error) {
      // The record is read again later, and the error is reported then.
      if (!(error instanceof BadValue || error instanceof AmbiguousValue)) throw error;
    }
  }

  #readField(
    record: SourceRecord,
    target: Target,
    columns: readonly Column[],
    reading: Reading,
  ): unknown {
    const note = (text: string): void => void reading.notes.push(text);
    let missing: null | undefined;
    for (const column of columns) {
      const cell = this.#clean(record.cell(column), target, note);
      if (cell === null) missing = null;
      if (cell === null || cell === undefined) continue;
      try {
        const value = this.#readers.get(target)?.get(column)?.(cell, note);
        const reason = value === null ? undefined : rules[target]?.(value as never);
        if (reason) throw new BadValue(reason);
        return value;
      } catch (error) {
        if (!(error instanceof BadValue || error instanceof AmbiguousValue)) throw error;
        const problem = { column: column.name, value: cell, reason: error.message };
        if (error instanceof AmbiguousValue) {
          throw new TransferError(`Line ${record.line}: ${describeProblems([problem])}.`);
        }
        reading.problems.push({ ...problem, advice: this.#adviceOn(target, cell) });
        return undefined;
      }
    }
    return missing;
  }

  /** Null for a cell that is empty, or holds a placeholder such as `N/A`. */
  #clean(cell: unknown, target: Target, note: (text: string) => void): unknown {
    if (typeof cell === 'number') return this.#isUnknown(String(cell), target) ? null : cell;
    if (typeof cell !== 'string') return cell;
    if (cell === '' && this.#source.kind === 'table') return null;
    const written = this.#mapping.isGuarded ? unguard(cell) : cell;
    if (this.#isUnknown(written, target)) return null;
    if (this.#mapping.isExport && TEXT_TARGETS.has(target)) return written;

    const text = tidy(written);
    if (text === '') return null;
    if (target === 'name' || !isPlaceholder(text, TEXT_TARGETS.has(target))) return text;
    note(`${target} is "${text}", taken as empty`);
    return null;
  }

  #isUnknown(text: string, target: Target): boolean {
    const unknown = this.#options.unknown?.[target as Field];
    const sameNumber = (other: string): boolean =>
      !TEXT_TARGETS.has(target) && Number.parseFloat(other) === Number(text.replace(',', '.'));
    return unknown?.some((other) => other === text.trim() || sameNumber(other)) ?? false;
  }

  #adviceOn(target: Target, cell: unknown): string | undefined {
    if (target === 'name' || this.#mapping.isExport) return undefined;
    const field = target === 'latitude' || target === 'longitude' ? 'location' : target;
    const leaveOut = `If that column is not the ${field}, leave it out with --map ${field}=`;
    return target === 'score' && Number.parseFloat(String(cell)) > 5
      ? `For scores on another scale, add --score-out-of, as in --score-out-of 10.\n${leaveOut}`
      : leaveOut;
  }

  #complete(record: SourceRecord, draft: Draft, { problems, notes }: Reading): void {
    const addProblem = (target: Target, reason: string): void => {
      const [column] = this.#mapping.columns.get(target) ?? [];
      problems.push(
        column
          ? { column: column.name, value: record.cell(column), reason }
          : { reason: `it has no ${target}` },
      );
    };
    const { isExport } = this.#mapping;
    if (!draft.name) addProblem('name', 'is empty, but a shop needs a name');

    if (!draft.address && draft.street !== undefined) {
      draft.address = draft.street && [draft.street, draft.houseNumber].filter(Boolean).join(' ');
      const reason = draft.address && shopRules.address(draft.address);
      if (reason) addProblem('street', `makes an address that ${reason}`);
    }

    if (draft.location) Object.assign(draft, draft.location);
    const [hasLatitude, hasLongitude] = [draft.latitude != null, draft.longitude != null];
    if (hasLatitude && !hasLongitude) addProblem('longitude', 'is missing beside a latitude');
    if (hasLongitude && !hasLatitude) addProblem('latitude', 'is missing beside a longitude');
    const isNullIsland = draft.latitude === 0 && draft.longitude === 0 && !isExport;
    if (isNullIsland) notes.push('a location of 0, 0, taken as no location');
    const isCleared =
      !hasLatitude && [draft.location, draft.latitude, draft.longitude].includes(null);
    if (isNullIsland || isCleared) draft.latitude = draft.longitude = null;

    if (this.#source.kind === 'table' && !isExport && this.#totals.isTotals(draft)) {
      addProblem('name', 'looks like the label of a row of totals');
    }
  }
}
