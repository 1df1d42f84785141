import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startTestServer, type TestServer } from '../support/server.ts';

const MADRID = { latitude: 40.4168, longitude: -3.7038 };
const BERLIN = { latitude: 52.52, longitude: 13.405 };
const TAIPEI = { latitude: 25.033, longitude: 121.5654 };

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.close());

async function data(query: string, variables?: object) {
  const { data, errors } = await server.graphql(query, variables, { token: true });
  expect(errors).toBeUndefined();
  return data;
}

async function create(input: object): Promise<string> {
  const { createShop } = await data(
    'mutation ($input: CreateShopInput!) { createShop(input: $input) { shop { id } } }',
    { input: { name: 'Shop', ...input } },
  );
  return createShop.shop.id;
}

async function isOpen(id: string, at: string): Promise<boolean | null> {
  const { shop } = await data(
    'query ($id: ID!, $at: DateTime) { shop(id: $id) { isOpen(at: $at) } }',
    { id, at },
  );
  return shop.isOpen;
}

describe('hours', () => {
  it.each([
    [
      'Su 18:00-02:00; Mo 00:00-24:00',
      [
        { day: 'MONDAY', opens: '00:00', closes: '00:00' },
        { day: 'SUNDAY', opens: '18:00', closes: '02:00' },
      ],
    ],
    ['Closed', []],
    ['when the owner is in', null],
    [null, null],
  ])('of %s', async (openHours, hours) => {
    const id = await create({ openHours });
    const { shop } = await data(`{ shop(id: ${id}) { openHours hours { day opens closes } } }`);
    expect(shop).toEqual({ openHours, hours });
  });
});

it('says which periods have an open end', async () => {
  const id = await create({ openHours: 'Fr 09:00-17:00; Sa 18:00-23:00+' });
  expect((await data(`{ shop(id: ${id}) { hours { closes isOpenEnded } } }`)).shop.hours).toEqual([
    { closes: '17:00', isOpenEnded: false },
    { closes: '23:00', isOpenEnded: true },
  ]);
});

describe('being open', () => {
  const cases: [string, object, Record<string, boolean | null>][] = [
    [
      'starts at the minute of opening, and ends at that of closing',
      { openHours: 'Mo 09:07-17:00', location: MADRID },
      {
        '2026-01-05T09:06:59.999+01:00': false,
        '2026-01-05T08:07Z': true,
        '2026-01-05T15:59:59Z': true,
        '2026-01-05T16:00:00Z': false,
      },
    ],
    [
      "runs past midnight and the week's end",
      { openHours: 'Su 18:00-02:00', location: TAIPEI },
      {
        '2026-01-04T01:00+08:00': false,
        '2026-01-05T01:59+08:00': true,
        '2026-01-05T02:00+08:00': false,
      },
    ],
    [
      'follows the clocks when they skip an hour and when they repeat one',
      { openHours: 'Sa 20:00-02:30', location: MADRID },
      {
        '2026-03-29T01:59+01:00': true,
        '2026-03-29T03:00+02:00': false,
        '2026-10-25T02:15+02:00': true,
        '2026-10-25T02:45+02:00': false,
        '2026-10-25T02:15+01:00': true,
        '2026-10-25T02:30+01:00': false,
      },
    ],
    [
      'prefers the zone that was set, under any of its names',
      { openHours: '09:00-10:00', location: MADRID, timeZone: 'Asia/Kathmandu' },
      { '2026-06-01T03:14Z': false, '2026-06-01T03:15Z': true, '2026-06-01T09:30+02:00': false },
    ],
    [
      'stops for a break',
      {
        openHours: 'Mo-Fr 08:00-17:00; Sa 08:00-12:00; 12:00-12:45 closed; PH closed',
        location: BERLIN,
      },
      {
        '2026-01-05T10:00+01:00': true,
        '2026-01-05T12:20+01:00': false,
        '2026-01-05T12:45+01:00': true,
      },
    ],
    [
      'is unknown late in an open end',
      { openHours: 'Mo-Su 17:30+', location: BERLIN },
      {
        '2026-01-05T12:00+01:00': false,
        '2026-01-05T18:00+01:00': true,
        '2026-01-06T01:00+01:00': null,
      },
    ],
    [
      'is unknown where a comment applies',
      { openHours: 'Mo,Th 08:00-10:00 || "by arrangement"', location: BERLIN },
      { '2026-01-05T09:00+01:00': true, '2026-01-05T11:00+01:00': null },
    ],
    [
      "follows its country's holidays, and is unknown on those of some states",
      { openHours: 'Mo-Sa 08:00-18:00; PH off', location: BERLIN },
      {
        '2026-12-23T12:00+01:00': true,
        '2026-12-25T12:00+01:00': false,
        '2026-01-06T12:00+01:00': null,
        '2026-01-06T20:00+01:00': false,
        '2026-07-14T12:00+02:00': true,
        '2150-12-23T12:00+01:00': null,
      },
    ],
    [
      'takes the country from the location before the zone',
      {
        openHours: '24/7; PH off',
        location: { latitude: 48.86, longitude: 2.35 },
        timeZone: 'Europe/Berlin',
      },
      { '2026-07-14T12:00+02:00': false, '2026-10-03T12:00+02:00': true },
    ],
    [
      'has holidays by the moon, which begin at local midnight',
      { openHours: '24/7; PH off', timeZone: 'Asia/Shanghai' },
      { '2026-09-24T23:59+08:00': true, '2026-09-25T00:00+08:00': false },
    ],
    [
      'opens on holidays that fall on the days named',
      { openHours: 'Mo-Sa 08:00-18:00; PH Su 10:00-12:00', location: BERLIN },
      {
        '2026-01-11T11:00+01:00': false,
        '2027-12-26T11:00+01:00': true,
        '2026-12-25T09:00+01:00': true,
      },
    ],
    [
      'is unknown where holidays matter but the country is not known',
      { openHours: '09:00-17:00; PH off', timeZone: 'UTC' },
      { '2026-06-02T12:00Z': null, '2026-06-02T18:00Z': false },
    ],
    ['never, if closed', { openHours: 'Closed', timeZone: 'UTC' }, { '2026-06-01T12:00Z': false }],
    ['always', { openHours: '24/7', timeZone: 'Etc/GMT-14' }, { '1969-06-01T09:59Z': true }],
    ['is unknown without a zone', { openHours: '09:00-17:00' }, { '2026-06-01T12:00Z': null }],
    ['is unknown for "9-5"', { openHours: '9-5', location: MADRID }, { '2026-06-01T12:00Z': null }],
  ];

  it.each(cases)('%s', async (_, shop, expected) => {
    const id = await create(shop);
    for (const [at, open] of Object.entries(expected)) {
      // The filter comes first, so that it finds the calendar by itself.
      const { shops } = await data(
        'query ($at: DateTime) { shops(first: 100, filter: { openAt: $at }) { nodes { id } } }',
        { at },
      );
      expect(
        shops.nodes.some((node: { id: string }) => node.id === id),
        at,
      ).toBe(open === true);
      expect(await isOpen(id, at), at).toBe(open);
    }
  });

  it.each([
    '2026-03-01',
    '2026-03-01T09:30',
    '2026-02-30T09:30Z',
    '2026-13-01T09:30Z',
    '2026-03-01T25:00Z',
    'tomorrow',
    1_772_000_000,
  ])('is not asked about %s', async (at) => {
    const answers = [
      await server.graphql('query ($at: DateTime) { shop(id: 1) { isOpen(at: $at) } }', { at }),
      await server.graphql(`{ shop(id: 1) { isOpen(at: ${JSON.stringify(at)}) } }`),
    ];
    for (const { errors } of answers) expect(errors?.[0].message).toContain('and an offset');
  });
});
