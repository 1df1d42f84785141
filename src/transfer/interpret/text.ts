/** Text, lists, flags and opening hours, as files hold them. */
import type { Attribute } from '../../db/index.ts';
import { BadValue } from '../errors.ts';
import { isObject, type JsonObject } from '../read/json-record.ts';

/** What databases, spreadsheets and scripts write for a missing value. */
const PLACEHOLDER = /^(?:null|NULL|None|NaN|nan|[Nn]\/[Aa]|#N\/A|\\N|--?|—)$/;

/** Fewer words count as placeholders in a text column, where "NA" may be Naples or Namibia. */
export function isPlaceholder(text: string, amongText: boolean): boolean {
  return PLACEHOLDER.test(text) || (!amongText && text === 'NA');
}

export function textOf(cell: unknown): string {
  if (typeof cell === 'object') throw new BadValue('is not text');
  return String(cell);
}

/** Removes invisible differences, so that the same shop matches however it was saved. */
export function tidy(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.trim();
  return text
    .normalize('NFC')
    .replace(/\r\n?/g, '\n')
    .replaceAll('\u00a0', ' ')
    .replace(/[\0\u200b\ufeff]/g, '')
    .trim();
}

/** The items of a JSON array, or of one written into a cell, in JSON or as Python prints it. */
function itemsOf(cell: unknown): unknown[] | undefined {
  if (Array.isArray(cell)) return cell;
  if (typeof cell !== 'string' || !cell.startsWith('[') || !cell.endsWith(']')) return undefined;
  try {
    return JSON.parse(cell);
  } catch {
    const items = [...cell.matchAll(/'([^']*)'|"([^"]*)"/g)].map((match) => match[1] ?? match[2]);
    return /^\[\s*['"]/.test(cell) ? items : undefined;
  }
}

/** A comma between brackets does not end a category. */
export function readCategories(cell: unknown): string[] {
  const items = itemsOf(cell) ?? textOf(cell).match(/(?:\([^()]*\)|[^,;|，、；])+/g) ?? [];
  return items
    .map((item) => textOf(isObject(item) ? (item.title ?? item.name ?? item) : item).trim())
    .filter(Boolean);
}

export function readTags(cell: unknown): string[] {
  const items = itemsOf(cell);
  // A list of strings, as an export writes it, is taken as it stands.
  const isExact = items?.every((item) => typeof item === 'string' && item.trim() !== '');
  return [...new Set(isExact ? (items as string[]) : readCategories(cell))];
}

/** A list of keys and values, as an export writes it, or an object. */
export function readAttributes(cell: unknown): Attribute[] {
  const items = isObject(cell)
    ? Object.entries(cell).map(([key, value]) => ({ key, value }))
    : itemsOf(cell);
  if (!items?.every((item) => isObject(item) && typeof item.key === 'string')) {
    throw new BadValue('is not a list of keys and values');
  }
  return (items as { key: string; value: unknown }[])
    .filter(({ value }) => value !== null && value !== undefined)
    .map(({ key, value }) => ({
      key,
      value: typeof value === 'string' ? value : JSON.stringify(value),
    }));
}

/** URLs may contain commas, so a separator counts only where one URL ends or the next begins. */
const BETWEEN_IMAGES = /[\s,;|](?=https?:\/\/)|(?<=\.(?:jpe?g|png|webp|gif|avif|svg))[\s,;]|[|\n]/i;

export function readImages(cell: unknown): string[] {
  const items = itemsOf(cell)?.map((item) => textOf(isObject(item) ? (item.url ?? item) : item));
  if (items) return items;
  return textOf(cell)
    .split(BETWEEN_IMAGES)
    .map((url) => url.trim().replace(/[,;]$/, ''))
    .filter(Boolean);
}

export function readFlag(cell: unknown): boolean {
  const text = textOf(cell);
  if (/^(true|t|yes|y|1|1\.0|x|wahr|ja|vrai|oui|verdadero|s[ií]|是)$/i.test(text)) return true;
  if (/^(false|f|no|n|0|0\.0|falsch|nein|faux|non|falso|否)$/i.test(text)) return false;
  throw new BadValue('is neither true nor false');
}

export function readHours(cell: unknown): string | null {
  if (Array.isArray(cell)) return cell.map(textOf).join('; ') || null;
  return isObject(cell) ? weeklyHours(cell) || null : textOf(cell);
}

const DAYS = ['Mo', 'Tu', 'We', 'Th', 'Fr', 'Sa', 'Su'];

/** Yelp's `{"Monday": "8:0-18:30", …}`, in OpenStreetMap's notation: `Mo-Fr 08:00-18:30`. */
function weeklyHours(week: JsonObject): string {
  const byDay: (string | undefined)[] = [];
  for (const [name, hours] of Object.entries(week)) {
    const day = DAYS.findIndex((short) => name.toLowerCase().startsWith(short.toLowerCase()));
    if (day < 0) throw new BadValue('is not a list of hours by day');
    if (hours === null || hours === '') continue;
    const text = isObject(hours) ? `${textOf(hours.open ?? hours)}-${hours.close}` : textOf(hours);
    byDay[day] = text.replace(
      /\b(\d\d?):(\d\d?)\b/g,
      (_, hour: string, minute: string) => `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`,
    );
  }
  const runs: string[] = [];
  for (let first = 0, last = 0; first < DAYS.length; first = ++last) {
    if (byDay[first] === undefined) continue;
    while (byDay[last + 1] === byDay[first]) last += 1;
    runs.push(`${DAYS[first]}${last > first ? `-${DAYS[last]}` : ''} ${byDay[first]}`);
  }
  return runs.join('; ');
}
