/** Without triggers, the cache hears nothing of a shop that is inserted in SQL. */

import { afterAll, beforeAll, expect, it } from 'vitest';
import { createFleet, type Fleet, type Instance } from '../support/catalog.ts';
import { unseenSql } from '../support/servers.ts';

let fleet: Fleet;
let api: Instance;
beforeAll(async () => {
  fleet = await createFleet({ shops: 3 });
  api = await fleet.start();
});
afterAll(() => fleet.close());

it('gives the shop that a search has found, though the Bloom filter lacks it', async () => {
  await unseenSql(fleet.url, "INSERT INTO shops (id, name) VALUES (101, 'Outsider')");

  const { shops } = await api.data(
    '{ shops(filter: { name: "Outsider" }) { totalCount nodes { id } edges { node { id } } } }',
  );

  expect(shops).toEqual({
    totalCount: 1,
    nodes: [{ id: '101' }],
    edges: [{ node: { id: '101' } }],
  });
});

it('gives the shop that an externalId or a voucher leads to', async () => {
  await unseenSql(
    fleet.url,
    "INSERT INTO shops (id, name, external_id) VALUES (102, 'A', 'a'), (103, 'B', 'b')",
  );
  await unseenSql(
    fleet.url,
    "INSERT INTO vouchers (id, shop_id, title, price, value) VALUES (900, 103, 'V', 1, 2)",
  );

  expect(
    await api.data('{ shopByExternalId(externalId: "a") { id } voucher(id: 900) { shop { id } } }'),
  ).toEqual({ shopByExternalId: { id: '102' }, voucher: { shop: { id: '103' } } });
});
