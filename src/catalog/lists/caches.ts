/**
 * The caches of lists and counts.
 *
 * For a common list (see `common.ts`), the head is one entry in both tiers, and any page within it
 * is cut from that entry. Every other list is a search. There is no limit to the number of distinct
 * searches, so they get small LRUs of their own, where they can evict only each other.
 */
import type { Cache, Changes } from '../../cache/index.ts';
import { type Db, shops } from '../../db/index.ts';
import { versionOf } from '../store/cache-options.ts';
import type { CatalogCacheOptions, DefineCache } from '../store/define-cache.ts';
import { affectsMatches, affectsRanking, type ShopChange } from './changes.ts';
import { type Cluster, type ClusterRequest, selectClusters } from './clusters.ts';
import { countKey, listKey } from './common.ts';
import { type FacetRequest, facetTags, selectFacet, type ValueCount } from './facets.ts';
import { type Criteria, prepareFilters } from './filters.ts';
import { ORDERINGS, type Ranking, type Search } from './orders.ts';
import { selectCounts, selectRankings } from './statements.ts';
import { tagsOf } from './tags.ts';

export interface ListCaches {
  readonly lists: Cache<Search, Ranking>;
  readonly counts: Cache<Criteria, number>;
  readonly searches: Cache<Search, Ranking>;
  readonly searchCounts: Cache<Counting, Counted>;
}

type Counting = Criteria | FacetRequest | ClusterRequest;
type Counted = number | readonly ValueCount[] | readonly Cluster[];

const RANKING_SHAPE = { ids: shops.id, ranks: 'numbers' } satisfies Record<keyof Ranking, unknown>;
const RANK_COLUMNS = Object.fromEntries(
  Object.entries(ORDERINGS).map(([order, { rank }]) => [order, rank ?? 'no column']),
);

export function defineListCaches(define: DefineCache): ListCaches {
  function loading<K extends Counting | Search, V>(
    select: (db: Db, keys: K[]) => Promise<V[]>,
  ): CatalogCacheOptions<K, V>['load'] {
    return async (db, keys) => {
      await prepareFilters(db, keys.map(criteriaOf));
      const values = await select(db, keys);
      return new Map(keys.map((key, index) => [key, values[index]]));
    };
  }
  const rankings = {
    version: versionOf({ ...RANKING_SHAPE, ...RANK_COLUMNS }),
    load: loading(selectRankings),
    tags: ({ criteria, order }: Search) => tagsOf(criteria, order),
    affectedBy: (search: Search, ranking: Ranking | null, change: unknown) =>
      affectsRanking(search, ranking as Ranking, change as ShopChange),
  };
  const counts = {
    version: versionOf({ total: 'number' }),
    load: loading(selectCounts),
    tags: (criteria: Criteria) => tagsOf(criteria),
  };
  // Searches may scan the table. Their `loadConcurrency` adds up to half of the read pool, so that
  // lookups always find a connection.
  const searching = { strategy: 'pass-through', scans: true, key: JSON.stringify } as const;

  return {
    lists: define<Search, Ranking>({
      ...rankings,
      name: 'shop-list',
      key: listKey,
    }),
    counts: define<Criteria, number>({ ...counts, name: 'shop-count', key: countKey }),
    searches: define<Search, Ranking>({
      ...rankings,
      ...searching,
      name: 'shop-search',
      localOnly: { maxBytes: 8 * 2 ** 20 },
      loadConcurrency: 4,
    }),
    searchCounts: define<Counting, Counted>({
      ...searching,
      version: counts.version,
      load: loading(selectCounted),
      tags: (key) => ('facet' in key ? facetTags(key) : tagsOf(criteriaOf(key))),
      affectedBy: (key, _, change) => affectsMatches(criteriaOf(key), change as ShopChange),
      name: 'shop-search-count',
      localOnly: { maxBytes: 8 * 2 ** 20 },
      // Room for a facet whose values are all as long as they can be.
      maxValueBytes: 2 * 2 ** 20,
      loadConcurrency: 2,
    }),
  };
}

function criteriaOf(key: Counting | Search): Criteria {
  if ('criteria' in key) return key.criteria;
  return 'clustersOf' in key ? key.clustersOf : key;
}

async function selectCounted(db: Db, keys: Counting[]): Promise<Counted[]> {
  const lists = keys.filter((key): key is Criteria => !('facet' in key || 'clustersOf' in key));
  const ofLists = lists.length > 0 ? await selectCounts(db, lists) : [];
  const counted: Counted[] = [];
  for (const key of keys) {
    if ('facet' in key) counted.push(await selectFacet(db, key));
    else if ('clustersOf' in key) counted.push(await selectClusters(db, key));
    else counted.push(ofLists.shift() as number);
  }
  return counted;
}

/** For a change to a shop that may have been in any list. */
export function invalidateEveryList(changes: Changes, caches: ListCaches): void {
  const { lists, counts, searches, searchCounts } = caches;
  for (const cache of [lists, counts, searches, searchCounts]) changes.all(cache);
  changes.tags(['shops']);
}
