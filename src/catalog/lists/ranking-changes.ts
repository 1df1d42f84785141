/** Which changes to shops affect a ranking, and how a ranking follows them without a query. */
import type { Cache, Change, Dependency, ReadScope } from '../../cache/index.ts';
import { shops } from '../../db/index.ts';
import type { Shop } from '../shops/model.ts';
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
    const value = column && after[column];
    if (mayBeListed(after.id) || value === undefined || !rankOf) return true;
    return isBetween({ rank: rankOf(value), id: after.id as number }, list.after, last);
  }
  const { ids } = ranking;
  return dependenciesOf(criteria, { columns, affectedBy });
}

/** What to load for a list. */
export function withSpares(list: FilteredList): FilteredList {
  return isCommon(list.criteria) ? { ...list, limit: list.limit + SPARE_SHOPS } : list;
}

/**
 * Takes the changed shops out of a ranking, and puts them back where the shop cache says that they
 * now belong. Other lists than the common ones have filters that only MySQL can test.
 */
export async function mendRanking(
  shopCache: Cache<number, Shop>,
  list: FilteredList,
  old: Ranking,
  changes: readonly Change[],
  scope: ReadScope,
): Promise<Ranking | undefined> {
  const { field, rankOf } = ORDERINGS[list.order];
  const images = changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const changed = [...new Set(images.map(({ id }) => id))];
  if (!field || !rankOf || !isCommon(list.criteria) || changed.length > MAX_MENDED_SHOPS)
    return undefined;
  if (!changed.every((id) => typeof id === 'number')) return undefined;

  const last = lastOf(list, old);
  const placed = (await shopCache.getMany(changed, scope))
    .filter((shop): shop is Shop => shop !== null && isInCommon(list.criteria, shop))
    .map((shop) => ({ id: shop.id, rank: rankOf(shop[field]) }))
    .filter((position) => isBetween(position, list.after, last));
  const positions = old.ids
    .map((id, at) => ({ id, rank: old.ranks[at] as number }))
    .filter(({ id }) => !changed.includes(id))
    .concat(placed)
    .sort(comparePositions);
  if (last && positions.length < list.limit) return undefined;
  return toRanking(positions.slice(0, withSpares(list).limit));
}

/** Undefined if the ranking runs to the end of its list. */
function lastOf({ limit }: FilteredList, ranking: Ranking): Position | undefined {
  return ranking.ids.length < limit ? undefined : positionAt(ranking, -1);
}

function isBetween(position: Position, after?: Position, last?: Position): boolean {
  if (after && comparePositions(position, after) <= 0) return false;
  return !last || comparePositions(position, last) <= 0;
}
