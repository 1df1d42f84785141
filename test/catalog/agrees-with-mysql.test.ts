/** Holds every kind of cached read against SQL, after random writes by mutation and in SQL. */
import { eq } from 'drizzle-orm';
import { drizzle } from 'drizzle-orm/mysql2';
import fc from 'fast-check';
import { type Connection, createConnection } from 'mysql2/promise';
import { afterAll, beforeAll, expect, it } from 'vitest';
import type { Receipt } from '../../src/cache/index.ts';
import { toColumns } from '../../src/catalog/shops/model.ts';
import { shops as shopsTable } from '../../src/db/index.ts';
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
  expectedIds,
  expectedWalk,
  facetsOf,
  type ListArguments,
  ORDERS,
  shopRows,
  walk,
} from './oracle.ts';

let fleet: Fleet;
let instances: [Instance, Instance];
let mysql: Connection;

beforeAll(async () => {
  fleet = await createFleet();
  mysql = await createConnection({ uri: fleet.url, allowPublicKeyRetrieval: true });
  instances = await Promise.all([
    fleet.start(),
    fleet.start({ settings: { strategy: 'logical' } }),
  ]);
});
afterAll(async () => {
  await mysql.end();
  await fleet.close();
});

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

/** The same change, as a mutation and as a writer in SQL would make it. */
interface Write {
  byMutation(on: Instance): Promise<unknown>;
  inSql(): Promise<unknown>;
}

const write = (field: string, statement: string): Write =>
  ({
    byMutation: (on) => on.data(`mutation { ${field} { userErrors { code } } }`),
    inSql: () => mysql.query(statement),
    toString: () => field,
  }) as Write;

const writes: fc.Arbitrary<Write> = fc.oneof(
  {
    weight: 10,
    arbitrary: fc.tuple(id, some(shopFields)).map(([id, input]: Data) => ({
      input,
      byMutation: (on: Instance) => updateShop(on, id, input),
      inSql: () =>
        drizzle(mysql).update(shopsTable).set(toColumns(input)).where(eq(shopsTable.id, id)),
    })),
  },
  shop.map((input: Data) => ({
    input,
    byMutation: (on: Instance) => createShop(on, input),
    inSql: () =>
      drizzle(mysql)
        .insert(shopsTable)
        .values(toColumns(input) as Data),
  })),
  id.map((id) => write(`deleteShop(id: "00${id}")`, `DELETE FROM shops WHERE id = ${id}`)),
  id.map((id) =>
    write(`addToShop(id: ${id}, sold: 1)`, `UPDATE shops SET sold = sold + 1 WHERE id = ${id}`),
  ),
  fc.oneof(
    of('Tea', 'Soup').map((name) =>
      write(
        `createShopType(input: { name: "${name}" })`,
        `INSERT INTO shop_types (name) VALUES ('${name}')`,
      ),
    ),
    fc
      .tuple(typeId, fc.nat(3))
      .map(([id, n]) =>
        write(
          `updateShopType(id: ${id}, input: { sort: ${n} })`,
          `UPDATE shop_types SET sort = ${n} WHERE id = ${id}`,
        ),
      ),
    typeId.map((id) =>
      write(`deleteShopType(id: ${id})`, `DELETE FROM shop_types WHERE id = ${id}`),
    ),
  ),
  id.map((id) =>
    write(
      `createVoucher(input: { shopId: ${id}, title: "V", price: 1, value: 2 })`,
      `INSERT INTO vouchers (shop_id, title, price, value) VALUES (${id}, 'V', 1, 2)`,
    ),
  ),
  fc
    .tuple(id, fc.boolean())
    .map(([id, active]) =>
      write(
        `updateVoucher(id: ${id}, input: { active: ${active} })`,
        `UPDATE vouchers SET active = ${active} WHERE id = ${id}`,
      ),
    ),
  // Only SQL can give a voucher to another shop.
  fc
    .tuple(id, id)
    .map(([id, to]) =>
      write(`deleteVoucher(id: ${id})`, `UPDATE vouchers SET shop_id = ${to} WHERE id = ${id}`),
    ),
);

/** A duplicate key or a foreign key refuses a statement, as it would a mutation. */
function ignoreRefusal(error: Data) {
  if ((error.cause ?? error).sqlState !== '23000') throw error;
}

const filters = {
  typeId,
  typeIds: fc.subarray([1, 2, 3]),
  city: area,
  tag: of(...TAGS),
  tags: fc.subarray(TAGS, { minLength: 1, maxLength: 2 }),
  minAvgPrice: of('0', '10'),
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
};
const list: fc.Arbitrary<ListArguments> = fc.record(
  { filter: fc.oneof(some(filters), fc.record({ typeId })), orderBy: of(...ORDERS), center: point },
  { requiredKeys: [] },
);

/** Each filter alone, so that no other hides what it fails to depend on, and then some at random. */
const someLists: fc.Arbitrary<ListArguments[]> = fc
  .tuple(fc.record(filters), point, fc.array(list, { minLength: 4, maxLength: 4 }))
  .map(([values, center, random]) => [
    ...Object.entries(values).map(([name, value], n) => ({
      filter: { [name]: value },
      orderBy: ORDERS[n % ORDERS.length],
    })),
    { center, radiusMeters: 100_000 },
    ...random,
  ]);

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

const WORLD = {
  southWest: { latitude: -90, longitude: -180 },
  northEast: { latitude: 90, longitude: 180 },
};
const MAP_AND_SEARCH = `query ($filter: ShopFilter, $within: BoundsInput!) {
  shopClusters(within: $within, filter: $filter) { count }
  searchShops(text: "noodle", filter: $filter, orderBy: SOLD_DESC) { totalCount nodes { id } }
}`;

function expectedMapAndSearch(rows: Data[], { filter }: ListArguments) {
  const placed = expectedIds(
    rows.filter((row) => row.latitude !== null),
    { filter },
  );
  const byId = new Map(rows.map((row) => [row.id, row]));
  // The points lie on either side of the 180th meridian, and each side is one cell.
  const counts = [-1, 1].map(
    (side) => placed.filter((id) => byId.get(id).longitude * side > 0).length,
  );
  const found = expectedIds(
    rows.filter(({ name }) => name.includes('Noodle')),
    { filter, orderBy: 'SOLD_DESC' },
  );
  return {
    shopClusters: counts.filter(Boolean).map((count) => ({ count })),
    searchShops: { totalCount: found.length, nodes: found.map((id) => ({ id: `${id}` })) },
  };
}

async function startAfresh(shops: object[]) {
  await instances[0].database.session(({ connection }) =>
    connection.query(`DELETE FROM shops; DELETE FROM shop_types;
      ALTER TABLE shops AUTO_INCREMENT = 1; ALTER TABLE vouchers AUTO_INCREMENT = 1;
      ALTER TABLE shop_types AUTO_INCREMENT = 1;
      INSERT INTO shop_types (name) VALUES ('Tea'), ('Rice')`),
  );
  await instances[0].catalog.invalidateAll();
  for (const input of shops) await createShop(instances[0], { ...input, externalId: null });
  await mysql.query(
    "INSERT INTO vouchers (shop_id, title, price, value) SELECT id, 'V', 1, 2 FROM shops",
  );
  await instances[0].catalog.sync();
}

it('shows every write on every instance, as MySQL alone would answer', async () => {
  const scenario = fc.record({
    shops: fc.array(shop, { minLength: 7, maxLength: 7 }),
    lists: someLists,
    steps: fc.array(fc.tuple(of(0, 1), fc.boolean(), writes), { minLength: 25, maxLength: 25 }),
  });
  const receipts = { held: 0, all: 0 };

  await fc.assert(
    fc.asyncProperty(fc.noBias(scenario), async ({ shops, lists, steps }) => {
      // The same questions are asked after every step, so each write finds them all cached. A receipt
      // that still holds would let a server repeat its answer, so that must be right too.
      const answers = new Map<string, { data: Data; receipt: Receipt | undefined }>();
      const readers = instances.map((instance, n) => ({
        ...instance,
        async data(query: string, variables?: object) {
          const key = JSON.stringify([n, query, variables]);
          const old = answers.get(key);
          const holds = old?.receipt?.holds();
          const { data, errors, scope } = await instance.ask(query, variables);
          expect(errors).toBeUndefined();
          if (holds) expect(old?.data, `the receipt of ${key}`).toEqual(data);
          answers.set(key, { data, receipt: scope.receipt() });
          receipts.all++;
          if (holds) receipts.held++;
          return data;
        },
      }));

      async function compare() {
        const rows = await shopRows(fleet);
        const lookups = await expectedLookups(rows);
        for (const reader of readers) expect(await reader.data(LOOKUPS)).toEqual(lookups);
        const checks = [{}, ...lists].map(async (args: ListArguments, n) => {
          const [reader, what] = [readers[n % 2], JSON.stringify(args)];
          expect(await walk(reader, args, 3), what).toEqual(expectedWalk(rows, args));
          if (n % 5 > 0) return;
          expect(await facetsOf(reader, args), what).toEqual(expectedFacets(rows, args));
          const variables = JSON.parse(JSON.stringify({ filter: args.filter, within: WORLD }));
          expect(await reader.data(MAP_AND_SEARCH, variables), what).toEqual(
            expectedMapAndSearch(rows, args),
          );
        });
        await Promise.all(checks);
      }

      await startAfresh(shops);
      await compare();
      for (const [on, inSql, step] of steps) {
        if (inSql) await step.inSql().then(() => instances[on].catalog.sync(), ignoreRefusal);
        else await step.byMutation(instances[on]);
        await compare();
      }
    }),
    { seed: 20_260_301, numRuns: Number(process.env.CATALOG_RUNS ?? 8), endOnFailure: true },
  );
  expect(receipts.held).toBeGreaterThan(receipts.all / 2);
}, 300_000);
