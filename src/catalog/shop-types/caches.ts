/**
 * Types are few, so all of them are one entry. A page of shops then needs one key for its types,
 * and an unknown type id is answered from that entry, with no load and no cached null.
 */
import { getTableColumns } from 'drizzle-orm';
import type { Cache, Strategy } from '../../cache/index.ts';
import { shopTypes } from '../../db/index.ts';
import { versionOf } from '../store/cache-options.ts';
import type { DefineCache } from '../store/define-cache.ts';
import type { ShopType } from './model.ts';

export const ALL_TYPES = 'all';

export interface ShopTypeCaches {
  readonly shopTypes: Cache<typeof ALL_TYPES, readonly ShopType[]>;
}

export function defineShopTypeCaches(define: DefineCache, strategy: Strategy): ShopTypeCaches {
  return {
    shopTypes: define<typeof ALL_TYPES, readonly ShopType[]>({
      name: 'shop-types',
      version: versionOf(getTableColumns(shopTypes)),
      // Nearly every page needs it, so no reader should wait for it to be loaded again.
      strategy: strategy === 'pinned' ? 'pinned' : 'logical',
      maxValueBytes: 16 * 2 ** 20,
      dependsOn: () => [{ table: 'shop_types' }],
      async load(db) {
        const types = await db.select().from(shopTypes).orderBy(shopTypes.sort, shopTypes.id);
        return new Map([[ALL_TYPES, types]]);
      },
    }),
  };
}
