/** A shop's hours are worked out from its cached fields, so they never lag behind those. */
import type { Weekday } from '../generated/graphql.ts';
import type { OpeningPeriodResolvers, ShopResolvers } from '../generated/resolvers.ts';
import { countryOf } from './countries.ts';
import { holidayStates, loadCalendars } from './holidays.ts';
import { parseHours } from './parse.ts';
import { epochMinuteOf, timeZoneNameOf, timeZoneOf } from './time-zones.ts';
import { formatTime, isOpenAt } from './week.ts';

const WEEKDAYS: readonly Weekday[] = [
  'MONDAY',
  'TUESDAY',
  'WEDNESDAY',
  'THURSDAY',
  'FRIDAY',
  'SATURDAY',
  'SUNDAY',
];

export const hoursFields = {
  timeZone: timeZoneNameOf,

  hours: ({ openHours }) => parseHours(openHours)?.periods ?? null,

  isOpen: (shop, { at }, { reader }) => {
    const week = parseHours(shop.openHours);
    const zone = week && timeZoneOf(shop);
    if (!zone) return null;
    const minute = zone.localMinute(at ? epochMinuteOf(at) : reader.currentMinute());
    if (!week.hasHolidayRules) return isOpenAt(week, minute);
    const answer = (): boolean | null =>
      isOpenAt(week, minute, holidayStates(countryOf(shop), minute));
    return loadCalendars()?.then(answer) ?? answer();
  },
} satisfies ShopResolvers;

export const OpeningPeriod: OpeningPeriodResolvers = {
  day: ({ day }) => WEEKDAYS[day] as Weekday,
  opens: ({ start }) => formatTime(start),
  closes: ({ end }) => formatTime(end),
};
