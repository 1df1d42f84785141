/** Decides which columns fill which field. */

import { type Field, fields } from '../choices.ts';
import { quote, shellWord, TransferError } from '../errors.ts';
import type { HeaderScore } from '../read/header.ts';
import { GEOMETRY } from '../read/json-record.ts';
import type { Column, Source } from '../read/source.ts';
import { REASON_COLUMN } from '../write/rejects.ts';
import {
  bareSubjects,
  type Meaning,
  meaningOf,
  normalizeHeader,
  OSM_TYPE_TAGS,
} from './headers.ts';

/** What an export holds besides the fields. They are used only if the catalog is empty. */
const exportOnlyFields = ['id', 'typeId', 'version', 'createdAt', 'updatedAt'] as const;
/** Anything that a column can fill. */
export type Target = Field | (typeof exportOnlyFields)[number];

/** What `--map` says for each field: a column's name or number, or `''` for none. */
export type ChosenColumns = Partial<Record<Field, string>>;

export interface Mapping {
  /** Each field's columns, best first. A record takes the first in which it has a value. */
  readonly columns: ReadonlyMap<Target, readonly Column[]>;
  /** Whether `export` wrote the file. Its values are then taken exactly as they stand. */
  readonly isExport: boolean;
  /** Whether we wrote the table, so that an apostrophe before a formula is not part of the text. */
  readonly isGuarded: boolean;
}

export function headerScore(choices: ChosenColumns): HeaderScore {
  const chosen = new Set(Object.values(choices).filter(Boolean).map(normalizeHeader));
  return (cells) => {
    const found = new Set(cells.flatMap((cell) => meaningOf(cell)?.field ?? []));
    const named = cells.filter((cell) => chosen.has(normalizeHeader(cell)));
    return found.size + Number(found.has('name')) + 2 * named.length;
  };
}

export function mapColumns(
  source: Pick<Source, 'kind' | 'columns'>,
  choices: ChosenColumns,
  holdsPoints: (column: Column) => boolean,
): Mapping {
  const own = ownColumns(source.columns);
  const named = (name: string): Column[] =>
    own.filter((column) => column.name.toLowerCase() === name.toLowerCase());
  const isExport = ['id', 'externalId', 'typeId', 'version'].every(
    (name) => named(name).length > 0,
  );

  const chosen = new Map<Target, Column[]>();
  for (const field of isExport ? exportOnlyFields : []) chosen.set(field, named(field));
  if (isExport) chosen.set('city', named('city'));
  for (const [field, choice] of Object.entries(choices) as [Field, string][]) {
    chosen.set(field, choice === '' ? [] : findChosen(own, choice));
  }
  const taken = new Set([...chosen.values()].flat());
  // Names are needed even where they also serve as ids.
  const free = own.filter(
    (column) => !taken.has(column) || meaningOf(column.name)?.field === 'name',
  );

  const columns = new Map([...guessColumns(free, source.kind, chosen, holdsPoints), ...chosen]);
  chooseLocationColumns(columns, choices, source.kind);
  chooseAddressColumns(columns, choices, source.kind);
  for (const [field, list] of columns) {
    if (list.length === 0) columns.delete(field);
    else if (source.kind === 'table') columns.set(field, bestInTable(field, list, own));
  }
  const isRejects = own.length < source.columns.length;
  return { columns, isExport, isGuarded: source.kind === 'table' && (isExport || isRejects) };
}

/** Leaves out the reason column of a rejects file, so that numbers in `--map` still apply. */
function ownColumns(columns: readonly Column[]): Column[] {
  return columns.filter(({ name }) => name !== REASON_COLUMN);
}

function findChosen(columns: readonly Column[], choice: string): Column[] {
  const key = normalizeHeader(choice);
  const tests = [
    (column: Column) => column.name === choice,
    (column: Column) => key !== '' && normalizeHeader(column.name) === key,
    (_column: Column, at: number) => String(at + 1) === choice,
  ];
  return tests.map((test) => columns.filter(test)).find((found) => found.length > 0) ?? [];
}

function guessColumns(
  free: readonly Column[],
  kind: Source['kind'],
  chosen: ReadonlyMap<Target, Column[]>,
  holdsPoints: (column: Column) => boolean,
): Map<Target, Column[]> {
  const isOsm = free.some(({ name }) => /^(@id$|osm_id$|addr:)/.test(name));
  const misleading = misleadingNames(new Set(free.map(({ name }) => name)), isOsm);
  const candidates = free
    .filter(({ name }) => !misleading.includes(name))
    .flatMap((column) => {
      const meaning = meaningIn(column, holdsPoints);
      return meaning ? { column, ...meaning } : [];
    })
    .sort((a, b) => a.rank - b.rank);

  const guessed = new Map<Target, Column[]>();
  if (kind === 'table' && !chosen.has('name') && !candidates.some((c) => c.field === 'name')) {
    const subject = free.find(({ name }) => bareSubjects.includes(normalizeHeader(name)));
    if (subject && !isOsm) guessed.set('name', [subject]);
  }
  for (const { field, column } of candidates) {
    if (guessed.get('name')?.includes(column)) continue;
    guessed.set(field, [...(guessed.get(field) ?? []), column]);
  }
  return guessed;
}

/** OpenStreetMap has `area=yes` and `location=indoor`, and Yelp had `type: "business"`. */
function misleadingNames(names: ReadonlySet<string>, isOsm: boolean): string[] {
  if (isOsm && OSM_TYPE_TAGS.some((tag) => names.has(tag))) {
    return ['area', 'location', 'stars', 'image', 'type'];
  }
  return names.has('business_id') && names.has('categories') ? ['type'] : [];
}

/** A `location` is as often a street address as a point, and a `position` may be a rank. */
function meaningIn(column: Column, holdsPoints: (column: Column) => boolean): Meaning | undefined {
  const meaning = meaningOf(column.name);
  if (meaning?.field !== 'location' || holdsPoints(column)) return meaning;
  const name = normalizeHeader(column.name);
  if (/(location|ubicacion|位置)$/.test(name)) return { field: 'address', rank: Number.MAX_VALUE };
  return /(position|point)$/.test(name) ? undefined : meaning;
}

/** A latitude and a longitude win over a point, unless the user or a feature's geometry gives it. */
function chooseLocationColumns(
  columns: Map<Target, Column[]>,
  choices: ChosenColumns,
  kind: Source['kind'],
): void {
  const axes = ['latitude', 'longitude'] as const;
  const axisChosen = axes.some((axis) => choices[axis]);
  const axesFound = axes.flatMap((axis) => columns.get(axis)?.slice(0, 1) ?? []);
  const loneLetter = axesFound.length === 1 && axesFound[0]?.name.length === 1;
  if (!axisChosen && (choices.location !== undefined || loneLetter)) {
    for (const axis of axes) columns.delete(axis);
  } else if (axesFound.length === 2) {
    const keepsGeometry = kind === 'json' && !axisChosen;
    const points = columns.get('location') ?? [];
    columns.set('location', keepsGeometry ? points.filter(({ name }) => name === GEOMETRY) : []);
    // They move behind the geometry, and are read only for a feature that has none.
    for (const axis of axes) {
      const found = columns.get(axis) ?? [];
      columns.delete(axis);
      columns.set(axis, found);
    }
  }
}

/** A street and a house number make the address only where there is no whole one. */
function chooseAddressColumns(
  columns: Map<Target, Column[]>,
  choices: ChosenColumns,
  kind: Source['kind'],
): void {
  const addresses = columns.get('address') ?? [];
  const mayHaveGaps = kind === 'json' || addresses[0]?.name === 'addr:full';
  if (choices.street) {
    if (!choices.address) columns.delete('address');
  } else if (choices.address !== undefined || (addresses.length > 0 && !mayHaveGaps)) {
    columns.delete('street');
  }
  if (!columns.get('street')?.length) columns.delete('houseNumber');
}

/** A table needs one column for a field. OpenStreetMap's type tags all stay: a row has one. */
function bestInTable(field: Target, candidates: Column[], all: readonly Column[]): Column[] {
  const [best, second] = candidates as [Column, ...Column[]];
  if (second && normalizeHeader(second.name) === normalizeHeader(best.name)) {
    const [one, other] = [best, second].map((column) => all.indexOf(column) + 1);
    throw new TransferError(
      `Columns ${one} and ${other} are both called ${quote(best.name)}. ` +
        `Choose one by its number, as in --map ${field}=${one}`,
    );
  }
  const tags = candidates.filter(({ name }) => OSM_TYPE_TAGS.includes(name));
  return tags[0] === best ? tags : [best];
}

/** Refuses a mapping that cannot make shops. Call it once all the columns are known. */
export function checkMapping(
  mapping: Mapping,
  all: readonly Column[],
  choices: ChosenColumns,
): void {
  const columns = ownColumns(all);
  const mappingError = (problem: string, field: Field): TransferError => {
    const used = new Set([...mapping.columns.values()].flat());
    const example = columns.find((column) => column.name !== '' && !used.has(column));
    return new TransferError(
      `${problem} The columns are: ${listColumns(columns)}.\n` +
        `Name the right one, as in: --map ${shellWord(`${field}=${example?.name ?? 'COLUMN'}`)}`,
    );
  };
  for (const field of fields) {
    if (choices[field] && findChosen(columns, choices[field]).length === 0) {
      throw mappingError(`--map ${field}: there is no column ${quote(choices[field])}.`, field);
    }
  }
  const has = (field: Field): boolean => mapping.columns.has(field);
  if (!has('name')) throw mappingError("No column seems to hold the shops' names.", 'name');
  if (has('latitude') !== has('longitude')) {
    const [found, missing] = has('latitude')
      ? (['latitude', 'longitude'] as const)
      : (['longitude', 'latitude'] as const);
    throw mappingError(`There is a column for ${found}, but none for ${missing}.`, missing);
  }
}

const MAX_LISTED = 100;

export function listColumns(columns: readonly Column[]): string {
  const names = columns.filter(({ name }) => name !== '').map(({ name }) => quote(name));
  const more = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
  return names.slice(0, MAX_LISTED).join(', ') + more;
}
