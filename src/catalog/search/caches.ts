/**
 * The caches of a text search, one for each step, so that a write repeats only the step that it
 * changes. There is no limit to the number of distinct searches, so they stay in this process.
 */
import type { Cache, Change, Dependency, ReadScope } from '../../cache/index.ts';
import { type Criteria, dependenciesOf, prepareFilters } from '../lists/filters.ts';
import type { Shop } from '../shops/model.ts';
import { UNBOUNDED_KEYS } from '../store/cache-options.ts';
import { type DefineCache, inTurn } from '../store/define-cache.ts';
import { type CandidateSearch, type Candidates, isComplete, pickCandidates } from './candidates.ts';
import { ANY_TERMS, onTerms } from './changes.ts';
import { type Found, findMatches, type TextSearch } from './find.ts';
import { isInSet } from './match.ts';
import { distanceTo } from './query.ts';
import { type Standing, standingOf } from './rank.ts';
import { isFiltered, selectStandings } from './statements.ts';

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

const LOCATION = ['latitude', 'longitude'];

export function defineSearchCaches(define: DefineCache, shops: Cache<number, Shop>): SearchCaches {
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
      dependsOn: candidatesDependencies,
    }),
    standings: define<StandingsOf, readonly Standing[]>({
      ...UNBOUNDED_KEYS,
      name: 'text-standings',
      load: inTurn(async (db, { ids, criteria }) => {
        await prepareFilters(db, [criteria]);
        return selectStandings(db, { ...criteria, text: { ids } });
      }),
      dependsOn({ ids, criteria, isByDistance }): Dependency[] {
        const columns = ['sold', 'comment_count', ...(isByDistance ? LOCATION : ['score'])];
        return dependenciesOf({ ...criteria, text: { ids } }, { columns });
      },
      mend: mendStandings.bind(undefined, shops),
    }),
  };
}

/** It follows every term that could satisfy a word, and not only those that were found to. */
function foundDependency({ query, types }: TextSearch, found?: Found | null): Dependency {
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

function candidatesDependencies(search: CandidateSearch, picked?: Candidates | null): Dependency[] {
  const { words, least, criteria, near } = search;
  const ofFilter = isFiltered(criteria) ? dependenciesOf(criteria) : [];
  if (!picked) return [ANY_TERMS, ...ofFilter, { table: 'shops', columns: LOCATION }];
  const { ids, reachMeters: radiusMeters } = picked;
  return [
    onTerms({ words: words.map(isInSet), least, ranked: ids, isSample: !isComplete(picked) }),
    ...ofFilter,
    ...(near && radiusMeters > 0 ? dependenciesOf({ near: { center: near, radiusMeters } }) : []),
  ];
}

/** Takes the shops that were written from their cache. Only SQL can apply a filter. */
async function mendStandings(
  shops: Cache<number, Shop>,
  { criteria }: StandingsOf,
  old: readonly Standing[],
  changes: readonly Change[],
  scope: ReadScope,
): Promise<readonly Standing[] | undefined> {
  const ids = changes.map(({ after, changed }) => changed?.includes('id') === false && after?.id);
  if (isFiltered(criteria) || !ids.every((id) => typeof id === 'number')) return undefined;
  const written = await shops.getExisting([...new Set(ids)], scope);
  return [
    ...old.filter(({ id }) => !ids.includes(id)),
    ...written.filter((shop) => shop !== null).map(standingOf),
  ];
}
