import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseHours } from '../../src/catalog/hours/parse.ts';
import { formatTime, isOpenAt } from '../../src/catalog/hours/week.ts';
import { OPEN_HOURS } from '../../src/catalog/seed/vocabulary.ts';

const DAYS = ['Mo', 'Tu', 'We', 'Th', 'Fr', 'Sa', 'Su'];
const ALL = DAYS.join('');

/** Each distinct period once, after the days that have it: `MoTu 09:00-17:00`. */
function summary(text: string) {
  const periods = parseHours(text)?.periods;
  if (!periods) return null;
  const days = new Map<string, string>();
  for (const { day, start, end } of periods) {
    const times = `${formatTime(start)}-${formatTime(end)}`;
    days.set(times, (days.get(times) ?? '') + DAYS[day]);
  }
  return [...days].map(([times, names]) => `${names.replace(ALL, 'all')} ${times}`).join(', ');
}

describe('understands', () => {
  it.each([
    ['Mo-Fr 09:00-14:00,17:00-20:00; Su off', 'MoTuWeThFr 09:00-14:00, MoTuWeThFr 17:00-20:00'],
    ['Th-Mo 18:00-02:00', 'MoThFrSaSu 18:00-02:00'],
    ['Mo,We,Fr-Sa 08:00-12:00;', 'MoWeFrSa 08:00-12:00'],
    ['Mo-We 09:00-18:00; Tu 10:00-12:00; We off', 'Mo 09:00-18:00, Tu 10:00-12:00'],
    ['Mo-Tu 08:00-12:00, Tu 14:00-18:00', 'MoTu 08:00-12:00, Tu 14:00-18:00'],
    ['Mo-Tu 10:00-20:00, Tu 10:00-22:00', 'Mo 10:00-20:00, Tu 10:00-22:00'],
    ['Sa 09:00-21:00; Su,PH 10:00-21:00; PH off', 'Sa 09:00-21:00, Su 10:00-21:00'],
    ['Mo-Tu 08:00-17:00; Tu 12:00-13:00 off', 'Mo 08:00-17:00, Tu 08:00-12:00, Tu 13:00-17:00'],
    ['Mo 10:00-19:00; PH Mo-Fr off', 'Mo 10:00-19:00'],
    ['Mo 08:00-18:00; PH Su 10:00-12:00', 'Mo 08:00-18:00'],
    ['Mo 08:00-18:00 || Mo-Su off', 'Mo 08:00-18:00'],
    ['Mo 08:00-18:00; Tu "10:00-12:00"; We off "Th 10:00-12:00"', 'Mo 08:00-18:00'],
    ['週一 6:30–13:30"', 'Mo 06:30-13:30'],
    ['Montag-Dienstag 9:00-18:00, sábado 10:00-14:00', 'MoTu 09:00-18:00, Sa 10:00-14:00'],
    ['월-화요일 10:00-22:00', 'MoTu 10:00-22:00'],
    ['18:00+', 'all 18:00-21:00'],
    ['9am-5pm closed weekdays', 'SaSu 09:00-17:00'],
    ['closed "temporarily"', ''],
    ['24/7', 'all 00:00-00:00'],
    ['24/7; Tu-Su off', 'Mo 00:00-00:00'],
    ['00:00-00:00', 'all 00:00-00:00'],
    ['00:00-24:00', 'all 00:00-00:00'],
    ['Fr 18:00-26:00', 'Fr 18:00-02:00'],
    [' 9:00 - 21:30', 'all 09:00-21:30'],
    ['7:00-11:00', 'all 07:00-11:00'],
    ['11:00-14:00 17:00-22:00', 'all 11:00-14:00, all 17:00-22:00'],
    ['Mo 9-18', 'Mo 09:00-18:00'],
    ['9AM-10PM', 'all 09:00-22:00'],
    ['6-10PM', 'all 18:00-22:00'],
    ['11-2PM', 'all 11:00-14:00'],
    ['9-9pm', 'all 09:00-21:00'],
    ['6-2am', 'all 18:00-02:00'],
    ['12:00 – 2:30 PM, 5:00 – 12:00 AM', 'all 12:00-14:30, all 17:00-00:00'],
    ['noon to midnight daily', 'all 12:00-00:00'],
    ['Tue-Sun 11am-9pm', 'TuWeThFrSaSu 11:00-21:00'],
    ['9 a.m. - 5 p.m. Sat & Sun', 'SaSu 09:00-17:00'],
    ['9am-5pm, closed on weekdays', 'SaSu 09:00-17:00'],
    ['Open 24 hours', 'all 00:00-00:00'],
    ['Closed', ''],
    ['Monday: 8:00\u202fAM\u2009–\u20095:00\u202fPM', 'Mo 08:00-17:00'],
    [
      'Monday: Closed\r\nTuesday: Open 24 hours\r\nFriday - 1-3 PM',
      'Tu 00:00-00:00, Fr 13:00-15:00',
    ],
    ['週一–五 12:00–23:00、週六 休', 'MoTuWeThFr 12:00-23:00'],
    ['週一、二休息，週三–四、日 19:00–2:00', 'WeThSu 19:00-02:00'],
    ['週六–日 12:00–16:30、17:30–22:00', 'SaSu 12:00-16:30, SaSu 17:30-22:00'],
    ['週一 10:30–1:00、週二三 13:00–18:00', 'Mo 10:30-01:00, TuWe 13:00-18:00'],
    ['星期六至星期天 10:00-次日02:00', 'SaSu 10:00-02:00'],
    ['10:00-22:00 周一至周五休息', 'SaSu 10:00-22:00'],
    ['11:00～20:00', 'all 11:00-20:00'],
    ['１１：００～２０：００', 'all 11:00-20:00'],
    ['月曜日〜火曜日 11:00〜20:00 土日祝 10:00〜25:00', 'MoTu 11:00-20:00, SaSu 10:00-01:00'],
    ['24小時營業', 'all 00:00-00:00'],
  ])('%j', (text, expected) => expect(summary(text)).toBe(expected));

  it("all of the sample shops' hours", () => {
    for (const text of OPEN_HOURS) expect(parseHours(text), text).not.toBeNull();
  });
});

describe('does not guess at', () => {
  it.each([
    '',
    ' ; ',
    'Mo-Sa',
    'Su off',
    'PH 10:00-14:00',
    '9-5',
    '9:00-5:00',
    '9:00-12:00, 1:00-5:00',
    '9am-5',
    '11:00-2:00, 5-10PM',
    '13pm-15pm',
    '09:60-18:00',
    '24:00-02:00',
    '09:00-34:00',
    '5:00+',
    '"Mo-Fr 09:00-18:00"',
    'Mo-Su 09:00-18:00; Sa Su PH off',
    '0900-1800',
    '2024-01-15',
    '1-15日',
    '1-15일',
    'Mo-Mo 09:00-18:00',
    'weekdays-Su 09:00-18:00',
    'Mo-Fr 09:00-18:00; Aug off',
    'Mo-Fr 09:00-18:00; SH off',
    'Mo[1] 09:00-18:00',
    'Mo-Fr 09:00-18:00 "by appointment"',
    'Mo-Fr 09:00-18:00 off',
    'Mo-Fr 09:00-12:00; 14:00-18:00',
    'Mon-Sun 9:00-17:00, Sat 10:00-14:00',
    'sunrise-sunset',
    'Temporarily closed',
    '週三日 13:00–21:00',
    '休日 10:00-17:00',
    '11:00～20:00（L.O.19:30）',
  ])('%j', (text) => expect(parseHours(text)).toBeNull());
});

it('reads any week back from each notation, and is open for exactly its minutes', () => {
  const twelveHour = (minutes: number) =>
    `${Math.floor(minutes / 60) % 12 || 12}${formatTime(minutes).slice(2)} ${minutes % 1440 < 720 ? 'AM' : 'PM'}`;
  const english = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');
  const notations = [
    { day: (day: number) => DAYS[day], time: formatTime, off: 'off', between: '; ' },
    { day: (day: number) => `${english[day]}:`, time: twelveHour, off: 'Closed', between: '\n' },
    {
      day: (day: number) => `週${'一二三四五六日'[day]}`,
      time: formatTime,
      off: '休',
      between: '、',
    },
  ];
  const span = fc
    .tuple(fc.nat(1439), fc.integer({ min: 1, max: 1440 }))
    .map(([start, length]) => ({ start, end: start + length, isOpenEnded: false }));
  const weeks = fc.array(fc.option(span), { minLength: 7, maxLength: 7 });
  fc.assert(
    fc.property(weeks, fc.constantFrom(...notations), fc.nat(10_079), (week, notation, minute) => {
      const { day, time, off, between } = notation;
      const text = week
        .map((it, at) => `${day(at)} ${it ? `${time(it.start)}-${time(it.end)}` : off}`)
        .join(between);
      const periods = week.flatMap((it, at) => (it ? { day: at, ...it } : []));
      expect(parseHours(text)?.periods).toEqual(periods);
      const open = periods.some(({ day, start, end }) =>
        [minute, minute + 10_080].some((at) => at >= day * 1440 + start && at < day * 1440 + end),
      );
      // The week that began on 5 January 1970. A semicolon leaves the small hours in doubt.
      const parsed = parseHours(text);
      const answer = parsed && isOpenAt(parsed, 4 * 1440 + minute);
      expect(between === '; ' && open ? (answer ?? true) : answer).toBe(open);
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('gives null or valid periods for any mix of its own words', () => {
  const words =
    'Mo Su PH - , ; 9 12 09:00 24:00 30:00 pm am off 24/7 + || "x" 週 日 休 daily'.split(' ');
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 7 }), (parts) => {
      for (const { start, end } of parseHours(parts.join(' '))?.periods ?? []) {
        expect(start >= 0 && start < 1440 && end > start && end <= start + 1440).toBe(true);
      }
    }),
    { seed: 1, numRuns: 5_000 },
  );
});
