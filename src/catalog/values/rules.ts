/** What values a field can hold. Mutations and imports apply the same rules. */
import { isMoney } from './money.ts';

/** Says what is wrong with a value, in words that follow its name; undefined if nothing is. */
export type Rule<T> = (value: T) => string | undefined;

export const MAX_INT = 2 ** 31 - 1;
/** Stricter than `URL`, which mends spaces and missing slashes. */
const WEB_ADDRESS = /^https?:\/\/[^\s\p{Cc}/\\][^\s\p{Cc}]*$/iu;
const LONE_SURROGATE = /\p{Surrogate}/u;

export function text(maxLength: number): Rule<string> {
  return (value) => {
    // UTF-8 cannot hold one, so it would be saved as another character.
    if (LONE_SURROGATE.test(value)) return 'must be valid Unicode';
    if (value.length <= maxLength) return undefined;
    // MySQL counts code points, and JavaScript counts many of those twice.
    let length = 0;
    for (const _ of value) length++;
    return length > maxLength
      ? `must be at most ${maxLength} characters, but has ${length}`
      : undefined;
  };
}

export function nonBlankText(maxLength: number): Rule<string> {
  const fits = text(maxLength);
  return (value) => (value.trim() === '' ? 'must not be blank' : fits(value));
}

/** Clients put it into links, so it must be no other kind of URL, such as `javascript:`. */
export function webAddress(maxLength: number): Rule<string> {
  const fits = text(maxLength);
  return (value) =>
    fits(value) ??
    (WEB_ADDRESS.test(value) && URL.canParse(value)
      ? undefined
      : 'must be an address that starts with http:// or https://, without spaces');
}

export function listOf<T>(maxItems: number, item: Rule<T>): Rule<readonly T[]> {
  return (items) => {
    if (items.length > maxItems) return `must be at most ${maxItems}, but are ${items.length}`;
    for (const [index, value] of items.entries()) {
      const problem = item(value);
      if (problem) return `item ${index + 1} ${problem}`;
    }
    return undefined;
  };
}

export function between(min: number, max: number): Rule<number> {
  return (value) =>
    value >= min && value <= max ? undefined : `must be from ${min} to ${max}, but is ${value}`;
}

export const count: Rule<number> = (value) =>
  Number.isInteger(value) && value >= 0 && value <= MAX_INT
    ? undefined
    : `must be a whole number from 0 to ${MAX_INT}, but is ${value}`;

const NUMERAL = /^-?\d+(\.\d+)?$/;

export const money: Rule<string> = (value) => {
  if (isMoney(value)) return undefined;
  return NUMERAL.test(value)
    ? 'must be from 0 to 9999999999.99, with at most two decimal places'
    : 'must be an amount such as "1200.50", with only digits and a decimal point';
};
