/** The catalog's data: MySQL, and the caches in front of it. */
import type { Cache, CacheClient, Strategy } from '../cache/index.ts';
import type { Database } from '../db/index.ts';
import { defineListCaches, type ListCaches } from './lists/reads.ts';
import { defineShopTypeCaches, type ShopTypeCaches } from './shop-types/reads.ts';
import { defineShopCaches, type ShopCaches } from './shops/reads.ts';
import { defineVoucherCaches, type VoucherCaches } from './vouchers/reads.ts';

/** What is left out takes the cache library's default, and `strategy` is `auto`. */
export interface CatalogSettings {
  readonly strategy?: Strategy | undefined;
  readonly ttlMs?: number | undefined;
  readonly jitterMs?: number | undefined;
  readonly nullTtlMs?: number | undefined;
  readonly sliding?: boolean | undefined;
}

export interface CatalogOptions {
  readonly database: Database;
  /** Connected with `mysqlChangeLog(database.writePool)`. */
  readonly cache: CacheClient;
  readonly settings?: CatalogSettings | undefined;
}

/** The options that every cache of the catalog starts from. */
export interface CacheDefaults extends CatalogSettings {
  readonly strategy: Strategy;
  readonly allowStale: boolean;
  readonly loadTimeoutMs: number;
  readonly loadQueueLimit: number;
}

export interface Caches extends ShopCaches, ShopTypeCaches, VoucherCaches, ListCaches {}

export interface Store {
  readonly database: Database;
  readonly cache: CacheClient;
  readonly caches: Caches;
}

export function createStore({ database, cache, settings = {} }: CatalogOptions): Store {
  const defaults: CacheDefaults = {
    strategy: settings.strategy ?? 'auto',
    ttlMs: settings.ttlMs,
    jitterMs: settings.jitterMs,
    nullTtlMs: settings.nullTtlMs,
    sliding: settings.sliding,
    allowStale: true,
    loadTimeoutMs: 3_000,
    loadQueueLimit: 200,
  };
  const caches = {
    ...defineShopCaches(cache, database, defaults),
    ...defineShopTypeCaches(cache, database, defaults),
    ...defineVoucherCaches(cache, database, defaults),
    ...defineListCaches(cache, database, defaults),
  };
  return { database, cache, caches };
}

export function everyCache({ caches }: Store): Cache<never, unknown>[] {
  return Object.values(caches);
}
