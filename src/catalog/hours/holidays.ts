/**
 * Which days are public holidays in a country. The calendars are those of date-holidays, which is
 * loaded only once a shop has a rule for holidays.
 */
import type Holidays from 'date-holidays';
import { DAY_MINUTES, type IsHoliday, MINUTE_MS, statesThatApply } from './week.ts';

const DAY_MS = DAY_MINUTES * MINUTE_MS;
/** Bounds what is worked out and kept, whichever dates clients ask about. */
const YEARS = { first: 2000, last: 2099 };

let Calendar: typeof Holidays | undefined;
/** By country and year, the days from 1970 that are or may be holidays. Undefined if not known. */
const years = new Map<string, Map<number, IsHoliday> | undefined>();

/** Call it before `holidayStates`. Undefined if there is nothing to wait for. */
export function loadCalendars(): Promise<void> | undefined {
  if (Calendar) return undefined;
  return import('date-holidays').then((library) => {
    Calendar = library.default;
  });
}

/** Which of a slot's states may apply in the country at that time on its clocks. */
export function holidayStates(country: string, localMinute: number): number {
  const day = Math.floor(localMinute / DAY_MINUTES);
  return statesThatApply(isHoliday(country, day), isHoliday(country, day - 1));
}

function isHoliday(country: string, day: number): IsHoliday {
  // A holiday of several days may have begun in the year before.
  for (const each of [day, day - 7]) {
    const days = holidaysIn(country, new Date(each * DAY_MS).getUTCFullYear());
    const answer = days ? days.get(day) : null;
    if (answer !== undefined) return answer;
  }
  return false;
}

function holidaysIn(country: string, year: number): Map<number, IsHoliday> | undefined {
  if (!Calendar || !(year >= YEARS.first && year <= YEARS.last)) return undefined;
  const key = country + year;
  if (!years.has(key)) years.set(key, workOut(new Calendar(), country, year));
  return years.get(key);
}

/** A shop's state is not known, so a day is in doubt unless all of them have the whole of it off. */
function workOut(
  calendar: Holidays,
  country: string,
  year: number,
): Map<number, IsHoliday> | undefined {
  if (!(country in calendar.getCountries())) return undefined;
  const places = Object.keys(calendar.getStates(country) ?? {}).flatMap((state) => [
    { country, state },
    ...Object.keys(calendar.getRegions(country, state) ?? {}).map((region) => ({
      country,
      state,
      region,
    })),
  ]);
  const lists = [{ country }, ...places].map((place) => {
    calendar.init(place, { types: ['public'] });
    const days = new Map<number, boolean>();
    for (const { date, start, end } of calendar.getHolidays(year)) {
      const first = Date.parse(date.slice(0, 10)) / DAY_MS;
      const count = Math.max(1, Math.round((end.getTime() - start.getTime()) / DAY_MS));
      const isWhole = date.includes(' 00:00');
      for (let day = first; day < first + count; day++) days.set(day, isWhole || !!days.get(day));
    }
    return days;
  });
  const all = lists.flatMap((days) => [...days.keys()]);
  return new Map(all.map((day) => [day, lists.every((days) => days.get(day)) || null]));
}
