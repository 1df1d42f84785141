/** Holds the parser against opening_hours.js, the reference for OpenStreetMap's notation. */
import fc from 'fast-check';
import OpeningHours from 'opening_hours';
import { expect, it } from 'vitest';
import { holidayStates, loadCalendars } from '../../src/catalog/hours/holidays.ts';
import { parseHours } from '../../src/catalog/hours/parse.ts';
import { formatTime, isOpenAt } from '../../src/catalog/hours/week.ts';

const BERLIN = { lat: 52.52, lon: 13.4, address: { country_code: 'de', state: 'Berlin' } };

const day = fc.constantFrom('Mo', 'Tu', 'We', 'Th', 'Fr', 'Sa', 'Su');
const listOf = (item: fc.Arbitrary<string>) =>
  fc.array(item, { minLength: 1, maxLength: 2 }).map((items) => items.join());
const weekdays = listOf(
  fc.oneof(
    day,
    fc.tuple(day, day).map((ends) => ends.join('-')),
  ),
);
const days = fc
  .tuple(
    fc.constantFrom('_', '_', '_', '_', 'Mo-Su', 'PH', 'PH _', 'PH,_', '_,PH', '_ PH', ''),
    weekdays,
  )
  .map(([form, names]) => form.replace('_', names));
const time = fc.nat(47).map((halves) => formatTime(halves * 30));
const range = fc
  .tuple(time, time, fc.nat(11))
  .map(
    ([from, to, form]) =>
      [`${from}+`, `${from}-${to}+`, `${from}-24:00`, `${from}-${to}`][form] ??
      [from, to].sort().join('-'),
  );
const hours = fc
  .tuple(
    fc.constantFrom(
      '_',
      '_',
      '_',
      '_',
      '_',
      'off',
      'off "x"',
      '_ off',
      '_ "Mo off"',
      '_ open "x"',
      '_ unknown',
      '"10:00-12:00"',
    ),
    listOf(range),
  )
  .map(([form, ranges]) => form.replace('_', ranges));
const texts = fc
  .array(fc.tuple(fc.constantFrom('; ', '; ', '; ', ', ', ' || '), days, hours), {
    minLength: 1,
    maxLength: 4,
  })
  .map((rules) =>
    rules.map(([joint, ...rule], at) => (at ? joint : '') + rule.join(' ').trim()).join(''),
  );

/** Times in eleven days with three holidays, two of them in a row. */
const FIRST = Date.UTC(2027, 11, 23) / 60_000;
const MINUTES = Array.from({ length: 11 * 48 }, (_, slot) => FIRST + slot * 30 + 7).filter(
  (_, slot) => slot % 5 === 0,
);

/** It refuses a few texts, such as one whose open end would last into a third day. */
function oracleOf(text: string) {
  try {
    return new OpeningHours(text, BERLIN as never);
  } catch {
    return undefined;
  }
}

it('agrees with opening_hours.js, or says null', async () => {
  await loadCalendars();
  const answers = { known: 0, all: 0 };
  fc.assert(
    fc.property(texts, (text) => {
      const week = parseHours(text);
      const oracle = week && oracleOf(text);
      if (!oracle) return;
      for (const minute of MINUTES) {
        const ours = isOpenAt(week, minute, week.hasHolidayRules ? holidayStates('DE', minute) : 1);
        answers.all += 1;
        if (ours === null) continue;
        answers.known += 1;
        // It reads a date by the clock of this process.
        const local = new Date(minute * 60_000).toISOString().slice(0, 16);
        const state = oracle.getIterator(new Date(local));
        const theirs = state.getUnknown() ? null : state.getState();
        // It calls all of an open end unknown or closed, where we take its first hours as open.
        if (ours && text.includes('+')) continue;
        if (ours !== theirs) throw new Error(`At ${local} we say ${ours}, and it says ${theirs}.`);
      }
    }),
    { seed: 1, numRuns: 4_000 },
  );
  expect(answers.all).toBeGreaterThan(1_000 * MINUTES.length);
  expect(answers.known / answers.all).toBeGreaterThan(0.8);
});
