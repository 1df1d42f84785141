/** Numbers as people write them. They stay decimal text throughout, so money is never a float. */

import { asciiDigits } from '../../catalog/index.ts';
import type { DecimalMark } from '../choices.ts';
import { BadValue } from '../errors.ts';
import { Convention } from './convention.ts';

const PLAIN = /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?$/i;

/** Digits are grouped in threes, or as in India, in twos before the last three. */
const GROUPED = /^(-?[1-9]\d{0,2}(?:([., '])\d{3}(?:\2\d{3})*|(?:,\d\d)+,\d{3}))([.,]\d*)?$/;

const CURRENCY = `(?:[A-Z]{0,3}\\p{Sc}|${Intl.supportedValuesOf('currency').join('|')}|RMB|RM|Rs\\.?|Rp\\.?|kr\\.?|Fr\\.|zł|Kč|Ft|руб\\.?|元|円|원)`;
const LEADING_CURRENCY = new RegExp(`^(-?)${CURRENCY} ?`, 'iu');
const TRAILING_CURRENCY = new RegExp(`(?:[.,]-)? ?${CURRENCY}?(?:/人)?$`, 'iu');

/** Turns the digits of any script, typographic signs and every kind of space into ASCII. */
export function asciiNumber(text: string): string {
  if (/^[\d.,-]*$/.test(text)) return text;
  return asciiDigits(text.normalize('NFKC'))
    .replace(/[−–’٫٬،]/g, (sign) => SIGNS[sign] as string)
    .replace(/^\+|\p{Bidi_Control}/gu, '');
}

const SIGNS: Record<string, string> = {
  '−': '-',
  '–': '-',
  '’': "'",
  '٫': '.',
  '٬': "'",
  '،': ',',
};

export function withoutCurrency(text: string): string {
  if (PLAIN.test(text) || text.length > 100) return text;
  return text.replace(LEADING_CURRENCY, '$1').replace(TRAILING_CURRENCY, '');
}

/** For a score or a coordinate: too small to have thousands, so either mark is the decimal one. */
export function readSmallNumber(text: string): string {
  const number = text.replace(',', '.');
  if (text.length > 100 || !PLAIN.test(number)) throw new BadValue('is not a number');
  return number;
}

/** Reads one column of amounts or counts, in which a mark may also separate thousands. */
export class LargeNumbers {
  readonly #convention = new Convention<DecimalMark>();
  readonly #whole: boolean;
  readonly #stated: DecimalMark | undefined;

  constructor(options: { whole: boolean; decimal: DecimalMark | undefined }) {
    this.#whole = options.whole;
    this.#stated = options.decimal;
  }

  read(text: string): string {
    if (/^\d{1,20}$/.test(text)) return text;
    const point = this.#reading(text, '.');
    const comma = this.#reading(text, ',');
    if (point === comma) {
      if (point !== undefined) return point;
      throw new BadValue(this.#whole ? 'is not a whole number' : 'is not a number');
    }
    const only = comma === undefined ? 'point' : point === undefined ? 'comma' : undefined;
    if (only && !this.#stated) this.#convention.saw(only);
    const mark =
      this.#stated ??
      only ??
      this.#convention.resolve(
        () =>
          `could be ${point} or ${comma}. ` +
          `Add --decimal point for ${point}, or --decimal comma for ${comma}`,
      );
    const number = mark === 'point' ? point : comma;
    if (number === undefined) throw new BadValue(`does not fit --decimal ${mark}`);
    return number;
  }

  /** The number if `mark` is the decimal mark, or undefined if the text is then not a number. */
  #reading(text: string, mark: '.' | ','): string | undefined {
    if (text.length > 100) return undefined;
    const [, thousands, , fraction = ''] = GROUPED.exec(text) ?? [];
    const isGrouped = thousands && !thousands.includes(mark) && (!fraction || fraction[0] === mark);
    const digits = isGrouped ? thousands.replace(/[., ']/g, '') + fraction : text;
    if (digits.includes(mark === '.' ? ',' : '.')) return undefined;
    const number = digits.replace(mark, '.');
    if (!PLAIN.test(number) || (this.#whole && round(number, 0).changed)) return undefined;
    return number;
  }
}

/** Rounds half away from zero, in exact arithmetic. Takes `-1.5`, `.5` and `15e-1`. */
export function round(number: string, places: number): { text: string; changed: boolean } {
  const [, sign = '', whole = '', fraction = '', exponent] =
    /^(-?)(\d*)\.?(\d*)(?:e(.+))?$/i.exec(number) ?? [];
  const shift = places + Number(exponent ?? 0) - fraction.length;
  const digits = BigInt(whole + fraction + '0'.repeat(Math.max(shift, 0)));
  const divisor = 10n ** BigInt(Math.max(-shift, 0));
  const units = (digits + divisor / 2n) / divisor;
  const padded = String(units).padStart(places + 1, '0');
  const text = places === 0 ? padded : `${padded.slice(0, -places)}.${padded.slice(-places)}`;
  return { text: units === 0n ? text : sign + text, changed: digits % divisor !== 0n };
}
