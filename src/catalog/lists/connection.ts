import type { CatalogContext } from '../graphql/context.ts';
import { readShopType } from '../shop-types/reads.ts';
import type { Shop } from '../shops/model.ts';
import { type Awaitable, andThen } from '../store/reader.ts';
import { readPageSize } from '../values/arguments.ts';
import { distanceMeters } from '../values/geography.ts';
import { HEAD_LENGTH, headOf, isCommon } from './common.ts';
import { decodeCursor } from './cursor.ts';
import type { Facet, ValueCount } from './facets.ts';
import type { Criteria } from './filters.ts';
import type { FilteredList, Order, Position, Ranking } from './orders.ts';
import { rankingDependencies } from './ranking-changes.ts';

export interface Page extends Ranking {
  readonly order: Order;
  readonly hasNextPage: boolean;
  readonly hasPreviousPage: boolean;
}

export interface Edge extends Position {
  readonly order: Order;
  readonly node: Shop;
  readonly distanceMeters: number | undefined;
}

export interface PageArguments {
  readonly first: number;
  readonly after?: string | null | undefined;
}

/** What a text search knows of a list whose criteria hold its matches. */
export interface TextMatches {
  readonly isPartialMatch: boolean;
  /** Undefined if they must be counted as any list is. */
  totalCount(): Awaitable<number | undefined>;
  /** In the order `RELEVANCE`. */
  ranking(after: Position | undefined, limit: number): Awaitable<Ranking>;
}

const EMPTY: Ranking = { ids: [], ranks: [] };

/** One page of one list. It reads only what the request selects: ids, shops, counts. */
export class Connection {
  readonly #context: CatalogContext;
  readonly #criteria: Criteria;
  readonly #order: Order;
  readonly #first: number;
  readonly #after: Position | undefined;
  readonly #text: TextMatches | undefined;
  /** Read once, so that `nodes`, `edges` and `pageInfo` agree even while a write goes on. */
  #page: Awaitable<Page> | undefined;

  constructor(
    context: CatalogContext,
    criteria: Criteria,
    order: Order,
    args: PageArguments,
    text?: TextMatches,
  ) {
    this.#text = text;
    this.#context = context;
    this.#criteria = criteria;
    this.#order = order;
    this.#first = readPageSize(args.first);
    this.#after = typeof args.after === 'string' ? decodeCursor(order, args.after) : undefined;
  }

  page(): Awaitable<Page> {
    this.#page ??= andThen(this.#typeExists(), (exists) => {
      if (!exists) return this.#slice(EMPTY, 0);
      if (this.#text && this.#order === 'RELEVANCE') {
        const ranking = this.#text.ranking(this.#after, this.#first + 1);
        return andThen(ranking, (found) => this.#slice(found, 0));
      }
      return isCommon(this.#criteria) ? this.#fromHead() : this.#fromFiltered();
    });
    return this.#page;
  }

  /** A shop that was deleted since the list was read is left out. */
  nodes(): Awaitable<Shop[]> {
    return andThen(this.page(), (page) =>
      andThen(this.#shopsOf(page), (shops) => shops.filter((shop) => this.#isListable(shop))),
    );
  }

  edges(): Awaitable<Edge[]> {
    const center = this.#criteria.near?.center;
    return andThen(this.page(), (page) =>
      andThen(this.#shopsOf(page), (shops) => {
        const edges: Edge[] = [];
        for (const [index, node] of shops.entries()) {
          if (!this.#isListable(node)) continue;
          edges.push({
            order: page.order,
            rank: page.ranks[index] as number,
            id: node.id,
            node,
            distanceMeters:
              center && node.location ? distanceMeters(center, node.location) : undefined,
          });
        }
        return edges;
      }),
    );
  }

  totalCount(): Awaitable<number> {
    return andThen(this.#text?.totalCount(), (count) => count ?? this.#count());
  }

  isPartialMatch(): boolean {
    return this.#text?.isPartialMatch ?? false;
  }

  #count(): Awaitable<number> {
    const { store, reader } = this.#context;
    return andThen(this.#typeExists(), (exists) => {
      if (!exists) return 0;
      const count = isCommon(this.#criteria)
        ? reader.get(store.caches.counts, this.#criteria)
        : reader.get(store.caches.filteredCounts, this.#criteria);
      return count as Awaitable<number>;
    });
  }

  facet(facet: Facet): Awaitable<readonly ValueCount[]> {
    const { store, reader } = this.#context;
    const criteria = this.#criteria;
    const counts =
      facet === 'tags'
        ? reader.get(store.caches.tagFacets, criteria)
        : reader.get(store.caches.facets, { facet, criteria });
    return counts as Awaitable<ValueCount[]>;
  }

  /** Checked first, so that requests for unknown types cause no query and no entry in Redis. */
  #typeExists(): Awaitable<boolean> {
    const { typeId } = this.#criteria;
    return typeId === undefined || andThen(readShopType(this.#context, typeId), Boolean);
  }

  #fromHead(): Awaitable<Page> {
    const { store, reader } = this.#context;
    return andThen(reader.get(store.caches.lists, headOf(this.#criteria, this.#order)), (found) => {
      const head = found ?? EMPTY;
      const start = this.#after ? indexAfter(head, this.#after) : 0;
      const isWholeList = head.ids.length < HEAD_LENGTH;
      const isInHead = isWholeList || start + this.#first < head.ids.length;
      if (isInHead) return this.#pageOf(head, start);
      reader.scope.usedPart(head, []);
      return this.#fromFiltered();
    });
  }

  #fromFiltered(): Awaitable<Page> {
    const { store, reader } = this.#context;
    return andThen(reader.get(store.caches.filteredLists, this.#list()), (found) =>
      this.#pageOf(found ?? EMPTY, 0),
    );
  }

  /** A write outdates the response only if it changes this page, not the rest of the ranking. */
  #pageOf(ranking: Ranking, start: number): Page {
    const list = this.#list();
    if (ranking.ids.length > list.limit || start > 0) {
      const end = start + list.limit;
      const used = { ids: ranking.ids.slice(start, end), ranks: ranking.ranks.slice(start, end) };
      this.#context.reader.scope.usedPart(ranking, rankingDependencies(list, used));
    }
    return this.#slice(ranking, start);
  }

  /** The page, and one shop to show that more follow. */
  #list(): FilteredList {
    return {
      criteria: this.#criteria,
      order: this.#order,
      after: this.#after,
      limit: this.#first + 1,
    };
  }

  #slice({ ids, ranks }: Ranking, start: number): Page {
    const end = start + this.#first;
    return {
      order: this.#order,
      ids: ids.slice(start, end),
      ranks: ranks.slice(start, end),
      hasNextPage: ids.length > end,
      hasPreviousPage: this.#after !== undefined,
    };
  }

  #shopsOf({ ids }: Page): Awaitable<(Shop | null)[]> {
    return this.#context.reader.getMany(this.#context.store.caches.shops, ids);
  }

  /** A nearby shop that has just lost its location would have no distance to give. */
  #isListable(shop: Shop | null): shop is Shop {
    return shop !== null && (shop.location !== null || this.#criteria.near === undefined);
  }
}

function indexAfter({ ids, ranks }: Ranking, after: Position): number {
  const index = ranks.findIndex(
    (rank, at) => rank > after.rank || (rank === after.rank && (ids[at] as number) > after.id),
  );
  return index === -1 ? ids.length : index;
}
