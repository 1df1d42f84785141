/** Looks types up in the one cached list of them. */
import type { CatalogContext } from '../graphql/context.ts';
import { type Awaitable, andThen } from '../store/reader.ts';
import { ALL_TYPES } from './caches.ts';
import type { ShopType } from './model.ts';

export function readShopTypes({ store, reader }: CatalogContext): Awaitable<readonly ShopType[]> {
  // The loader always answers this key, so it is never null.
  return reader.get(store.caches.shopTypes, ALL_TYPES) as Awaitable<readonly ShopType[]>;
}

/** The cache hands out the same frozen list until it is replaced, so its index can be kept. */
const indexes = new WeakMap<readonly ShopType[], Map<number, ShopType>>();

export function indexOfTypes(types: readonly ShopType[]): ReadonlyMap<number, ShopType> {
  let byId = indexes.get(types);
  if (!byId) {
    byId = new Map(types.map((type) => [type.id, type]));
    indexes.set(types, byId);
  }
  return byId;
}

export function readShopType(context: CatalogContext, id: number): Awaitable<ShopType | null> {
  return andThen(readShopTypes(context), (types) => indexOfTypes(types).get(id) ?? null);
}
