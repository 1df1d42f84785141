/**
 * The caches of a text search, one for each step, so that a write repeats only the step that it
 * changes. There is no limit to the number of distinct searches, so each has a small LRU of its own.
 */
import type { Cache, Dependency } from '../../cache/index.ts';
import type { Db } from '../../db/index.ts';
import { type Criteria, prepareFilters } from '../lists/filters.ts';
import { DERIVED_TAG, tagsOf } from '../lists/tags.ts';
import type { CatalogCacheOptions, DefineCache } from '../store/define-cache.ts';
import { type CandidateSearch, type Candidates, isComplete, pickCandidates } from './candidates.ts';
import { ANY_TERMS, onTerms } from './changes.ts';
import { type Found, findMatches, type TextSearch } from './find.ts';
import { isInSet } from './match.ts';
import { distanceTo } from './query.ts';
import type { Standing } from './rank.ts';
import { selectStandings } from './statements.ts';

export interface SearchCaches {
  /** Which shops a text matches, and how well. */
  readonly textMatches: Cache<TextSearch, Found>;
  /** Which of many matches to rank, given a filter or a point. */
  readonly textCandidates: Cache<CandidateSearch, Candidates>;
  /** The sales, scores and places of the candidates that pass the filter. */
  readonly standings: Cache<StandingsOf, readonly Standing[]>;
}

export interface StandingsOf {
  readonly ids: readonly number[];
  readonly criteria: Criteria;
  readonly isByDistance: boolean;
}

export function defineSearchCaches(define: DefineCache): SearchCaches {
  const searching = {
    strategy: 'pass-through',
    scans: true,
    key: JSON.stringify,
    localOnly: { maxBytes: 8 * 2 ** 20 },
    loadConcurrency: 2,
  } as const;
  return {
    textMatches: define<TextSearch, Found>({
      ...searching,
      name: 'text-match',
      key: ({ query, types }) => JSON.stringify([query, types.digest]),
      load: inTurn(findMatches),
      tags: () => [DERIVED_TAG, 'shops'],
    }),
    textCandidates: define<CandidateSearch, Candidates>({
      ...searching,
      name: 'text-candidates',
      load: inTurn(pickCandidates),
      tags: ({ criteria }) => ['shops', ...tagsOf(criteria, undefined, ['derived', 'location'])],
    }),
    standings: define<StandingsOf, readonly Standing[]>({
      ...searching,
      name: 'text-standings',
      load: inTurn((db, { ids, criteria }) => selectStandings(db, { ...criteria, text: { ids } })),
      tags: ({ criteria }) => [
        'shops',
        ...tagsOf(criteria, undefined, ['sold', 'commentCount', 'score', 'location']),
      ],
    }),
  };
}

/** It follows every term that could satisfy a word, and not only those that were found to. */
export function foundDependency({ query, types }: TextSearch, found?: Found | null): Dependency {
  if (!found) return ANY_TERMS;
  const { least, isLenient, candidates } = found;
  const leniencies = isLenient ? ([undefined, 'start', 'short'] as const) : [undefined];
  const words = query.words.map(
    (word) => (term: string) =>
      (types.byTypeTerm.get(term) ?? [term]).some((text) =>
        leniencies.some((leniency) => distanceTo(word, text, leniency) !== undefined),
      ),
  );
  const isSample = !candidates || !isComplete(candidates);
  return onTerms({ words, least, ranked: candidates?.ids, isSample, isLenient });
}

export function candidatesDependency(
  search: CandidateSearch,
  picked?: Candidates | null,
): Dependency {
  if (!picked) return ANY_TERMS;
  const words = search.words.map(isInSet);
  return onTerms({ words, least: search.least, ranked: picked.ids, isSample: !isComplete(picked) });
}

function inTurn<K extends object, V>(
  select: (db: Db, key: K) => Promise<V>,
): CatalogCacheOptions<K, V>['load'] {
  return async (db, keys) => {
    await prepareFilters(
      db,
      keys.map((key) => ('criteria' in key ? (key.criteria as Criteria) : {})),
    );
    const values = new Map<K, V>();
    for (const key of keys) values.set(key, await select(db, key));
    return values;
  };
}
