/** Which changes to shops affect a ranking, and how a ranking follows them without a query. */
import type { Cache, Change, Dependency, ReadScope } from '../../cache/index.ts';
import { shops } from '../../db/index.ts';
import type { Shop } from '../shops/model.ts';
import { distanceMeters, type Point } from '../values/geography.ts';
import { isCommon, isInCommon } from './common.ts';
import { dependenciesOf } from './filters.ts';
import {
  comparePositions,
  type FilteredList,
  ORDERINGS,
  type Position,
  positionAt,
  type Ranking,
  toRanking,
} from './orders.ts';

/** How many shops can leave a ranking that is mended before it has to be loaded again. */
const SPARE_SHOPS = 10;
/** For more changed shops, one statement is quicker. */
const MAX_MENDED_SHOPS = 100;

/** A ranking changes only if a shop in it does, or if another now belongs between its ends. */
export function rankingDependencies(list: FilteredList, ranking?: Ranking | null): Dependency[] {
  const { field, rankOf } = ORDERINGS[list.order];
  const column = field && shops[field].name;
  const columns = column ? [column] : [];
  if (!ranking) return dependenciesOf(list.criteria, { columns });

  const last = lastOf(list, ranking);
  const { near } = list.criteria;
  // No shop that is farther away than the last one can come into a page of the nearest.
  const criteria =
    list.order === 'NEAREST' && near && last
      ? { ...list.criteria, near: { ...near, radiusMeters: last.rank / 1_000 } }
      : list.criteria;

  function affectedBy({ before, after }: Change): boolean {
    const mayBeListed = (id: unknown): boolean => typeof id !== 'number' || ids.includes(id);
    if (before && mayBeListed(before.id)) return true;
    if (!after) return false;
    const rank = rankIn(after);
    if (mayBeListed(after.id) || rank === undefined) return true;
    return isBetween({ rank, id: after.id as number }, list.after, last);
  }
  function rankIn(image: NonNullable<Change['after']>): number | undefined {
    const value = column && image[column];
    if (value !== undefined) return rankOf?.(value);
    const isPoint = typeof image.latitude === 'number' && typeof image.longitude === 'number';
    return near && !column && isPoint
      ? millimetres(near.center, image as unknown as Point)
      : undefined;
  }
  const { ids } = ranking;
  return dependenciesOf(criteria, { columns, affectedBy });
}

/** What to load for a list. */
export function withSpares(list: FilteredList): FilteredList {
  return canBeMended(list) ? { ...list, limit: list.limit + SPARE_SHOPS } : list;
}

/**
 * Takes the changed shops out of a ranking, and puts them back where the shop cache says that they
 * now belong.
 */
export async function mendRanking(
  shopCache: Cache<number, Shop>,
  list: FilteredList,
  old: Ranking,
  changes: readonly Change[],
  scope: ReadScope,
): Promise<Ranking | undefined> {
  const images = changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const changed = [...new Set(images.map(({ id }) => id))];
  if (!canBeMended(list) || changed.length > MAX_MENDED_SHOPS) return undefined;
  if (!changed.every((id) => typeof id === 'number')) return undefined;

  const last = lastOf(list, old);
  const placed = (await shopCache.getMany(changed, scope))
    .flatMap((shop) => (shop && positionIn(list, shop)) ?? [])
    .filter((position) => isBetween(position, list.after, last));
  const positions = old.ids
    .map((id, at) => ({ id, rank: old.ranks[at] as number }))
    .filter(({ id }) => !changed.includes(id))
    .concat(placed)
    .sort(comparePositions);
  if (last && positions.length < list.limit) return undefined;
  return toRanking(positions.slice(0, withSpares(list).limit));
}

/** A common list, or the part of one within a circle. Only MySQL can test the other filters. */
function canBeMended({ criteria }: FilteredList): boolean {
  return isCommon({ ...criteria, near: undefined });
}

/** Undefined if the shop is not in the list, which must be one that can be mended. */
function positionIn({ criteria, order }: FilteredList, shop: Shop): Position | undefined {
  const { field, rankOf } = ORDERINGS[order];
  const { near } = criteria;
  const distance = near && shop.location ? millimetres(near.center, shop.location) : Number.NaN;
  if (!isInCommon(criteria, shop) || (near && !(distance <= near.radiusMeters * 1_000)))
    return undefined;
  return { id: shop.id, rank: field && rankOf ? rankOf(shop[field]) : distance };
}

function millimetres(from: Point, to: Point): number {
  return Math.round(1_000 * distanceMeters(from, to));
}

/** Undefined if the ranking runs to the end of its list. */
function lastOf({ limit }: FilteredList, ranking: Ranking): Position | undefined {
  return ranking.ids.length < limit ? undefined : positionAt(ranking, -1);
}

function isBetween(position: Position, after?: Position, last?: Position): boolean {
  if (after && comparePositions(position, after) <= 0) return false;
  return !last || comparePositions(position, last) <= 0;
}
