/** Mutations that may be repeated, or sent at once, without a lost or doubled change. */
import { createConnection } from 'mysql2/promise';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  codesOf,
  createFleet,
  createShop,
  type Data,
  type Fleet,
  type Instance,
  range,
  USER_ERRORS,
  updateShop,
} from '../support/catalog.ts';

let fleet: Fleet;
let a: Instance;
let b: Instance;

beforeAll(async () => {
  fleet = await createFleet({ shops: 10 });
  [a, b] = await Promise.all([fleet.start(), fleet.start()]);
});
afterAll(() => fleet.close());

async function connect() {
  const connection = await createConnection({ uri: fleet.url, allowPublicKeyRetrieval: true });
  onTestFinished(() => connection.end());
  return connection;
}

const mutate = async (field: string, on = a) => (await on.data(`mutation { it: ${field} }`)).it;
const read = async (field: string) => (await b.data(`{ it: ${field} }`)).it;
const everyShop = () => fleet.sql('SELECT * FROM shops');

describe('upsertShops', () => {
  const UPSERT = `mutation ($inputs: [CreateShopInput!]!) {
    upsertShops(inputs: $inputs) {
      shops { id externalId name area sold version updatedAt } ${USER_ERRORS}
    }
  }`;
  const upsert = async (inputs: object[], on = a) =>
    (await on.data(UPSERT, { inputs })).upsertShops;

  it('adds and updates, keeps what is left out, and shows it all on another instance', async () => {
    const { shop } = await createShop(a, { externalId: 'z', name: 'Old', area: 'Soho', sold: 4 });
    const reads = () =>
      b.data(`{
        old: shop(id: ${shop.id}) { name }
        added: shopByExternalId(externalId: "Z ") { name }
        shops(orderBy: SOLD_DESC, first: 1) { totalCount nodes { name } }
        searchShops(text: "zanzibar") { totalCount }
      }`);
    await reads();

    const { shops } = await upsert([
      { externalId: 'z', name: 'Zanzibar', sold: null },
      { externalId: 'Z ', name: "Zanzibar's?; --", sold: 1e9 },
    ]);

    expect(shops).toMatchObject([
      { id: shop.id, name: 'Zanzibar', area: 'Soho', sold: 4, version: 2 },
      { externalId: 'Z ', area: null, version: 1 },
    ]);
    expect(await reads()).toEqual({
      old: { name: 'Zanzibar' },
      added: { name: "Zanzibar's?; --" },
      shops: { totalCount: 12, nodes: [{ name: "Zanzibar's?; --" }] },
      searchShops: { totalCount: 2 },
    });
  });

  it('changes nothing when it is repeated, whatever kinds of field it sets', async () => {
    const inputs = [
      {
        externalId: '店 ?',
        name: 'Every kind',
        typeId: '01',
        images: ['a.png'],
        location: { latitude: -0, longitude: 0.1 + 0.2 },
        avgPrice: 12.5,
        score: 4.1,
        featured: true,
        tags: ['tea', 'tea'],
        attributes: [{ value: '"free"', key: 'wifi' }],
        city: null,
      },
    ];
    const first = await upsert(inputs);
    const before = await everyShop();

    expect(first.shops).toMatchObject([{ version: 1 }]);
    expect(await upsert(inputs, b)).toEqual(first);
    expect(await everyShop()).toEqual(before);
  });

  it.each([
    [{ name: 'A' }, 'INVALID', 'externalId'],
    [{ externalId: 'new', name: 'A' }, 'INVALID', 'externalId'],
    [{ externalId: 'zz', name: 'A', score: 6 }, 'INVALID', 'score'],
    [{ externalId: 'zz', name: 'A', typeId: 404 }, 'NOT_FOUND', 'typeId'],
    [{ externalId: 'sample-2', name: 'A', typeId: 404 }, 'NOT_FOUND', 'typeId'],
  ])('saves nothing if the last input is %o', async (last, code, field) => {
    const before = await everyShop();
    const good = ['sample-1', 'new'].map((externalId) => ({ externalId, name: 'Good', typeId: 1 }));

    expect(await upsert([...good, last])).toMatchObject({
      shops: null,
      userErrors: [{ code, field: ['inputs', '2', field] }],
    });
    expect(await everyShop()).toEqual(before);
  });

  it('updates a shop that another writer was adding at that moment', async () => {
    const other = await connect();
    await other.query('BEGIN');
    await other.query("INSERT INTO shops (external_id, name, sold) VALUES ('raced', 'Theirs', 7)");
    const saving = upsert([{ externalId: 'raced', name: 'Ours' }]);
    await vi.waitUntil(async () => {
      const running = await fleet.sql(`SELECT 1 FROM information_schema.processlist
        WHERE db = DATABASE() AND info LIKE '%raced%' AND id <> CONNECTION_ID()`);
      return running.length > 0;
    });
    await other.query('COMMIT');

    expect((await saving).shops).toMatchObject([{ name: 'Ours', sold: 7, version: 2 }]);
  });

  it('adds each shop once when the same batch is sent many times at once, in any order', async () => {
    const inputs = range(1, 30).map((n) => ({ externalId: `at-once-${n}`, name: 'Once' }));
    const results = await Promise.all(
      range(1, 6).map((n) => (n % 2 ? upsert(inputs) : upsert(inputs.toReversed(), b))),
    );

    const saved = results.map(({ shops }, index) => (index % 2 ? shops.toReversed() : shops));
    expect(saved).toEqual(saved.map(() => saved[0]));
    expect(saved[0]).toMatchObject(inputs.map((input) => ({ ...input, version: 1 })));
  });

  it('takes from none to 1,000 shops', async () => {
    const batch = (size: number, name: string) =>
      range(1, size).map((n) => ({ externalId: `full-${n}`, name }));

    expect(await upsert([])).toEqual({ shops: [], userErrors: [] });
    expect(codesOf(await a.ask(UPSERT, { inputs: batch(1_001, 'A') }))).toEqual(['BAD_USER_INPUT']);
    await upsert(batch(500, 'A'));
    const { shops } = await upsert(batch(1_000, 'B'));
    expect(shops).toMatchObject(
      batch(1_000, 'B').map((input, index) => ({ ...input, version: index < 500 ? 2 : 1 })),
    );
  });
});

describe('addToShop', () => {
  const add = (id: unknown, amounts: string, on = a) =>
    mutate(`addToShop(id: ${id} ${amounts}) { shop { sold version } ${USER_ERRORS} }`, on);

  it('counts each of 20 calls that two instances get at once', async () => {
    const { shop } = await createShop(a, { name: 'Busy', sold: 2e9 - 20 });
    await createShop(a, { name: 'Runner-up', sold: 2e9 - 1 });
    const top = () => read('shops(orderBy: SOLD_DESC, first: 1) { nodes { sold commentCount } }');
    await top();

    const results = await Promise.all(
      range(1, 20).map((n) => add(shop.id, 'sold: 1 commentCount: 2', n % 2 ? a : b)),
    );

    expect(results.map((result) => result.shop.sold).sort()).toEqual(range(2e9 - 19, 2e9));
    expect(await top()).toEqual({ nodes: [{ sold: 2e9, commentCount: 40 }] });
  });

  it('subtracts, and changes neither counter if one would leave its range', async () => {
    const { shop } = await createShop(a, { name: 'Refunds', sold: 5, commentCount: 1 });

    expect((await add(shop.id, 'sold: -2')).shop).toEqual({ sold: 3, version: 2 });
    expect(await add(shop.id, 'sold: 1 commentCount: -2')).toEqual({
      shop: null,
      userErrors: [
        {
          code: 'INVALID',
          field: ['commentCount'],
          message: 'commentCount must stay from 0 to 2147483647, but would be -1.',
        },
      ],
    });
    expect((await add(shop.id, 'sold: 2147483647')).userErrors).toMatchObject([
      { field: ['sold'] },
    ]);
    expect((await add(shop.id, 'sold: null')).shop).toEqual({ sold: 3, version: 2 });
  });

  it.each([404_404, '"abc"'])('does not find the shop %s', async (id) => {
    expect((await add(id, 'sold: 1')).userErrors).toMatchObject([{ code: 'NOT_FOUND' }]);
  });
});

describe.each([
  {
    by: 'mutations',
    sell: (id: string) => mutate(`addToShop(id: ${id}, sold: 1, commentCount: 1) { __typename }`),
    renameAndSell: (id: string) => updateShop(b, id, { name: 'BUSY', sold: 90 }),
  },
  {
    by: 'SQL',
    sell: (id: string) => fleet.sql('UPDATE shops SET sold = sold + 1 WHERE id = ?', [id]),
    renameAndSell: (id: string) =>
      fleet.sql("UPDATE shops SET name = 'BUSY', sold = 90 WHERE id = ?", [id]),
  },
])('while $by change its counters, an edit of a shop', ({ sell, renameAndSell }) => {
  const outcome = async (id: string, input: object, version: number) => {
    const { shop, userErrors } = await updateShop(a, id, input, version);
    return userErrors[0]?.code ?? shop.version;
  };

  it('is saved unless it sets one, or another edit came first', async () => {
    const { id } = (await createShop(a, { name: 'Busy' })).shop;
    await sell(id);
    await sell(id);

    expect(await outcome(id, { phone: '1', sold: 0 }, 1)).toBe('VERSION_CONFLICT');
    expect(await outcome(id, { phone: '1' }, 4)).toBe('VERSION_CONFLICT');
    expect(await outcome(id, { phone: '1' }, 1)).toBe(4);
    await sell(id);
    expect(await outcome(id, { phone: '2' }, 3)).toBe('VERSION_CONFLICT');
    expect(await outcome(id, { phone: '2' }, 4)).toBe(6);
  });

  it('is refused after a change to a counter and to more, even between two sales', async () => {
    const { id } = (await createShop(a, { name: 'Busy' })).shop;
    await sell(id);
    await renameAndSell(id);
    await sell(id);

    expect(await outcome(id, { phone: '1' }, 2)).toBe('VERSION_CONFLICT');
    expect(await outcome(id, { phone: '1' }, 3)).toBe(5);
  });
});

describe('a voucher', () => {
  const PAYLOAD = `{ voucher { id externalId title version } ${USER_ERRORS} }`;
  const create = (shopId: number, externalId: string, on = a) =>
    mutate(
      `createVoucher(input: {
        shopId: ${shopId}, externalId: "${externalId}", title: "A", price: 1, value: 2
      }) ${PAYLOAD}`,
      on,
    );
  const update = (id: string, version: number, input: string) =>
    mutate(`updateVoucher(id: ${id}, expectedVersion: ${version}, input: { ${input} }) ${PAYLOAD}`);
  const remove = (id: string, version: number) =>
    mutate(`deleteVoucher(id: ${id}, expectedVersion: ${version}) { deletedId ${USER_ERRORS} }`);
  const codes = ({ userErrors }: Data) => userErrors.map(({ code }: Data) => code).join();

  it('is added once for an externalId in each shop, however often that is asked', async () => {
    const results = await Promise.all([a, b, a, b].map((on) => create(1, 'spring', on)));

    expect(results.map(codes).sort()).toEqual(['', 'TAKEN', 'TAKEN', 'TAKEN']);
    const { vouchers } = await read('shop(id: 1) { vouchers { externalId } }');
    expect(vouchers.filter(({ externalId }: Data) => externalId)).toHaveLength(1);
    expect(codes(await create(2, 'spring'))).toBe('');
    expect(codes(await create(1, ' '))).toBe('INVALID');
    const { voucher } = await create(1, 'Spring');
    expect(codes(await update(voucher.id, 1, 'externalId: "spring"'))).toBe('TAKEN');
  });

  it('counts its changes, and is neither updated nor deleted at another version', async () => {
    const { id } = (await create(3, 'counted')).voucher;

    expect((await update(id, 1, 'title: "A"')).voucher.version).toBe(1);
    expect((await update(id, 1, 'title: "B"')).voucher.version).toBe(2);
    expect(await update(id, 1, 'title: "C"')).toMatchObject({
      voucher: { title: 'B', version: 2 },
      userErrors: [{ code: 'VERSION_CONFLICT', message: 'The voucher is at version 2, not 1.' }],
    });
    expect(codes(await remove(id, 1))).toBe('VERSION_CONFLICT');
    expect(await read(`voucher(id: ${id}) { version }`)).toEqual({ version: 2 });
    expect(await remove(id, 2)).toEqual({ deletedId: id, userErrors: [] });
  });

  it('has its version raised once by each writer', async () => {
    // A writer in SQL that knows nothing of `version`.
    const { insertId: id }: Data = await fleet.sql(
      "INSERT INTO vouchers (shop_id, title, price, value, active) VALUES (4, 'A', 1, 2, TRUE)",
    );
    await fleet.sql("UPDATE vouchers SET title = 'B' WHERE id = ?", [id]);
    await fleet.sql("UPDATE vouchers SET external_id = 'x' WHERE id = ?", [id]);

    expect(codes(await update(id, 1, 'title: "C"'))).toBe('VERSION_CONFLICT');
    expect((await update(id, 3, 'title: "C"')).voucher).toMatchObject({ version: 4 });
  });
});
