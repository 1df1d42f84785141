import { buildSchema } from 'graphql';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { MUTATION_RIGHTS } from '../../src/catalog/access/rights.ts';
import { typeDefs } from '../../src/catalog/index.ts';
import { codesOf, createFleet, type Fleet, type Instance } from '../support/catalog.ts';
import { MUTATIONS } from '../support/mutations.ts';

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

it('declares rights for every mutation of the schema', () => {
  const inSchema = Object.keys(buildSchema(typeDefs).getMutationType()?.getFields() ?? {}).sort();
  expect(Object.keys(MUTATION_RIGHTS).sort()).toEqual(inSchema);
  expect(Object.keys(MUTATIONS).sort()).toEqual(inSchema);
});

it('refuses every mutation without a token, before it touches MySQL', async () => {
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
