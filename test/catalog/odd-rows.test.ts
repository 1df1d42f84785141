/** SQL can store what no mutation would. That costs only the field that holds it. */
import { createConnection } from 'mysql2/promise';
import { afterAll, beforeAll, expect, it } from 'vitest';
import {
  createFleet,
  type Data,
  type Fleet,
  type Instance,
  updateShop,
} from '../support/catalog.ts';
import { ORDERS, walk } from './oracle.ts';

const EPOCH = '1970-01-01T00:00:00.000Z';
const ODD: [column: string, sql: string, served: object][] = [
  ['updated_at', "'0000-00-00'", { updatedAt: EPOCH }],
  ['created_at', "'0000-00-00'", { createdAt: EPOCH }],
  ['created_at', "'2024-00-00'", { createdAt: EPOCH }],
  ['tags', `'"vegan"'`, { tags: [] }],
  ['tags', "'null'", { tags: [] }],
  ['tags', `'["a", null, ["b"], 7]'`, { tags: ['a', '7'] }],
  ['images', `'{"url": "a.png"}'`, { images: [] }],
  ['images', "JSON_ARRAY(REPEAT('x', 9e6))", { images: [] }],
  ['attributes', `'{"wifi": "free"}'`, { attributes: [] }],
  [
    'attributes',
    `'[{"key": "a"}, null, "b", {"key": "c", "value": true}]'`,
    { attributes: [{ key: 'c', value: 'true' }] },
  ],
];
/** These can be served as they are, or have a null to stand for them. */
const UNUSUAL =
  "latitude = 200, longitude = 999, time_zone = 'Mars', featured = 2, score = 9.9, sold = -5";

const FIELDS = `id name createdAt updatedAt tags images attributes { key value } featured score
  timeZone isOpen hours { day } distanceMeters(from: { latitude: 0, longitude: 0 })`;

let fleet: Fleet;
let api: Instance;
const logged: object[] = [];

beforeAll(async () => {
  fleet = await createFleet({ shops: 15 });
  const mysql = await createConnection({ uri: fleet.url, allowPublicKeyRetrieval: true });
  await mysql.query("SET sql_mode = ''");
  for (const [at, [column, value]] of ODD.entries()) {
    await mysql.query(`UPDATE shops SET ${column} = ${value} WHERE id = ${at + 1}`);
  }
  await mysql.query(`UPDATE shops SET ${UNUSUAL} WHERE id = 15`);
  await mysql.end();
  api = await fleet.start({ onOddValue: (odd) => logged.push(odd) });
  await api.catalog.sync();
});
afterAll(() => fleet.close());

it('serves a list that has them, with a receipt, and reports each value', async () => {
  const { data, errors, scope } = await api.ask(`{ shops { nodes { ${FIELDS} } } }`);

  expect(errors).toBeUndefined();
  expect(data.shops.nodes.slice(0, ODD.length)).toMatchObject(ODD.map(([, , served]) => served));
  expect(scope.receipt()).toBeDefined();
  expect(logged).toEqual(ODD.map(([column], at) => ({ table: 'shops', id: at + 1, column })));
});

it.each(ORDERS)('pages through every shop once by %s', async (orderBy) => {
  for (const filter of [{}, { featured: false }, { minScore: 0 }]) {
    const { ids, totalCount } = await walk(api, { filter, orderBy }, 2);
    expect([ids.length, new Set(ids).size]).toEqual([totalCount, totalCount]);
  }
});

it('lets a mutation change such a shop, and correct its value', async () => {
  for (const id of [1, 2, 3, 4, 9, 15]) {
    expect((await updateShop(api, id, { name: 'Changed' })).shop.name).toBe('Changed');
  }
  await updateShop(api, 4, { tags: [] });
  await updateShop(api, 6, { tags: ['a', '7'] });

  const rows = await fleet.sql('SELECT tags FROM shops WHERE id IN (4, 6) ORDER BY id');
  expect(rows.map(({ tags }: Data) => tags)).toEqual([[], ['a', '7']]);
});
