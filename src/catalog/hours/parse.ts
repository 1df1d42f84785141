/**
 * Understands opening hours as people and OpenStreetMap write them. A text is a list of rules, and
 * a rule gives some days their times, or closes them:
 *
 *     rule  = days hours | hours days | hours
 *     days  = day [to day] {comma day [to day]}
 *     hours = closed | allDay | time to time {[comma] time to time}
 *
 * A text is understood whole or not at all: the part that we skipped could be the exception.
 */
import { LRUCache } from 'lru-cache';
import { type Clock, clockOf, readRanges, type WrittenRange } from './times.ts';
import { EVERY_DAY, type Token, tokenize } from './tokens.ts';
import { DAY_MINUTES, type Period, type Span } from './week.ts';

interface Rule {
  /** Undefined if the rule names no days. */
  readonly days: readonly number[] | undefined;
  /** None, if it closes its days. */
  readonly spans: readonly Span[];
  /** After a semicolon, a rule replaces what its days had. Otherwise it adds to that. */
  readonly replaces: boolean;
}

/** Shops share few distinct texts, and `isOpen` is asked for each shop of a page. */
const parsed = new LRUCache<string, { readonly periods: readonly Period[] | null }>({
  max: 4_000,
  memoMethod: (text) => {
    const tokens = tokenize(text);
    const rules = tokens && new RuleReader(tokens).rules();
    return { periods: (rules && applyRules(rules)) ?? null };
  },
});

/** The periods in order of day and time, none if always closed, or null if it is not understood. */
export function parseHours(text: string | null): readonly Period[] | null {
  return text === null ? null : parsed.memo(text).periods;
}

function applyRules(rules: readonly Rule[]): Period[] | undefined {
  const week = new Map<number, readonly Span[]>();
  for (const [index, { days, spans, replaces }] of rules.entries()) {
    // It could be meant for the days before it, for the other days, or for all.
    if (!days && index > 0) return undefined;
    for (const day of days ?? EVERY_DAY) {
      const earlier = replaces || spans.length === 0 ? [] : (week.get(day) ?? []);
      const kept = earlier.filter((old) => !spans.some((span) => covers(span, old)));
      // "Mon-Sun 9:00-17:00, Sat 10:00-14:00" adds by the notation, but may be meant to replace.
      if (kept.some((old) => spans.some((span) => overlap(span, old)))) return undefined;
      week.set(day, [...kept, ...spans]);
    }
  }
  const periods = EVERY_DAY.flatMap((day) =>
    (week.get(day) ?? []).map((span) => ({ day, ...span })).sort((a, b) => a.start - b.start),
  );
  // "Su off" does not say when the shop is open.
  return periods.length > 0 || week.size === EVERY_DAY.length ? periods : undefined;
}

const covers = (a: Span, b: Span): boolean => a.start <= b.start && a.end >= b.end;
const overlap = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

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
    for (let replaces = false; this.#at < this.#tokens.length; ) {
      if (this.#take('semicolon')) replaces = true;
      else if (!this.#take('comma')) {
        const leading = this.#days();
        const spans = this.#hours();
        if (!spans) return undefined;
        rules.push({ days: leading ?? this.#trailingDays(), spans, replaces });
        replaces = false;
      }
    }
    return rules;
  }

  #days(): number[] | undefined {
    if (!this.#sees('days')) return undefined;
    const days = new Set<number>();
    do {
      for (const day of this.#dayRange() ?? this.#take('days')?.days ?? []) days.add(day);
    } while (this.#sees('days') || (this.#sees('comma', 'days') && this.#take('comma')));
    // As in "Monday - 9:00-17:00".
    if (!this.#sees('to', 'days')) this.#take('to');
    return [...days];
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
    return token?.kind === 'days' && token.days.length === 1 ? token.days[0] : undefined;
  }

  /** The days in "9am-5pm Mon-Fri". Those in "10:00-22:00 週一休" begin the next rule. */
  #trailingDays(): number[] | undefined {
    const start = this.#at;
    const days = this.#days();
    if (!this.#sees('time') && !this.#sees('closed') && !this.#sees('allDay')) return days;
    this.#at = start;
    return undefined;
  }

  #hours(): Span[] | undefined {
    if (this.#take('closed')) return [];
    if (this.#take('allDay')) return [{ start: 0, end: DAY_MINUTES }];
    const ranges: WrittenRange[] = [];
    do {
      const [opens, to, closes] = [this.#take('time'), this.#take('to'), this.#take('time')];
      if (!opens || !to || !closes) return undefined;
      ranges.push([opens.time, closes.time]);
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
