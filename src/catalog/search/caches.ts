/**
 * The caches of a text search, one for each step, so that a write repeats only the step that it
 * changes. There is no limit to the number of distinct searches, so each has a small LRU of its own.
 */
import type { Cache, Dependency } from '../../cache/index.ts';
import { type Criteria, dependenciesOf, prepareFilters } from '../lists/filters.ts';
import { UNBOUNDED_KEYS } from '../store/cache-options.ts';
import { type DefineCache, inTurn } from '../store/define-cache.ts';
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
  return {
    textMatches: define<TextSearch, Found>({
      ...UNBOUNDED_KEYS,
      name: 'text-match',
      key: ({ query, types }) => JSON.stringify([query, types.digest]),
      load: inTurn(findMatches),
      dependsOn: (search, found) => [foundDependency(search, found)],
    }),
    textCandidates: define<CandidateSearch, Candidates>({
      ...UNBOUNDED_KEYS,
      name: 'text-candidates',
      load: inTurn(async (db, search) => {
        await prepareFilters(db, [search.criteria]);
        return pickCandidates(db, search);
      }),
      dependsOn: (search, picked) => [
        candidatesDependency(search, picked),
        ...dependenciesOf(search.criteria, { columns: ['latitude', 'longitude'] }),
      ],
    }),
    standings: define<StandingsOf, readonly Standing[]>({
      ...UNBOUNDED_KEYS,
      name: 'text-standings',
      load: inTurn(async (db, { ids, criteria }) => {
        await prepareFilters(db, [criteria]);
        return selectStandings(db, { ...criteria, text: { ids } });
      }),
      dependsOn: ({ ids, criteria }) =>
        dependenciesOf(
          { ...criteria, text: { ids } },
          { columns: ['sold', 'comment_count', 'score', 'latitude', 'longitude'] },
        ),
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
