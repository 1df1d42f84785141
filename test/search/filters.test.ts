/** What `agrees-with-mysql.test.ts` cannot hold against an oracle: the clock, and the limits. */
import zoneOfPoint from '@photostructure/tz-lookup';
import fc from 'fast-check';
import { afterAll, afterEach, beforeAll, expect, it, vi } from 'vitest';
import { numberOf } from '../../src/catalog/hours/columns.ts';
import { everyTimeZone, findTimeZone } from '../../src/catalog/hours/time-zones.ts';
import { type Data, range } from '../support/catalog.ts';
import { startTestServer, type TestServer } from '../support/server.ts';

const HOURS = [
  'Su 18:00-02:00',
  'Mo-Fr 09:07-14:00,17:00-20:01; Su off',
  'Th-Mo 01:30-02:45',
  '24/7',
  '24/7; PH off',
  'Mo-Su 20:00-04:00; PH 10:00-12:00',
  '17:30+; 18:00-18:30 off',
  'Mo-Fr 09:00-12:00 || "ask"',
  'Closed',
  'ask the owner',
];
const ZONES = ['Europe/Madrid', 'Asia/Kolkata', 'Australia/Lord_Howe', 'US/Pacific', 'UTC', null];

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
  await Promise.all(
    HOURS.flatMap((openHours) => ZONES.map((timeZone) => create({ openHours, timeZone }))),
  );
});
afterAll(() => server.close());
afterEach(() => void vi.restoreAllMocks());

async function data(query: string, variables?: object): Promise<Data> {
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

it('lists the shops whose isOpen is true, in any zone and as the clocks change', async () => {
  const changes = [
    '2026-03-29T01:00Z',
    '2026-10-25T01:00Z',
    '2026-11-01T09:00Z',
    '2026-12-25T00:00Z',
  ].map(Date.parse);
  const quarters = fc.oneof(fc.integer({ min: -8, max: 8 }), fc.nat(4 * 24 * 7));
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...changes),
      quarters,
      fc.constantFrom(-1, 0, 1, 6, 7),
      async (change, quarter, minute) => {
        const { all, open, found } = await data(
          `query ($at: DateTime) {
            all: shops(first: 100) { nodes { id isOpen(at: $at) } }
            open: shops(first: 100, filter: { openAt: $at }) { nodes { id } }
            found: searchShops(text: "shop", filter: { openAt: $at }) { totalCount }
          }`,
          { at: new Date(change + (15 * quarter + minute) * 60_000).toISOString() },
        );
        const expected = all.nodes.flatMap(({ id, isOpen }: Data) => (isOpen ? { id } : []));
        expect(open.nodes).toEqual(expected);
        expect(found.totalCount).toBe(expected.length);
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

it('has a number of its own for every zone that a location can have', () => {
  const numbers = new Set(everyTimeZone().map(numberOf));
  expect(numbers.size).toBe(new Set(everyTimeZone().map(({ id }) => id)).size);
  const names = new Set(
    range(-90, 90).flatMap((north) => range(-180, 180).map((east) => zoneOfPoint(north, east))),
  );
  const unknown = [...names].filter((name) => {
    const zone = findTimeZone(name);
    return zone && !numbers.has(numberOf(zone));
  });
  expect(unknown).toEqual([]);
});

it('takes openNow: false for closed, and not for unknown', async () => {
  vi.spyOn(Date, 'now').mockReturnValue(Date.now());
  const { all, closed } = await data(`{
    all: shops(first: 100) { nodes { id isOpen } }
    closed: shops(first: 100, filter: { openNow: false }) { nodes { id } }
  }`);
  expect(closed.nodes).toEqual(
    all.nodes.flatMap(({ id, isOpen }: Data) => (isOpen === false ? { id } : [])),
  );
});

it('refuses filters that are too long', async () => {
  for (const [filter, message] of [
    [{ typeIds: range(1, 251) }, 'filter.typeIds may hold at most 250'],
    [{ tag: 'x'.repeat(101) }, 'filter.tag must be at most 100'],
    [{ city: 'x'.repeat(256) }, 'filter.city must be at most 255'],
  ] as const) {
    const query = 'query ($filter: ShopFilter) { shops(filter: $filter) { totalCount } }';
    expect((await server.graphql(query, { filter })).errors?.[0].message).toContain(message);
  }
});

it.each([
  ['isOpen', (id: string) => `{ shop(id: ${id}) { isOpen } }`],
  ['openNow', (id: string) => `{ shops(filter: { openNow: true, name: "${id}" }) { totalCount } }`],
])('ends the memo and the ETag of an answer with %s when the minute ends', async (_, queryFor) => {
  // In the past, so that the instance's lease does not run out.
  const opensAt = Math.floor(Date.now() / 60_000) * 60_000;
  const time = (ms: number) => new Date(ms).toISOString().slice(11, 16);
  const id = await create({
    openHours: `${time(opensAt)}-${time(opensAt + 3.6e6)}`,
    timeZone: 'UTC',
  });
  await data(`mutation { updateShop(id: ${id}, input: { name: "${id}" }) { shop { id } } }`);
  const get = (etag = '') =>
    server.graphql(queryFor(id), undefined, { method: 'GET', headers: { 'if-none-match': etag } });

  const now = vi.spyOn(Date, 'now').mockReturnValue(opensAt - 1);
  const before = await get();
  const etag = before.headers.get('etag') as string;
  await vi.waitFor(async () =>
    expect(await get(etag)).toMatchObject({ status: 304, tier: 'memo' }),
  );

  now.mockReturnValue(opensAt);
  const after = await get(etag);
  expect(after.status).toBe(200);
  expect(after.data).not.toEqual(before.data);
});
