/** Turns a source's records into shops: maps its columns, then reads each record. */
import type { Noter } from '../notes.ts';
import type { Source, SourceRecord } from '../read/source.ts';
import type { Problem, ShopValues } from '../records.ts';
import type { CellReader } from './cells.ts';
import { complete, type Draft } from './draft.ts';
import { type FieldOptions, FieldReader } from './field-reader.ts';
import { cellOf } from './guess.ts';
import {
  checkMapping,
  type Mapping,
  type MappingOptions,
  mapColumns,
  type Target,
} from './mapping.ts';
import { Samples } from './samples.ts';
import { Totals } from './totals.ts';

export interface InterpretOptions extends MappingOptions, FieldOptions {
  readonly idPrefix?: string | undefined;
  /** Adds the businesses that the file marks as closed for good, too. */
  readonly keepClosed?: boolean | undefined;
}

export interface Reading {
  readonly values: ShopValues;
  readonly problems: readonly Problem[];
  readonly notes: readonly Parameters<Noter>[];
  /** Why the record adds no shop, if it is not wanted. It is then not refused either. */
  readonly leftOut?: string | undefined;
}

const CLOSED =
  'marked as closed for good: closed if it is stored, else left out (see --keep-closed)';

export class Interpreter {
  /** Undefined until a batch has shown some columns. */
  mapping: Mapping | undefined;
  readonly #source: Source;
  readonly #options: InterpretOptions;
  readonly #samples: Samples;
  /** They outlive a mapping, since they learn from their cells. */
  readonly #cellReaders = new Map<string, CellReader>();
  #fields: FieldReader[] = [];
  #totals: Totals | undefined;

  constructor(source: Source, options: InterpretOptions) {
    this.#source = source;
    this.#options = options;
    this.#samples = new Samples(options);
  }

  /** Call it with each batch before reading its records: it may have brought new columns. */
  prepare(sample: readonly SourceRecord[]): void {
    const { kind, columns } = this.#source;
    if (!this.#samples.addNew(columns, sample)) return;
    const mapping = mapColumns(this.#source, this.#options, this.#samples);
    const context = { ...this.#options, ...mapping, kind, sample, cellReaders: this.#cellReaders };
    this.mapping = mapping;
    this.#fields = [...mapping.columns.keys()].map((target) => new FieldReader(target, context));
    if (kind === 'table' && !mapping.isExport) {
      const isLoose = (target: Target): boolean => !!mapping.columns.get(target)?.[0]?.isLoose;
      this.#totals = new Totals((field) => isLoose('name') || !isLoose(field));
    }
  }

  /** Throws unless the columns seen so far are enough to make shops. */
  check(): void {
    if (this.mapping) checkMapping(this.mapping, this.#source, this.#options, this.#samples);
  }

  read(record: SourceRecord): Reading {
    const values: Draft = {};
    if (record.fault) return { values, problems: [{ reason: record.fault }], notes: [] };
    const problems: Problem[] = [];
    const notes: Parameters<Noter>[] = [];
    // A column that fills two fields may have the same thing said of it twice.
    const note: Noter = (...said) => {
      if (!notes.some(([text]) => text === said[0])) notes.push(said);
    };
    const refuse = (target: Target, reason: string): void => {
      const [column] = this.mapping?.columns.get(target) ?? [];
      problems.push(
        column
          ? { column: column.name, value: cellOf(record, column), reason }
          : { reason: `it has no ${target}` },
      );
    };
    for (const field of this.#fields) {
      if (values.location && (field.target === 'latitude' || field.target === 'longitude'))
        continue;
      (values as Record<Target, unknown>)[field.target] = field.read(record, problems, note);
    }
    const { isExport = false, dialects = [] } = this.mapping ?? {};
    if (problems.length === 0) {
      const leftOut = values.name
        ? undefined
        : dialects.find((each) => each.withoutName)?.withoutName;
      if (leftOut) return { values, problems, notes, leftOut };
      complete(values, { isExport, idPrefix: this.#options.idPrefix ?? '', note, refuse });
      for (const { withoutLocation } of dialects) {
        if (withoutLocation && values.latitude == null) note(withoutLocation);
      }
    }
    if (this.#totals?.isTotals(values)) refuse('name', 'looks like the label of a row of totals');
    if (values.closed !== 'for good' || this.#options.keepClosed)
      return { values, problems, notes };
    values.onlyIfStored = problems.length === 0;
    return { values, problems, notes, leftOut: CLOSED };
  }
}
