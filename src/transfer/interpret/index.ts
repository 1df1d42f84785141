/** Turns a source's records into shops: maps its columns, then reads each record. */
import type { Column, Source, SourceRecord } from '../read/source.ts';
import { type Dialect, dialectsOf } from './dialects.ts';
import { checkMapping, type Mapping, type MappingOptions, mapColumns } from './mapping.ts';
import { looksLikePoint } from './points.ts';
import { type Reading, ShopReader, type ShopReaderOptions } from './shop-reader.ts';
import { isPlaceholder } from './text.ts';

export type InterpretOptions = MappingOptions & ShopReaderOptions;

export class Interpreter {
  readonly #source: Source;
  readonly #options: MappingOptions;
  readonly #reader: ShopReader;
  readonly #holdsPoints = new Map<Column, boolean>();
  readonly #dialects = new Set<Dialect>();
  #mapping: Mapping | undefined;
  #mappedColumns = 0;

  constructor(source: Source, options: InterpretOptions) {
    this.#source = source;
    this.#options = options;
    this.#reader = new ShopReader(source, options);
  }

  /** Undefined until a batch has shown some columns. */
  get mapping(): Mapping | undefined {
    return this.#mapping;
  }

  /** Call it with each batch before reading its records: it may have brought new columns. */
  prepare(batch: readonly SourceRecord[]): void {
    if (this.#source.columns.length === this.#mappedColumns) return;
    this.#mappedColumns = this.#source.columns.length;
    for (const dialect of dialectsOf(this.#source.columns, batch)) this.#dialects.add(dialect);
    this.#mapping = mapColumns(this.#source, this.#options, {
      dialects: [...this.#dialects],
      holdsPoints: (column) => {
        const holds = this.#holdsPoints.get(column) ?? holdsPoints(column, batch);
        this.#holdsPoints.set(column, holds);
        return holds;
      },
    });
    this.#reader.use(this.#mapping, batch);
  }

  read(record: SourceRecord): Reading {
    return this.#reader.read(record);
  }

  /** Throws unless the columns seen so far are enough to make shops. */
  check(): void {
    if (this.#mapping) checkMapping(this.#mapping, this.#source, this.#options);
  }
}

function holdsPoints(column: Column, sample: readonly SourceRecord[]): boolean {
  const cells = sample
    .map((record) => record.cell(column) ?? '')
    .filter(
      (cell) => typeof cell !== 'string' || !(cell.trim() === '' || isPlaceholder(cell, false)),
    );
  return 2 * cells.filter(looksLikePoint).length >= cells.length;
}
