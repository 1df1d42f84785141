/** What a list of shops is: which shops, in what order, and which stretch of them. */
import type { ShopOrder } from '../generated/graphql.ts';
import type { Box, Circle } from '../geography.ts';

/** Checked, and in normal form. A condition that does not apply is undefined. */
export interface Criteria {
  readonly typeId?: number | undefined;
  readonly featured?: boolean | undefined;
  readonly name?: string | undefined;
  readonly area?: string | undefined;
  readonly minScoreTenths?: number | undefined;
  readonly maxPriceCents?: number | undefined;
  readonly within?: Box | undefined;
  readonly near?: Circle | undefined;
}

export const SHOP_ORDERS = [
  'ID',
  'NEWEST',
  'SCORE_DESC',
  'SOLD_DESC',
  'COMMENTS_DESC',
  'PRICE_ASC',
] as const satisfies readonly ShopOrder[];

export type Order = ShopOrder | 'NEAREST';

/** A place in a list. Every order is by a whole number, the rank, and then by id. */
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

/** What a search finds, as it is cached: ids, and the rank of each. */
export interface Ranking {
  readonly ids: readonly number[];
  readonly ranks: readonly number[];
}

/**
 * Whether the criteria are among the few that all visitors share: a type, `featured`, both or
 * neither. The others are endless.
 */
export function isCommon(criteria: Criteria): boolean {
  const { name, area, minScoreTenths, maxPriceCents, within, near } = criteria;
  return (name ?? area ?? minScoreTenths ?? maxPriceCents ?? within ?? near) === undefined;
}

/** Ten pages of the default size, or two of the largest, and one shop to show that more follow. */
export const HEAD_LENGTH = 201;

export function headOf(criteria: Criteria, order: Order): Search {
  return { criteria, order, limit: HEAD_LENGTH };
}
