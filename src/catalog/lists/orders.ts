/** The orders of lists, and the places in them. */
import type { Column } from 'drizzle-orm';
import { NO_PRICE_RANK, shops } from '../../db/index.ts';
import type { ShopOrder } from '../generated/graphql.ts';
import type { Criteria } from './filters.ts';

export type Order = ShopOrder | 'NEAREST' | 'RELEVANCE';

interface Ordering {
  /** The column to sort by, before the id. `NEAREST` computes its rank, and `ID` needs none. */
  readonly rank?: Column;
  /** The field that the rank is computed from. It has a column of the same key. */
  readonly field?: 'id' | 'createdAt' | 'score' | 'sold' | 'commentCount' | 'avgPrice';
  /** As `db/tables.ts` computes it, from that field of a shop or from its column in a change. */
  rankOf?(value: string | number | null): number;
  /** The indexes that hold all shops in this order, and the shops of each type. */
  readonly index?: string;
  readonly typeIndex?: string;
}

/** Every order, declared once. */
export const ORDERINGS: Readonly<Record<Order, Ordering>> = {
  ID: { field: 'id', rankOf: () => 0, index: 'primary', typeIndex: 'by_type' },
  NEWEST: {
    rank: shops.newestRank,
    field: 'createdAt',
    rankOf: (time) => 0 - new Date(time ?? 0).getTime(),
    index: 'by_newest',
    typeIndex: 'by_type_newest',
  },
  SCORE_DESC: {
    rank: shops.scoreRank,
    field: 'score',
    rankOf: (score) => (score === null ? 1 : 0 - Math.round(Number(score) * 10)),
    index: 'by_score',
    typeIndex: 'by_type_score',
  },
  SOLD_DESC: {
    rank: shops.soldRank,
    field: 'sold',
    rankOf: (sold) => 0 - Number(sold),
    index: 'by_sold',
    typeIndex: 'by_type_sold',
  },
  COMMENTS_DESC: {
    rank: shops.commentsRank,
    field: 'commentCount',
    rankOf: (count) => 0 - Number(count),
    index: 'by_comments',
    typeIndex: 'by_type_comments',
  },
  PRICE_ASC: {
    rank: shops.priceRank,
    field: 'avgPrice',
    rankOf: (price) => (price === null ? NO_PRICE_RANK : Math.round(Number(price) * 100)),
    index: 'by_price',
    typeIndex: 'by_type_price',
  },
  NEAREST: {},
  // A text search ranks its matches itself.
  RELEVANCE: {},
};

/** The orders that a client can name. */
export const SHOP_ORDERS = Object.keys(ORDERINGS).filter(
  (order) => order !== 'NEAREST' && order !== 'RELEVANCE',
) as readonly ShopOrder[];

/** A place in a list. Every list is sorted by a whole number, the rank, and then by id. */
export interface Position {
  readonly rank: number;
  readonly id: number;
}

export function comparePositions(a: Position, b: Position): number {
  return a.rank - b.rank || a.id - b.id;
}

/** Which shops, in what order, and which part of the result. */
export interface FilteredList {
  readonly criteria: Criteria;
  readonly order: Order;
  readonly after?: Position | undefined;
  readonly limit: number;
}

/**
 * The start of a list as it is cached: ids, and the rank of each. With fewer than the list's `limit`
 * it is the whole list. It may also have more.
 */
export interface Ranking {
  readonly ids: readonly number[];
  readonly ranks: readonly number[];
}

export function toRanking(positions: readonly Position[]): Ranking {
  return { ids: positions.map(({ id }) => id), ranks: positions.map(({ rank }) => rank) };
}

export function positionAt({ ids, ranks }: Ranking, index: number): Position | undefined {
  const id = ids.at(index);
  return id === undefined ? undefined : { id, rank: ranks.at(index) as number };
}
