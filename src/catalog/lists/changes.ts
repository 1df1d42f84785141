/**
 * A write to a shop names the tags of whole lists, though it changes two of their pages at most. So
 * it gives those tags a detail: where the shop is now. From that, the other pages, and the lists of
 * other places, can tell that they are still right.
 *
 * Triggers and the first release give no detail, so their writes invalidate all that has the tag.
 * Later releases will read these details from the log: add properties, but change none.
 */
import { isDeepStrictEqual } from 'node:util';
import type { ShopField } from '../shops/fields.ts';
import type { Shop } from '../shops/model.ts';
import { type Criteria, mayMatch, type Place } from './filters.ts';
import {
  comparePositions,
  ORDERINGS,
  type Order,
  type Ranking,
  type Search,
  SHOP_ORDERS,
} from './orders.ts';

export interface ShopChange {
  readonly id: number;
  /** Its place before the write and after it: one, if they are the same or it had only one. */
  readonly places: readonly Place[];
  /** Its rank after the write in each order that is the same for all lists. Null if it is gone. */
  readonly ranks: Readonly<Partial<Record<Order, number>>> | null;
}

/** Takes what `invalidateShop` does. Undefined if there is no telling where the shop was listed. */
export function describeChange(
  before: Shop | undefined,
  after: Shop | undefined,
  given: readonly ShopField[] = [],
): ShopChange | undefined {
  const shop = after ?? before;
  const [was, is] = [placeOf(before), placeOf(after)];
  // It may have been moved here in SQL, from anywhere.
  const isRepeated = given.includes('location') && isDeepStrictEqual(was?.location, is?.location);
  if (!shop || isRepeated) return undefined;
  return {
    id: shop.id,
    places: (isDeepStrictEqual(was, is) ? [is] : [was, is]).filter((place) => place !== undefined),
    ranks: after
      ? Object.fromEntries(SHOP_ORDERS.map((order) => [order, ORDERINGS[order].rankOf?.(after)]))
      : null,
  };
}

function placeOf(shop: Shop | undefined): Place | undefined {
  return shop && { typeId: shop.typeId, location: shop.location };
}

/** For what is computed from all the shops that meet the criteria, such as their number. */
export function affectsMatches(criteria: Criteria, { places }: ShopChange): boolean {
  return places.some((place) => mayMatch(criteria, place));
}

/** A ranking changes only if the shop is in it, or now belongs between its ends. */
export function affectsRanking(search: Search, ranking: Ranking, change: ShopChange): boolean {
  const { id, ranks } = change;
  if (ranking.ids.includes(id)) return true;
  if (ranks === null || !affectsMatches(search.criteria, change)) return false;
  const rank = ranks[search.order];
  if (rank === undefined) return true;

  if (search.after && comparePositions({ rank, id }, search.after) <= 0) return false;
  if (ranking.ids.length < search.limit) return true;
  const last = { rank: ranking.ranks.at(-1) as number, id: ranking.ids.at(-1) as number };
  return comparePositions({ rank, id }, last) < 0;
}
