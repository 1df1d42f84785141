/** Distances and areas on a sphere the size of the Earth. */
import { between } from './rules.ts';

export interface Point {
  readonly latitude: number;
  readonly longitude: number;
}

/** If `west` is greater than `east`, the box spans the 180th meridian. */
export interface Box {
  readonly south: number;
  readonly north: number;
  readonly west: number;
  readonly east: number;
}

export interface Circle {
  readonly center: Point;
  readonly radiusMeters: number;
}

export const pointRules = { latitude: between(-90, 90), longitude: between(-180, 180) };

/** The mean radius of WGS 84's ellipsoid. */
export const EARTH_RADIUS_METERS = 6_371_008.8;
export const RADIANS_PER_DEGREE = Math.PI / 180;

/** By the haversine formula, to the millimetre. Nearby searches compute the same in SQL. */
export function distanceMeters(from: Point, to: Point): number {
  const haversine =
    Math.sin(((to.latitude - from.latitude) * RADIANS_PER_DEGREE) / 2) ** 2 +
    Math.cos(from.latitude * RADIANS_PER_DEGREE) *
      Math.cos(to.latitude * RADIANS_PER_DEGREE) *
      Math.sin(((to.longitude - from.longitude) * RADIANS_PER_DEGREE) / 2) ** 2;
  return (
    Math.round(2_000 * EARTH_RADIUS_METERS * Math.asin(Math.min(1, Math.sqrt(haversine)))) / 1_000
  );
}

/** The same meridian, from -180 to 180. */
export function wrapLongitude(degrees: number): number {
  return Math.abs(degrees) <= 180 ? degrees : degrees - 360 * Math.round(degrees / 360);
}

/** A box that holds the whole circle, with a metre to spare for rounding. */
export function boxAround({ center, radiusMeters }: Circle): Box {
  const angle = (radiusMeters + 1) / EARTH_RADIUS_METERS;
  const south = center.latitude - angle / RADIANS_PER_DEGREE;
  const north = center.latitude + angle / RADIANS_PER_DEGREE;
  // A circle around a pole crosses every meridian.
  if (south <= -90 || north >= 90) return { south, north, west: -180, east: 180 };

  const sine = Math.sin(angle) / Math.cos(center.latitude * RADIANS_PER_DEGREE);
  const halfWidth = Math.asin(Math.min(1, sine)) / RADIANS_PER_DEGREE;
  const west = wrapLongitude(center.longitude - halfWidth);
  const east = wrapLongitude(center.longitude + halfWidth);
  return { south, north, west, east };
}
