import { expect, it, onTestFinished } from 'vitest';
import { createFleet, range } from '../support/catalog.ts';

async function fleetOf(shops: number) {
  const fleet = await createFleet({ shops });
  onTestFinished(() => fleet.close());
  return fleet;
}

it('makes the same shops for the same count: ids from 1, every 100th featured, many scripts', async () => {
  const [one, two] = await Promise.all([fleetOf(2_001), fleetOf(2_001)]);
  for (const table of ['shops', 'shop_types', 'vouchers']) {
    const everything = `SELECT * FROM ${table} ORDER BY id`;
    expect(JSON.stringify(await one.sql(everything))).toBe(
      JSON.stringify(await two.sql(everything)),
    );
  }

  const shops = await one.sql('SELECT id, name, featured FROM shops ORDER BY id');
  expect(shops.map(({ id }) => id)).toEqual(range(1, 2_001));
  expect(shops.filter(({ featured }) => featured).map(({ id }) => id)).toEqual(
    range(1, 20).map((n) => n * 100),
  );
  const names = shops.map(({ name }) => name).join();
  for (const script of ['Latin', 'Han', 'Hiragana', 'Greek', 'Devanagari', 'Arabic']) {
    expect(names).toMatch(new RegExp(`\\p{Script=${script}}`, 'u'));
  }
});

it('adds to a catalog that has shops, and running instances show it at once', async () => {
  const fleet = await fleetOf(10);
  const [a, b] = await Promise.all([fleet.start(), fleet.start()]);
  const query = '{ shops { totalCount } shop(id: 15) { id } shopTypes { id } }';
  const before = await b.data(query);

  expect(await a.catalog.seed(5)).toMatchObject({ firstId: 11, shops: 5 });

  expect(await b.data(query)).toEqual({ ...before, shops: { totalCount: 15 }, shop: { id: '15' } });
});

it('leaves nothing behind when it is stopped', async () => {
  const fleet = await fleetOf(0);
  const { catalog } = await fleet.start();
  const stop = new AbortController();

  const seeding = catalog.seed(3_000, { signal: stop.signal, onProgress: () => stop.abort() });

  await expect(seeding).rejects.toThrow('aborted');
  expect(await catalog.countShops()).toBe(0);
  await expect(catalog.seed(0)).rejects.toThrow('must be a whole number from 1');
});
