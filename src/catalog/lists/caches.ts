/**
 * The caches of lists and counts. For a common list (see `common.ts`), the head is one entry in both
 * tiers, and any page within it is cut from that entry. All else stays in this process.
 */
import type { Cache } from '../../cache/index.ts';
import { type Db, shops } from '../../db/index.ts';
import type { Shop } from '../shops/model.ts';
import { UNBOUNDED_KEYS, versionOf } from '../store/cache-options.ts';
import { type CatalogCacheOptions, type DefineCache, inTurn } from '../store/define-cache.ts';
import { type Cluster, type InViewport, selectClusters } from './clusters.ts';
import { countKey, listKey } from './common.ts';
import {
  COLUMN_FACETS,
  type FacetRequest,
  selectColumnFacets,
  selectTagFacet,
  type ValueCount,
} from './facets.ts';
import { type Criteria, dependenciesOf } from './filters.ts';
import { type FilteredList, ORDERINGS, type Ranking } from './orders.ts';
import { mendRanking, rankingDependencies, withSpares } from './ranking-changes.ts';
import { selectCounts, selectRankings } from './statements.ts';

export interface ListCaches {
  /** The heads of the common lists, and their counts. */
  readonly lists: Cache<FilteredList, Ranking>;
  readonly counts: Cache<Criteria, number>;
  /** Any other page, and any other count. */
  readonly filteredLists: Cache<FilteredList, Ranking>;
  readonly filteredCounts: Cache<Criteria, number>;
  readonly facets: Cache<FacetRequest, readonly ValueCount[]>;
  readonly tagFacets: Cache<Criteria, readonly ValueCount[]>;
  readonly clusters: Cache<InViewport, readonly Cluster[]>;
}

const RANKING_SHAPE = { ids: shops.id, ranks: 'numbers' } satisfies Record<keyof Ranking, unknown>;
const RANK_COLUMNS = Object.fromEntries(
  Object.entries(ORDERINGS).map(([order, { rank }]) => [order, rank ?? 'no column']),
);

export function defineListCaches(define: DefineCache, shopCache: Cache<number, Shop>): ListCaches {
  const rankings = {
    version: versionOf({ ...RANKING_SHAPE, ...RANK_COLUMNS }),
    load: together((db, lists: FilteredList[]) => selectRankings(db, lists.map(withSpares))),
    dependsOn: rankingDependencies,
    mend: mendRanking.bind(undefined, shopCache),
  };
  const counts = {
    version: versionOf({ total: 'number' }),
    load: together(selectCounts),
    dependsOn: (criteria: Criteria) => dependenciesOf(criteria),
  };
  // Room for a facet whose values are all as long as they can be.
  const facets = { ...UNBOUNDED_KEYS, maxValueBytes: 2 * 2 ** 20, loadConcurrency: 1 };

  return {
    lists: define({ ...rankings, name: 'shop-list', key: listKey }),
    counts: define({ ...counts, name: 'shop-count', key: countKey }),
    filteredLists: define({
      ...rankings,
      ...UNBOUNDED_KEYS,
      name: 'shop-filtered-list',
      loadConcurrency: 4,
    }),
    filteredCounts: define({ ...counts, ...UNBOUNDED_KEYS, name: 'shop-filtered-count' }),
    // The scans of a batch share one time limit, so it holds no more than one list's.
    facets: define<FacetRequest, readonly ValueCount[]>({
      ...facets,
      name: 'shop-facet',
      maxBatchSize: Object.keys(COLUMN_FACETS).length,
      load: selectColumnFacets,
      dependsOn: ({ facet, criteria }) =>
        dependenciesOf(criteria, { columns: [COLUMN_FACETS[facet].name] }),
    }),
    tagFacets: define<Criteria, readonly ValueCount[]>({
      ...facets,
      name: 'shop-tag-facet',
      batch: false,
      load: inTurn(selectTagFacet),
      dependsOn: (criteria) => [...dependenciesOf(criteria), { table: 'shop_tags' }],
    }),
    clusters: define<InViewport, readonly Cluster[]>({
      ...UNBOUNDED_KEYS,
      batch: false,
      name: 'shop-clusters',
      load: inTurn(selectClusters),
      dependsOn: (criteria) => dependenciesOf(criteria),
      loadConcurrency: 1,
    }),
  };
}

function together<K, V>(
  select: (db: Db, keys: K[]) => Promise<V[]>,
): CatalogCacheOptions<K, V>['load'] {
  return async (db, keys) => {
    const values = await select(db, keys);
    return new Map(keys.map((key, index) => [key, values[index]]));
  };
}
