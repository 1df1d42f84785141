/** A shop's hours are worked out from its cached fields, so they never lag behind those. */
import type { Weekday } from '../generated/graphql.ts';
import type { OpeningPeriodResolvers, ShopResolvers } from '../generated/resolvers.ts';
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

  hours: ({ openHours }) => parseHours(openHours),

  isOpen: (shop, { at }, { reader }) => {
    const periods = parseHours(shop.openHours);
    const zone = periods && timeZoneOf(shop);
    if (!zone) return null;
    return isOpenAt(periods, zone.minuteOfWeek(at ? epochMinuteOf(at) : reader.currentMinute()));
  },
} satisfies ShopResolvers;

export const OpeningPeriod: OpeningPeriodResolvers = {
  day: ({ day }) => WEEKDAYS[day] as Weekday,
  opens: ({ start }) => formatTime(start),
  closes: ({ end }) => formatTime(end),
};
