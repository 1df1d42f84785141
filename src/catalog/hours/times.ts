/** Decides which minutes of the day a range such as "6-10PM" or "19:00–1:00" stands for. */
import type { WrittenTime } from './tokens.ts';
import { DAY_MINUTES, type Span } from './week.ts';

export interface WrittenRange {
  readonly opens: WrittenTime;
  /** Undefined in "17:30+". */
  readonly closes: WrittenTime | undefined;
  readonly isOpenEnded: boolean;
}

type Minutes = Pick<Span, 'start' | 'end'>;

/** What the whole text shows of the writer's clock. */
export type Clock = '12-hour' | '24-hour' | 'unknown';

const HALF_DAY_MINUTES = DAY_MINUTES / 2;
/** How long a shop that gives no closing time is taken to be open. */
const LEAST_OPEN_MINUTES = 3 * 60;

export function clockOf(times: readonly WrittenTime[]): Clock {
  if (times.some(({ meridiem }) => meridiem)) return '12-hour';
  return times.some(needs24Hours) ? '24-hour' : 'unknown';
}

function needs24Hours({ hour, isPadded }: WrittenTime): boolean {
  return hour > 12 || isPadded;
}

/** The ranges of one rule. Undefined if any is impossible, or could be read in two ways. */
export function readRanges(ranges: readonly WrittenRange[], clock: Clock): Span[] | undefined {
  const spans: Span[] = [];
  for (const range of ranges) {
    const span = readRange(range, clock);
    if (!span || (!range.closes && range !== ranges.at(-1))) return undefined;
    const goesBack = span.start < (spans.at(-1)?.end ?? 0);
    // In "9:00-5:00" and in "9:00-12:00, 1:00-5:00", a PM may have been left out.
    if (clock === 'unknown' && (goesBack || span.end > DAY_MINUTES)) return undefined;
    if (goesBack && ranges.some(({ isOpenEnded }) => isOpenEnded)) return undefined;
    spans.push({ ...span, isOpenEnded: range.isOpenEnded });
  }
  return spans;
}

function readRange({ opens, closes }: WrittenRange, clock: Clock): Minutes | undefined {
  const isBare = (time: WrittenTime): boolean => !time.meridiem && !needs24Hours(time);
  if (!closes) {
    const start =
      isBare(opens) && (clock === '12-hour' || opens.hour < 10) ? undefined : minutesOf(opens);
    return spanOf(start, (start ?? 0) + LEAST_OPEN_MINUTES);
  }
  if (isBare(opens) && closes.meridiem) {
    // "6-10PM" and "11-2PM": it opens at the last such time before it closes.
    const end = minutesOf(closes);
    const readings = (['am', 'pm'] as const).map((meridiem) =>
      spanOf(minutesOf({ ...opens, meridiem }), end),
    );
    return readings.find((each) => each && each.end - each.start <= HALF_DAY_MINUTES);
  }
  if (isBare(closes) && opens.meridiem) return undefined;
  if (isBare(opens) && isBare(closes)) {
    const lacksMinutes = opens.minute === undefined || closes.minute === undefined;
    if (clock === '12-hour' || lacksMinutes) return undefined;
  }
  return spanOf(minutesOf(opens), minutesOf(closes));
}

function minutesOf({ hour, minute = 0, meridiem }: WrittenTime): number | undefined {
  if (minute > 59 || (meridiem && hour > 12)) return undefined;
  return (meridiem ? (hour % 12) + (meridiem === 'pm' ? 12 : 0) : hour) * 60 + minute;
}

/** A closing time may be on the next day, written either as "02:00" or as "26:00". */
function spanOf(start: number | undefined, closes: number | undefined): Minutes | undefined {
  if (start === undefined || closes === undefined || start >= DAY_MINUTES) return undefined;
  const end = closes > start ? closes : closes + DAY_MINUTES;
  return end - start <= DAY_MINUTES ? { start, end } : undefined;
}
