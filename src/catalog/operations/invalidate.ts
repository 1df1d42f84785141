/** Invalidates the cache after somebody has changed rows directly in SQL. */
import { invalidateShopTypes } from '../shop-types/caches.ts';
import { everyCache, type Store } from '../store.ts';
import { write } from '../write.ts';

/**
 * The rows' old values are unknown. The shops may have been in any list, had any `externalId`, lost
 * any voucher or been given a new type, so all of those caches are invalidated whole.
 */
export function invalidateShops(store: Store, ids: readonly number[]): Promise<void> {
  const { caches } = store;
  return write(store, ({ commit }) =>
    commit((changes) => {
      changes.keys(caches.shops, ids);
      changes.keys(caches.shopVouchers, ids);
      invalidateShopTypes(changes, caches);
      const { lists, counts, searches, searchCounts, externalIds, vouchers } = caches;
      for (const cache of [lists, counts, searches, searchCounts, externalIds, vouchers]) {
        changes.all(cache);
      }
    }),
  );
}

export function invalidateAll(store: Store): Promise<void> {
  return write(store, ({ commit }) =>
    commit((changes) => {
      for (const cache of everyCache(store)) changes.all(cache);
    }),
  );
}
