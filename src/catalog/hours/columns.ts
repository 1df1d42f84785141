/**
 * A shop's hours in a form that SQL can test without knowing anything of time zones.
 *
 * The week is cut into slots of `hours_step` minutes, and `hours_bits` has a bit for each: 21 bytes
 * if the shop opens and closes on the hour. `hours_zone` stands for its time zone. A statement brings
 * the local time of every zone with it, so nothing that is stored changes when the clocks do.
 */
import { createHash } from 'node:crypto';
import { type SQL, sql } from 'drizzle-orm';
import { shops } from '../../db/index.ts';
import { parseHours } from './parse.ts';
import { everyTimeZone, type Placed, type TimeZone, timeZoneOf } from './time-zones.ts';
import { DAY_MINUTES, WEEK_MINUTES } from './week.ts';

export const HOURS_COLUMNS = [shops.hoursZone, shops.hoursStep, shops.hoursBits];

/** The divisors of an hour. */
const STEPS = [60, 30, 20, 15, 12, 10, 6, 5, 4, 3, 2, 1];

/** The values of `HOURS_COLUMNS`, which are null if the hours or the zone are unknown. */
export function hoursValues(
  shop: Placed & { readonly openHours: string | null },
): [zone: number, step: number, bits: Buffer] | [null, null, null] {
  const periods = parseHours(shop.openHours);
  const zone = periods && timeZoneOf(shop);
  if (!zone) return [null, null, null];

  const step = STEPS.find((minutes) =>
    periods.every(({ start, end }) => start % minutes === 0 && end % minutes === 0),
  ) as number;
  const bits = Buffer.alloc(WEEK_MINUTES / step / 8);
  for (const { day, start, end } of periods) {
    for (let minute = start; minute < end; minute += step) {
      const slot = ((day * DAY_MINUTES + minute) % WEEK_MINUTES) / step;
      bits[slot >> 3] = (bits[slot >> 3] as number) | (1 << (slot & 7));
    }
  }
  return [numberOf(zone), step, bits];
}

/** The last answer, since most statements ask about the current minute. */
let last: { readonly epochMinute: number; readonly open: SQL } | undefined;

/** 1 if the shop is open in that minute, 0 if it is closed, and null if that is unknown. */
export function openIn(epochMinute: number): SQL {
  if (last?.epochMinute === epochMinute) return last.open;
  // Hundreds of zones show fewer than forty different times.
  const zonesByMinute = new Map<number, number[]>();
  for (const zone of everyTimeZone()) {
    const minute = zone.minuteOfWeek(epochMinute);
    zonesByMinute.set(minute, [...(zonesByMinute.get(minute) ?? []), numberOf(zone)]);
  }
  const [zone, step, bits] = HOURS_COLUMNS.map(({ name }) => name);
  // MySQL tries the cases in turn, so the times that most zones show come first.
  const cases = [...zonesByMinute]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([minute, zones]) => {
      const slot = `${minute} div ${step}`;
      const bit = `ascii(substring(${bits}, ${slot} div 8 + 1, 1)) >> (${slot} % 8) & 1`;
      return `when ${zone} in (${zones}) then ${bit}`;
    });
  last = { epochMinute, open: sql.raw(`(case ${cases.join(' ')} end)`) };
  return last.open;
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
