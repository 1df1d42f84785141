/**
 * What a change to a shop makes out of date. The names come from the row as it was locked and as it
 * was left, never from input, which MySQL may have matched or stored otherwise than it was spelt.
 */
import type { Changes } from '../../cache/index.ts';
import { tagsAffectedBy } from '../lists/tags.ts';
import type { Caches } from '../store.ts';
import type { Shop } from './model.ts';

/** `before` is undefined for a new shop, and `after` for a deleted one. */
export function nameShopChange(
  changes: Changes,
  caches: Caches,
  before: Shop | undefined,
  after: Shop | undefined,
): void {
  const shop = before ?? after;
  if (shop) changes.keys(caches.shops, [shop.id]);
  if (before?.externalId !== after?.externalId) {
    const externalIds = [before?.externalId, after?.externalId];
    changes.keys(
      caches.externalIds,
      externalIds.filter((externalId) => typeof externalId === 'string'),
    );
  }
  changes.tags(tagsAffectedBy(before, after));
}
