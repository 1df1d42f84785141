/**
 * The caches of lists and counts.
 *
 * Common lists are finite: an order, a type that exists, `featured`. The head of each is one entry
 * in both tiers, and any page within it is cut from that, whatever its size or cursor. All else is
 * endless, and lives in small LRUs of its own, where it can push out nothing but its like.
 */
import type { Cache, CacheClient, CacheOptions } from '../../cache/index.ts';
import type { Database, Db } from '../../db/index.ts';
import type { CacheDefaults } from '../store.ts';
import { countKey, headKey } from './keys.ts';
import type { Criteria, Ranking, Search } from './search.ts';
import { selectCounts, selectRankings } from './statements.ts';
import { tagsOf } from './tags.ts';

export interface ListCaches {
  readonly heads: Cache<Search, Ranking>;
  readonly counts: Cache<Criteria, number>;
  readonly searches: Cache<Search, Ranking>;
  readonly searchCounts: Cache<Criteria, number>;
}

export function defineListCaches(
  cache: CacheClient,
  database: Database,
  defaults: CacheDefaults,
): ListCaches {
  function loading<K, V>(select: (db: Db, keys: K[]) => Promise<V[]>): CacheOptions<K, V>['load'] {
    return async (keys) => {
      const values = await database.read((db) => select(db, keys));
      return new Map(keys.map((key, index) => [key, values[index]]));
    };
  }
  const rankings = {
    ...defaults,
    load: loading(selectRankings),
    tags: ({ criteria, order }: Search) => tagsOf(criteria, order),
  };
  const counts = {
    ...defaults,
    load: loading(selectCounts),
    tags: (criteria: Criteria) => tagsOf(criteria),
  };
  // These may scan. Together they get half of the read pool, so lookups always find a connection.
  const endless = { strategy: 'pass-through', key: JSON.stringify } as const;

  return {
    heads: cache.define<Search, Ranking>({
      ...rankings,
      name: 'shop-list',
      key: headKey,
    }),
    counts: cache.define<Criteria, number>({ ...counts, name: 'shop-count', key: countKey }),
    searches: cache.define<Search, Ranking>({
      ...rankings,
      ...endless,
      name: 'shop-search',
      localOnly: { maxBytes: 8 * 2 ** 20 },
      loadConcurrency: 4,
    }),
    searchCounts: cache.define<Criteria, number>({
      ...counts,
      ...endless,
      name: 'shop-search-count',
      localOnly: { maxBytes: 2 * 2 ** 20 },
      loadConcurrency: 2,
    }),
  };
}
