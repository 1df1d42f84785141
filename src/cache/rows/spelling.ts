/**
 * Gives a value the form in which images and conditions hold it. What always holds: values that the
 * database takes for equal are spelled alike, and a greater number or time is never spelled as a
 * smaller one. Where that cannot be promised, the value is unknown.
 */
import { types } from 'node:util';
import { hashName } from '../protocol/names.ts';
import type { ColumnKind, Spelled } from './types.ts';

const DECIMAL = /^-?\d+(\.\d+)?$/;
const TIME = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d:\d\d)(\.\d{1,3})?\d*(Z|[+-]\d\d(?::\d\d)?)?)?$/;
const PRINTABLE_ASCII = /^[ -~]*$/;
const MAX_TEXT_LENGTH = 255;

/** Undefined if the value is unknown. */
export function spell(kind: ColumnKind | undefined, value: unknown): Spelled | undefined {
  if (kind === undefined) return undefined;
  if (value === null) return null;
  if (kind === 'number') return spellNumber(value);
  if (kind === 'time') return spellTime(value);
  // Drivers give a binary string as bytes.
  if (kind === 'exact' && Buffer.isBuffer(value)) return spell(kind, value.toString());
  // A database compares a number with a text as numbers, so 7 would equal '7 days'.
  if (typeof value !== 'string' || value.length > MAX_TEXT_LENGTH) return undefined;
  if (kind !== 'exact' && !PRINTABLE_ASCII.test(value)) return undefined;
  const folded = kind === 'exact' ? value : value.toLowerCase();
  return `~${hashName(kind === 'uuid' ? folded.replace(/\W/g, '') : folded.trimEnd()).toString(36)}`;
}

function spellNumber(value: unknown): number | undefined {
  const isNumeric =
    typeof value === 'string'
      ? DECIMAL.test(value)
      : ['number', 'bigint', 'boolean'].includes(typeof value);
  // Adding 0 turns -0 into 0.
  const number = isNumeric ? Number(value) + 0 : Number.NaN;
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : undefined;
}

/** Cut to whole milliseconds, as a driver's `Date` is. */
function spellTime(value: unknown): number | undefined {
  const parts = typeof value === 'string' ? TIME.exec(value) : null;
  let ms = types.isDate(value) ? value.getTime() : Number.NaN;
  if (parts) {
    const [, day, time = '00:00:00', fraction = '', zone = 'Z'] = parts;
    ms = Date.parse(`${day}T${time}${fraction}${zone.length === 3 ? `${zone}:00` : zone}`);
  }
  return Number.isNaN(ms) ? undefined : ms;
}
