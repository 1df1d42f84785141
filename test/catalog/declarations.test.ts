/** What follows from the tables of fields and of filters. */
import { getTableColumns } from 'drizzle-orm';
import { int, mysqlTable } from 'drizzle-orm/mysql-core';
import { expect, it, onTestFinished } from 'vitest';
import { isDetail } from '../../src/cache/protocol/details.ts';
import { ADMIN } from '../../src/catalog/access/caller.ts';
import { isCommon } from '../../src/catalog/lists/common.ts';
import { readFilter } from '../../src/catalog/lists/filters.ts';
import { tagsOf } from '../../src/catalog/lists/tags.ts';
import { versionOf } from '../../src/catalog/store/cache-options.ts';
import { looseText } from '../../src/db/columns.ts';
import { createFleet, createShop, updateShop } from '../support/catalog.ts';

const clock = { currentMinute: () => 0 };

it('takes a list with a filter that its key does not hold for a search', () => {
  expect(isCommon({ typeId: 3, featured: false, name: undefined })).toBe(true);
  expect(isCommon({ typeId: 3, addedLater: 'x' } as object)).toBe(false);
  expect(isCommon({ addedLater: false } as object)).toBe(false);
});

it('gives the same filters the same cache key, in whatever order they come', () => {
  const key = (filter: object) => JSON.stringify(readFilter(filter, clock));
  expect(key({ area: 'Soho', name: '', minScore: 4, featured: null })).toBe(
    key({ minScore: 3.95, area: 'Soho' }),
  );
});

it('spells tags as the first release does, which reads the same log', () => {
  const point = { latitude: 0, longitude: 0 };
  const criteria = readFilter(
    {
      typeId: '3',
      featured: true,
      name: 'a',
      area: 'b',
      minScore: 1,
      maxAvgPrice: '2',
      within: { southWest: point, northEast: point },
    },
    clock,
  );
  const fields = ['featured', 'name', 'area', 'score', 'avgPrice', 'location', 'commentCount'];
  expect(tagsOf(criteria, 'COMMENTS_DESC')).toEqual([
    'shops:type:3',
    ...fields.map((field) => `shops:type:3:${field}`),
  ]);
  expect(tagsOf({}, 'SOLD_DESC')).toEqual(['shops', 'shops:sold']);
});

it('changes a version with the shape of the values, and not with the order of their fields', () => {
  const version = (columns: object) =>
    versionOf(getTableColumns(mysqlTable('things', columns as never)));
  const name = () => looseText('name', { length: 9 });
  const first = version({ id: int('id'), name: name() });

  expect(version({ name: name(), id: int('id') })).toBe(first);
  const others = [
    version({ id: int('id') }),
    version({ id: int('id'), name: name(), phone: looseText('phone', { length: 9 }) }),
    version({ id: int('id'), title: name() }),
    version({ id: int('id'), name: int('name') }),
    version({ id: int('id'), name: name().notNull() }),
  ];
  expect(new Set([first, ...others]).size).toBe(6);
});

it('has a version in the Redis keys of every cache, and in none of their names', async () => {
  const fleet = await createFleet();
  onTestFinished(() => fleet.close());
  const { catalog, cache } = await fleet.start();
  const { caches } = catalog.context(cache.scope(), () => ADMIN).store;
  const keys: Record<string, unknown> = {
    lists: { criteria: {}, order: 'ID' },
    counts: {},
  };

  const shared = Object.entries(caches).filter(([name]) => !name.startsWith('search'));
  expect(shared.length).toBeGreaterThanOrEqual(7);
  for (const [name, each] of shared) {
    const { key, redisKey } = await each.inspect(keys[name] ?? 1);
    expect(key.split(':')[0]).toBe(each.name);
    expect(redisKey).toMatch(new RegExp(`:${each.name}@[0-9a-f]{8}\\+:`));
  }
});

it('logs the names that the first release logged for the same writes', async () => {
  const fleet = await createFleet({ shops: 5 });
  onTestFinished(() => fleet.close());
  const instance = await fleet.start();
  await updateShop(instance, 1, { name: 'Café 茶 🍜', score: null });
  await createShop(instance, { name: 'Corner', externalId: 'A-1', featured: true });

  const records = await fleet.sql('SELECT names FROM cache_log ORDER BY seq');
  const [seeded, updated, created] = records.map(({ names }) =>
    JSON.parse(names)
      .filter((name: string) => !isDetail(name))
      .sort(),
  );
  // From test/surface/fixtures/0.1.0/database.sql. A later release may add caches.
  const caches = `shop shop-external-id shop-types voucher shop-vouchers shop-list shop-count
    shop-search shop-search-count`.split(/\s+/);
  expect(seeded).toEqual(expect.arrayContaining(caches.map((name) => `${name}:*`)));
  expect(updated).toEqual([
    'shop:1',
    'shops:derived', // New, and nothing to the first release.
    'shops:name',
    'shops:score',
    'shops:type:6:name',
    'shops:type:6:score',
  ]);
  expect(created).toEqual(['shop-external-id:A-1', 'shop:6', 'shops', 'shops:derived']);
});
