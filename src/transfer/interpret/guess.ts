/** Finds the columns that may hold each field, by their names and the file's dialects. */
import type { Field } from '../choices.ts';
import type { Column, Source, SourceRecord } from '../read/source.ts';
import { type Composition, compose, findColumn } from './composed.ts';
import type { Dialect } from './dialects.ts';
import {
  bareSubjects,
  FIRST_LOOSE_RANK,
  type Meaning,
  meaningsOf,
  normalizeHeader,
} from './headers.ts';

/** A column of the file, and how it fills its field. */
export interface MappedColumn extends Column {
  /** Whether a bad value is reported and left out. If not, it refuses its record. */
  readonly isLoose?: boolean;
  /** How its value is made, if it is not one of the file's own columns. */
  readonly composed?: Composition;
  /** The attribute that it is stored as. */
  readonly key?: string;
}

/** What the first records have shown about the columns. */
export interface Evidence {
  readonly dialects: readonly Dialect[];
  holdsPoints(column: Column): boolean;
}

interface Candidate extends Meaning {
  readonly column: MappedColumn;
}

/** Each field's columns, best first. */
export function guessColumns(
  columns: readonly Column[],
  evidence: Evidence,
): Map<Field, MappedColumn[]> {
  const misleading = evidence.dialects.flatMap((dialect) => dialect.misleading ?? []);
  const byName = columns
    .filter(({ name }) => !misleading.includes(name))
    .flatMap((column) => meaningsIn(column, evidence).map((meaning) => ({ column, ...meaning })));
  const candidates = [...byName, ...byDialect(columns, evidence.dialects)];

  const guessed = new Map<Field, MappedColumn[]>();
  for (const { field, column, isLoose } of candidates.sort((a, b) => a.rank - b.rank)) {
    guessed.set(field, [...(guessed.get(field) ?? []), { ...column, isLoose }]);
  }
  return guessed;
}

/** A table's column called `Shop` or `Store`, except in OpenStreetMap, where `shop` is a type. */
export function bareNameColumn(
  kind: Source['kind'],
  columns: readonly Column[],
): Column | undefined {
  if (kind !== 'table' || columns.some(({ name }) => /^(@id$|osm_id$|addr:)/.test(name))) {
    return undefined;
  }
  return columns.find(({ name }) => bareSubjects.includes(normalizeHeader(name)));
}

/** A `location` is as often a street address as a point, and a `position` may be a rank. */
function meaningsIn(column: Column, { holdsPoints }: Evidence): readonly Meaning[] {
  const meanings = meaningsOf(column.name);
  if (meanings[0]?.field !== 'location' || holdsPoints(column)) return meanings;
  const name = normalizeHeader(column.name);
  if (/(location|ubicacion|位置)$/.test(name)) {
    return [{ field: 'address', rank: FIRST_LOOSE_RANK - 2, isLoose: false }];
  }
  return /(position|point)$/.test(name) ? [] : meanings;
}

function byDialect(columns: readonly Column[], dialects: readonly Dialect[]): Candidate[] {
  return dialects
    .flatMap((dialect) => Object.entries(dialect.columns ?? {}))
    .flatMap(([field, names]) =>
      names
        .flatMap(
          (name) =>
            (typeof name === 'string' ? findColumn(name, columns) : compose(name, columns)) ?? [],
        )
        .map((column) => ({
          column,
          field: field as Field,
          rank: FIRST_LOOSE_RANK - 1,
          isLoose: true,
        })),
    );
}

export function cellOf(record: SourceRecord, column: MappedColumn): unknown {
  const { composed } = column;
  if (!composed) return record.cell(column);
  return composed.combine(composed.parts.map((part) => record.cell(part)));
}
