/** For changes that no trigger has reported. */
import type { Store } from '../store/store.ts';

/**
 * The rows' old values are unknown, so each is reported as if it had gone and come again. That
 * covers its vouchers too. A shop may also have been given a type that is new.
 */
export function invalidateShops({ cache }: Store, ids: readonly number[]): Promise<void> {
  return cache.write(async (changes) => {
    changes.table('shop_types');
    for (const id of ids) {
      changes.row({ table: 'shops', before: { id } });
      changes.row({ table: 'shops', after: { id } });
    }
  });
}

export function invalidateAll({ cache }: Store): Promise<void> {
  return cache.invalidate({ tables: [...cache.tables().keys()] });
}
