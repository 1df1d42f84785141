/** Turns a source's records into shops: maps its columns, then reads each record. */
import type { Source, SourceRecord } from '../read/source.ts';
import { type Dialect, dialectsOf } from './dialects.ts';
import {
  checkMapping,
  type Mapping,
  type MappingOptions,
  mapColumns,
  unusedColumns,
} from './mapping.ts';
import { Samples } from './samples.ts';
import { type Reading, ShopReader, type ShopReaderOptions } from './shop-reader.ts';

export type InterpretOptions = MappingOptions & ShopReaderOptions;

export class Interpreter {
  readonly #source: Source;
  readonly #options: MappingOptions;
  readonly #reader: ShopReader;
  readonly #samples: Samples;
  readonly #dialects = new Set<Dialect>();
  #mapping: Mapping | undefined;
  #mappedColumns = 0;

  constructor(source: Source, options: InterpretOptions) {
    this.#source = source;
    this.#options = options;
    this.#samples = new Samples(options);
    this.#reader = new ShopReader(source, options);
  }

  /** Undefined until a batch has shown some columns. */
  get mapping(): Mapping | undefined {
    return this.#mapping;
  }

  /** Call it with each batch before reading its records: it may have brought new columns. */
  prepare(batch: readonly SourceRecord[]): void {
    if (this.#source.columns.length === this.#mappedColumns) return;
    this.#samples.add(this.#source.columns.slice(this.#mappedColumns), batch);
    this.#mappedColumns = this.#source.columns.length;
    for (const dialect of dialectsOf(this.#source.columns, batch)) this.#dialects.add(dialect);
    this.#mapping = mapColumns(this.#source, this.#options, {
      dialects: [...this.#dialects],
      fit: (column, field) => this.#samples.fit(column, field),
    });
    this.#reader.use(this.#mapping, batch);
  }

  read(record: SourceRecord): Reading {
    return this.#reader.read(record);
  }

  /** Throws unless the columns seen so far are enough to make shops. */
  check(): void {
    if (!this.#mapping) return;
    const likelyName = this.#samples.likeliestName(
      unusedColumns(this.#mapping, this.#source.columns),
    );
    checkMapping(this.#mapping, this.#source, this.#options, likelyName);
  }
}
