/**
 * Pages stay cached through the writes that do not affect them. So after each random write, by any
 * kind of writer, every page and every receipt that still holds is compared with SQL.
 */
import { eq } from 'drizzle-orm';
import { drizzle } from 'drizzle-orm/mysql2';
import fc from 'fast-check';
import { type Connection, createConnection } from 'mysql2/promise';
import { afterAll, beforeAll, expect, it } from 'vitest';
import type { Receipt } from '../../src/cache/index.ts';
import { decodeCursor, encodeCursor } from '../../src/catalog/lists/cursor.ts';
import { readFilter } from '../../src/catalog/lists/filters.ts';
import { type FilteredList, SHOP_ORDERS } from '../../src/catalog/lists/orders.ts';
import { selectCounts, selectRankings } from '../../src/catalog/lists/statements.ts';
import { toColumns } from '../../src/catalog/shops/model.ts';
import { type Db, shops } from '../../src/db/index.ts';
import {
  createFleet,
  createShop,
  type Data,
  type Fleet,
  type Instance,
  updateShop,
} from '../support/catalog.ts';

/** More than the head of a list holds. */
const SHOPS = 240;
const FIRST = 12;
const CITIES = [
  { latitude: 10, longitude: 179.999 },
  { latitude: -40, longitude: 3 },
];

let fleet: Fleet;
let instances: Instance[];
let mysql: Connection;
let db: Db;

beforeAll(async () => {
  fleet = await createFleet({ shops: SHOPS });
  mysql = await createConnection({ uri: fleet.url, allowPublicKeyRetrieval: true });
  db = drizzle(mysql);
  await mysql.query(`UPDATE shops SET type_id = 1 + id % 2, sold = id % 9, comment_count = id % 5,
    latitude = IF(id % 3, 10, -40) + id / 1e4, longitude = IF(id % 3, 179.999, 3)`);
  instances = await Promise.all([fleet.start(), fleet.start()]);
  await instances[0].data('mutation { syncCache }');
});
afterAll(async () => {
  await mysql.end();
  await fleet.close();
});

const PAGE = '{ totalCount @include(if: $count) edges { cursor } pageInfo { hasNextPage } }';
const SHARED = '$filter: ShopFilter, $orderBy: ShopOrder, $after: String, $count: Boolean!';
const ARGUMENTS = `filter: $filter, orderBy: $orderBy, after: $after, first: ${FIRST}`;
const LIST = `query (${SHARED}) { list: shops(${ARGUMENTS}) ${PAGE} }`;
const NEARBY = `query ($center: PointInput!, ${SHARED}) {
  list: nearbyShops(center: $center, ${ARGUMENTS}) ${PAGE}
}`;

const VIEWPORT = {
  southWest: { latitude: 10, longitude: 179 },
  northEast: { latitude: 10.01, longitude: -179 },
};
const LISTS: Data[] = [
  ...SHOP_ORDERS.map((orderBy) => ({ orderBy })),
  { orderBy: 'SOLD_DESC', filter: { typeId: '1' } },
  { orderBy: 'SCORE_DESC', filter: { featured: false } },
  { orderBy: 'SCORE_DESC', filter: { typeIds: ['2', '3'], maxAvgPrice: '40' } },
  { orderBy: 'ID', filter: { within: VIEWPORT } },
  { orderBy: 'PRICE_ASC', filter: { tag: 'new' } },
  { center: CITIES[0] },
  { center: CITIES[1], orderBy: 'COMMENTS_DESC' },
];

function listFor({ filter, center, orderBy: order = 'NEAREST', after }: Data): FilteredList {
  const near = center && { center, radiusMeters: 5_000 };
  const criteria = readFilter({ ...filter, near }, { currentMinute: () => 0 });
  return { criteria, order, after: after && decodeCursor(order, after), limit: FIRST + 1 };
}

async function pagesInSql(pages: Data[]) {
  const lists = pages.map(listFor);
  const rankings = await selectRankings(db, lists);
  const counts = await selectCounts(
    db,
    lists.map(({ criteria }) => criteria),
  );
  return rankings.map(({ ids, ranks }, n) => ({
    totalCount: pages[n].count ? counts[n] : undefined,
    pageInfo: { hasNextPage: ids.length > FIRST },
    edges: ids.slice(0, FIRST).map((id, at) => ({
      cursor: encodeCursor(lists[n].order, { id, rank: ranks[at] }),
    })),
  }));
}

/** Of each list, the first page, one from the middle, and the last two. */
async function somePages() {
  const whole = LISTS.map((list) => ({ ...listFor(list), limit: 10 * SHOPS }));
  return (await selectRankings(db, whole)).flatMap(({ ids, ranks }, n) => [
    LISTS[n],
    ...[ids.length >> 1, ids.length - 2 * FIRST, ids.length - 5]
      .filter((at) => at > 0)
      .map((at) => ({
        ...LISTS[n],
        after: encodeCursor(whole[n].order, { id: ids[at], rank: ranks[at] }),
      })),
  ]);
}

const of = fc.constantFrom;
const values = {
  typeId: of(null, 1, 2, 3),
  location: fc.option(
    of(...CITIES, { latitude: 10.005, longitude: -179.99 }, { latitude: 0, longitude: 0 }),
  ),
  sold: fc.nat(9),
  commentCount: fc.nat(5),
  score: of(null, 0, 3.7, 4.1, 5),
  avgPrice: of(null, '0.00', '8.20', '35.70', '900.00'),
  tags: of([], ['new']),
  featured: fc.boolean(),
};
const change = fc
  .tuple(fc.record(values), fc.subarray(Object.keys(values), { minLength: 1, maxLength: 2 }))
  .map(([all, fields]: Data) => Object.fromEntries(fields.map((key: string) => [key, all[key]])));
const id = fc.noBias(fc.integer({ min: 1, max: SHOPS }));

const WRITERS = {
  update: updateShop,
  create: (on: Instance, _: number, input: Data) => createShop(on, { name: 'New', ...input }),
  delete: (on: Instance, id: number) => on.data(`mutation { deleteShop(id: ${id}) { deletedId } }`),
  async sql(on: Instance, id: number, input: Data) {
    await db.update(shops).set(toColumns(input)).where(eq(shops.id, id));
    await on.data('mutation { syncCache }');
  },
};
const writer = fc.oneof(
  { weight: 6, arbitrary: of('update' as const) },
  { weight: 2, arbitrary: of('create' as const) },
  { weight: 3, arbitrary: of('delete' as const, 'sql' as const) },
);

it('holds every cached page against SQL after random writes, and reloads few', async () => {
  // A count is outdated more often than its page, and would hide a receipt that holds too long.
  const pages = (await somePages()).flatMap((page) =>
    [true, false].map((count) => ({ ...page, count })),
  );
  const kept = new Map<string, { list: Data; receipt: Receipt | undefined }>();
  const reads = { all: 0, byReceipt: 0 };

  async function compare(reader: number) {
    const expected = await pagesInSql(pages);
    const checks = pages.map(async (page, n) => {
      const old = kept.get(`${reader} ${n}`);
      if (old?.receipt?.holds()) {
        expect(old.list, `the receipt of ${JSON.stringify(page)}`).toEqual(expected[n]);
        reads.byReceipt++;
      }
      const { data, scope } = await instances[reader].ask(page.center ? NEARBY : LIST, page);
      expect(data.list, JSON.stringify(page)).toEqual(expected[n]);
      kept.set(`${reader} ${n}`, { list: data.list, receipt: scope.receipt() });
      reads.all++;
    });
    await Promise.all(checks);
  }

  // One instance reads at a time, so the other has several writes to judge when its turn comes.
  const step = fc.tuple(writer, of(0, 1), id, change, of(0, 0, 1));
  await fc.assert(
    fc.asyncProperty(step, async ([kind, on, id, input, reader]) => {
      await WRITERS[kind](instances[on], id, input);
      await compare(reader);
    }),
    { seed: 20_261_229, numRuns: Number(process.env.PAGE_RUNS ?? 70), endOnFailure: true },
  );
  expect(reads.byReceipt).toBeGreaterThan(reads.all / 4);
}, 600_000);

it('keeps the receipts of the other pages of a list whose head has changed', async () => {
  const [first, ...later] = (await somePages()).filter(
    ({ orderBy, filter }) => orderBy === 'NEWEST' && !filter,
  );
  const answers = [first, ...later].map((page) =>
    instances[1].ask(LIST, { ...page, count: false }),
  );
  const receipts = (await Promise.all(answers)).map(({ scope }) => scope.receipt());
  await createShop(instances[0], { name: 'New' });
  expect(receipts.map((receipt) => receipt?.holds())).toEqual([false, true, true, true]);
});

it('leaves the nearby searches of other cities cached when a shop opens or moves', async () => {
  const query = `query ($center: PointInput!) {
    nearbyShops(center: $center, filter: { openAt: "2026-03-01T09:30Z" }) {
      totalCount nodes { id } facets { types { count } }
    }
  }`;
  const reloaded = async () => {
    const answers = CITIES.map((center) => instances[1].ask(query, { center }));
    return (await Promise.all(answers)).map(({ scope }) => scope.tier === 'source');
  };
  await reloaded();

  const { shop } = await createShop(instances[0], { name: 'New', location: CITIES[0] });
  expect(await reloaded()).toEqual([true, false]);
  await updateShop(instances[0], shop.id, { location: { latitude: 0, longitude: 0 } });
  expect(await reloaded()).toEqual([true, false]);
  await updateShop(instances[0], shop.id, { location: CITIES[1] });
  expect(await reloaded()).toEqual([false, true]);
});

it('mends a common list from the shop cache until too many shops have left it', async () => {
  const page = { orderBy: 'SOLD_DESC', count: false };
  const statementsAfter = async (sold: number, ids: number[]) => {
    for (const id of ids) await updateShop(instances[0], id, { sold });
    const reads = await fleet.mysql.readsDuring(async () =>
      expect((await instances[1].data(LIST, page)).list).toEqual((await pagesInSql([page]))[0]),
    );
    return reads.filter((text) => text.includes('sold_rank')).length;
  };
  const ids = (await fleet.sql('SELECT id FROM shops LIMIT 15')).map(({ id }) => id);
  await fleet.sql('UPDATE shops SET sold = 5');
  await instances[0].catalog.sync();
  await instances[0].catalog.invalidateAll();

  expect(await statementsAfter(0, [])).toBe(1);
  expect(await statementsAfter(100, ids)).toBe(0);
  expect(await statementsAfter(0, ids.slice(0, 10))).toBe(0);
  expect(await statementsAfter(0, ids.slice(10))).toBe(1);
});
