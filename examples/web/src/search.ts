/** Turns a view into the arguments of a search. */
import type { PointInput, ShopFilter, ShopOrder } from './generated/graphql.ts';
import type { View } from './view.ts';

export const ORDERS: Record<ShopOrder, string> = {
  SCORE_DESC: 'Best rated',
  SOLD_DESC: 'Best selling',
  COMMENTS_DESC: 'Most reviewed',
  PRICE_ASC: 'Cheapest',
  NEWEST: 'Newest',
  ID: 'Oldest',
};

/** A latitude and a longitude, as maps copy them. */
export const POINT_PATTERN = String.raw`\s*(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)\s*`;

export interface Search {
  filter: ShopFilter;
  /** Left out, a search near a point goes by distance, and any other by score. */
  orderBy: ShopOrder | undefined;
  center: PointInput | undefined;
  radiusMeters: number;
}

export function searchOf(view: View): Search {
  const point = view.near?.match(`^${POINT_PATTERN}$`);
  return {
    filter: { typeId: view.type, name: view.name },
    orderBy: Object.keys(ORDERS).find((order): order is ShopOrder => order === view.order),
    center: point ? { latitude: Number(point[1]), longitude: Number(point[2]) } : undefined,
    radiusMeters: Number(view.radius ?? 5000),
  };
}
