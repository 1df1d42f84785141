/**
 * Types are few, so all of them are one pinned entry. A page of shops then needs one key for its
 * types, and an id that no type has is known for that without a load or a cached null.
 */
import type { Cache, CacheClient } from '../../cache/index.ts';
import { type Database, shopTypes } from '../../db/index.ts';
import type { CatalogContext } from '../context.ts';
import { type Awaitable, andThen } from '../reader.ts';
import type { CacheDefaults } from '../store.ts';
import type { ShopType } from './model.ts';

export const ALL_TYPES = 'all';

export interface ShopTypeCaches {
  readonly shopTypes: Cache<typeof ALL_TYPES, readonly ShopType[]>;
}

export function defineShopTypeCaches(
  cache: CacheClient,
  database: Database,
  defaults: CacheDefaults,
): ShopTypeCaches {
  return {
    shopTypes: cache.define<typeof ALL_TYPES, readonly ShopType[]>({
      ...defaults,
      name: 'shop-types',
      strategy: 'pinned',
      maxValueBytes: 16 * 2 ** 20,
      async load() {
        const types = await database.read((db) =>
          db.select().from(shopTypes).orderBy(shopTypes.sort, shopTypes.id),
        );
        return new Map([[ALL_TYPES, types]]);
      },
    }),
  };
}

export function readShopTypes({ store, reader }: CatalogContext): Awaitable<readonly ShopType[]> {
  // The loader always answers this key, so it is never null.
  return reader.get(store.caches.shopTypes, ALL_TYPES) as Awaitable<readonly ShopType[]>;
}

/** The cache hands out the same frozen list until it is replaced, so its index can be kept. */
const indexes = new WeakMap<readonly ShopType[], Map<number, ShopType>>();

export function readShopType(context: CatalogContext, id: number): Awaitable<ShopType | null> {
  return andThen(readShopTypes(context), (types) => {
    let byId = indexes.get(types);
    if (!byId) {
      byId = new Map(types.map((type) => [type.id, type]));
      indexes.set(types, byId);
    }
    return byId.get(id) ?? null;
  });
}
