/** Splits opening hours, in any of the notations that we know, into tokens that they all share. */
import { EVERY_DAY, HOLIDAY } from './week.ts';

/** A time of day as it was written. `times.ts` decides what it means. */
export interface WrittenTime {
  readonly hour: number;
  readonly minute: number | undefined;
  readonly meridiem: 'am' | 'pm' | undefined;
  /** A leading zero shows that the clock has 24 hours. */
  readonly isPadded: boolean;
}

export type Token =
  /** Monday is 0. `HOLIDAY` stands for every public holiday. */
  | { readonly kind: 'days'; readonly days: readonly number[] }
  | { readonly kind: 'time'; readonly time: WrittenTime }
  | { readonly kind: 'to' | 'comma' | 'semicolon' | 'fallback' | 'closed' | 'allDay' | 'openEnd' }
  /** A remark, which may make the hours depend on anything. */
  | { readonly kind: 'comment'; readonly saysOpen?: true }
  /** The "PH" in "PH Mo-Fr", which means the holidays that fall on those days. */
  | { readonly kind: 'onHolidays' };

const ENGLISH_DAYS = [
  'mo|mon|mondays?',
  'tu|tues?|tuesdays?',
  'we|weds?|wednesdays?',
  'th|thu|thurs?|thursdays?',
  'fr|fri|fridays?',
  'sa|sat|saturdays?',
  'su|sun|sundays?',
];
/** Only in full, since their abbreviations clash: `Do`, `Ma`. */
const OTHER_DAYS = [
  'montag|lunes|lundi|lunedì|maandag|segunda-feira',
  'dienstag|martes|mardi|martedì|dinsdag|terça-feira',
  'mittwoch|miércoles|mercredi|mercoledì|woensdag|quarta-feira',
  'donnerstag|jueves|jeudi|giovedì|donderdag|quinta-feira',
  'freitag|viernes|vendredi|venerdì|vrijdag|sexta-feira',
  'samstag|sonnabend|sábado|samedi|sabato|zaterdag',
  'sonntag|domingo|dimanche|domenica|zondag',
];
const CHINESE_DAYS = '一二三四五六日';
const JAPANESE_DAYS = '月火水木金土日';
const KOREAN_DAYS = '월화수목금토일';
const WEEK = '(?:[週周]|星期|禮拜|礼拜)';

type Read = (match: RegExpExecArray) => Token[] | undefined;

const days = (list: readonly number[]): Token[] => [{ kind: 'days', days: list }];
/** `\b` would not end a word before a digit, as in "mon9-17". */
const word = (choices: string): string => `(?:${choices})(?![a-z])\\.?`;

const HOLIDAYS = word('ph|(?:public |bank )?holidays?');
const ENGLISH_DAY = word(ENGLISH_DAYS.join('|'));

/** The first pattern that matches wins. */
const PATTERNS = (
  [
    [
      `24/7|${word('24 ?(?:hours|hrs|h)|all day')}|24 ?(?:小[時时]|時間)|全天`,
      () => [{ kind: 'allDay' }],
    ],
    [`${word('closed|off')}|定休日?|(?:公休|店休|休息|休假|休業|休み|休)(?!日)`, closed],
    [
      `${word('daily|every ?day|all (?:days|week)')}|每[天日]|毎日|(?:年中|全年)?[無无]休`,
      () => days(EVERY_DAY),
    ],
    [`${word('(?:week|work) ?days?')}|平日`, () => days([0, 1, 2, 3, 4])],
    [`${word('week ?ends?')}|[週周]末`, () => days([5, 6])],
    // "Sa Su PH" is meant as a list, but by the notation it is not one.
    [`(?<=(?<![a-z])${ENGLISH_DAY} )${word('ph')}`, () => undefined],
    [`${HOLIDAYS} (?=${ENGLISH_DAY})`, () => [{ kind: 'onHolidays' }]],
    [`${HOLIDAYS}|祝日?`, () => days([HOLIDAY])],
    ...ENGLISH_DAYS.map((names, day): [string, Read] => [word(names), () => days([day])]),
    ...OTHER_DAYS.map((names, day): [string, Read] => [word(names), () => days([day])]),
    [`${WEEK}天`, () => days([6])],
    [`([${JAPANESE_DAYS}])曜日?`, ([, name]) => days([JAPANESE_DAYS.indexOf(name as string)])],
    // Right after a number, as in 1-15日, these three are parts of a date.
    [
      `(?<!\\d)([${KOREAN_DAYS}])(?:요일)?`,
      ([, name]) => days([KOREAN_DAYS.indexOf(name as string)]),
    ],
    [`(?<!\\d)[${JAPANESE_DAYS.slice(0, -1)}][${JAPANESE_DAYS}]*`, ([run]) => japaneseDays(run)],
    [`(?:${WEEK}|(?<!\\d))([${CHINESE_DAYS}]+)`, ([, run]) => chineseDays(run as string)],
    [word('noon'), () => twelve('pm')],
    [word('midnight'), () => twelve('am')],
    [`(\\d\\d?)(?:[:.](\\d\\d)(?::00)?)?(?!\\d)(?: ?${word('([ap])(?:\\.? ?m)?')})?`, time],
    [`[\\p{Pd}~−至到]|${word('to|through|thru|until')}`, () => [{ kind: 'to' }]],
    ['\\|\\|', () => [{ kind: 'fallback' }]],
    ['\\+', () => [{ kind: 'openEnd' }]],
    // With the word "open", a remark no longer casts doubt on the hours.
    ['open ?"[^"]*"', () => [{ kind: 'comment', saysOpen: true }]],
    [`"[^"]*"|${word('unknown')}(?: ?"[^"]*")?`, () => [{ kind: 'comment' }]],
    [`[,、・&/|\\n]|${word('and')}`, () => [{ kind: 'comma' }]],
    [';', () => [{ kind: 'semicolon' }]],
    // These add nothing. A period that closes before it opens ends on the next day (翌) anyway.
    [`[\\s:']|"$|${word('open|from|on')}|[營营営][業业]|翌日?|次日`, () => []],
  ] satisfies [string, Read][]
).map(([source, read]): [RegExp, Read] => [new RegExp(source, 'uy'), read]);

/** Undefined if any part of the text is not a token. */
export function tokenize(written: string): Token[] | undefined {
  // NFKC turns full-width digits and punctuation, and narrow spaces, into ASCII.
  const text = written.normalize('NFKC').toLowerCase().replace(/ +/g, ' ');
  const tokens: Token[] = [];
  for (let at = 0; at < text.length; ) {
    const next = tokensAt(text, at);
    if (!next?.tokens) return undefined;
    tokens.push(...next.tokens);
    at = next.end;
  }
  return tokens;
}

function tokensAt(text: string, at: number): { tokens: ReturnType<Read>; end: number } | undefined {
  for (const [pattern, read] of PATTERNS) {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) return { tokens: read(match), end: pattern.lastIndex };
  }
  return undefined;
}

function closed(): Token[] {
  return [{ kind: 'closed' }];
}

function japaneseDays(run: string): Token[] {
  return days([...run].map((name) => JAPANESE_DAYS.indexOf(name)));
}

/** 六日 and 一三五 are lists. 三日 may be one too, or a range that has lost its dash. */
function chineseDays(run: string): Token[] | undefined {
  const list = [...run].map((name) => CHINESE_DAYS.indexOf(name));
  const [first = 0, second] = list;
  return list.length === 2 && second !== (first + 1) % 7 ? undefined : days(list);
}

function twelve(meridiem: 'am' | 'pm'): Token[] {
  return [{ kind: 'time', time: { hour: 12, minute: 0, meridiem, isPadded: false } }];
}

function time([, hour = '', minute, letter]: RegExpExecArray): Token[] {
  const written: WrittenTime = {
    hour: Number(hour),
    minute: minute === undefined ? undefined : Number(minute),
    meridiem: letter === undefined ? undefined : letter === 'a' ? 'am' : 'pm',
    isPadded: hour.startsWith('0'),
  };
  return [{ kind: 'time', time: written }];
}
