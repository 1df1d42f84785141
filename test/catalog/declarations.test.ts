/** What follows from the tables of fields and of filters. */
import { getTableColumns } from 'drizzle-orm';
import { int, mysqlTable } from 'drizzle-orm/mysql-core';
import { expect, it, onTestFinished } from 'vitest';
import { ADMIN } from '../../src/catalog/access/caller.ts';
import { isCommon } from '../../src/catalog/lists/common.ts';
import { readFilter } from '../../src/catalog/lists/filters.ts';
import { versionOf } from '../../src/catalog/store/cache-options.ts';
import { looseText } from '../../src/db/columns.ts';
import { createFleet } from '../support/catalog.ts';

const clock = { currentMinute: () => 0 };

it('takes a list with a filter that its key does not hold for an uncommon one', () => {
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

  const SHARED = 'shops externalIds shopTypes vouchers shopVouchers lists counts'.split(' ');
  const shared = Object.entries(caches).filter(([name]) => SHARED.includes(name));
  expect(shared.length).toBeGreaterThanOrEqual(7);
  for (const [name, each] of shared) {
    const { key, redisKey } = await each.inspect(keys[name] ?? 1);
    expect(key.split(':')[0]).toBe(each.name);
    expect(redisKey).toMatch(new RegExp(`:${each.name}@[0-9a-f]{8}:`));
  }
});
