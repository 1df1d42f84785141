/** Checks the arguments that describe a list, and puts them in normal form. */
import { MAX_LENGTH } from '../../db/index.ts';
import { badInput } from '../errors.ts';
import type { BoundsInput, PointInput, ShopFilter } from '../generated/graphql.ts';
import { type Box, type Circle, type Point, pointRules } from '../geography.ts';
import { parseId } from '../ids.ts';
import { convert } from '../input.ts';
import { toCents } from '../money.ts';
import { between, money, type Rule, text } from '../rules.ts';
import type { Criteria } from './search.ts';

const MAX_PAGE_SIZE = 100;
const MAX_RADIUS_METERS = 100_000;

/** Stands for any id that no type can have. */
const IMPOSSIBLE_ID = 0;

const pageSize = between(0, MAX_PAGE_SIZE);
const radius = between(0, MAX_RADIUS_METERS);
const namePart = text(MAX_LENGTH.name);
const areaName = text(MAX_LENGTH.area);

function checked<T>(value: T, rule: Rule<T>, argument: string): T {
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

export function readCircle(center: PointInput, radiusMeters: number): Circle {
  return {
    center: readPoint(center, 'center'),
    radiusMeters: checked(radiusMeters, radius, 'radiusMeters'),
  };
}

export function readFilter(filter: ShopFilter | null | undefined): Criteria {
  if (!filter) return {};
  const { typeId, featured, name, area, minScore, maxAvgPrice, within } = filter;
  return {
    typeId: convert(typeId, (id) => parseId(id) ?? IMPOSSIBLE_ID) ?? undefined,
    featured: featured ?? undefined,
    // Every name contains the empty text.
    name: name ? checked(name, namePart, 'filter.name') : undefined,
    area: convert(area, (value) => checked(value, areaName, 'filter.area')) ?? undefined,
    minScoreTenths: convert(minScore, toTenths) ?? undefined,
    maxPriceCents:
      convert(maxAvgPrice, (price) => toCents(checked(price, money, 'filter.maxAvgPrice'))) ??
      undefined,
    within: within ? readBox(within) : undefined,
  };
}

/** The lowest score that is at least `minScore`, or one past the highest. */
function toTenths(minScore: number): number {
  return Math.max(0, Math.min(51, Math.ceil(minScore * 10 - 1e-9)));
}

function readBox(bounds: BoundsInput): Box {
  const southWest = readPoint(bounds.southWest, 'filter.within.southWest');
  const northEast = readPoint(bounds.northEast, 'filter.within.northEast');
  if (southWest.latitude > northEast.latitude) {
    throw badInput('filter.within.southWest must not lie north of northEast.');
  }
  return {
    south: southWest.latitude,
    north: northEast.latitude,
    west: southWest.longitude,
    east: northEast.longitude,
  };
}
