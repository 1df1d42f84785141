/** Turns a view into the arguments of a search. Anyone can type an address, so each is checked. */
import { parsePoint } from './coordinates.ts';
import type { PointInput, ShopFilter, ShopOrder } from './generated/graphql.ts';
import { toBounds, toLatLng } from './map/geometry.ts';
import type { View } from './view.ts';

export const ORDERS: Record<ShopOrder, string> = {
  SCORE_DESC: 'Best rated',
  SOLD_DESC: 'Best selling',
  COMMENTS_DESC: 'Most reviewed',
  PRICE_ASC: 'Cheapest',
  NEWEST: 'Newest',
  ID: 'Oldest',
};

export const MAX_RADIUS_METERS = 100_000;

export interface Search {
  text: string | undefined;
  filter: ShopFilter;
  /** Left out, text goes by the best match, a point by distance, and the rest by score. */
  orderBy: ShopOrder | undefined;
  center: PointInput | undefined;
  radiusMeters: number;
}

/** The changes to a view that list the shops around a point, nearest first. */
export function around({ latitude, longitude }: PointInput): View {
  const near = `${latitude.toFixed(5)},${longitude.toFixed(5)}`;
  return { near, city: '', order: '', shop: '', map: '' };
}

export function searchOf(view: View): Search {
  const text = view.name?.trim() || undefined;
  const center = parsePoint(view.near);
  const radius = Math.round(Number(view.radius));
  const radiusMeters = radius > 0 ? Math.min(radius, MAX_RADIUS_METERS) : 5000;
  const filter = {
    typeId: view.type,
    city: view.city,
    tag: view.tag,
    openNow: view.open ? true : undefined,
    hasVouchers: view.vouchers ? true : undefined,
    // A search by words takes no radius, so it gets the square around the circle.
    within: text && center ? toBounds(toLatLng(center).toBounds(2 * radiusMeters)) : undefined,
  };
  const orderBy = Object.keys(ORDERS).find((order): order is ShopOrder => order === view.order);
  return { text, filter, orderBy, center, radiusMeters };
}
