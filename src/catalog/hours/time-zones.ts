/** Which time zone a shop is in, and what the clocks there show. The rules are those of Node. */
import zoneOfPoint from '@photostructure/tz-lookup';
import { LRUCache } from 'lru-cache';
import type { Point } from '../values/geography.ts';
import type { Rule } from '../values/rules.ts';
import { DAY_MINUTES, MINUTE_MS, minuteOfWeek, WEEK_MINUTES } from './week.ts';

/** Newer versions of Node would also take an offset such as "+01:00", which follows no rules. */
const ZONE_NAME = /^[A-Za-z][\w+/-]{1,63}$/;
const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];

/** A zone under any of its names. */
export class TimeZone {
  /** The one name that Node has for it: "Asia/Calcutta" for "Asia/Kolkata" too. */
  readonly id: string;
  readonly #format: Intl.DateTimeFormat;
  /** The last answer, since every shop of a page is asked about the same minute. */
  #last = { epochMinute: Number.NaN, localMinute: 0 };

  constructor(name: string) {
    this.#format = new Intl.DateTimeFormat('en-US', {
      timeZone: name,
      weekday: 'short',
      hour: '2-digit',
      minute: '2-digit',
      hourCycle: 'h23',
    });
    this.id = this.#format.resolvedOptions().timeZone;
  }

  /** What the clocks show, in minutes from 1970. `epochMinute` counts those in UTC. */
  localMinute(epochMinute: number): number {
    if (this.#last.epochMinute !== epochMinute) {
      // Such as "Mon 09:30".
      const text = this.#format.format(epochMinute * MINUTE_MS);
      const minuteOfDay = Number(text.slice(-5, -3)) * 60 + Number(text.slice(-2));
      const shown = WEEKDAYS.indexOf(text.slice(0, 3)) * DAY_MINUTES + minuteOfDay;
      // No clock is a whole day behind UTC.
      const earliest = epochMinute - DAY_MINUTES;
      const localMinute =
        earliest + ((shown - minuteOfWeek(earliest) + WEEK_MINUTES) % WEEK_MINUTES);
      this.#last = { epochMinute, localMinute };
    }
    return this.#last.localMinute;
  }
}

/** Room for every zone and alias. Names that are no zone's are not kept, so they evict nothing. */
const zones = new LRUCache<string, TimeZone>({ max: 1_000 });

/** Letter case is ignored. Undefined if no zone has the name. */
export function findTimeZone(name: string): TimeZone | undefined {
  const key = name.toLowerCase();
  let zone = zones.get(key);
  if (zone || !ZONE_NAME.test(name)) return zone;
  try {
    zone = new TimeZone(name);
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
  zones.set(key, zone);
  return zone;
}

/** Node also knows ids such as "CST" and "IST", each of which people use for several zones. */
export const timeZoneRule: Rule<string> = (name) =>
  (name.includes('/') || /^(UTC|GMT)$/i.test(name)) && findTimeZone(name)
    ? undefined
    : 'must be the IANA name of a time zone, such as Europe/Madrid';

export interface Placed {
  readonly timeZone: string | null;
  readonly location: Point | null;
}

/** The zone that was set, or else that of the location. */
export function timeZoneNameOf(shop: Placed): string | null {
  if (shop.timeZone !== null || shop.location === null) return shop.timeZone;
  const { latitude, longitude } = shop.location;
  // Plain SQL can store a point that is not on Earth.
  const isOnEarth = Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180;
  return isOnEarth ? zoneOfPoint(latitude, longitude) : null;
}

/** Undefined if the shop has none, or if a writer in SQL gave it a name that a mutation would refuse. */
export function timeZoneOf(shop: Placed): TimeZone | undefined {
  const name = timeZoneNameOf(shop);
  return name === null || timeZoneRule(name) ? undefined : findTimeZone(name);
}

/** The minute, counted from 1970, in which a `DateTime` lies. */
export function epochMinuteOf(dateTime: string): number {
  return Math.floor(Date.parse(dateTime) / MINUTE_MS);
}

/** Every `TimeZone.id`. Node's list leaves out UTC and the zones at sea. */
export function everyTimeZone(): TimeZone[] {
  const atSea = Array.from({ length: 27 }, (_, index) => index - 14).map(
    (hours) => `Etc/GMT${hours < 0 ? '' : '+'}${hours}`,
  );
  return [...Intl.supportedValuesOf('timeZone'), ...atSea].flatMap(
    (name) => findTimeZone(name) ?? [],
  );
}
