/** SQL for where a shop is: inside a box, and how far from a point. */
import { and, between, gte, inArray, lte, or, type SQL, sql } from 'drizzle-orm';
import { BANDS_PER_DEGREE, shops } from '../../db/index.ts';
import {
  type Box,
  EARTH_RADIUS_METERS,
  type Point,
  RADIANS_PER_DEGREE,
} from '../values/geography.ts';

/** A box that is taller than this is read as one range, whatever its width. */
const MAX_LISTED_BANDS = 60 * BANDS_PER_DEGREE;

export function inBox({ south, north, west, east }: Box): SQL | undefined {
  const first = Math.floor(south * BANDS_PER_DEGREE);
  const last = Math.floor(north * BANDS_PER_DEGREE);
  const bands = last - first + 1;
  return and(
    // Listing the bands lets the index skip, in each of them, to the range of longitude. It
    // also lets the planner see that a viewport on an ocean holds nothing.
    bands <= MAX_LISTED_BANDS
      ? inArray(
          shops.latitudeBand,
          Array.from({ length: bands }, (_, index) => first + index),
        )
      : between(shops.latitudeBand, first, last),
    west <= east
      ? between(shops.longitude, west, east)
      : or(gte(shops.longitude, west), lte(shops.longitude, east)),
    between(shops.latitude, south, north),
  );
}

/** The formula of `distanceMeters`, in whole millimetres so that a cursor can hold it exactly. */
export function millimetresFrom({ latitude, longitude }: Point): SQL {
  const haversine = sql`pow(sin(radians(${shops.latitude} - ${latitude}) / 2), 2)
    + ${Math.cos(latitude * RADIANS_PER_DEGREE)} * cos(radians(${shops.latitude}))
    * pow(sin(radians(${shops.longitude} - ${longitude}) / 2), 2)`;
  return sql`round(${2_000 * EARTH_RADIUS_METERS} * asin(least(1, sqrt(${haversine}))))`;
}
