/** Works out from a text's rules whether the shop is open at each time of the week. */

export const MINUTE_MS = 60_000;
export const DAY_MINUTES = 24 * 60;
export const WEEK_MINUTES = 7 * DAY_MINUTES;

/** Monday is 0. */
export const EVERY_DAY: readonly number[] = [0, 1, 2, 3, 4, 5, 6];
/** A day that is a public holiday has its weekday's number plus this. */
export const HOLIDAY = 7;

/** What the shop may be at some time. Two states can be merged with `|`. */
export const OPEN = 0x01;
export const CLOSED = 0x10;
export const UNKNOWN = OPEN | CLOSED;

/** Minutes from a day's midnight. It lasts a day at most, and `end` may lie in the next day. */
export interface Span {
  readonly start: number;
  readonly end: number;
  /** Whether the shop may stay open after `end`. */
  readonly isOpenEnded: boolean;
}

export interface Period extends Span {
  /** The weekday on which it starts. */
  readonly day: number;
}

export interface Rule {
  readonly days: readonly number[];
  /** None, if it closes its days. */
  readonly spans: readonly Span[];
  readonly state: number;
  /** What it does to the rules before it: after `;`, after `,` or after `||`. */
  readonly effect: 'replace' | 'add' | 'fill';
}

export interface Week {
  /** When it is surely open in a week without holidays, by day and time. */
  readonly periods: readonly Period[];
  /** How many minutes each slot lasts. */
  readonly step: number;
  /**
   * A byte for each slot, from the start of Monday. It holds four states, shifted left by 1 for a
   * public holiday, by 2 for the day after one, and by 3 for a day that is both.
   */
  readonly slots: Uint8Array;
  readonly hasHolidayRules: boolean;
}

/** The divisors of an hour. */
const STEPS = [60, 30, 20, 15, 12, 10, 6, 5, 4, 3, 2, 1];
/** An open end is unknown for ten hours, and at least until six in the morning. */
const OPEN_END = { minutes: 10 * 60, until: DAY_MINUTES + 6 * 60 };

/**
 * People give the hours after midnight to the day before. OpenStreetMap's notation lets a rule for
 * the next day cut them short. With `isNotation`, a slot on which the two differ is unknown.
 */
export function weekOf(rules: readonly Rule[], isNotation: boolean): Week {
  const ends = rules.flatMap(({ spans }) => spans.flatMap(({ start, end }) => [start, end]));
  const step = STEPS.find((minutes) => ends.every((end) => end % minutes === 0)) as number;
  const perDay = DAY_MINUTES / step;
  const hasHolidayRules = rules.some(({ days }) =>
    EVERY_DAY.some((day) => days.includes(day) !== days.includes(day + HOLIDAY)),
  );
  const ordinary = EVERY_DAY.map((day) => statesFrom(day, rules, step));
  const holidays = hasHolidayRules
    ? EVERY_DAY.map((day) => statesFrom(day + HOLIDAY, rules, step))
    : [];
  const byDay = [...ordinary, ...holidays];

  const slots = new Uint8Array(7 * perDay);
  for (const shift of hasHolidayRules ? [0, 1, 2, 3] : [0]) {
    for (const day of EVERY_DAY) {
      const [today, yesterday] = [
        day + (shift & 1 ? HOLIDAY : 0),
        ((day + 6) % 7) + (shift & 2 ? HOLIDAY : 0),
      ];
      const [own, earlier] = [byDay[today], byDay[yesterday]] as [Uint8Array, Uint8Array];
      const byNotation = isNotation ? statesFrom(today, rules, step, yesterday) : undefined;
      for (let slot = 0; slot < perDay; slot++) {
        const [a, b] = [own[slot] as number, earlier[slot + perDay] as number];
        const state = ((a | b) & OPEN) | (a & b & CLOSED) | (byNotation?.[slot] ?? 0);
        (slots[day * perDay + slot] as number) |= state << shift;
      }
    }
  }
  const periods = ordinary
    .flatMap((states, day) => periodsIn(states, day, step))
    .sort((a, b) => a.day - b.day || a.start - b.start);
  return { periods, step, slots, hasHolidayRules };
}

/**
 * The states that the rules for a day give to the 48 hours from its start. With `yesterday`, the
 * rules for that day also apply to what they reach of this one, each in its turn.
 */
export function statesFrom(
  today: number,
  rules: readonly Rule[],
  step: number,
  yesterday?: number,
): Uint8Array {
  const states = new Uint8Array((2 * DAY_MINUTES) / step).fill(CLOSED);
  const set = (from: number, to: number, state: number, onlyIfClosed: boolean): void => {
    for (let slot = Math.max(from / step, 0); slot < Math.min(to / step, states.length); slot++) {
      if (!onlyIfClosed || states[slot] === CLOSED) states[slot] = state;
    }
  };
  const apply = ({ spans, state }: Rule, offset: number, fills = false): void => {
    for (const { start, end, isOpenEnded } of spans) {
      set(start + offset, end + offset, state, fills);
      const latest = Math.max(end + OPEN_END.minutes, OPEN_END.until);
      if (isOpenEnded) set(end + offset, latest + offset, UNKNOWN, true);
    }
  };
  for (const rule of rules) {
    if (rule.days.includes(today)) {
      const isBreak = rule.state === CLOSED && rule.spans.length > 0;
      const clears =
        rule.effect === 'replace' ? !isBreak : rule.effect === 'add' && rule.spans.length === 0;
      if (clears) states.fill(CLOSED);
      apply(rule, 0, rule.effect === 'fill');
    }
    if (yesterday !== undefined && rule.days.includes(yesterday)) apply(rule, -DAY_MINUTES);
  }
  return states;
}

function periodsIn(states: Uint8Array, day: number, step: number): Period[] {
  const periods: Period[] = [];
  const perDay = DAY_MINUTES / step;
  for (let first = states.indexOf(OPEN); first !== -1; ) {
    let last = first;
    while (states[last] === OPEN && last - first < perDay) last += 1;
    const later = Math.floor(first / perDay);
    periods.push({
      day: (day + later) % 7,
      start: first * step - later * DAY_MINUTES,
      end: last * step - later * DAY_MINUTES,
      isOpenEnded: states[last] === UNKNOWN,
    });
    first = states.indexOf(OPEN, last);
  }
  return periods;
}

/** Null stands for a day that may or may not be a holiday. */
export type IsHoliday = boolean | null;

/** Which of a slot's four states may apply, as the bits of `OPEN`, shifted. */
export function statesThatApply(today: IsHoliday, yesterday: IsHoliday): number {
  const ofToday = today === null ? 0b11 : today ? 0b10 : 0b01;
  return (yesterday === true ? 0 : ofToday) | (yesterday === false ? 0 : ofToday << 2);
}

/** `localMinute` counts from 1970, on the shop's clock. A shop is closed at the minute that it closes. */
export function isOpenAt({ slots, step }: Week, localMinute: number, applying = 1): boolean | null {
  const slot = slots[Math.floor(minuteOfWeek(localMinute) / step)] as number;
  if ((slot & (applying * CLOSED)) === 0) return true;
  return (slot & (applying * OPEN)) === 0 ? false : null;
}

/** From the start of Monday. The year 1970 began on a Thursday. */
export function minuteOfWeek(minute: number): number {
  return (((minute + 3 * DAY_MINUTES) % WEEK_MINUTES) + WEEK_MINUTES) % WEEK_MINUTES;
}

/** Such as "02:00". The end of a day is "00:00". */
export function formatTime(minutes: number): string {
  const twoDigits = (number: number): string => String(number).padStart(2, '0');
  return `${twoDigits(Math.floor(minutes / 60) % 24)}:${twoDigits(minutes % 60)}`;
}
