/**
 * Opening hours that a file gives as data, not as text. They are written out in OpenStreetMap's
 * notation, so Yelp's `{"Monday": "8:0-18:30", "Tuesday": "8:0-18:30"}` is `Mo-Tu 08:00-18:30`.
 */
import { parseDays, parseHours } from '../../catalog/index.ts';
import { BadValue, quote } from '../errors.ts';
import type { Noter } from '../notes.ts';
import { isObject, type JsonObject } from '../read/json-record.ts';
import { embeddedJson, isPlaceholder, textOf } from './text.ts';

/** The days that some hours are for, as the file names them, and those hours. */
type Entry = readonly [days: string, hours: unknown];

const DAYS = ['Mo', 'Tu', 'We', 'Th', 'Fr', 'Sa', 'Su'];
const MINUTES_PER_DAY = 24 * 60;
const MINUTES_PER_WEEK = 7 * MINUTES_PER_DAY;
/** Keys that Google and Yelp put beside the hours, and that say nothing of the week. */
const NOT_HOURS = /^(is_?)?open_?now$|^next(Open|Close)Time$|^special_?days$|^hours_type$/i;
const OPENS = ['open', 'opens', 'start', 'from'];
const CLOSES = ['close', 'closes', 'end', 'to'];

/** Undefined if the cell says only whether the shop is open now. */
export function readHours(cell: unknown, note: Noter): string | null | undefined {
  const embedded = embeddedJson(cell);
  if (embedded === undefined) return fromData(cell, note);
  // Whatever a cell's text holds, it can be kept as it is.
  try {
    return fromData(embedded, note);
  } catch (error) {
    if (error instanceof BadValue) return String(cell);
    throw error;
  }
}

function fromData(data: unknown, note: Noter): string | null | undefined {
  if (Array.isArray(data)) return fromList(data, note) || null;
  if (!isObject(data)) return String(data);

  const { weekdayDescriptions, weekday_text, periods, ...rest } = data;
  const lines = weekdayDescriptions ?? weekday_text;
  // Google's lines are in the language of the request. Its periods need none.
  const text = Array.isArray(lines) ? lines.map(textOf).join('; ') : '';
  if (Array.isArray(periods) && !parseHours(text)) return fromList(periods, note) || text || null;
  if (text) return text;

  const entries = Object.entries(rest).filter(([key]) => !NOT_HOURS.test(key));
  if (entries.length === 0 && Object.keys(data).length > 0) return undefined;
  return weekOf(entries, note) || null;
}

/** Notes hours that will be stored, but cannot tell when the shop is open. */
export function checkHours(text: string | null | undefined, note: Noter): void {
  if (text && !parseHours(text)) note('hours that are not understood, kept as text', quote(text));
}

function fromList(items: readonly unknown[], note: Noter): string {
  if (!items.some(isObject)) return items.map(textOf).join('; ');
  return weekOf(items.flatMap(entriesOf), note);
}

function entriesOf(item: unknown): Entry[] {
  if (!isObject(item)) return [['', item]];
  // Yelp's API has a list of periods under `open`, and counts days from Monday.
  if (Array.isArray(item.open)) {
    return item.open.map((period) => [DAYS[period?.day] ?? '', period]);
  }
  if (isObject(item.open)) return googlePeriod(item.open, item.close);
  const days = item.day ?? item.days ?? item.dayOfWeek;
  return days === undefined ? Object.entries(item) : [[String(days), item.hours ?? item]];
}

/** Google counts days from Sunday. A period may last for days, and one without an end always. */
function googlePeriod(open: JsonObject, close: unknown): Entry[] {
  const minuteOf = ({ day = 0, time, hour = 0, minute = 0 }: JsonObject): number => {
    const [hours, minutes] = time ? [Math.floor(+time / 100), +time % 100] : [hour, minute];
    return ((Number(day) + 6) % 7) * MINUTES_PER_DAY + Number(hours) * 60 + Number(minutes);
  };
  const clock = (minute: number): string => `${Math.floor(minute / 60) % 24}:${minute % 60}`;
  const start = minuteOf(open);
  const until = isObject(close) ? minuteOf(close) : start;
  if (!(start >= 0 && until >= 0)) return [['', JSON.stringify({ open, close })]];
  const end = start + ((until - start + MINUTES_PER_WEEK) % MINUTES_PER_WEEK || MINUTES_PER_WEEK);

  const entries: Entry[] = [];
  for (let from = start; from < end && entries.length <= DAYS.length; ) {
    const day = Math.floor(from / MINUTES_PER_DAY);
    const to = end - from < MINUTES_PER_DAY ? end : (day + 1) * MINUTES_PER_DAY;
    const closes = to % MINUTES_PER_DAY === 0 ? '24:0' : clock(to);
    entries.push([DAYS[day % 7] as string, `${clock(from)}-${closes}`]);
    from = to;
  }
  return entries;
}

function weekOf(entries: readonly Entry[], note: Noter): string {
  /** Of two keys that name a day, the narrower wins: `Sunday` over `daily`. Equals add up. */
  const byDay: { text: string; breadth: number }[] = [];
  const others: string[] = [];
  for (const [key, hours] of entries) {
    const text = timesOf(hours);
    if (text === '') continue;
    const named = parseDays(key.replace(/https?:\/\/schema\.org\//g, '').replaceAll('_', ' '));
    const days = named?.filter((day) => day < DAYS.length) ?? [];
    if (!named) note('hours under a key that names no days, kept as text', quote(key));
    // Each weekday is named a second time, for when it is a holiday. Any more are all holidays.
    if (named?.length !== 2 * days.length) others.push(`${named ? 'PH' : key} ${text}`.trim());
    for (const day of days) {
      const [known, breadth] = [byDay[day], days.length];
      if (known?.breadth === breadth) known.text += `,${text}`;
      else if (!known || breadth < known.breadth) byDay[day] = { text, breadth };
    }
  }
  const runs: string[] = [];
  for (let first = 0, last = 0; first < DAYS.length; first = ++last) {
    const text = byDay[first]?.text;
    if (text === undefined) continue;
    while (byDay[last + 1]?.text === text) last += 1;
    runs.push(`${DAYS[first]}${last > first ? `-${DAYS[last]}` : ''} ${text}`);
  }
  // After a semicolon, the next day's rule would cut short the hours that run past midnight.
  const isOvernight = (run: string): boolean =>
    parseHours(run)?.periods.some(({ end }) => end > MINUTES_PER_DAY) ?? false;
  return [runs.join(runs.some(isOvernight) ? ', ' : '; '), ...others].filter(Boolean).join('; ');
}

/** One day's hours: text, an opening and a closing time, or a list of either. */
function timesOf(hours: unknown): string {
  const spans = Array.isArray(hours) && !isPairOfTimes(hours) ? hours : [hours];
  return spans.map(spanOf).filter(Boolean).join(',');
}

function isPairOfTimes(hours: unknown): hours is unknown[] {
  const isTime = (end: unknown): boolean => /^[\d:]+( ?[ap]m)?$/i.test(String(end));
  return Array.isArray(hours) && hours.length === 2 && hours.every(isTime);
}

function spanOf(hours: unknown): string {
  if (hours === false || (isObject(hours) && hours.closed === true)) return 'off';
  const ends = endsOf(hours);
  if (ends?.every((end) => end === null || end === '')) return '';
  let text = typeof hours === 'object' && hours ? JSON.stringify(hours) : String(hours ?? '');
  if (ends?.every((end) => typeof end === 'string' || typeof end === 'number')) {
    text = ends.map((end) => String(end).replace(/^(\d\d?)(\d\d)$/, '$1:$2')).join('-');
  }
  if (isPlaceholder(text.trim(), false)) return '';
  return text
    .trim()
    .replace(
      /\b(\d\d?):(\d\d?)(?::00)?\b/g,
      (_, hour: string, minute: string) => `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`,
    );
}

/** The opening and the closing time, where they are given apart. */
function endsOf(hours: unknown): unknown[] | undefined {
  if (!isObject(hours)) return isPairOfTimes(hours) ? hours : undefined;
  return [OPENS, CLOSES].map((keys) => hours[keys.find((key) => key in hours) ?? '']);
}
