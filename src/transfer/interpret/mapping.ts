/** Decides which columns fill which field. */

import { type Field, fields } from '../choices.ts';
import { quote, shellWord, TransferError } from '../errors.ts';
import { type HeaderScore, MIN_CERTAIN_SCORE } from '../read/header.ts';
import { GEOMETRY } from '../read/json-record.ts';
import type { Column, Source } from '../read/source.ts';
import { REASON_COLUMN } from '../write/rejects.ts';
import { type Dialect, dialectsOf } from './dialects.ts';
import { bareNameColumn, type Evidence, guessColumns, type MappedColumn } from './guess.ts';
import { type Meaning, meaningsOf, normalizeHeader, OSM_TYPE_TAGS, wordingOf } from './headers.ts';

/** What an export holds besides the fields. They are used only if the catalog is empty. */
const exportOnlyFields = ['id', 'typeId', 'version', 'createdAt', 'updatedAt'] as const;
/** Anything that a column can fill. */
export type Target = Field | (typeof exportOnlyFields)[number];

/** What `--map` says for each field: a column's name or number, or `''` for none. */
export type ChosenColumns = Partial<Record<Field, string>>;

export interface MappingOptions {
  readonly map?: ChosenColumns | undefined;
  /** The columns to store as attributes, by name or number. */
  readonly keep?: readonly string[] | undefined;
}

type Columns = Map<Target, MappedColumn[]>;

export interface Mapping {
  /**
   * Each field's columns, best first. A record takes the first in which it has a value, but gathers
   * its tags and attributes from all.
   */
  readonly columns: ReadonlyMap<Target, readonly MappedColumn[]>;
  readonly dialects: readonly Dialect[];
  /** Whether `export` wrote the file. Its values are then taken exactly as they stand. */
  readonly isExport: boolean;
  /** Whether we wrote the table, so that an apostrophe before a formula is not part of the text. */
  readonly isGuarded: boolean;
}

export function headerScore(choices: ChosenColumns): HeaderScore {
  const chosen = new Set(Object.values(choices).filter(Boolean).map(normalizeHeader));
  const scoreOf = (meanings: readonly Meaning[]): number => {
    const found = new Set(meanings.map(({ field }) => field));
    return found.size + Number(found.has('name'));
  };
  return (cells) => {
    const meanings = cells.flatMap((cell) => meaningsOf(cell)[0] ?? []);
    const worded = cells
      .map(wordingOf)
      .filter(({ field, unknown }) => field && unknown.length === 0);
    const named = cells.filter((cell) => chosen.has(normalizeHeader(cell)));
    // Loose headers such as `Mobile` and `Closed` are also values, so they count for less.
    return Math.max(
      scoreOf(meanings.filter(({ isLoose }) => !isLoose)) + 2 * named.length,
      Math.min(scoreOf(meanings) - 1, MIN_CERTAIN_SCORE),
      Math.min(new Set(worded.map(({ field }) => field)).size - 2, MIN_CERTAIN_SCORE),
    );
  };
}

export function mapColumns(
  source: Pick<Source, 'kind' | 'columns'>,
  { map: choices = {}, keep = [] }: MappingOptions,
  evidence: Evidence,
): Mapping {
  const { kind } = source;
  const own = ownColumns(source.columns);
  const named = (name: string): Column[] =>
    own.filter((column) => column.name.toLowerCase() === name.toLowerCase());
  const isExport = ['id', 'externalId', 'typeId', 'version'].every(
    (name) => named(name).length > 0,
  );

  const chosen: Columns = new Map();
  for (const field of isExport ? exportOnlyFields : []) chosen.set(field, named(field));
  for (const [field, choice] of Object.entries(choices) as [Field, string][]) {
    chosen.set(field, choice === '' ? [] : findChosen(own, choice));
  }
  // An export's city is not its area.
  if (isExport && !chosen.has('area')) chosen.set('area', named('area'));
  const dialects = dialectsOf(own, (column, values) => evidence.allMatch(column, values));
  const columns = new Map([...guessOthers(own, kind, chosen, dialects, evidence), ...chosen]);
  chooseLocationColumns(columns, choices, kind);
  chooseAddressColumns(columns, choices, kind);
  if (!chosen.has('tags')) columns.set('tags', tagColumns(columns));
  for (const [field, list] of columns) {
    if (list.length === 0) columns.delete(field);
    else if (kind === 'table') columns.set(field, bestInTable(field, list, own));
  }
  const kept = keptColumns(own, keep, choices.attributes === undefined);
  if (kept.length > 0) columns.set('attributes', [...(columns.get('attributes') ?? []), ...kept]);

  const isRejects = own.length < source.columns.length;
  const isGuarded = kind === 'table' && (isExport || isRejects);
  return { columns, dialects, isExport, isGuarded };
}

export function unusedColumns(mapping: Mapping, all: readonly Column[]): Column[] {
  const used = [...mapping.columns.values()]
    .flat()
    .flatMap((column) => column.composed?.parts ?? column);
  const indexes = new Set(used.map(({ index }) => index));
  return ownColumns(all).filter(({ name, index }) => name !== '' && !indexes.has(index));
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

/** The columns of the fields that were not chosen. */
function guessOthers(
  own: readonly Column[],
  kind: Source['kind'],
  chosen: Columns,
  dialects: readonly Dialect[],
  evidence: Evidence,
): Columns {
  // A column that is chosen for the city or the tags still fills the area or the type.
  const taken = new Set(
    [...chosen].flatMap(([field, list]) => (field === 'city' || field === 'tags' ? [] : list)),
  );
  const free = own.filter((column) => !taken.has(column));
  const guessed: Columns = guessColumns(free, dialects, evidence);
  // Names may also serve as ids, and cities as areas.
  const amongAll = guessColumns(own, dialects, evidence);
  for (const field of ['name', 'city'] as const) guessed.set(field, amongAll.get(field) ?? []);

  const hasName = chosen.has('name') || guessed.get('name')?.some(({ isLoose }) => !isLoose);
  const isBare = ({ name }: Column): boolean => kind === 'table' || name !== 'shop';
  const bare = hasName ? undefined : bareNameColumn(free.filter(isBare), evidence);
  if (!bare) return guessed;
  const isOther = ({ index }: Column): boolean => index !== bare.index;
  for (const [field, list] of guessed) guessed.set(field, list.filter(isOther));
  return guessed.set('name', [bare]);
}

/** A column called `type` holds one type. Others, like `Cuisines`, may hold a list. */
export function holdsCategories(column: Column): boolean {
  return column.name.toLowerCase() !== 'type';
}

/** Only the first category is the type, so all of them become tags. */
function tagColumns(columns: Columns): MappedColumn[] {
  const categories = columns.get('type')?.filter(holdsCategories) ?? [];
  const all = [...categories, ...(columns.get('tags') ?? [])];
  return all.map((column) => ({ ...column, isLoose: true }));
}

/** What `--keep` names, and if `withNested`, the keys of a JSON object called `attributes`. */
function keptColumns(
  own: readonly Column[],
  keep: readonly string[],
  withNested: boolean,
): MappedColumn[] {
  const prefix = 'attributes.';
  const nested = own
    .filter(({ name }) => withNested && name.startsWith(prefix))
    .map((column) => ({ ...column, key: column.name.slice(prefix.length), isLoose: true }));
  const named = keep
    .flatMap((choice) => findKept(own, choice))
    .map((column) => ({ ...column, key: column.name || numberOf(column, own) }));
  return [...nested, ...named];
}

/** A JSON object's name stands for all of its keys. */
function findKept(columns: readonly Column[], choice: string): Column[] {
  const inside = columns.filter(({ name }) => name.startsWith(`${choice}.`));
  return [...findChosen(columns, choice), ...inside];
}

function numberOf(column: Column, all: readonly Column[]): string {
  return String(all.findIndex(({ index }) => index === column.index) + 1);
}

/** A latitude and a longitude win over a point, unless the user or a feature's geometry gives it. */
function chooseLocationColumns(
  columns: Columns,
  choices: ChosenColumns,
  kind: Source['kind'],
): void {
  const axes = ['latitude', 'longitude'] as const;
  const axisChosen = axes.some((axis) => choices[axis]);
  const axesFound = axes.flatMap((axis) => columns.get(axis)?.slice(0, 1) ?? []);
  const isLoneGuess =
    axesFound.length === 1 && axesFound.some(({ name, isLoose }) => isLoose || name.length === 1);
  if (!axisChosen && (choices.location !== undefined || isLoneGuess)) {
    for (const axis of axes) columns.delete(axis);
  } else if (axesFound.length === 2) {
    const keepsGeometry = kind === 'json' && !axisChosen;
    const isShape = ({ name, isLoose }: MappedColumn): boolean => name === GEOMETRY || !!isLoose;
    const points = columns.get('location') ?? [];
    columns.set('location', keepsGeometry ? points.filter(isShape) : []);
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
  columns: Columns,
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
  const has = (field: Field): boolean => Boolean(columns.get(field)?.length);
  // A region only tells branches apart. A country also says where the house number goes.
  const isPlaced = has('externalId') || has('location') || has('latitude');
  if (isPlaced && !choices.region) columns.delete('region');
  if (isPlaced && !has('houseNumber')) columns.delete('country');
}

/** A table needs one column for a field. OpenStreetMap's type tags all stay: a row has one. */
function bestInTable(
  field: Target,
  candidates: MappedColumn[],
  all: readonly Column[],
): MappedColumn[] {
  const [best, second] = candidates as [MappedColumn, ...MappedColumn[]];
  // Loose columns stand in for each other, as `mobile` does where `phone` is empty.
  if (best.isLoose) return candidates;
  if (second && normalizeHeader(second.name) === normalizeHeader(best.name)) {
    const [one, other] = [best, second].map((column) => numberOf(column, all));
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
  { columns: all, sheets }: Pick<Source, 'columns' | 'sheets'>,
  { map: choices = {}, keep = [] }: MappingOptions,
  evidence: Evidence,
): void {
  const otherSheets = sheets?.others.map(quote).join(', ');
  const columns = ownColumns(all);
  const mappingError = (problem: string, field: Field): TransferError => {
    const unused = unusedColumns(mapping, all);
    const word = normalizeHeader(field);
    const named = columns.find(({ name }) => normalizeHeader(name).endsWith(word));
    const example = field === 'name' ? evidence.likeliestName(unused) : (named ?? unused[0]);
    return new TransferError(
      `${problem} The columns are: ${listColumns(columns)}.\n` +
        `Name the right one, as in: --map ${shellWord(`${field}=${example?.name ?? 'COLUMN'}`)}` +
        (otherSheets ? `\nOr choose another sheet with --sheet: ${otherSheets}` : ''),
    );
  };
  for (const field of fields) {
    if (choices[field] && findChosen(columns, choices[field]).length === 0) {
      throw mappingError(`--map ${field}: there is no column ${quote(choices[field])}.`, field);
    }
  }
  const missing = keep.find((choice) => findKept(columns, choice).length === 0);
  if (missing !== undefined) {
    throw new TransferError(
      `--keep: there is no column ${quote(missing)}. The columns are: ${listColumns(columns)}.`,
    );
  }
  const has = (field: Field): boolean => mapping.columns.has(field);
  if (!has('name')) throw mappingError("No column seems to hold the shops' names.", 'name');
  if (has('latitude') !== has('longitude')) {
    const [found, other] = has('latitude')
      ? (['latitude', 'longitude'] as const)
      : (['longitude', 'latitude'] as const);
    throw mappingError(`There is a column for ${found}, but none for ${other}.`, other);
  }
}

const MAX_LISTED = 100;

export function listColumns(columns: readonly Column[]): string {
  const names = columns.filter(({ name }) => name !== '').map(({ name }) => quote(name));
  const more = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '';
  return names.slice(0, MAX_LISTED).join(', ') + more;
}
