/** Checks arguments: page sizes, points, circles and boxes. */

import type { BoundsInput, PointInput } from '../generated/graphql.ts';
import { badInput } from '../graphql/errors.ts';
import { type Box, type Circle, type Point, pointRules, wrapLongitude } from './geography.ts';
import { between, type Rule } from './rules.ts';

const MAX_PAGE_SIZE = 100;
const MAX_RADIUS_METERS = 100_000;

const pageSize = between(0, MAX_PAGE_SIZE);
const radius = between(0, MAX_RADIUS_METERS);

/** Gives the value back, or throws an error for the client that names the argument. */
export function checked<T>(value: T, rule: Rule<T>, argument: string): T {
  const problem = rule(value);
  if (problem) throw badInput(`${argument} ${problem}.`);
  return value;
}

export function readPageSize(first: number): number {
  return checked(first, pageSize, 'first');
}

export function readPoint({ latitude, longitude }: PointInput, argument: string): Point {
  return {
    latitude: checked(latitude, pointRules.latitude, `${argument}.latitude`),
    longitude: checked(longitude, pointRules.longitude, `${argument}.longitude`),
  };
}

export function readCircle({ center, radiusMeters }: Circle): Circle {
  return {
    center: readPoint(center, 'center'),
    radiusMeters: checked(radiusMeters, radius, 'radiusMeters'),
  };
}

/** A map that was panned round the globe, or zoomed far out, gives degrees past their range. */
export function readBox({ southWest, northEast }: BoundsInput, argument: string): Box {
  if (southWest.latitude > northEast.latitude) {
    throw badInput(`${argument}.southWest must not lie north of northEast.`);
  }
  const clamp = (latitude: number): number => Math.max(-90, Math.min(90, latitude));
  const circlesGlobe = northEast.longitude - southWest.longitude >= 360;
  return {
    south: clamp(southWest.latitude),
    north: clamp(northEast.latitude),
    west: circlesGlobe ? -180 : wrapLongitude(southWest.longitude),
    east: circlesGlobe ? 180 : wrapLongitude(northEast.longitude),
  };
}
