/**
 * A shop's hours in a form that SQL can test without knowing anything of time zones.
 *
 * The week is cut into slots of `hours_step` minutes. For most shops `hours_bits` has a bit for each:
 * 21 bytes if the shop opens and closes on the hour. One whose hours depend on holidays, are unknown
 * at times or need slots under five minutes has `hours_bytes` instead: see `Week.slots`.
 *
 * `hours_zone` stands for its time zone. A statement brings the local time of every zone with it,
 * and the holidays of every `hours_country`, so nothing that is stored changes with the date.
 */
import { createHash } from 'node:crypto';
import { type SQL, sql } from 'drizzle-orm';
import { type Db, shops } from '../../db/index.ts';
import { countryOf } from './countries.ts';
import { holidayStates, loadCalendars } from './holidays.ts';
import { parseHours } from './parse.ts';
import { everyTimeZone, type Placed, type TimeZone, timeZoneOf } from './time-zones.ts';
import { CLOSED, minuteOfWeek, OPEN, statesThatApply, UNKNOWN } from './week.ts';

export const HOURS_COLUMNS = [
  shops.hoursZone,
  shops.hoursStep,
  shops.hoursBits,
  shops.hoursBytes,
  shops.hoursCountry,
];

/** Keeps `hours_bits` short enough for an index. */
const MIN_STEP_OF_BITS = 5;

/** The values of `HOURS_COLUMNS`, which are null if the hours or the zone are unknown. */
export function hoursValues(
  shop: Placed & { readonly openHours: string | null },
): (number | string | Buffer | null)[] {
  const week = parseHours(shop.openHours);
  const zone = week && timeZoneOf(shop);
  if (!zone) return HOURS_COLUMNS.map(() => null);

  const { step, slots, hasHolidayRules } = week;
  if (hasHolidayRules || step < MIN_STEP_OF_BITS || slots.includes(UNKNOWN)) {
    const country = hasHolidayRules ? countryOf(shop) : null;
    return [numberOf(zone), step, null, Buffer.from(slots), country];
  }
  const bits = Buffer.alloc(slots.length / 8);
  for (let slot = 0; slot < slots.length; slot++) {
    if (slots[slot] === OPEN) (bits[slot >> 3] as number) |= 1 << (slot & 7);
  }
  return [numberOf(zone), step, bits, null, null];
}

/** The countries of the shops with rules for holidays. All calendars would take a second to work out. */
const countries = new Set<string>();

/** Call it in a load before `isOpenIn`, which knows no holidays of a country that this has not met. */
export async function findHolidayCountries(db: Db): Promise<void> {
  const rows = await db.selectDistinct({ country: shops.hoursCountry }).from(shops);
  const found = rows.flatMap(({ country }) => country?.match(/^[A-Z]{2}$/) ?? []);
  if (found.length > 0) await loadCalendars();
  for (const country of found) countries.add(country);
}

/** The last answer, since most statements ask about the current minute. */
let last: { readonly key: string; readonly condition: SQL } | undefined;

/** The condition that a shop is surely open in that minute, or else that it is surely closed. */
export function isOpenIn(epochMinute: number, open: boolean): SQL {
  const key = [epochMinute, open, countries.size].join();
  if (last?.key === key) return last.condition;
  // Hundreds of zones show fewer than forty different times.
  const zonesByMinute = groupBy(everyTimeZone(), (zone) => zone.localMinute(epochMinute));
  // MySQL tries the cases in turn, so the times that most zones show come first.
  const groups = [...zonesByMinute].sort(([, a], [, b]) => b.length - a.length);
  const byZone = (test: (slot: string, localMinute: number) => string): string => {
    const cases = groups.map(([minute, zones]) => {
      const slot = `${minuteOfWeek(minute)} div hours_step`;
      return `when hours_zone in (${zones.map(numberOf)}) then ${test(slot, minute)}`;
    });
    return `case ${cases.join(' ')} end`;
  };
  const byBit = byZone(
    (slot) => `ascii(substring(hours_bits, ${slot} div 8 + 1, 1)) >> (${slot} % 8) & 1`,
  );
  const mayBeOtherwise = byZone(
    (slot, minute) =>
      `ascii(substring(hours_bytes, ${slot} + 1, 1)) & ${open ? CLOSED : OPEN} * ${applyingStates(minute)}`,
  );
  // The subquery lets an index that has no `hours_bytes` answer for all other shops.
  const condition = sql`if(hours_bits is not null, ${sql.raw(`${byBit} = ${Number(open)}`)}, if(hours_zone is null, 0,
    (select ${sql.raw(mayBeOtherwise)} = 0 from ${shops} whole where whole.id = ${shops.id})))`;
  last = { key, condition };
  return condition;
}

/** SQL for what `holidayStates` gives in a shop's country. */
function applyingStates(localMinute: number): string {
  const cases = [...groupBy(countries, (country) => holidayStates(country, localMinute))].map(
    ([states, codes]) => `when hours_country in ('${codes.join("','")}') then ${states}`,
  );
  return `case when hours_country is null then 1 ${cases.join(' ')} else ${statesThatApply(null, null)} end`;
}

function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => number): Map<number, Item[]> {
  const groups = new Map<number, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

const numbers = new Map<string, number>();

/** A hash, which unlike a place in a list stays the same when a new zone is created. */
export function numberOf({ id }: TimeZone): number {
  let number = numbers.get(id);
  if (number === undefined) {
    number = createHash('sha256').update(id).digest().readUInt32BE();
    numbers.set(id, number);
  }
  return number;
}
