/** What a text finds among the shops of a list, in one request. It reads only what that selects. */
import { maxLengthOf, shops } from '../../db/index.ts';
import type { CatalogContext } from '../graphql/context.ts';
import type { TextMatches } from '../lists/connection.ts';
import type { Criteria } from '../lists/filters.ts';
import { comparePositions, type Position, type Ranking, toRanking } from '../lists/orders.ts';
import { readShopTypes } from '../shop-types/reads.ts';
import { type Awaitable, andThen } from '../store/reader.ts';
import { checked } from '../values/arguments.ts';
import type { Point } from '../values/geography.ts';
import { text as textRule } from '../values/rules.ts';
import { type Candidates, isComplete } from './candidates.ts';
import type { Found } from './find.ts';
import { type Query, readQuery, typeWordsOf } from './query.ts';
import { positionOf, type Standing, UNRANKED } from './rank.ts';
import { isFiltered } from './statements.ts';

/** So few candidates are read from the shop cache, since a page shows them all anyway. */
const MAX_FROM_SHOP_CACHE = 20;

const fitsAName = textRule(maxLengthOf(shops.name));

export function searchText(
  context: CatalogContext,
  text: string,
  filter: Criteria,
  near?: Point,
): Awaitable<SearchResults> {
  const query = readQuery(checked(text, fitsAName, 'text'));
  return andThen(readShopTypes(context), (types) =>
    andThen(
      context.reader.get(context.store.caches.textMatches, { query, types: typeWordsOf(types) }),
      (found) => new SearchResults(context, query, found as Found, filter, near),
    ),
  );
}

export class SearchResults implements TextMatches {
  /** The filter, and the text's matches as a further one. */
  readonly criteria: Criteria;
  readonly isPartialMatch: boolean;
  readonly #context: CatalogContext;
  readonly #query: Query;
  readonly #found: Found;
  readonly #filter: Criteria;
  readonly #near: Point | undefined;
  /** Set if the text alone has few matches. */
  readonly #all: Candidates | undefined;
  #best: Awaitable<{ positions: Position[]; isAll: boolean }> | undefined;

  constructor(context: CatalogContext, query: Query, found: Found, filter: Criteria, near?: Point) {
    const { words, least, candidates } = found;
    this.#context = context;
    this.#query = query;
    this.#found = found;
    this.#filter = filter;
    this.#near = near;
    this.#all = candidates && isComplete(candidates) ? candidates : undefined;
    const sets = words.map(({ terms, prefixes }) => ({ terms, prefixes }));
    this.criteria = { ...filter, text: this.#all ? { ids: this.#all.ids } : { sets, least } };
    this.isPartialMatch = least > 0 && least < query.words.length;
  }

  totalCount(): Awaitable<number | undefined> {
    if (!this.#all && !this.#best) return undefined;
    return andThen(this.#rankBest(), ({ positions, isAll }) =>
      isAll ? positions.length : undefined,
    );
  }

  /** The candidates by their ranks, and then all other matches by id. */
  ranking(after: Position | undefined, limit: number): Awaitable<Ranking> {
    return andThen(this.#rankBest(), ({ positions, isAll }) => {
      const page = after ? positions.filter((at) => comparePositions(at, after) > 0) : positions;
      if (isAll || page.length >= limit) return toRanking(page.slice(0, limit));

      const { store, reader } = this.#context;
      const others = reader.get(store.caches.filteredLists, {
        criteria: this.criteria,
        order: 'ID',
        after: after?.rank === UNRANKED ? { rank: 0, id: after.id } : undefined,
        limit: limit + positions.length,
      });
      return andThen(others, (list) => {
        const ranked = new Set(positions.map(({ id }) => id));
        const ids = (list as Ranking).ids.filter((id) => !ranked.has(id));
        return toRanking([...page, ...ids.map((id) => ({ id, rank: UNRANKED }))].slice(0, limit));
      });
    });
  }

  #rankBest(): Awaitable<{ positions: Position[]; isAll: boolean }> {
    this.#best ??= andThen(this.#candidates(), (candidates) =>
      andThen(this.#standings(candidates.ids), (standings) => {
        const { ids, relevances } = candidates;
        const relevanceById = new Map(ids.map((id, index) => [id, relevances[index]]));
        const positions = standings
          .filter((shop) => shop !== null)
          .map((shop) => positionOf(shop, relevanceById.get(shop.id) as number, this.#near))
          .sort(comparePositions);
        return { positions, isAll: isComplete(candidates) };
      }),
    );
    return this.#best;
  }

  #candidates(): Awaitable<Candidates> {
    const { words, least, candidates } = this.#found;
    const isNarrowed = this.#near !== undefined || isFiltered(this.#filter);
    if (candidates && (this.#all || !isNarrowed)) return candidates;
    const { store, reader } = this.#context;
    const search = { query: this.#query, words, least, criteria: this.#filter, near: this.#near };
    return reader.get(store.caches.textCandidates, search) as Awaitable<Candidates>;
  }

  #standings(ids: readonly number[]): Awaitable<readonly (Standing | null)[]> {
    const { store, reader } = this.#context;
    // Other candidates were picked by the filter.
    const criteria = this.#all ? this.#filter : {};
    if (ids.length <= (isFiltered(criteria) ? 0 : MAX_FROM_SHOP_CACHE)) {
      return reader.getMany(store.caches.shops, ids);
    }
    const key = { ids, criteria, isByDistance: this.#near !== undefined };
    return reader.get(store.caches.standings, key) as Awaitable<Standing[]>;
  }
}
