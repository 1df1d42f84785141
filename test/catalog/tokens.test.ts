import { buildSchema } from 'graphql';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { typeDefs } from '../../src/catalog/index.ts';
import { codesOf, createFleet, type Fleet, type Instance } from '../support/catalog.ts';

let fleet: Fleet;
let api: Instance;

beforeAll(async () => {
  fleet = await createFleet();
  await fleet.sql("INSERT INTO shops (name) VALUES ('Shop')");
  await fleet.sql(`INSERT INTO vouchers (shop_id, title, price, value, active)
    VALUES (1, 'On sale', 1, 2, TRUE), (1, 'Withdrawn', 1, 2, FALSE)`);
  api = await fleet.start();
});
afterAll(() => fleet.close());

const anonymously = (query: string) => api.ask(query, {}, { token: false });

const MUTATIONS = {
  createShop: '(input: { name: "A" }) { __typename }',
  updateShop: '(id: 1, input: { name: "A" }) { __typename }',
  deleteShop: '(id: 1) { __typename }',
  createShopType: '(input: { name: "A" }) { __typename }',
  updateShopType: '(id: 1, input: { name: "A" }) { __typename }',
  deleteShopType: '(id: 1) { __typename }',
  createVoucher: '(input: { shopId: 1, title: "A", price: 1, value: 1 }) { __typename }',
  updateVoucher: '(id: 1, input: { title: "A" }) { __typename }',
  deleteVoucher: '(id: 1) { __typename }',
  warmShops: '(ids: [1])',
  invalidateShops: '(ids: [1])',
  invalidateAll: '',
  syncCache: '',
};

it('refuses every mutation without a token, before it touches MySQL', async () => {
  const inSchema = buildSchema(typeDefs).getMutationType()?.getFields() ?? {};
  expect(Object.keys(MUTATIONS)).toEqual(Object.keys(inSchema));
  const before = api.database.stats();

  for (const [name, rest] of Object.entries(MUTATIONS)) {
    expect(codesOf(await anonymously(`mutation { ${name}${rest} }`))).toEqual(['UNAUTHENTICATED']);
  }

  expect(api.database.stats()).toEqual(before);
});

it.each([
  ['{ voucher(id: 2) { title } }', 'Withdrawn'],
  ['{ shop(id: 1) { vouchers(includeInactive: true) { title } } }', 'Withdrawn'],
  ['{ cacheEntry(key: "shop:1") { strategy } }', 'MUTEX'],
])('asks for a token in %s, cold and cached alike', async (query, secret) => {
  const cold = await anonymously(query);
  expect(JSON.stringify(await api.data(query))).toContain(secret);
  const cached = await anonymously(query);

  for (const answer of [cold, cached]) {
    expect(codesOf(answer)).toEqual(['UNAUTHENTICATED']);
    expect(JSON.stringify(answer.data)).not.toContain(secret);
  }
});

it('shows active vouchers to anyone', async () => {
  const { data, errors } = await anonymously(
    '{ voucher(id: 1) { title } shop(id: 1) { vouchers { title } } }',
  );
  expect(errors).toBeUndefined();
  expect(data).toEqual({
    voucher: { title: 'On sale' },
    shop: { vouchers: [{ title: 'On sale' }] },
  });
});
