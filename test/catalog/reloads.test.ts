/** What each write makes an instance load again. It must be the same for a mutation and for SQL. */
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  createFleet,
  createShop,
  type Fleet,
  type Instance,
  updateShop,
} from '../support/catalog.ts';

let fleet: Fleet;
let writer: Instance;
let reader: Instance;

beforeAll(async () => {
  fleet = await createFleet({ shops: 300 });
  [writer, reader] = await Promise.all([fleet.start(), fleet.start()]);
});
afterAll(() => fleet.close());

const LONDON = '{ latitude: 51.5, longitude: -0.12 }';
const VIEWPORT = `{ southWest: { latitude: 51, longitude: -1 }, northEast: { latitude: 52, longitude: 1 } }`;
const OPEN = 'openAt: "2026-03-02T12:00Z"';
const PAGE = '{ pageInfo { endCursor } }';
const FACETS = '{ facets { types { count } tags { count } cities { count } areas { count } } }';

const READS = {
  byId: `shops ${PAGE}`,
  bySold: `shops(orderBy: SOLD_DESC) ${PAGE}`,
  byScore: `shops(orderBy: SCORE_DESC) ${PAGE}`,
  type1Count: 'shops(filter: { typeId: 1 }) { totalCount }',
  type2Count: 'shops(filter: { typeId: 2 }) { totalCount }',
  type3BySold: `shops(filter: { typeId: 3 }, orderBy: SOLD_DESC) ${PAGE}`,
  cheapCount: 'shops(filter: { maxAvgPrice: 10 }) { totalCount }',
  namedCount: 'shops(filter: { name: "a" }) { totalCount }',
  openBySold: `shops(filter: { ${OPEN} }, orderBy: SOLD_DESC) ${PAGE}`,
  openCount: `shops(filter: { ${OPEN} }) { totalCount }`,
  vouchersBySold: `shops(filter: { hasVouchers: true }, orderBy: SOLD_DESC) ${PAGE}`,
  tagCount: 'shops(filter: { tag: "Vegetarian" }) { totalCount }',
  cityFacet: 'shops { facets { cities { count } } }',
  typeFacet: 'shops { facets { types { count } } }',
  londonBySold: `shops(filter: { city: "London" }, orderBy: SOLD_DESC, first: 100) ${PAGE}`,
  londonFacets: `shops(filter: { city: "London", ${OPEN} }) ${FACETS}`,
  nearby: `nearbyShops(center: ${LONDON}) { totalCount nodes { id } }`,
  clusters: `shopClusters(within: ${VIEWPORT}) { count }`,
  search: 'searchShops(text: "bakery", filter: { city: "London" }) { totalCount nodes { id } }',
  externalId: 'shopByExternalId(externalId: "sample-1") { id }',
};

/** Reads everything, and gives the names of what was not in this process. */
async function reloaded() {
  const names: string[] = [];
  for (const [name, field] of Object.entries(READS)) {
    const { errors, scope } = await reader.ask(`{ ${field} }`);
    expect(errors).toBeUndefined();
    if (scope.tier !== 'lru') names.push(name);
  }
  return names;
}

const shop = (input: string, set: string, expected: string[]) => ({
  change: input,
  mutation: `updateShop(id: SHOP, input: { ${input} })`,
  sql: `UPDATE shops SET ${set} WHERE id = SHOP`,
  expected,
});
const voucher = (input: string, set: string, expected: string[]) => ({
  change: `a voucher's ${input}`,
  mutation: `updateVoucher(id: VOUCHER, input: { ${input} })`,
  sql: `UPDATE vouchers SET ${set} WHERE id = VOUCHER`,
  expected,
});
const to = (latitude: number, longitude: number, expected: string[]) =>
  shop(
    `location: { latitude: ${latitude}, longitude: ${longitude} }`,
    `latitude = ${latitude}, longitude = ${longitude}`,
    expected,
  );

describe.each(['mutation', 'sql'] as const)('by %s, a shop in Lima that no page lists', (way) => {
  it.each([
    shop('sold: 1', 'sold = 1', []),
    shop('phone: "1", address: "Elsewhere"', "phone = '1', address = 'Elsewhere'", []),
    shop(
      'typeId: 1, city: "Lima", location: { latitude: -12, longitude: -77 }, phone: "2"',
      "type_id = 1, city = 'Lima', latitude = -12, longitude = -77, phone = '2'",
      [],
    ),
    to(-12.01, -77.01, []),
    voucher('title: "New"', "title = 'New'", []),
    to(48.85, 2.35, ['openCount']),
    to(51.5, -0.12, ['openCount', 'nearby', 'clusters']),
    shop('openHours: "Mo 01:00-02:00"', "open_hours = 'Mo 01:00-02:00'", ['openCount']),
    shop('sold: 99999', 'sold = 99999', ['bySold', 'openBySold', 'vouchersBySold']),
    shop('score: 5', 'score = 5', ['byScore']),
    shop('avgPrice: 50', 'avg_price = 50', []),
    shop('avgPrice: 5', 'avg_price = 5', ['cheapCount']),
    shop('name: "Quokka"', "name = 'Quokka'", ['namedCount']),
    shop('typeId: 2', 'type_id = 2', ['type1Count', 'type2Count', 'typeFacet']),
    shop('city: "Cusco"', "city = 'Cusco'", ['cityFacet']),
    shop('tags: ["Vegetarian"]', `tags = '["Vegetarian"]'`, ['tagCount', 'londonFacets']),
    voucher('active: false', 'active = 0', ['vouchersBySold']),
  ])('$change reloads $expected', async (write) => {
    const location = { latitude: -12, longitude: -77 };
    const input = { name: 'Subject', typeId: 1, city: 'Lima', location, openHours: '24/7' };
    const { id } = (await createShop(writer, input)).shop;
    const { createVoucher } = await writer.data(`mutation {
      createVoucher(input: { shopId: ${id}, title: "Old", price: 1, value: 2 }) { voucher { id } }
    }`);
    await reloaded();

    const text = write[way].replace('SHOP', id).replace('VOUCHER', createVoucher.voucher.id);
    if (way === 'sql') await fleet.sql(text).then(() => writer.catalog.sync());
    else await writer.data(`mutation { ${text} { __typename } }`);

    expect(await reloaded()).toEqual(write.expected);
    await writer.data(`mutation { deleteShop(id: ${id}) { deletedId } }`);
  });
});

it('mends the nearest shops from the shop cache as they come, move and leave', async () => {
  const center = '{ latitude: 10, longitude: 10 }';
  const nearest = `{ nearbyShops(center: ${center}, first: 2) { edges { cursor node { id } } } }`;
  const loads = () => reader.cache.stats().caches['shop-filtered-list']?.loads;
  const at = (north: number) => ({ location: { latitude: 10 + north / 1_000, longitude: 10.001 } });
  const open = async (north: number) =>
    (await createShop(writer, { name: 'Near', ...at(north) })).shop.id;
  const ids = [];
  for (const north of [2, 3, 4, 5]) ids.push(await open(north));
  await reader.ask(nearest);
  const before = loads();

  for (const write of [
    () => open(1),
    () => updateShop(writer, ids[0], at(500)),
    () => updateShop(writer, ids[3], at(0)),
  ]) {
    await write();
    const fresh = await fleet.start();
    expect((await reader.ask(nearest)).data).toEqual((await fresh.ask(nearest)).data);
  }
  expect(loads()).toBe(before);
});
