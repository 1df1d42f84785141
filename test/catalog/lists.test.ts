import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  codesOf,
  createFleet,
  createShop,
  type Data,
  type Fleet,
  type Instance,
  idsOf,
  range,
  updateShop,
} from '../support/catalog.ts';
import {
  expectedWalk,
  type ListArguments,
  metersBetween,
  ORDERS,
  type Point,
  shopRows,
  walk,
} from './oracle.ts';

let fleet: Fleet;
let api: Instance;
let rows: Data[];

const NAMES = [
  '50% off',
  '50 off',
  'a_b',
  'axb',
  'c\\d',
  'Crème',
  'ΟΔΟΣ',
  'Чайная',
  '🍣 bar',
  '🍺 bar',
  "O'Neil",
];
const REMOTE_PLACES = [
  ...[0, 90, -135, 180].flatMap((longitude) => [
    [89.99, longitude],
    [-89.99, longitude],
    [89.5, longitude],
  ]),
  [90, 0],
  [-90, 45],
  ...[179.9, 179.99, 180, -180, -179.99, -179.5].map((longitude) => [-16.8, longitude]),
  [0.001, -0.001],
  [-0.001, 0.001],
];

beforeAll(async () => {
  fleet = await createFleet({ shops: 450 });
  // Long runs of ties and of nulls, which cross the ends of pages and of the cached head.
  await fleet.sql(`UPDATE shops SET sold = id % 3, comment_count = id % 2,
    score = IF(id % 3, id % 2 * 5, NULL), avg_price = IF(id % 3, id % 2 * 9999999999.99, NULL),
    created_at = '2024-01-01' + INTERVAL id % 4 * 1000 MICROSECOND WHERE id > 50`);
  await fleet.sql('INSERT INTO shops (name) VALUES ?', [NAMES.map((name) => [name])]);
  await fleet.sql('INSERT INTO shops (name, latitude, longitude) VALUES ?', [
    REMOTE_PLACES.map((place) => ['Remote', ...place]),
  ]);
  rows = await shopRows(fleet);
  api = await fleet.start();
});
afterAll(() => fleet.close());

async function expectAsMysql(args: ListArguments, first = 100) {
  const expected = expectedWalk(rows, args);
  expect(await walk(api, args, first)).toEqual(expected);
  return expected.ids;
}

describe('paging', () => {
  it.each(ORDERS)('skips and repeats no shop in the order %s', async (orderBy) => {
    expect(await expectAsMysql({ orderBy }, 67)).toHaveLength(rows.length);
    await expectAsMysql({ orderBy }, 100);
    await expectAsMysql({ orderBy, filter: { typeId: 1 } }, 50);
    await expectAsMysql({ orderBy, filter: { featured: false } });
    await expectAsMysql({ orderBy, center: { latitude: 51.5074, longitude: -0.1278 } }, 20);
  });

  it('describes a page', async () => {
    const query = `query ($first: Int, $after: String) { shops(first: $first, after: $after) {
      edges { cursor node { id } } pageInfo { hasNextPage hasPreviousPage startCursor endCursor }
    } }`;
    const { edges, pageInfo } = (await api.data(query, { first: 3 })).shops;
    expect(pageInfo).toEqual({
      hasNextPage: true,
      hasPreviousPage: false,
      startCursor: edges[0].cursor,
      endCursor: edges[2].cursor,
    });
    expect((await api.data(query, { first: 1, after: edges[0].cursor })).shops).toMatchObject({
      edges: [edges[1]],
      pageInfo: { hasPreviousPage: true },
    });
    expect((await api.data(query, { first: 0 })).shops).toMatchObject({
      edges: [],
      pageInfo: { hasNextPage: true, startCursor: null, endCursor: null },
    });
  });

  it("gives each type's own shops", async () => {
    const { shopTypes } = await api.data(
      '{ shopTypes { id shops(first: 5, orderBy: PRICE_ASC) { totalCount nodes { id } } } }',
    );
    expect(shopTypes).toHaveLength(10);
    for (const { id, shops } of shopTypes) {
      const { ids } = expectedWalk(rows, { orderBy: 'PRICE_ASC', filter: { typeId: Number(id) } });
      expect([shops.totalCount, idsOf(shops.nodes)]).toEqual([ids.length, ids.slice(0, 5)]);
    }
  });
});

describe('filters', () => {
  it.each([
    ['50%', ['50% off']],
    ['_', ['a_b']],
    ['\\', ['c\\d']],
    ['CREME', ['Crème']],
    ['οδος', ['ΟΔΟΣ']],
    ['чАЙ', ['Чайная']],
    ['🍣', ['🍣 bar']],
    ["o'n", ["O'Neil"]],
    ["' or 1=1 -- ?", []],
  ])('finds the names that contain %j', async (name, expected) => {
    const { shops } = await api.data(
      'query ($name: String) { shops(filter: { name: $name }) { nodes { name } } }',
      { name },
    );
    expect(shops.nodes.map((shop: Data) => shop.name)).toEqual(expected);
  });

  it('matches an area exactly', async () => {
    expect(await expectAsMysql({ filter: { area: 'Soho' } })).not.toEqual([]);
    for (const area of ['Soho ', 'soho', ''])
      expect(await expectAsMysql({ filter: { area } })).toEqual([]);
  });

  it.each([-1, 0, 4.1, 4.15, 5, 5.01])('keeps scores from %d', async (minScore) => {
    await expectAsMysql({ filter: { minScore }, orderBy: 'SCORE_DESC' });
  });

  it.each(['0', '20.5', '9999999999.98', '9999999999.99'])(
    'keeps prices up to %s',
    async (maxAvgPrice) => {
      await expectAsMysql({ filter: { maxAvgPrice } });
    },
  );

  it.each(['999', '0', 'abc'])(
    'finds no shop of the type %j, and asks MySQL nothing',
    async (typeId) => {
      await api.data('{ shopTypes { id } }');
      const query = `{ shops(filter: { typeId: "${typeId}" }) { totalCount nodes { id } } }`;
      const reads = await fleet.mysql.readsDuring(async () =>
        expect(await api.data(query)).toEqual({ shops: { totalCount: 0, nodes: [] } }),
      );
      expect(reads).toEqual([]);
    },
  );
});

describe('geography', () => {
  const at = (latitude: number, longitude: number): Point => ({ latitude, longitude });

  it.each([
    ['the North Pole', at(90, 0), 2_000, 5],
    ['across the North Pole', at(89.99, -90), 3_000, 5],
    ['a circle that just misses the pole', at(89.5, 45), 50_000, 2],
    ['the South Pole', at(-90, -170), 100_000, 5],
    ['west of the 180th meridian', at(-16.8, 179.995), 5_000, 4],
    ['east of the 180th meridian', at(-16.8, -179.9), 100_000, 6],
    ['the 180th meridian, with no radius', at(-16.8, 180), 0, 2],
    ['0, 0', at(0, 0), 200, 2],
  ])('searches around %s', async (_, center, radiusMeters, found) => {
    expect(await expectAsMysql({ center, radiusMeters }, 2)).toHaveLength(found);
  });

  it.each([
    ['a city', at(51.5, -0.13), at(51.52, -0.11)],
    ['the 180th meridian', at(-17, 179.95), at(-16.8, -179.9)],
    ['the world', at(-90, -180), at(90, 180)],
  ])('finds the shops in a viewport on %s', async (_, southWest, northEast) => {
    expect(await expectAsMysql({ filter: { within: { southWest, northEast } } })).not.toEqual([]);
  });

  it.each([
    ['once round to the east', [-17, 179.95, -16.8, 180.125], [-17, 179.95, -16.8, -179.875]],
    ['twice round to the west', [51.5, -720.125, 51.52, -720], [51.5, -0.125, 51.52, 0]],
    ['wider than the world', [-200, -300, 200, 100], [-90, -180, 90, 180]],
    ['past a pole', [89.9, 0, 130, 90], [89.9, 0, 90, 90]],
  ])('takes a viewport that lies %s', async (_, given, meant) => {
    const box = ([south, west, north, east]: number[]) => ({
      southWest: at(south, west),
      northEast: at(north, east),
    });
    const expected = expectedWalk(rows, { filter: { within: box(meant) } });
    expect(expected.ids).not.toEqual([]);
    expect(await walk(api, { filter: { within: box(given) } }, 100)).toEqual(expected);

    const { shopClusters } = await api.data(
      'query ($within: BoundsInput!) { shopClusters(within: $within) { count } }',
      { within: box(given) },
    );
    expect(shopClusters.reduce((sum: number, { count }: Data) => sum + count, 0)).toBe(
      expected.totalCount,
    );
  });

  it('gives the same distance on an edge and on its shop', async () => {
    const center = at(35.68, 139.76);
    const { nearbyShops } = await api.data(
      `query ($center: PointInput!) { nearbyShops(center: $center) {
        edges { distanceMeters node { distanceMeters(from: $center) location { latitude longitude } } }
      } }`,
      { center },
    );
    expect(nearbyShops.edges).toHaveLength(20);
    for (const { distanceMeters, node } of nearbyShops.edges) {
      expect(distanceMeters).toBe(node.distanceMeters);
      expect(distanceMeters).toBeCloseTo(metersBetween(center, node.location), 2);
    }
  });
});

describe('bad arguments', () => {
  const cursor = (text: string) => Buffer.from(text).toString('base64url');
  const ORIGIN = '{ latitude: 0, longitude: 0 }';

  it.each([
    ['shops(first: 101)', 'first must be from 0 to 100, but is 101.'],
    ['shops(first: -1)', 'first must be from 0 to 100'],
    ['shops(after: "")', 'after is not a cursor'],
    ['shops(after: "nonsense")', 'after is not a cursor'],
    [`shops(after: "${cursor('ID:0:5')}!")`, 'after is not a cursor'],
    [`shops(after: "${cursor('ID:0:9999999999999999')}")`, 'after is not a cursor'],
    [`shops(after: "${cursor('SOLD_DESC:-1:5')}")`, 'another order'],
    [`shops(filter: { name: "${'x'.repeat(256)}" })`, 'filter.name must be at most 255'],
    ['shops(filter: { minAvgPrice: "12,50" })', 'filter.minAvgPrice must be an amount such as'],
    [
      `shops(filter: { tags: [${range(1, 51).map((n) => `"${n}"`)}] })`,
      'filter.tags must be at most 50',
    ],
    ['shops(filter: { maxAvgPrice: -1 })', 'filter.maxAvgPrice must be from 0'],
    [
      `shops(filter: { within: { southWest: { latitude: 1, longitude: 0 }, northEast: ${ORIGIN} } })`,
      'north of',
    ],
    [
      'nearbyShops(center: { latitude: 91, longitude: 0 })',
      'center.latitude must be from -90 to 90',
    ],
    ['nearbyShops(center: { latitude: 0, longitude: 1e999 })', 'center.longitude'],
    [
      `nearbyShops(center: ${ORIGIN}, radiusMeters: 100001)`,
      'radiusMeters must be from 0 to 100000',
    ],
  ])('refuses case %#', async (field, message) => {
    const answer = await api.ask(`{ ${field} { totalCount } }`);
    expect(codesOf(answer)).toEqual(['BAD_USER_INPUT']);
    expect(answer.errors?.[0]?.message).toContain(message);
  });

  it('takes 250 ids, and refuses more', async () => {
    const query = 'query ($ids: [ID!]!) { shopsByIds(ids: $ids) { id } }';
    expect((await api.data(query, { ids: range(1, 250) })).shopsByIds).toHaveLength(250);
    expect(codesOf(await api.ask(query, { ids: range(1, 251) }))).toEqual(['BAD_USER_INPUT']);
  });
});

describe('while shops change', () => {
  const TOP = `query ($after: String) { shops(orderBy: SOLD_DESC, first: 1, after: $after) {
    nodes { id } pageInfo { endCursor }
  } }`;

  it('goes on from a cursor whose shop has moved', async () => {
    const { shop } = await createShop(api, { name: 'Top', sold: 1_000_000 });
    const after = (await api.data(TOP)).shops.pageInfo.endCursor;
    const second = await api.data(TOP, { after });

    await updateShop(api, shop.id, { sold: 0 });

    expect(await api.data(TOP, { after })).toEqual(second);
  });

  it('drops from a cached list a shop that has gone', async () => {
    const { shop } = await createShop(api, { name: 'Brief', sold: 1_000_000 });
    await api.catalog.invalidateAll();
    await api.data('{ shops(orderBy: SOLD_DESC) { pageInfo { endCursor } } }');

    // No trigger reports this, as if it had committed between the two reads of a request.
    await api.database.session(({ connection }) =>
      connection.query('DELETE FROM shops WHERE id = ?', [shop.id]),
    );

    expect(
      await api.data('{ shops(orderBy: SOLD_DESC, first: 1) { nodes { id } edges { cursor } } }'),
    ).toEqual({ shops: { nodes: [], edges: [] } });
  });
});
