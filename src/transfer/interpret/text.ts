/** Text, lists and flags, as files hold them. */
import type { Attribute } from '../../db/index.ts';
import { BadValue } from '../errors.ts';
import type { Noter } from '../notes.ts';
import { isObject } from '../read/json-record.ts';

/** What databases, spreadsheets and scripts write for a missing value. */
const PLACEHOLDER = /^(?:null|NULL|None|NaN|nan|[Nn]\/[Aa]|#N\/A|\\N|--?|—)$/;

/** What a spreadsheet saves for a formula that failed. */
export const FORMULA_ERROR = /^#(?:REF!|VALUE!|DIV\/0!|NAME\?|NUM!|ERROR!|#{2,})$/;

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

const PYTHON_WORDS: Record<string, string> = { None: 'null', True: 'true', False: 'false' };
const PYTHON_ESCAPES: Record<string, string> = { '"': '\\"', "\\'": "'", '\\x': '\\u00' };

/** The object or list that a cell's text holds, in JSON or as Python prints it. */
export function embeddedJson(cell: unknown): unknown {
  if (typeof cell !== 'string' || !/^(\{.*\}|\[.*\])$/s.test(cell)) return undefined;
  const json = cell.replace(
    /"(?:[^"\\]|\\.)*"?|'((?:[^'\\]|\\.)*)'?|None|True|False/gs,
    (token, quoted?: string) =>
      quoted === undefined
        ? (PYTHON_WORDS[token] ?? token)
        : `"${quoted.replace(/\\.|"/gs, (part) => PYTHON_ESCAPES[part] ?? part)}"`,
  );
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** The items of a JSON array, or of one written into a cell. */
function itemsOf(cell: unknown): unknown[] | undefined {
  const parsed = embeddedJson(cell) ?? cell;
  if (Array.isArray(parsed)) return parsed.flat().filter((item) => item !== null);
  if (typeof cell !== 'string' || !cell.startsWith('[') || !cell.endsWith(']')) return undefined;
  // NumPy prints a list without commas.
  const items = [...cell.matchAll(/'([^']*)'|"([^"]*)"/g)].map((match) => match[1] ?? match[2]);
  return /^\[\s*['"]/.test(cell) ? items : undefined;
}

/** A comma between brackets does not end a category. */
export function readCategories(cell: unknown, note: Noter): string[] | undefined {
  const items = itemsOf(cell) ?? textOf(cell).match(/(?:\([^()]*\)|[^,;|，、；])+/g) ?? [];
  const names = items.map((item) => (isObject(item) ? (item.title ?? item.name ?? item) : item));
  return textsAmong(names, 'a category without a name: left out', note)
    ?.map((name) => name.trim())
    .filter(Boolean);
}

/** Undefined if there are items, but none is text. */
function textsAmong(
  items: readonly unknown[],
  ofOthers: string,
  note: Noter,
): string[] | undefined {
  const texts = items.filter((item) => typeof item !== 'object').map(String);
  if (texts.length < items.length) note(ofOthers);
  return texts.length === 0 && items.length > 0 ? undefined : texts;
}

export function readTags(cell: unknown, note: Noter): string[] | undefined {
  // As OpenStreetMap's tags, in JSON or in PostgreSQL's hstore.
  if (typeof cell === 'string' && /^(\{|"[^"]*"=>)/.test(cell)) throw new BadValue('is not a list');
  const items = itemsOf(cell);
  // A list of strings, as an export writes it, is taken as it stands.
  const isExact = items?.every((item) => typeof item === 'string' && item.trim() !== '');
  return isExact ? (items as string[]) : readCategories(cell, note);
}

/** A list of keys and values, as an export writes it, or an object. */
export function readAttributes(cell: unknown): Attribute[] {
  const data = embeddedJson(cell) ?? cell;
  const items = isObject(data)
    ? Object.entries(data).map(([key, value]) => ({ key, value }))
    : data;
  if (
    !Array.isArray(items) ||
    !items.every((item) => isObject(item) && typeof item.key === 'string')
  ) {
    throw new BadValue('is not a list of keys and values');
  }
  return (items as { key: string; value: unknown }[])
    .filter(({ value }) => value !== null && value !== undefined)
    .map(({ key, value }) => attributeOf(key, value));
}

export function attributeOf(key: string, value: unknown): Attribute {
  return { key, value: typeof value === 'string' ? value : JSON.stringify(value) };
}

/** URLs may contain commas, so a separator counts only where one URL ends or the next begins. */
const BETWEEN_IMAGES = /[\s,;|](?=https?:\/\/)|(?<=\.(?:jpe?g|png|webp|gif|avif|svg))[\s,;]|[|\n]/i;

/** Undefined if there are only photos without a URL, such as Google's references. */
export function readImages(cell: unknown, note: Noter): string[] | undefined {
  const items = itemsOf(cell)?.map((item) => (isObject(item) ? (item.url ?? item) : item));
  if (!items) return splitImages(textOf(cell));
  return textsAmong(items, 'a photo without a URL: left out', note);
}

function splitImages(text: string): string[] {
  return text
    .split(BETWEEN_IMAGES)
    .map((url) => url.trim().replace(/[,;]$/, ''))
    .filter(Boolean);
}

export const YES = /^(true|t|yes|y|1|1\.0|x|wahr|ja|vrai|oui|verdadero|s[ií]|是)$/i;
export const NO = /^(false|f|no|n|0|0\.0|falsch|nein|faux|non|falso|否)$/i;

export function readFlag(cell: unknown): boolean {
  const text = textOf(cell);
  if (YES.test(text) || NO.test(text)) return YES.test(text);
  throw new BadValue('is neither true nor false');
}

/** The first, where there is a list. */
function firstOf(cell: unknown, field: string, note: Noter): string {
  const [first = '', second] = itemsOf(cell) ?? [cell];
  if (second !== undefined) note(`a list for the ${field}: the first is taken`);
  return textOf(first).trim();
}

export function readPhone(cell: unknown, note: Noter): string | null {
  const phone = withoutDecimals(firstOf(cell, 'phone', note));
  refuseLostDigits(phone);
  if (phone !== '' && !/\p{Nd}/u.test(phone)) throw new BadValue('has no digits');
  return phone || null;
}

export function readWebsite(cell: unknown, note: Noter): string | null {
  const list = typeof cell === 'string' && !itemsOf(cell) ? cell.split(BETWEEN_SITES) : cell;
  const site = firstOf(list, 'website', note);
  if (!BARE_HOST.test(site)) return site || null;
  note('a website without https://, which was added');
  return `https://${site}`;
}

const BETWEEN_SITES = /[;|\s](?=https?:\/\/|www\.)/i;
const BARE_HOST = /^(?:[\p{L}\p{N}-]{1,63}\.){1,8}\p{L}{2,24}(?:[/?#]|$)/u;

/** Spreadsheets and scripts take an id or a phone for a number, and write 7 as 7.0. */
export function withoutDecimals(text: string): string {
  return text.replace(/^(\d+)[.,]00?$/, '$1');
}

export function refuseLostDigits(text: string): void {
  if (/^\d([.,]\d+)?E\+\d\d$/i.test(text)) {
    throw new BadValue('has lost digits in a spreadsheet; save that column as text');
  }
}
