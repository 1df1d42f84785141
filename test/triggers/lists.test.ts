/**
 * Every filter, order, facet and search, after a change in SQL to each field in turn. They are found
 * in the schema, so one that is added without all that it depends on fails here.
 */
import { readFileSync } from 'node:fs';
import { buildSchema, type GraphQLInputObjectType, type GraphQLObjectType } from 'graphql';
import { createConnection } from 'mysql2/promise';
import { expect, it, onTestFinished } from 'vitest';
import { SHOP_ORDERS } from '../../src/catalog/lists/orders.ts';
import { SHOP_FIELDS } from '../../src/catalog/shops/fields.ts';
import { createFleet, range } from '../support/catalog.ts';

const schema = buildSchema(readFileSync(new URL('../../schema.graphql', import.meta.url), 'utf8'));
const fieldsOf = (type: string) =>
  Object.keys((schema.getType(type) as GraphQLObjectType | GraphQLInputObjectType).getFields());

const SHOP = `name = 'Tea house', type_id = 1, area = 'Soho', city = 'London', tags = '["wifi"]',
  latitude = 51.5, longitude = -0.1, avg_price = 10, sold = 5, comment_count = 5, score = 4,
  open_hours = '09:00-17:00', time_zone = 'UTC', featured = TRUE`;
const LONDON = `{ southWest: { latitude: 51, longitude: -1 },
  northEast: { latitude: 52, longitude: 0 } }`;
const CENTER = '{ latitude: 51.5, longitude: -0.1 }';

/** An argument for each filter, which tells `SHOP` from what some change makes of it. */
const FILTERS = {
  within: LONDON,
  typeId: '1',
  typeIds: '[1, 3]',
  name: '"tea"',
  area: '"Soho"',
  city: '"London"',
  tag: '"wifi"',
  tags: '["wifi"]',
  minAvgPrice: '"15"',
  openNow: 'true',
  openAt: '"2030-01-07T12:00:00Z"',
  hasVouchers: 'true',
  minScore: '4',
  maxAvgPrice: '"10"',
  featured: 'true',
};

/** `sold` and `commentCount` change too little to have the shop derived again, which names more. */
const FIELD_CHANGES = {
  externalId: "external_id = 'x'",
  name: "name = 'Noodle bar'",
  typeId: 'type_id = 2',
  images: `images = '["https://example.com/a.png"]'`,
  area: "area = 'Camden'",
  address: "address = '1 High Street'",
  location: 'latitude = 40',
  avgPrice: 'avg_price = 20',
  sold: 'sold = 9',
  commentCount: 'comment_count = 9',
  score: 'score = 1',
  openHours: "open_hours = '17:00-09:00'",
  featured: 'featured = FALSE',
  phone: "phone = '123'",
  website: "website = 'https://example.com'",
  city: "city = 'Leeds'",
  tags: `tags = '["garden"]'`,
  attributes: `attributes = '[{"name":"a","value":"b"}]'`,
  timeZone: "time_zone = 'Asia/Tokyo'",
};

const CHANGES = [
  ...Object.values(FIELD_CHANGES).map((set) => `UPDATE shops SET ${set} WHERE id = ?`),
  "UPDATE shops SET created_at = '2001-01-01' WHERE id = ?",
  'UPDATE vouchers SET active = FALSE WHERE shop_id = ?',
  'DELETE FROM vouchers WHERE shop_id = ?',
  'DELETE FROM shops WHERE id = ?',
];

const READS = [
  ...Object.entries(FILTERS).map(
    ([name, argument]) => `shops(filter: { ${name}: ${argument} }) { totalCount }`,
  ),
  ...SHOP_ORDERS.map((order) => `shops(first: 50, orderBy: ${order}) { nodes { id } }`),
  ...fieldsOf('ShopFacets').map((facet) => `shops { facets { ${facet} { count } } }`),
  `shopClusters(within: ${LONDON}, text: "tea") { count }`,
  `nearbyShops(center: ${CENTER}, radiusMeters: 500) { totalCount }`,
  'searchShops(text: "tea soho london wifi", first: 50) { nodes { id } }',
];

it('has an example of every filter and field', () => {
  expect(Object.keys(FILTERS).sort()).toEqual(fieldsOf('ShopFilter').sort());
  expect(Object.keys(FIELD_CHANGES).sort()).toEqual([...SHOP_FIELDS].sort());
});

it('gives what MySQL gives after each change', async () => {
  const fleet = await createFleet();
  const sql = await createConnection({ uri: fleet.url, allowPublicKeyRetrieval: true });
  onTestFinished(() => sql.end().finally(() => fleet.close()));
  await sql.query("INSERT INTO shop_types (id, name) VALUES (1, 'One'), (2, 'Two'), (3, 'Three')");
  // Each change gets a shop of its own, and the first and last stay, so that any move shows.
  for (const id of range(1, CHANGES.length + 2)) {
    await sql.query(`INSERT INTO shops SET id = ?, ${SHOP}`, [id]);
    await sql.query("INSERT INTO vouchers SET shop_id = ?, title = 'V', price = 1, value = 2", [
      id,
    ]);
  }
  const api = await fleet.start();
  const read = async () =>
    Object.fromEntries(
      await Promise.all(READS.map(async (fields) => [fields, await api.data(`{ ${fields} }`)])),
    );
  await api.catalog.sync();
  const first = await read();

  for (const [index, change] of CHANGES.entries()) {
    await sql.query(change, [index + 2]);
    await api.catalog.sync();
    const cached = await read();

    await api.catalog.invalidateAll();
    expect(cached, change).toEqual(await read());
  }

  const last = await read();
  for (const fields of READS) expect(last[fields], fields).not.toEqual(first[fields]);
});
