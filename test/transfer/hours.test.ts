import { expect, it } from 'vitest';
import { jsonLines, read, readColumn } from './reading.ts';

const readHours = (hours: unknown) => read(jsonLines({ name: 'Fig', hours }), { format: 'jsonl' });
const period = (day: number, hour: number, lastDay: number, lastHour: number) => ({
  open: { day, hour, minute: 0 },
  close: { day: lastDay, hour: lastHour, minute: 0 },
});

it.each<[unknown, string]>([
  [{ weekdays: '9:00-17:00', weekends: '10:00-14:00' }, 'Mo-Fr 09:00-17:00; Sa-Su 10:00-14:00'],
  [{ 'Mon-Fri': '9:00-17:00', 'Sat & Sun': 'closed' }, 'Mo-Fr 09:00-17:00; Sa-Su closed'],
  [{ 'Sat to Mon': '9:00-17:00' }, 'Mo 09:00-17:00; Sa-Su 09:00-17:00'],
  [{ Sunday: 'off', daily: '9:00-17:00' }, 'Mo-Sa 09:00-17:00; Su off'],
  [{ Montag: ['9:00-12:00', '14:00-18:00'] }, 'Mo 09:00-12:00,14:00-18:00'],
  [{ tue: { open: '9:00', close: '17:00' }, holidays: 'off' }, 'Tu 09:00-17:00; PH off'],
  [{ mon: ['09:00', '17:00'], sun: false }, 'Mo 09:00-17:00; Su off'],
  [
    {
      mon: [
        ['9:00', '12:00'],
        ['13:00', '17:00'],
      ],
    },
    'Mo 09:00-12:00,13:00-17:00',
  ],
  [{ mon: { open: 900, close: 1700 }, sun: { open: null, close: '' } }, 'Mo 09:00-17:00'],
  [
    [
      {
        dayOfWeek: ['https://schema.org/Monday', 'Tuesday'],
        opens: '09:00:00',
        closes: '17:00:00',
      },
    ],
    'Mo-Tu 09:00-17:00',
  ],
  [[{ day: 'lundi', open: '09:00', close: '17:00' }], 'Mo 09:00-17:00'],
  [[{ open: [{ day: 0, start: '0900', end: '1700' }], is_open_now: true }], 'Mo 09:00-17:00'],
  [{ periods: [period(0, 18, 1, 2)] }, 'Su 18:00-02:00'],
  [{ periods: [{ open: { day: 0, time: '0000' } }] }, 'Mo-Su 00:00-24:00'],
  [{ weekday_text: ['Monday: 9:00 AM – 5:00 PM'] }, 'Monday: 9:00 AM – 5:00 PM'],
  [{ weekdayDescriptions: ['maanantai: klo 9'], periods: [period(1, 9, 1, 17)] }, 'Mo 09:00-17:00'],
])('writes out %j, in JSON or in a cell', async (hours, openHours) => {
  const expected = { shops: [{ openHours }], notes: [] };
  expect(await readHours(hours)).toMatchObject(expected);
  expect(await readColumn('hours', [JSON.stringify(hours)])).toMatchObject(expected);
});

it('reads hours as Python prints them, and from two columns', async () => {
  const { shops } = await readColumn('hours', ["{'Monday': '9:0-17:0', 'Sunday': None}"]);
  expect(shops[0].openHours).toBe('Mo 09:00-17:00');
  const table = await read('name,open_time,close_time\nFig,09:00,17:00');
  expect(table.shops[0].openHours).toBe('09:00-17:00');
});

it.each(['Monday,Tuesday,Sat,Sun', 'hours.Monday,hours.Tuesday,sat_hours,Opening hours: Sunday'])(
  'reads hours from the columns %s',
  async (days) => {
    const { shops, notes } = await read(`name,${days}\nFig,9:0-17:0,9:0-17:0,N/A,closed\nOak,,,,`);
    expect(shops.map(({ openHours }) => openHours)).toEqual(['Mo-Tu 09:00-17:00; Su closed', null]);
    expect(notes).toEqual([]);
  },
);

it('does not take figures by day for hours', async () => {
  expect((await read('name,Monday,Tuesday\nFig,24,130')).shops).toEqual([{ name: 'Fig' }]);
});

it.each(['summer', 'wedding', 'Mon-Xyz'])('reports the key %s, and guesses no day', async (key) => {
  const { shops, notes } = await readHours({ [key]: '9:00-17:00' });
  expect(shops[0].openHours).toBe(`${key} 09:00-17:00`);
  expect(notes).toEqual([
    `hours under a key that names no days, kept as text: "${key}"`,
    expect.stringContaining('hours that are not understood'),
  ]);
});

it('keeps the text of a cell whose JSON is no week', async () => {
  expect((await readColumn('hours', ['[[9, 17]]'])).shops[0].openHours).toBe('[[9, 17]]');
});
