/** For changes that were made in SQL, behind the service's back. */
import { nameShopTypeChange } from '../shop-types/names.ts';
import { everyCache, type Store } from '../store.ts';
import { write } from '../write.ts';

/**
 * Nothing says what the rows held before. So any list may have had them, any `externalId` may have
 * been theirs, any voucher may have been deleted with them, and their type may be new.
 */
export function invalidateShops(store: Store, ids: readonly number[]): Promise<void> {
  const { caches } = store;
  return write(store, ({ commit }) =>
    commit((changes) => {
      changes.keys(caches.shops, ids);
      changes.keys(caches.shopVouchers, ids);
      nameShopTypeChange(changes, caches);
      const { heads, counts, searches, searchCounts, externalIds, vouchers } = caches;
      for (const cache of [heads, counts, searches, searchCounts, externalIds, vouchers]) {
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
