/**
 * Describes a list of shops: which shops, in what order, and which part of the result. A `Search` is
 * any such list. Text search is in `catalog/search`.
 */
import type { Column } from 'drizzle-orm';
import { shops } from '../../db/index.ts';
import type { ShopOrder } from '../generated/graphql.ts';
import type { ShopField } from '../shops/fields.ts';
import type { Shop } from '../shops/model.ts';
import type { Criteria } from './filters.ts';

export type Order = ShopOrder | 'NEAREST' | 'RELEVANCE';

interface Ordering {
  /** The column to sort by, before the id. `NEAREST` computes its rank, and `ID` needs none. */
  readonly rank?: Column;
  /** What that column holds for a shop, as `db/tables.ts` computes it. */
  rankOf?(shop: Shop): number;
  /** The field whose change can move a shop. A shop's id and `createdAt` never change. */
  readonly dependsOn?: ShopField;
  /** The indexes that hold all shops in this order, and the shops of each type. */
  readonly index?: string;
  readonly typeIndex?: string;
}

/** Every order, declared once. */
export const ORDERINGS: Readonly<Record<Order, Ordering>> = {
  ID: { rankOf: () => 0, index: 'primary', typeIndex: 'by_type' },
  NEWEST: {
    rank: shops.newestRank,
    rankOf: ({ createdAt }) => -Date.parse(createdAt),
    index: 'by_newest',
    typeIndex: 'by_type_newest',
  },
  SCORE_DESC: {
    rank: shops.scoreRank,
    rankOf: ({ score }) => (score === null ? 1 : Math.round(score * -10)),
    dependsOn: 'score',
    index: 'by_score',
    typeIndex: 'by_type_score',
  },
  SOLD_DESC: {
    rank: shops.soldRank,
    rankOf: ({ sold }) => -sold,
    dependsOn: 'sold',
    index: 'by_sold',
    typeIndex: 'by_type_sold',
  },
  COMMENTS_DESC: {
    rank: shops.commentsRank,
    rankOf: ({ commentCount }) => -commentCount,
    dependsOn: 'commentCount',
    index: 'by_comments',
    typeIndex: 'by_type_comments',
  },
  PRICE_ASC: {
    rank: shops.priceRank,
    rankOf: ({ avgPrice }) => (avgPrice === null ? 1e12 : Math.round(Number(avgPrice) * 100)),
    dependsOn: 'avgPrice',
    index: 'by_price',
    typeIndex: 'by_type_price',
  },
  NEAREST: { dependsOn: 'location' },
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

export interface Search {
  readonly criteria: Criteria;
  readonly order: Order;
  readonly after?: Position | undefined;
  readonly limit: number;
}

/** The result of a search, as it is cached: ids, and the rank of each. */
export interface Ranking {
  readonly ids: readonly number[];
  readonly ranks: readonly number[];
}
