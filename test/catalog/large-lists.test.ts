/** Lists that are too long for the shortcuts that most pages and facets take. */
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createFleet, type Data, type Fleet, type Instance } from '../support/catalog.ts';
import { expectedIds, facetsOf, type ListArguments, shopRows } from './oracle.ts';

const SHOPS = 20_100;

let fleet: Fleet;
let api: Instance;
let rows: Data[];

beforeAll(async () => {
  fleet = await createFleet();
  api = await fleet.start();
  // On shopgraph's own connection, so that no trigger reports each row.
  await api.database.session(({ connection }) =>
    connection.query(`INSERT INTO shop_types (id, name) VALUES (1, 'A'), (2, 'B');
      INSERT INTO shops (id, name, type_id, area, sold, tags)
        SELECT n, 'A', 1 + n % 2, CONCAT('area ', IF(n <= 3, 0, n)), n DIV 7,
          JSON_ARRAY(IF(n % 5, 'other', 'common'), IF(n < 30 OR n > ${SHOPS - 2}, 'rare', 'rest'))
        FROM JSON_TABLE(CONCAT('[', REPEAT('0,', ${SHOPS - 1}), '0]'), '$[*]' COLUMNS (n FOR ORDINALITY)) numbers;
      INSERT INTO shop_tags SELECT id, 'common' FROM shops WHERE id % 5 = 0;
      INSERT INTO shop_tags SELECT id, 'rare' FROM shops WHERE id < 30 OR id > ${SHOPS - 2};
      INSERT INTO vouchers (shop_id, title, price, value) SELECT id, 'V', 1, 2 FROM shops WHERE id % 9 = 0`),
  );
  await api.catalog.invalidateAll();
  await api.settled();
  await api.data('{ shopTypes { id } }');
  rows = await shopRows(fleet);
});
afterAll(() => fleet.close());

it.each<[ListArguments, number]>([
  [{ filter: { tag: 'common' }, orderBy: 'SOLD_DESC' }, 4],
  [{ filter: { hasVouchers: true, typeId: 2 }, orderBy: 'SOLD_DESC' }, 4],
  [{ filter: { tags: ['common'], hasVouchers: false }, orderBy: 'ID' }, 4],
  [{ filter: { tag: 'rare' }, orderBy: 'SOLD_DESC' }, 5],
])('gives two pages of %j, in %i statements', async (args, statements) => {
  const query = `query ($filter: ShopFilter, $orderBy: ShopOrder, $after: String) {
    shops(filter: $filter, orderBy: $orderBy, first: 10, after: $after) { nodes { id } pageInfo { endCursor } }
  }`;
  const ids: number[] = [];
  let after: string | undefined;
  const reads = await fleet.mysql.readsDuring(async () => {
    for (const _ of [1, 2]) {
      const { shops } = await api.data(query, { ...args, after });
      ids.push(...shops.nodes.map(({ id }: Data) => Number(id)));
      after = shops.pageInfo.endCursor;
    }
  });

  expect(ids).toEqual(expectedIds(rows, args).slice(0, 20));
  expect(reads.filter((text) => text.includes(' as part')).length).toBe(statements);
});

it("counts a list's types, cities and areas in one statement, and its tags in another", async () => {
  const reads = await fleet.mysql.readsDuring(() => facetsOf(api, { filter: { typeId: 1 } }));
  expect(reads.filter((text) => text.includes('group by'))).toHaveLength(2);
});

it('gives the commonest values of a facet that has too many to add up here', async () => {
  const { types, areas } = await facetsOf(api, {});

  expect(types.map(({ count }: Data) => count)).toEqual([SHOPS / 2, SHOPS / 2]);
  expect(areas).toHaveLength(1_000);
  expect(areas.slice(0, 2)).toEqual([
    { value: 'area 0', count: 3 },
    { value: 'area 10', count: 1 },
  ]);
});
