/** The catalog's data: MySQL, and the caches in front of it. */
import type { Cache, CacheClient } from '../../cache/index.ts';
import type { Database } from '../../db/index.ts';
import { defineListCaches, type ListCaches } from '../lists/caches.ts';
import { defineSearchCaches, type SearchCaches } from '../search/caches.ts';
import { defineShopTypeCaches, type ShopTypeCaches } from '../shop-types/caches.ts';
import { defineShopCaches, type ShopCaches } from '../shops/caches.ts';
import { defineVoucherCaches, type VoucherCaches } from '../vouchers/caches.ts';
import { type CatalogSettings, cacheDefaults } from './cache-options.ts';
import { cacheDefiner } from './define-cache.ts';

export interface CatalogOptions {
  readonly database: Database;
  /** Connected with `catalogLog(database, { soleWriter })`. */
  readonly cache: CacheClient;
  readonly soleWriter?: boolean | undefined;
  readonly settings?: CatalogSettings | undefined;
}

export interface Caches
  extends ShopCaches,
    ShopTypeCaches,
    VoucherCaches,
    ListCaches,
    SearchCaches {}

export interface Store {
  readonly database: Database;
  readonly cache: CacheClient;
  readonly caches: Caches;
}

export function createStore({ database, cache, settings = {} }: CatalogOptions): Store {
  const defaults = cacheDefaults(settings);
  const define = cacheDefiner(cache, database, defaults);
  const caches = {
    ...defineShopCaches(define, defaults.strategy),
    ...defineShopTypeCaches(define, defaults.strategy),
    ...defineVoucherCaches(define),
    ...defineListCaches(define),
    ...defineSearchCaches(define),
  };
  return { database, cache, caches };
}

export function everyCache({ caches }: Store): Cache<never, unknown>[] {
  return Object.values(caches);
}
