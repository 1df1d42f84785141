/** How each field's value is read from a cell that is not empty. */

import { type Kind, SHOP_FIELDS, type ShopField, shopFields } from '../../catalog/shops/fields.ts';
import type { DecimalMark, PointOrder } from '../choices.ts';
import { BadValue } from '../errors.ts';
import type { Column } from '../read/source.ts';
import type { Target } from './mapping.ts';
import { asciiNumber, LargeNumbers, readSmallNumber, round, withoutCurrency } from './numbers.ts';
import { Points, readCoordinate } from './points.ts';
import {
  readAttributes,
  readCategories,
  readFlag,
  readHours,
  readImages,
  readTags,
  textOf,
} from './text.ts';

export interface CellOptions {
  readonly decimal?: DecimalMark | undefined;
  readonly pointOrder?: PointOrder | undefined;
  /** The best score on the file's scale, if that is not 5. */
  readonly scoreOutOf?: number | undefined;
}

/** Calls `note` if it changes or drops the value, as when it rounds a price. */
export type CellReader = (cell: unknown, note: (text: string) => void) => unknown;

type Options = CellOptions & { readonly isExport: boolean };
type MakeReader = (column: Column, options: Options, target: Target) => CellReader;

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
  url: { isText: true, reader: () => textOf },
  tags: { isText: true, reader: () => readTags },
  attributes: { isText: true, reader: () => readAttributes },
  timeZone: { isText: true, reader: () => textOf },
};

/** The targets that are not a shop's fields, and the fields that need more than their kind gives. */
const BY_TARGET: Record<Exclude<Target, ShopField>, MakeReader> &
  Partial<Record<Target, MakeReader>> = {
  externalId: (_, { isExport }) => (isExport ? textOf : readExternalId),
  address: () => (cell) => (Array.isArray(cell) ? cell.map(textOf).join(', ') : textOf(cell)),
  openHours: () => readHours,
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
export function cellReader(target: Target, column: Column, options: Options): CellReader {
  const make = BY_TARGET[target] ?? BY_KIND[shopFields[target as ShopField].kind].reader;
  return make(column, options, target);
}

export const TEXT_TARGETS: ReadonlySet<Target> = new Set<Target>([
  ...SHOP_FIELDS.filter((field) => BY_KIND[shopFields[field].kind].isText),
  'type',
  'street',
]);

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
  if (/^\d([.,]\d+)?E\+\d\d$/i.test(text)) {
    throw new BadValue('has lost digits in a spreadsheet; save that column as text');
  }
  return text;
}

/** A column that is named for the field holds one type. Others, like `Cuisines`, may hold a list. */
function typeReader(column: Column): CellReader {
  const isList = column.name.toLowerCase() !== 'type';
  return (cell, note) => {
    if (!isList && typeof cell === 'string') return cell;
    const [first = null, second] = readCategories(cell);
    if (second) note('several categories: the first is the type');
    return first;
  };
}

function priceReader(decimal: DecimalMark | undefined, field: Target): CellReader {
  const numbers = new LargeNumbers({ whole: false, decimal });
  return (cell, note) => {
    const text = asciiNumber(textOf(cell));
    if (/^\p{Sc}{1,5}( ?- ?\p{Sc}{1,5})?$/u.test(text)) {
      note(`a price level such as $$, which is no amount: ${field} is empty`);
      return null;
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
  return (cell) =>
    typeof cell === 'number' ? cell : Number(numbers.read(asciiNumber(textOf(cell))));
}

function readScore(cell: unknown, outOf: number, note: (text: string) => void): number {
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
