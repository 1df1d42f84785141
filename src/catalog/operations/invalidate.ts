/** Invalidates the cache after somebody has changed rows directly in SQL. */
import type { Changes } from '../../cache/index.ts';
import { invalidateEveryList } from '../lists/caches.ts';
import { invalidateShopTypes } from '../shop-types/caches.ts';
import { type Caches, everyCache, type Store } from '../store/store.ts';
import { write } from '../store/write.ts';

/**
 * The rows' old values are unknown. The shops may have been in any list, had any `externalId`, lost
 * any voucher or been given a new type, so all of those caches are invalidated whole.
 */
export function invalidateUnknownShops(
  changes: Changes,
  caches: Caches,
  ids: readonly number[],
): void {
  changes.keys(caches.shops, ids);
  changes.keys(caches.shopVouchers, ids);
  invalidateShopTypes(changes, caches);
  invalidateEveryList(changes, caches);
  changes.all(caches.externalIds);
  changes.all(caches.vouchers);
}

export function invalidateShops(store: Store, ids: readonly number[]): Promise<void> {
  return write(store, ({ commit }) =>
    commit((changes) => invalidateUnknownShops(changes, store.caches, ids)),
  );
}

export function invalidateAll(store: Store): Promise<void> {
  return write(store, ({ commit }) =>
    commit((changes) => {
      for (const cache of everyCache(store)) changes.all(cache);
    }),
  );
}
