import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import {
  createFleet,
  createShop,
  type Fleet,
  type Instance,
  idsOf,
  range,
  updateShop,
} from '../support/catalog.ts';

let fleet: Fleet;
let a: Instance;
let b: Instance;

beforeAll(async () => {
  fleet = await createFleet({ shops: 600 });
  [a, b] = await Promise.all([fleet.start(), fleet.start()]);
});
afterAll(() => fleet.close());

async function makeCold() {
  await a.catalog.invalidateAll();
  await Promise.all([a.settled(), b.settled()]);
}
beforeEach(makeCold);

async function queriesFor(instance: Instance, query: string, variables?: object) {
  return (await fleet.mysql.readsDuring(() => instance.data(query, variables))).length;
}

describe('lookups', () => {
  const BATCH = 'query ($ids: [ID!]!) { shopsByIds(ids: $ids) { id name } }';

  it('reads a cold batch of 100 in one query, in the order asked, and a warm one in none', async () => {
    const ids = range(1, 100).map((n) => ((n * 37) % 599) + 1);
    const reads = await fleet.mysql.readsDuring(async () => {
      expect(idsOf((await a.data(BATCH, { ids })).shopsByIds)).toEqual(ids);
    });

    expect(reads).toHaveLength(1);
    expect(await queriesFor(a, BATCH, { ids })).toBe(0);
    expect(await queriesFor(b, BATCH, { ids })).toBe(0);
  });

  it('batches lookups that are separate fields', async () => {
    const fields = range(1, 30).map((id) => `s${id}: shop(id: ${id}) { name }`);
    expect(await queriesFor(a, `{ ${fields.join(' ')} }`)).toBe(1);
  });

  it('answers impossible ids without reading any cache', async () => {
    const ids = ['0', '-1', 'abc', '', '1.5', '1e2', ' 1', '9007199254740993', '٧'];
    const { data, scope } = await a.ask(BATCH, { ids });

    expect(data.shopsByIds).toEqual(ids.map(() => null));
    expect(scope.tier).toBeUndefined();
  });

  it('asks at most once for an unknown id, and shows a shop that then takes it', async () => {
    const id = Number((await createShop(a, { name: 'Before' })).shop.id) + 1;
    const lookup = `{ shop(id: ${id}) { name } }`;
    const reads = await fleet.mysql.readsDuring(async () => {
      for (const n of range(1, 40))
        expect(await (n % 2 ? a : b).data(lookup)).toEqual({ shop: null });
    });
    expect(reads.length).toBeLessThanOrEqual(1);

    await createShop(a, { name: 'New' });

    expect(await b.data(lookup)).toEqual({ shop: { name: 'New' } });
    expect(await a.data(lookup)).toEqual({ shop: { name: 'New' } });
  });

  it('lets at most 30 of 1,000 unknown ids reach MySQL, holes included', async () => {
    await fleet.sql('DELETE FROM shops WHERE id BETWEEN 501 AND 599');
    await a.catalog.sync();
    await makeCold();
    const reads = await fleet.mysql.readsDuring(async () => {
      for (const id of [...range(501, 599), ...range(10_000, 10_900)]) {
        await a.data('query ($id: ID!) { shop(id: $id) { id } }', { id });
      }
    });
    expect(reads.length).toBeLessThanOrEqual(30);
  });
});

describe('pages', () => {
  const page = (first: number) =>
    `{ shops(first: ${first}) { nodes { name type { name } vouchers { title shop { id } } } } }`;

  it('costs the same for 20 shops with types and vouchers as for 2', async () => {
    expect(await queriesFor(a, page(2))).toBe(4);
    await makeCold();
    expect(await queriesFor(a, page(20))).toBe(4);
    expect(await queriesFor(b, page(20))).toBe(0);
  });

  it('reads the lists of all types in one query, and their counts in another', async () => {
    const query =
      '{ shopTypes { shops(orderBy: SOLD_DESC) { totalCount nodes { vouchers { id } } } } }';
    expect(await queriesFor(a, query)).toBe(5);
  });

  it('counts only when asked, and lists only when asked', async () => {
    const listing = await fleet.mysql.readsDuring(() =>
      a.data('{ shops { pageInfo { endCursor } } }'),
    );
    expect(listing).toEqual([expect.not.stringContaining('count(')]);
    await makeCold();
    const counting = await fleet.mysql.readsDuring(() => a.data('{ shops { totalCount } }'));
    expect(counting).toEqual([expect.stringContaining('count(')]);
  });

  it('cuts the first ten pages from one list, which instances share', async () => {
    const query = 'query ($after: String) { shops(after: $after) { pageInfo { endCursor } } }';
    const reads = await fleet.mysql.readsDuring(async () => {
      let after: string | undefined;
      for (const n of range(1, 10)) {
        after = (await (n % 2 ? a : b).data(query, { after })).shops.pageInfo.endCursor;
      }
    });
    expect(reads).toHaveLength(1);
  });
});

it.each([{ sold: 7 }, { openHours: '09:00-17:00' }])(
  'writes %j in three round trips: lock, change and commit',
  async (input) => {
    const { shop } = await createShop(a, { name: 'Subject', sold: 6 });
    fleet.mysql.reset();
    await updateShop(a, shop.id, input);
    const isOfWrite = (text: string) =>
      /`shops`|COMMIT/.test(text) && !/information_schema/i.test(text);
    expect(fleet.mysql.all.filter(isOfWrite)).toHaveLength(3);
  },
);
