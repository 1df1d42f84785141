/** How each field's value is read from a cell that is not empty. */

import { type Kind, SHOP_FIELDS, type ShopField, shopFields } from '../../catalog/shops/fields.ts';
import type { DecimalMark, PointOrder } from '../choices.ts';
import { BadValue } from '../errors.ts';
import type { Noter } from '../notes.ts';
import type { Column } from '../read/source.ts';
import { MAX_TYPES } from '../records.ts';
import { CLOSED_IN_ANY_COLUMN, CLOSED_MARKS, FOR_A_WHILE } from './closed.ts';
import type { MappedColumn } from './guess.ts';
import { list, normalizeHeader } from './headers.ts';
import { readHours } from './hours.ts';
import { holdsCategories, type Target } from './mapping.ts';
import { asciiNumber, LargeNumbers, readSmallNumber, round, withoutCurrency } from './numbers.ts';
import { Points, readCoordinate } from './points.ts';
import {
  attributeOf,
  readAttributes,
  readCategories,
  readFlag,
  readImages,
  readPhone,
  readTags,
  readWebsite,
  refuseLostDigits,
  textOf,
  withoutDecimals,
} from './text.ts';

export interface CellOptions {
  readonly decimal?: DecimalMark | undefined;
  readonly pointOrder?: PointOrder | undefined;
  /** The best score on the file's scale, if that is not 5. */
  readonly scoreOutOf?: number | undefined;
}

/**
 * Calls `note` if it changes or drops the value, as when it rounds a price. Gives undefined if the
 * cell says nothing about the field.
 */
export type CellReader = (cell: unknown, note: Noter) => unknown;

type Options = CellOptions & { readonly isExport: boolean };
type MakeReader = (column: MappedColumn, options: Options, target: Target) => CellReader;

/** How each kind of field is read. In text, spaces and words like "NA" may be meant literally. */
const BY_KIND: Record<Kind, { readonly isText: boolean; readonly reader: MakeReader }> = {
  text: { isText: true, reader: () => textOf },
  nonBlankText: { isText: true, reader: () => textOf },
  id: { isText: false, reader: () => readId },
  images: { isText: true, reader: () => readImages },
  point: { isText: false, reader: (column, { pointOrder }) => pointReader(column, pointOrder) },
  money: { isText: false, reader: (_, { decimal }, target) => priceReader(decimal, target) },
  count: { isText: false, reader: (_, { decimal }) => countReader(decimal) },
  score: { isText: false, reader: (_, { scoreOutOf }) => scoreReader(scoreOutOf) },
  flag: { isText: false, reader: () => readFlag },
  url: { isText: true, reader: exactInExports(readWebsite) },
  tags: { isText: true, reader: () => readTags },
  attributes: { isText: true, reader: attributeReader },
  timeZone: { isText: true, reader: () => textOf },
};

/** The targets that are not a shop's fields, and the fields that need more than their kind gives. */
const BY_TARGET: Record<Exclude<Target, ShopField>, MakeReader> &
  Partial<Record<Target, MakeReader>> = {
  externalId: exactInExports(readExternalId),
  address: () => (cell) => (Array.isArray(cell) ? cell.map(textOf).join(', ') : textOf(cell)),
  openHours: exactInExports(readHours),
  phone: exactInExports(readPhone),
  closed: closedReader,
  region: () => readRegion,
  country: () => readRegion,
  type: typeReader,
  street: () => textOf,
  houseNumber: () => textOf,
  latitude: () => coordinateReader('latitude'),
  longitude: () => coordinateReader('longitude'),
  id: () => readId,
  version: () => (cell) => readPositive(cell, 2 ** 31 - 2),
  createdAt: () => readTime,
  updatedAt: () => readTime,
};

/** A reader serves one column, and remembers how that column writes its values. */
export function cellReader(target: Target, column: MappedColumn, options: Options): CellReader {
  const make = BY_TARGET[target] ?? BY_KIND[shopFields[target as ShopField].kind].reader;
  return make(column, options, target);
}

export const TEXT_TARGETS: ReadonlySet<Target> = new Set<Target>([
  ...SHOP_FIELDS.filter((field) => BY_KIND[shopFields[field].kind].isText),
  'type',
  'street',
]);

function exactInExports(reader: CellReader): MakeReader {
  return (_, { isExport }) => (isExport ? textOf : reader);
}

function attributeReader({ key }: MappedColumn): CellReader {
  return key === undefined ? readAttributes : (cell) => [attributeOf(key, cell)];
}

function closedReader({ name }: Column): CellReader {
  const isNamed = (header: string): boolean =>
    normalizeHeader(name).endsWith(normalizeHeader(header));
  const [, mark = CLOSED_IN_ANY_COLUMN] =
    CLOSED_MARKS.find(([headers]) => list(headers).some(isNamed)) ?? [];
  return (cell) => {
    if (mark.test(textOf(cell))) return 'for good';
    return FOR_A_WHILE.test(textOf(cell)) ? 'for a while' : undefined;
  };
}

/** A spreadsheet drops the zeros at the start of a postcode. */
function readRegion(cell: unknown): string {
  return withoutDecimals(textOf(cell)).replace(/^0+/, '').slice(0, 64);
}

function readId(cell: unknown): number {
  return readPositive(cell, Number.MAX_SAFE_INTEGER);
}

function pointReader(column: Column, order: PointOrder | undefined): CellReader {
  const points = new Points(column.name, order);
  return (cell) => points.read(cell);
}

function scoreReader(outOf = 5): CellReader {
  return (cell, note) => readScore(cell, outOf, note);
}

function coordinateReader(axis: 'latitude' | 'longitude'): CellReader {
  return (cell) => (typeof cell === 'number' ? cell : readCoordinate(textOf(cell), axis));
}

function readExternalId(cell: unknown): string {
  const text = textOf(cell);
  refuseLostDigits(text);
  return text;
}

function typeReader(column: MappedColumn): CellReader {
  const isList = holdsCategories(column);
  // Too many types stop an import, which a loose column must not do.
  const seen = column.isLoose ? new Set<string | null>() : undefined;
  return (cell, note) => {
    if (!isList && typeof cell === 'string') return cell;
    const categories = readCategories(cell, note);
    if (!categories) return undefined;
    const [first = null, second] = categories;
    if (seen?.size === MAX_TYPES && !seen.has(first)) throw new BadValue('is one type too many');
    seen?.add(first);
    if (second) note('several categories: the first is the type');
    return first;
  };
}

function priceReader(decimal: DecimalMark | undefined, field: Target): CellReader {
  const numbers = new LargeNumbers({ whole: false, decimal });
  return (cell, note) => {
    const text = asciiNumber(textOf(cell));
    if (/^\p{Sc}{1,5}( ?- ?\p{Sc}{1,5})?$/u.test(text)) {
      note(`a price level such as $$, which is no amount: ${field} is left out`);
      return undefined;
    }
    const price = round(
      typeof cell === 'number' ? finite(cell) : numbers.read(withoutCurrency(text)),
      2,
    );
    if (price.changed) note(`${field} rounded to two decimal places`);
    return price.text;
  };
}

function finite(number: number): string {
  return readSmallNumber(String(number));
}

function countReader(decimal: DecimalMark | undefined): CellReader {
  const numbers = new LargeNumbers({ whole: true, decimal });
  return (cell) => {
    // Google's `reviews` are a few of the reviews, not their number.
    if (Array.isArray(cell)) return undefined;
    if (typeof cell === 'number') return cell;
    // Map sites show a count as `(546)` or `546 reviews`.
    const text = asciiNumber(textOf(cell)).replace(/^\((.*)\)$/, '$1');
    return Number(numbers.read(text.replace(/ (review|rating|vote)s?$/i, '')));
  };
}

function readScore(cell: unknown, outOf: number, note: Noter): number {
  const text = asciiNumber(textOf(cell));
  const suffix = / ?(?:\/ ?([1-9]\d{0,2})|stars?|分|星)$/i.exec(text);
  const number = Number(readSmallNumber(text.slice(0, suffix?.index)));
  const top = Number(suffix?.[1] ?? outOf);
  if (!(number >= 0 && number <= top)) throw new BadValue(`is not a score from 0 to ${top}`);
  const score = round(((number * 5) / top).toFixed(9), 1);
  if (score.changed) note('score rounded to one decimal place');
  if (number === 0) note('a score of 0, kept as 0; if that means unrated, add --unknown score=0');
  return Number(score.text);
}

function readPositive(cell: unknown, max: number): number {
  const text = textOf(cell);
  if (/^[1-9]\d*$/.test(text) && Number(text) <= max) return Number(text);
  throw new BadValue(`is not a whole number from 1 to ${max}`);
}

function readTime(cell: unknown): Date {
  const text = textOf(cell);
  const time = new Date(text);
  if (/^[1-9]\d{3}-/.test(text) && time.toJSON() === text) return time;
  throw new BadValue('is not a time like 2025-01-31T09:30:00.000Z; mend it or delete the column');
}
