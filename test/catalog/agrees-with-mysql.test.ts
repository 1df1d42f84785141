import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import {
  createFleet,
  createShop,
  type Data,
  type Fleet,
  type Instance,
  range,
  SHOP_FIELDS,
  updateShop,
} from '../support/catalog.ts';
import {
  expectedFacets,
  expectedWalk,
  facetsOf,
  type ListArguments,
  ORDERS,
  shopRows,
  walk,
} from './oracle.ts';

let fleet: Fleet;
let instances: [Instance, Instance];

beforeAll(async () => {
  fleet = await createFleet();
  instances = await Promise.all([
    fleet.start(),
    fleet.start({ settings: { strategy: 'logical' } }),
  ]);
});
afterAll(() => fleet.close());

// Few values, so that ties, clashes and writes that change nothing are all common.
const of = fc.constantFrom;
const EXTERNAL_IDS = ['A1', 'A1 ', 'a1'];
const TAGS = ['Thai', 'thai', 'Thai '];
const IDS = range(1, 12);
const id = fc.integer({ min: 1, max: 8 });
const typeId = of(1, 2, 3);
const area = of('North', 'North ', 'South');
const point = fc.record({ latitude: of(10, 10.01, 10.03), longitude: of(179.99, -179.99, -179.9) });
const some = <T>(fields: { [K in keyof T]: fc.Arbitrary<T[K]> }) =>
  fc
    .record(fields, { noNullPrototype: true })
    .chain((all) =>
      fc
        .subarray(Object.entries(all as object), { minLength: 1, maxLength: 2 })
        .map((entries) => Object.fromEntries(entries) as Partial<T>),
    );

const shopFields = {
  name: of('Noodle Bar', 'Tea House', '100% Noodles'),
  externalId: of(null, ...EXTERNAL_IDS),
  typeId: fc.option(typeId),
  area: fc.option(area),
  location: fc.option(point),
  avgPrice: of(null, '0', '9.99', '10'),
  sold: fc.nat(2),
  commentCount: fc.nat(2),
  score: of(null, 0, 3.5, 4.1),
  openHours: of(null, '9-5', '24/7', '24/7', 'Closed'),
  city: fc.option(area),
  tags: fc.subarray(TAGS),
  featured: fc.boolean(),
};
const shop = fc.record(shopFields);

const plain = (text: string) => ({ text: `mutation { ${text} { userErrors { code } } }` });
const otherMutation = fc.oneof(
  id.map((id) => plain(`deleteShop(id: "00${id}")`)),
  of('Tea', 'Soup').map((name) => plain(`createShopType(input: { name: "${name}" })`)),
  fc
    .tuple(typeId, fc.nat(3))
    .map(([id, n]) => plain(`updateShopType(id: ${id}, input: { sort: ${n} })`)),
  typeId.map((id) => plain(`deleteShopType(id: ${id})`)),
  id.map((id) => plain(`createVoucher(input: { shopId: ${id}, title: "V", price: 1, value: 2 })`)),
  fc
    .tuple(id, fc.boolean())
    .map(([id, active]) => plain(`updateVoucher(id: ${id}, input: { active: ${active} })`)),
  id.map((id) => plain(`deleteVoucher(id: ${id})`)),
);
const mutation = fc.oneof(
  { weight: 5, arbitrary: fc.record({ update: id, input: some(shopFields) }) },
  { weight: 1, arbitrary: fc.record({ create: shop }) },
  { weight: 3, arbitrary: otherMutation },
);

const filter = some({
  typeId,
  typeIds: fc.subarray([1, 2, 3]),
  city: area,
  tag: of(...TAGS),
  openAt: of('2026-03-01T09:30Z'),
  hasVouchers: fc.boolean(),
  area,
  name: of('noodle', '%'),
  minScore: of(0, 4.1),
  maxAvgPrice: of('0', '9.99'),
  featured: fc.boolean(),
  within: of({
    southWest: { latitude: 10, longitude: 179 },
    northEast: { latitude: 10.02, longitude: -179.95 },
  }),
});
const list: fc.Arbitrary<ListArguments> = fc.record(
  { filter: fc.oneof(filter, fc.record({ typeId })), orderBy: of(...ORDERS), center: point },
  { requiredKeys: [] },
);

const LOOKUPS = `{
  shopsByIds(ids: [${IDS}]) {
    ${SHOP_FIELDS} type { id name sort } vouchers(includeInactive: true) { id active }
  }
  ${EXTERNAL_IDS.map((text, n) => `e${n}: shopByExternalId(externalId: "${text}") { id }`)}
  ${IDS.map((id) => `v${id}: voucher(id: ${id}) { id active }`)}
  shopTypes { id name sort shops { totalCount } }
}`;

async function expectedLookups(rows: Data[]) {
  const types = await fleet.sql(
    'SELECT CAST(id AS CHAR) AS id, name, sort FROM shop_types t ORDER BY sort, t.id',
  );
  const vouchers = await fleet.sql('SELECT * FROM vouchers ORDER BY id');
  const toVoucher = (row: Data) => (row ? { id: `${row.id}`, active: Boolean(row.active) } : null);
  const toShop = (row: Data) => ({
    id: `${row.id}`,
    externalId: row.external_id?.toString() ?? null,
    name: row.name,
    images: [],
    area: row.area,
    address: row.address,
    location: row.latitude === null ? null : { latitude: row.latitude, longitude: row.longitude },
    avgPrice: row.avg_price,
    sold: row.sold,
    commentCount: row.comment_count,
    score: row.score && Number(row.score),
    openHours: row.open_hours,
    featured: Boolean(row.featured),
    version: row.version,
    createdAt: row.created_at.toISOString(),
    updatedAt: row.updated_at.toISOString(),
    type: types.find(({ id }) => id === `${row.type_id}`) ?? null,
    vouchers: vouchers.filter(({ shop_id }) => shop_id === row.id).map(toVoucher),
  });
  const shops = rows.map(toShop);
  return Object.fromEntries([
    ['shopsByIds', IDS.map((id) => shops.find((shop) => shop.id === `${id}`) ?? null)],
    ...EXTERNAL_IDS.map((text, n) => {
      const found = shops.find(({ externalId }) => externalId === text);
      return [`e${n}`, found ? { id: found.id } : null];
    }),
    ...IDS.map((id) => [`v${id}`, toVoucher(vouchers.find((row) => row.id === id))]),
    [
      'shopTypes',
      types.map((type) => ({
        ...type,
        shops: { totalCount: shops.filter((shop) => shop.type === type).length },
      })),
    ],
  ]);
}

async function startAfresh(shops: object[]) {
  const [{ database, catalog }] = instances;
  await database.session(({ connection }) =>
    connection.query(`DELETE FROM shops; DELETE FROM shop_types;
      ALTER TABLE shops AUTO_INCREMENT = 1; ALTER TABLE vouchers AUTO_INCREMENT = 1;
      ALTER TABLE shop_types AUTO_INCREMENT = 1;
      INSERT INTO shop_types (name) VALUES ('Tea'), ('Rice')`),
  );
  await catalog.invalidateAll();
  for (const input of shops) await createShop(instances[0], { ...input, externalId: null });
  await database.session(({ connection }) =>
    connection.query(
      "INSERT INTO vouchers (shop_id, title, price, value) SELECT id, 'V', 1, 2 FROM shops",
    ),
  );
  await catalog.invalidateAll();
}

it('shows every acknowledged mutation on every instance, as MySQL alone would answer', async () => {
  const scenario = fc.record({
    shops: fc.array(shop, { minLength: 7, maxLength: 7 }),
    lists: fc.array(list, { minLength: 8, maxLength: 8 }),
    steps: fc.array(fc.tuple(of(0, 1), mutation), { minLength: 15, maxLength: 15 }),
  });

  await fc.assert(
    fc.asyncProperty(scenario, async ({ shops, lists, steps }) => {
      // The same questions are asked after every step, so each mutation finds them all cached.
      async function compare() {
        const rows = await shopRows(fleet);
        const lookups = await expectedLookups(rows);
        const checks = instances.flatMap((instance) => [
          instance.data(LOOKUPS).then((data) => expect(data).toEqual(lookups)),
          ...lists.map(async (args) =>
            expect(await walk(instance, args, 4), JSON.stringify(args)).toEqual(
              expectedWalk(rows, args),
            ),
          ),
        ]);
        for (const args of [{}, lists[0] as ListArguments]) {
          const facets = await facetsOf(instances[0], args);
          expect(facets, JSON.stringify(args)).toEqual(expectedFacets(rows, args));
        }
        await Promise.all(checks);
      }

      await startAfresh(shops);
      await compare();
      for (const [writer, step] of steps) {
        const instance = instances[writer];
        if ('update' in step) await updateShop(instance, step.update, step.input);
        else if ('create' in step) await createShop(instance, step.create);
        else await instance.data(step.text);
        await compare();
      }
    }),
    { seed: 20_260_301, numRuns: 10, endOnFailure: true },
  );
}, 300_000);
