/**
 * Understands opening hours as people and OpenStreetMap write them. A text is a list of rules, and
 * a rule gives some days their times, or closes them:
 *
 *     rule  = days hours | hours days | hours
 *     days  = [onHolidays] day [to day] {comma day [to day]}
 *     hours = (closed | allDay | range {[comma] range} [closed]) [comment] | comment
 *     range = time to time [openEnd] | time openEnd
 *
 * A text is understood whole or not at all: the part that we skipped could be the exception.
 */
import { LRUCache } from 'lru-cache';
import { type Clock, clockOf, readRanges, type WrittenRange } from './times.ts';
import { type Token, tokenize } from './tokens.ts';
import {
  CLOSED,
  DAY_MINUTES,
  EVERY_DAY,
  HOLIDAY,
  OPEN,
  type Rule,
  type Span,
  statesFrom,
  UNKNOWN,
  type Week,
  weekOf,
} from './week.ts';

/** Shops share few distinct texts, and `isOpen` is asked for each shop of a page. */
const parsed = new LRUCache<string, { readonly week: Week | null }>({
  maxSize: 8 * 2 ** 20,
  sizeCalculation: ({ week }) => 1_500 + (week?.slots.length ?? 0),
  memoMethod: (text) => ({ week: read(text) ?? null }),
});

/** Null if the text is not understood. */
export function parseHours(text: string | null): Week | null {
  return text === null ? null : parsed.memo(text).week;
}

/** The days that a text such as "Mon-Fri" or "lundi" names, if it says nothing else. */
export function parseDays(text: string): readonly number[] | undefined {
  return new RuleReader(tokenize(text) ?? []).onlyDays();
}

/** Only OpenStreetMap's notation has days of two letters, or `||`. */
const NOTATION = /\b(mo|tu|we|th|fr|sa|su|ph)\b|\|\|/i;

function read(text: string): Week | undefined {
  const tokens = tokenize(text);
  const rules = tokens && new RuleReader(tokens).rules();
  if (!rules || rules.some((rule, at) => mayBeMeantToReplace(rule, rules.slice(0, at))))
    return undefined;
  const hasBreak = rules.some(({ state, spans }) => state === CLOSED && spans.length > 0);
  const week = weekOf(rules, hasBreak || NOTATION.test(text));
  // "Su off" does not say when the shop is open.
  const isClosedOn = (day: number): boolean =>
    rules.some(({ days, spans }) => days.includes(day) && spans.length === 0);
  const isShut =
    EVERY_DAY.every(isClosedOn) && week.slots.every((slot) => slot & CLOSED && !(slot & OPEN));
  return week.periods.length > 0 || isShut ? week : undefined;
}

/** "Mon-Sun 9:00-17:00, Sat 10:00-14:00" adds by the notation, but that is hardly what it means. */
function mayBeMeantToReplace(
  { days, spans, state, effect }: Rule,
  before: readonly Rule[],
): boolean {
  if (effect !== 'add' || state !== OPEN) return false;
  return days.some((day) => {
    const earlier = before.filter((rule) => rule.days.includes(day));
    if (earlier.length === 0) return false;
    const states = statesFrom(day, earlier, 1);
    const isWithin = (minute: number): boolean =>
      states[minute - 1] === OPEN && states[minute] === OPEN;
    return spans.some(({ start, end }) => isWithin(start) || isWithin(end));
  });
}

const ALL_DAY: readonly Span[] = [{ start: 0, end: DAY_MINUTES, isOpenEnded: false }];
const HOLIDAYS = EVERY_DAY.map((day) => day + HOLIDAY);

/** Each method consumes what it reads, and gives undefined if that is not what comes next. */
class RuleReader {
  readonly #tokens: readonly Token[];
  readonly #clock: Clock;
  #at = 0;

  constructor(tokens: readonly Token[]) {
    this.#tokens = tokens;
    this.#clock = clockOf(tokens.flatMap((token) => (token.kind === 'time' ? token.time : [])));
  }

  rules(): Rule[] | undefined {
    const rules: Rule[] = [];
    for (let effect: Rule['effect'] = 'add'; this.#at < this.#tokens.length; ) {
      if (this.#take('semicolon')) effect = 'replace';
      else if (this.#take('fallback')) effect = 'fill';
      else if (!this.#take('comma')) {
        const leading = this.#days();
        const hours = this.#hours();
        if (!hours) return undefined;
        const days = leading ?? this.#trailingDays();
        const isBreak = hours.state === CLOSED && hours.spans.length > 0;
        // It could be meant for the days before it, for the other days, or for all.
        if (!days && rules.length > 0 && !isBreak && effect !== 'fill') return undefined;
        rules.push({ ...hours, days: days ?? [...EVERY_DAY, ...HOLIDAYS], effect });
        if (effect === 'replace') effect = 'add';
      }
    }
    return rules;
  }

  onlyDays(): number[] | undefined {
    const days = this.#days();
    return this.#at === this.#tokens.length ? days : undefined;
  }

  #days(): number[] | undefined {
    const onHolidays = this.#take('onHolidays');
    if (!this.#sees('days')) return undefined;
    const days = new Set<number>();
    do {
      for (const day of this.#dayRange() ?? this.#take('days')?.days ?? []) days.add(day);
    } while (this.#sees('days') || (this.#sees('comma', 'days') && this.#take('comma')));
    // As in "Monday - 9:00-17:00".
    if (!this.#sees('to', 'days')) this.#take('to');
    const all = [...days].flatMap((day) => (day === HOLIDAY ? HOLIDAYS : [day, day + HOLIDAY]));
    return onHolidays ? all.filter((day) => day >= HOLIDAY) : all;
  }

  /** A range may pass the end of the week, as "Th-Mo" does. */
  #dayRange(): number[] | undefined {
    if (!this.#sees('days', 'to', 'days')) return undefined;
    const [first, last] = [this.#singleDayAt(0), this.#singleDayAt(2)];
    if (first === undefined || last === undefined || first === last) return undefined;
    this.#at += 3;
    return EVERY_DAY.slice(0, ((last - first + 7) % 7) + 1).map((step) => (first + step) % 7);
  }

  #singleDayAt(offset: number): number | undefined {
    const token = this.#tokens[this.#at + offset];
    const [day, second] = token?.kind === 'days' ? token.days : [];
    return second === undefined && day !== HOLIDAY ? day : undefined;
  }

  /** The days in "9am-5pm Mon-Fri". Those in "10:00-22:00 週一休" begin the next rule. */
  #trailingDays(): number[] | undefined {
    const start = this.#at;
    const days = this.#days();
    if (!(['time', 'closed', 'allDay'] as const).some((kind) => this.#sees(kind))) return days;
    this.#at = start;
    return undefined;
  }

  #hours(): Pick<Rule, 'spans' | 'state'> | undefined {
    const isTimed = this.#sees('time');
    const spans = isTimed ? this.#ranges() : this.#take('allDay') && ALL_DAY;
    if (isTimed && !spans) return undefined;
    // The "closed" in "9am-5pm closed Sundays" begins the next rule.
    const isClosed = (!spans || (isTimed && !this.#sees('closed', 'days'))) && this.#take('closed');
    const comment = this.#take('comment');
    if (isClosed) {
      return spans?.some(({ isOpenEnded }) => isOpenEnded)
        ? undefined
        : { spans: spans ?? [], state: CLOSED };
    }
    if (comment) return { spans: spans ?? ALL_DAY, state: comment.saysOpen ? OPEN : UNKNOWN };
    return spans && { spans, state: OPEN };
  }

  #ranges(): Span[] | undefined {
    const ranges: WrittenRange[] = [];
    do {
      const opens = this.#take('time');
      const closes = this.#sees('to', 'time') && this.#take('to') ? this.#take('time') : undefined;
      const isOpenEnded = Boolean(this.#take('openEnd'));
      if (!opens || !(closes || isOpenEnded)) return undefined;
      ranges.push({ opens: opens.time, closes: closes?.time, isOpenEnded });
    } while (this.#sees('time') || (this.#sees('comma', 'time') && this.#take('comma')));
    return readRanges(ranges, this.#clock);
  }

  #sees(...kinds: Token['kind'][]): boolean {
    return kinds.every((kind, offset) => this.#tokens[this.#at + offset]?.kind === kind);
  }

  #take<Kind extends Token['kind']>(kind: Kind): (Token & { kind: Kind }) | undefined {
    return this.#sees(kind) ? (this.#tokens[this.#at++] as Token & { kind: Kind }) : undefined;
  }
}
