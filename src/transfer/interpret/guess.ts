/** Finds the columns that may hold each field, by their names and the file's dialects. */
import type { Field } from '../choices.ts';
import type { Column, SourceRecord } from '../read/source.ts';
import { type Composition, compose, findColumn } from './composed.ts';
import type { Dialect } from './dialects.ts';
import {
  FIRST_LOOSE_RANK,
  type Meaning,
  meaningsOf,
  normalizeHeader,
  wordingOf,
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
  allMatch(column: Column, values: RegExp): boolean;
  likeliestName(columns: readonly Column[]): Column | undefined;
  /** From 0 to 1: how well the column's first values suit the field. */
  fit(column: Column, field: Field): number;
}

interface Candidate extends Meaning {
  readonly column: MappedColumn;
}

/** Each field's columns, best first. */
export function guessColumns(
  columns: readonly Column[],
  dialects: readonly Dialect[],
  evidence: Evidence,
): Map<Field, MappedColumn[]> {
  const misleading = dialects.flatMap(({ misleading = [] }) => misleading.map(normalizeHeader));
  const usable = columns.filter(({ name }) => !misleading.includes(normalizeHeader(name)));
  const byName = usable.flatMap((column) =>
    meaningsIn(column, evidence).map((meaning) => ({ column, ...meaning })),
  );
  const known = [...byName, ...byDialect(columns, dialects)];
  const candidates = [...known, ...byWords(usable, known, evidence)];

  const guessed = new Map<Field, MappedColumn[]>();
  for (const { field, column, isLoose } of candidates.sort((a, b) => a.rank - b.rank)) {
    guessed.set(field, [...(guessed.get(field) ?? []), { ...column, isLoose }]);
  }
  return guessed;
}

const MIN_FIT = 0.8;

/** Fills the fields that no whole name does, from columns whose words and values both suit them. */
function byWords(
  columns: readonly Column[],
  known: readonly Candidate[],
  evidence: Evidence,
): Candidate[] {
  const isCity = ({ column }: Candidate): boolean =>
    meaningsOf(column.name).some(({ field }) => field === 'city');
  const filled = new Set(
    known.filter((each) => each.field !== 'area' || !isCity(each)).map(({ field }) => field),
  );
  const free = columns
    .filter(({ name }) => meaningsOf(name).length === 0)
    .map((column) => ({ column, ...wordingOf(column.name) }));
  // If `kiosk_name` is the only name, then `kiosk` is what the file lists, also in `kiosk_phone`.
  const names = free.filter(
    ({ field, column }) => field === 'name' && evidence.fit(column, 'name') >= MIN_FIT,
  );
  const isSubject =
    !filled.has('name') && names.length === 1 && !names[0]?.column.name.includes('.');
  const subject = isSubject ? names[0]?.unknown : [];

  return free.flatMap(({ column, field, unknown }): Candidate[] => {
    if (!field || field === 'business' || filled.has(field)) return [];
    if (unknown.some((word) => !subject?.includes(word))) return [];
    if (evidence.fit(column, field) < MIN_FIT) return [];
    // A city also fills the area, after any better column.
    const targets: Field[] = field === 'city' && !filled.has('area') ? [field, 'area'] : [field];
    return targets.map((target, rank) => ({
      column,
      field: target,
      rank: rank - 1,
      isLoose: true,
    }));
  });
}

/** A column called `Shop` or `Restaurante`, except in OpenStreetMap, where `shop` is a type. */
export function bareNameColumn(columns: readonly Column[], evidence: Evidence): Column | undefined {
  if (columns.some(({ name }) => /^(@id$|osm_id$|addr:|tags\.)/.test(name))) return undefined;
  return columns.find((column) => {
    const { field, unknown } = wordingOf(column.name);
    return field === 'business' && unknown.length === 0 && evidence.fit(column, 'name') >= MIN_FIT;
  });
}

/** A `location` is as often a street address as a point, and a `position` may be a rank. */
function meaningsIn(column: Column, evidence: Evidence): readonly Meaning[] {
  const meanings = meaningsOf(column.name);
  if (meanings[0]?.field !== 'location' || evidence.fit(column, 'location') >= 0.5) return meanings;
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
