/** Decides which minutes of the day a range such as "6-10PM" or "19:00–1:00" stands for. */
import type { WrittenTime } from './tokens.ts';
import { DAY_MINUTES, type Span } from './week.ts';

export type WrittenRange = readonly [opens: WrittenTime, closes: WrittenTime];

/** What the whole text shows of the writer's clock. */
export type Clock = '12-hour' | '24-hour' | 'unknown';

const HALF_DAY_MINUTES = DAY_MINUTES / 2;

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
    // In "9:00-5:00" and in "9:00-12:00, 1:00-5:00", a PM may have been left out.
    const isDoubtful =
      clock === 'unknown' &&
      span &&
      (span.end > DAY_MINUTES || span.start < (spans.at(-1)?.end ?? 0));
    if (!span || isDoubtful) return undefined;
    spans.push(span);
  }
  return spans;
}

function readRange([opens, closes]: WrittenRange, clock: Clock): Span | undefined {
  const isBare = (time: WrittenTime): boolean => !time.meridiem && !needs24Hours(time);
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
function spanOf(start: number | undefined, closes: number | undefined): Span | undefined {
  if (start === undefined || closes === undefined || start >= DAY_MINUTES) return undefined;
  const end = closes > start ? closes : closes + DAY_MINUTES;
  return end - start <= DAY_MINUTES ? { start, end } : undefined;
}
