import { Redis } from 'ioredis';
import { afterEach, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import {
  codesOf,
  createFleet,
  createShop,
  type Fleet,
  type Instance,
  range,
  updateShop,
} from '../support/catalog.ts';
import { redisUrl, unseenSql } from '../support/servers.ts';

let fleet: Fleet;

beforeEach(async () => {
  fleet = await createFleet({ shops: 300 });
});
afterEach(() => fleet.close());

async function entry(instance: Instance, key: string) {
  const copy = '{ valid isNull refreshAt expiresAt }';
  const query = `query ($key: String!) { cacheEntry(key: $key) { key strategy local ${copy} redis ${copy} } }`;
  return (await instance.data(query, { key })).cacheEntry;
}

const LOGICAL = { strategy: 'LOGICAL', redis: { valid: true, refreshAt: expect.any(String) } };

describe('invalidation after changes in SQL', () => {
  const EVERYTHING = `{
    shopsByIds(ids: [1, 2, 301]) { name type { name } vouchers { title } }
    shopByExternalId(externalId: "new") { id }
    voucher(id: 9000) { title }
    top: shops(orderBy: SOLD_DESC, first: 1) { nodes { id } }
    featured: shops(filter: { featured: true }) { totalCount }
    named: shops(filter: { name: "By hand" }) { totalCount nodes { id } }
  }`;

  it.each(['invalidateShops(ids: [1, "002", 301, "abc"])', 'invalidateAll'])(
    '%s shows them in lookups, lists, counts and vouchers',
    async (mutation) => {
      await fleet.sql('DELETE FROM vouchers');
      await fleet.sql(
        "INSERT INTO vouchers (id, shop_id, title, price, value) VALUES (9000, 2, 'Gone', 1, 2)",
      );
      const [a, b] = await Promise.all([fleet.start(), fleet.start()]);
      const before = await b.data(EVERYTHING);
      await unseenSql(fleet.url, "INSERT INTO shop_types (id, name) VALUES (50, 'New type')");
      await unseenSql(
        fleet.url,
        "UPDATE shops SET name = 'By hand', sold = 999999, external_id = 'new', type_id = 50 WHERE id = 1",
      );
      await unseenSql(
        fleet.url,
        "INSERT INTO vouchers (shop_id, title, price, value) VALUES (1, 'Added', 1, 2)",
      );
      await unseenSql(fleet.url, 'DELETE FROM shops WHERE id = 2');
      await unseenSql(
        fleet.url,
        "INSERT INTO shops (id, name, featured) VALUES (301, 'Inserted', TRUE)",
      );
      expect(await b.data(EVERYTHING)).toEqual(before);

      expect(await a.data(`mutation { done: ${mutation} }`)).toEqual({ done: true });

      expect(await b.data(EVERYTHING)).toEqual({
        shopsByIds: [
          { name: 'By hand', type: { name: 'New type' }, vouchers: [{ title: 'Added' }] },
          null,
          { name: 'Inserted', type: null, vouchers: [] },
        ],
        shopByExternalId: { id: '1' },
        voucher: null,
        top: { nodes: [{ id: '1' }] },
        featured: { totalCount: 4 },
        named: { totalCount: 1, nodes: [{ id: '1' }] },
      });
    },
  );
});

describe('warming', () => {
  it('loads the featured shops once between instances that start together', async () => {
    const instances = await Promise.all(range(1, 3).map(() => fleet.start()));

    const reads = await fleet.mysql.readsDuring(async () =>
      expect(await Promise.all(instances.map(({ catalog }) => catalog.warm('featured')))).toEqual([
        3, 3, 3,
      ]),
    );

    const loadedIds = reads.flatMap((read) => /`id` in \((.*)\)/.exec(read)?.[1]?.split(',') ?? []);
    expect(loadedIds.sort()).toEqual(['100', '200', '300']);
    expect(await entry(instances[0] as Instance, 'shop:200')).toMatchObject(LOGICAL);
  });

  it('warms a shop that becomes featured, and again after each change', async () => {
    const a = await fleet.start();
    const { shop } = await createShop(a, { name: 'Star', featured: true });
    await updateShop(a, 7, { featured: true });
    expect(await entry(a, `shop:${shop.id}`)).toMatchObject(LOGICAL);
    expect(await entry(a, 'shop:7')).toMatchObject(LOGICAL);

    await updateShop(a, 7, { sold: 1 });

    await expect.poll(() => entry(a, 'shop:7')).toMatchObject(LOGICAL);
  });

  it('warms shops on demand, and counts those that exist', async () => {
    const a = await fleet.start();
    expect(await a.data('mutation { warmShops(ids: [1, 2, "02", 999, "abc"]) }')).toEqual({
      warmShops: 2,
    });
    expect(await entry(a, 'shop:2')).toMatchObject(LOGICAL);

    const progress: number[][] = [];
    const found = await a.catalog.warm('all', { onProgress: (...report) => progress.push(report) });

    expect([found, progress]).toEqual([
      300,
      [
        [250, 300],
        [300, 300],
      ],
    ]);
    expect(await entry(a, 'shop:299')).toMatchObject(LOGICAL);
    await expect(a.catalog.warm('all', { signal: AbortSignal.abort() })).rejects.toThrow('aborted');
  });
});

describe('cacheEntry', () => {
  it('shows each strategy: the setting, and logical for featured shops and types', async () => {
    const a = await fleet.start({ settings: { strategy: 'pass-through' } });
    expect(await entry(a, 'shop:001')).toEqual({
      key: 'shop:1',
      strategy: 'PASS_THROUGH',
      local: null,
      redis: null,
    });

    await a.data('{ shopsByIds(ids: [1, 100]) { type { id } } voucher(id: 99999) { id } }');

    const copy = { valid: true, isNull: false, refreshAt: null, expiresAt: expect.any(String) };
    expect(await entry(a, 'shop:1')).toMatchObject({
      strategy: 'PASS_THROUGH',
      local: copy,
      redis: copy,
    });
    expect(await entry(a, 'shop:100')).toMatchObject(LOGICAL);
    expect(await entry(a, 'shop-types:all')).toMatchObject(LOGICAL);
    expect(await entry(a, 'voucher:99999')).toMatchObject({ redis: { isNull: true } });
  });

  it('knows every shared key that a request reads, and refuses other names', async () => {
    const a = await fleet.start();
    const { scope } = await a.ask(`{
      shops(filter: { typeId: 1, featured: false }, orderBy: NEWEST, first: 1) { totalCount nodes { vouchers { id } } }
      all: shops { totalCount } shopByExternalId(externalId: "a:b") { id }
    }`);
    expect(scope.names).toEqual(
      expect.arrayContaining(['shop-list:1:false:NEWEST', 'shop-count:all:any']),
    );
    for (const key of scope.names)
      expect(await entry(a, key)).toMatchObject({ key, redis: { valid: true } });

    for (const key of [
      '',
      'shop',
      'shop:abc',
      'user:1',
      'shop-list:all:any:BEST',
      'shop-count:x:any',
    ]) {
      expect(codesOf(await a.ask(`{ cacheEntry(key: "${key}") { key } }`))).toEqual([
        'BAD_USER_INPUT',
      ]);
    }
  });

  it('is never vouched for, as a lookup is', async () => {
    const a = await fleet.start();
    expect((await a.ask('{ shop(id: 1) { id } }')).scope.receipt()?.holds()).toBe(true);
    const { scope } = await a.ask('{ cacheEntry(key: "shop:1") { key } }');
    expect(scope.receipt()?.holds()).not.toBe(true);
  });
});

it('lets a shop that runs hot become logical by default, and extends TTLs when sliding', async () => {
  const a = await fleet.start();
  for (const _ of range(1, 100)) await a.data('{ shop(id: 1) { id } }');
  await expect.poll(() => entry(a, 'shop:1')).toMatchObject({ strategy: 'LOGICAL' });

  const sliding = await fleet.start({
    settings: { strategy: 'mutex', sliding: true, ttlMs: 2_000, jitterMs: 0 },
  });
  await expect
    .poll(async () => {
      await sliding.data('{ shop(id: 2) { id } }');
      const { redis } = await sliding.catalog.inspect('shop:2');
      return Number(redis?.expiresAt) - Number(redis?.loadedAt);
    })
    .toBeGreaterThan(2_100);
});

it('keeps any number of searches, types and cursors out of Redis and away from cached shops', async () => {
  const redis = new Redis(redisUrl());
  onTestFinished(() => redis.disconnect());
  const a = await fleet.start({ lruMaxBytes: 128 * 1024 });
  const SHOPS = `{ shopsByIds(ids: [${range(1, 20)}]) { id } }`;
  const PAGE = '{ totalCount pageInfo { endCursor } }';
  await a.data(SHOPS);
  await a.data(`{ shopTypes { id } shops ${PAGE} }`);
  const keys = (await redis.keys(`${fleet.prefix}*`)).sort();

  for (const batch of range(0, 5)) {
    const fields = range(batch * 40, batch * 40 + 39).map(
      (n) => `
      name${n}: shops(filter: { name: "${n}" }) ${PAGE}
      price${n}: shops(first: 100, filter: { maxAvgPrice: ${500 + n} }) ${PAGE}
      type${n}: shops(filter: { typeId: ${100 + n} }) ${PAGE}
      after${n}: shops(after: "${Buffer.from(`ID:0:${200 + n}`).toString('base64url')}") ${PAGE}
      near${n}: nearbyShops(center: { latitude: 51.5, longitude: -0.12 }, radiusMeters: ${n}) ${PAGE}`,
    );
    await a.data(`{ ${fields.join('')} }`);
  }

  expect((await redis.keys(`${fleet.prefix}*`)).sort()).toEqual(keys);
  expect((await a.ask(SHOPS)).scope.tier).toBe('lru');
});
