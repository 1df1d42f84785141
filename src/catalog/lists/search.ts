/** Describes a list of shops: which shops, in what order, and which part of the result. */
import type { Column } from 'drizzle-orm';
import { shops } from '../../db/index.ts';
import type { ShopOrder } from '../generated/graphql.ts';
import type { ShopField } from '../shops/fields.ts';
import type { Criteria } from './filters.ts';

export type Order = ShopOrder | 'NEAREST' | 'RELEVANCE';

interface Ordering {
  /** The column to sort by, before the id. `NEAREST` computes its rank, and `ID` needs none. */
  readonly rank?: Column;
  /** The field whose change can move a shop. A shop's id and `createdAt` never change. */
  readonly dependsOn?: ShopField;
  /** The indexes that hold all shops in this order, and the shops of each type. */
  readonly index?: string;
  readonly typeIndex?: string;
}

/** Every order, declared once. */
export const ORDERINGS: Readonly<Record<Order, Ordering>> = {
  ID: { index: 'primary', typeIndex: 'by_type' },
  NEWEST: { rank: shops.newestRank, index: 'by_newest', typeIndex: 'by_type_newest' },
  SCORE_DESC: {
    rank: shops.scoreRank,
    dependsOn: 'score',
    index: 'by_score',
    typeIndex: 'by_type_score',
  },
  SOLD_DESC: {
    rank: shops.soldRank,
    dependsOn: 'sold',
    index: 'by_sold',
    typeIndex: 'by_type_sold',
  },
  COMMENTS_DESC: {
    rank: shops.commentsRank,
    dependsOn: 'commentCount',
    index: 'by_comments',
    typeIndex: 'by_type_comments',
  },
  PRICE_ASC: {
    rank: shops.priceRank,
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
