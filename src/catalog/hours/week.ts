/** A week of opening periods, by the clock on the shop's wall. */

export const MINUTE_MS = 60_000;
export const DAY_MINUTES = 24 * 60;
export const WEEK_MINUTES = 7 * DAY_MINUTES;

/** Minutes from a day's midnight. It lasts a day at most, and `end` may lie in the next day. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Period extends Span {
  /** The day on which it starts. Monday is 0. */
  readonly day: number;
}

/** `minuteOfWeek` counts from the start of Monday. A shop is closed at the minute that it closes. */
export function isOpenAt(periods: readonly Period[], minuteOfWeek: number): boolean {
  return periods.some(({ day, start, end }) => {
    const sinceOpening = (minuteOfWeek - day * DAY_MINUTES - start + WEEK_MINUTES) % WEEK_MINUTES;
    return sinceOpening < end - start;
  });
}

/** Such as "02:00". The end of a day is "00:00". */
export function formatTime(minutes: number): string {
  const twoDigits = (number: number): string => String(number).padStart(2, '0');
  return `${twoDigits(Math.floor(minutes / 60) % 24)}:${twoDigits(minutes % 60)}`;
}
