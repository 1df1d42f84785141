/** Writes that arrive while one is in flight share the next transaction. */
import { createConnection } from 'mysql2/promise';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { CacheCommitUnknownError } from '../../src/cache/index.ts';
import { createFleet, type Data, type Fleet, type Instance, range } from '../support/catalog.ts';

let fleet: Fleet;
let a: Instance;
let b: Instance;

beforeAll(async () => {
  fleet = await createFleet({ shops: 60 });
  await fleet.sql('UPDATE shops SET sold = 100');
  [a, b] = await Promise.all([fleet.start(), fleet.start()]);
  await a.catalog.sync();
});
afterAll(() => fleet.close());

const SHOP = '{ shop { id sold phone version } userErrors { code } }';
const sell = (id: number) => `addToShop(id: ${id}, sold: 1) ${SHOP}`;
const update = (id: number, input: string) => `updateShop(id: ${id}, input: { ${input} }) ${SHOP}`;
const mutate = async (field: string, on = a) => (await on.data(`mutation { it: ${field} }`)).it;
const outcomes = (results: Data[]) => results.map(({ userErrors }) => userErrors[0]?.code ?? 'ok');
const commits = () => fleet.mysql.all.filter((text) => /INSERT INTO cache_log/.test(text)).length;

/** Sends the mutations while another write is in flight, however slowly the machine gets to them. */
async function together(fields: string[]) {
  const { writes } = a.catalog.context(a.cache.scope(), () => ({ isAdmin: true })).store;
  const run = writes.run.bind(writes);
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  const spy = vi.spyOn(writes, 'run').mockImplementation((write) => opened.then(() => run(write)));
  const results: Promise<Data>[] = [];
  for (const field of [sell(60), ...fields]) {
    results.push(mutate(field));
    await vi.waitUntil(() => spy.mock.calls.length === results.length, { interval: 1 });
  }
  spy.mockRestore();
  fleet.mysql.reset();
  open();
  return (await Promise.all(results)).slice(1);
}

async function holdShop(id: number) {
  const other = await createConnection({ uri: fleet.url, allowPublicKeyRetrieval: true });
  onTestFinished(() => other.end());
  await other.query('BEGIN');
  await other.query(`UPDATE shops SET sold = 500 WHERE id = ${id}`);
  return other;
}

it.each([
  ['32 shops', range(1, 32), Array(32).fill(101)],
  ['one shop, in order', Array(32).fill(40), range(101, 132)],
])('commits sales of %s with one record', async (_, ids, sold) => {
  const read = () => b.data(`{ shop(id: ${ids[31]}) { sold } }`);
  await read();

  const results = await together(ids.map(sell));

  expect(results.map(({ shop }) => shop.sold)).toEqual(sold);
  expect(commits()).toBe(2);
  expect(await read()).toEqual({ shop: { sold: sold[31] } });
});

it('shares one among writes of every kind, each of which sees those before it', async () => {
  const voucher = (shopId: number) =>
    `createVoucher(input: { shopId: ${shopId}, title: "V", price: 1, value: 2 }) { userErrors { code } }`;
  const results = await together([
    update(41, 'name: "Wombat"'),
    update(41, 'openHours: "24/7"'),
    `updateShop(id: 41, expectedVersion: 2, input: { phone: "1" }) ${SHOP}`,
    voucher(42),
    'deleteShop(id: 42) { userErrors { code } }',
    sell(42),
    voucher(42),
    `createShop(input: { name: "Wombat" }) ${SHOP}`,
    'updateShopType(id: 1, input: { sort: 9 }) { userErrors { code } }',
  ]);

  expect(outcomes(results).join()).toBe('ok,ok,VERSION_CONFLICT,ok,ok,NOT_FOUND,NOT_FOUND,ok,ok');
  expect(commits()).toBe(2);
  expect(await b.data('{ searchShops(text: "wombat") { totalCount } }')).toEqual({
    searchShops: { totalCount: 2 },
  });
});

it('refuses only the write that breaks a constraint, and makes the others once', async () => {
  const results = await together([
    sell(43),
    update(43, 'externalId: "sample-1"'),
    update(43, 'externalId: "free"'),
    update(44, 'typeId: 404'),
    sell(44),
    sell(45),
    sell(404),
  ]);

  expect(outcomes(results).join()).toBe('ok,TAKEN,ok,NOT_FOUND,ok,ok,NOT_FOUND');
  expect(await fleet.sql('SELECT DISTINCT sold FROM shops WHERE id IN (43, 44, 45)')).toEqual([
    { sold: 101 },
  ]);
});

it('sets aside a row that somebody else holds, and writes it once that is free', async () => {
  const other = await holdShop(46);
  const results = together([sell(46), sell(47), sell(46)]);
  await expect
    .poll(() => fleet.sql('SELECT sold FROM shops WHERE id = 47'), { interval: 5, timeout: 10_000 })
    .toEqual([{ sold: 101 }]);

  await other.commit();

  expect((await results).map(({ shop }) => shop.sold)).toEqual([501, 101, 502]);
});

it('runs no write again whose commit may have happened', async () => {
  const write = a.cache.write.bind(a.cache);
  const spy = vi.spyOn(a.cache, 'write').mockImplementation((work) =>
    write((changes) => {
      const commit = changes.commit.bind(changes);
      changes.commit = async (connection) => {
        await commit(connection);
        throw new CacheCommitUnknownError({ cause: new Error('lost') });
      };
      return work(changes);
    }),
  );
  onTestFinished(() => spy.mockRestore());

  await expect(together([sell(48), sell(49), sell(49)])).rejects.toThrow();

  await expect
    .poll(() => fleet.sql('SELECT sold FROM shops WHERE id IN (48, 49) ORDER BY id'))
    .toEqual([{ sold: 101 }, { sold: 102 }]);
  await expect.poll(() => a.database.stats().write.inUse).toBe(0);
  expect(commits()).toBe(2);
});

it("reports a row as MySQL stored it, though somebody's trigger changed the value", async () => {
  await fleet.sql(`CREATE TRIGGER theirs BEFORE UPDATE ON shops FOR EACH ROW
    SET NEW.city = IF(NEW.phone = 'moved', 'Lima', NEW.city)`);
  onTestFinished(async () => void (await fleet.sql('DROP TRIGGER theirs')));
  await a.catalog.sync();
  const count = () => b.data('{ shops(filter: { city: "Lima" }) { totalCount } }');
  await count();

  await mutate(update(50, 'phone: "moved"'));

  expect(await count()).toEqual({ shops: { totalCount: 1 } });
});
