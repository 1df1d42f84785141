/** The catalog's data: MySQL, and the caches in front of it. */
import type { CacheClient } from '../../cache/index.ts';
import type { Database } from '../../db/index.ts';
import { OutdatedShops } from '../derived/outdated.ts';
import { defineListCaches, type ListCaches } from '../lists/caches.ts';
import { defineSearchCaches, type SearchCaches } from '../search/caches.ts';
import { defineShopTypeCaches, type ShopTypeCaches } from '../shop-types/caches.ts';
import { defineShopCaches, type ShopCaches } from '../shops/caches.ts';
import { defineVoucherCaches, type VoucherCaches } from '../vouchers/caches.ts';
import { type CatalogSettings, cacheDefaults } from './cache-options.ts';
import { cacheDefiner } from './define-cache.ts';
import { type OddValue, type RowCaches, rowCaches } from './row-caches.ts';
import { WriteQueue } from './write-queue.ts';

export interface CatalogOptions {
  readonly database: Database;
  /** Connected with `catalogLog(database, { soleWriter })`. */
  readonly cache: CacheClient;
  readonly soleWriter?: boolean | undefined;
  readonly settings?: CatalogSettings | undefined;
  /** Is told of each value that a load found unusable, and answered with a stand-in. */
  readonly onOddValue?: ((odd: OddValue) => void) | undefined;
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
  /** Whether the tables are cached without triggers, since nobody else writes. */
  readonly soleWriter: boolean;
  /** Defines further caches of rows. */
  readonly defineRows: RowCaches;
  readonly writes: WriteQueue;
  readonly outdatedShops: OutdatedShops;
}

export function createStore(options: CatalogOptions): Store {
  const { database, cache, soleWriter = false, settings = {}, onOddValue = () => {} } = options;
  const defaults = cacheDefaults(settings);
  const define = cacheDefiner(cache, database, defaults);
  const defineRows = rowCaches(define, onOddValue);
  const shopCaches = defineShopCaches(define, defineRows, defaults.strategy);
  const caches = {
    ...shopCaches,
    ...defineShopTypeCaches(define, defaults.strategy),
    ...defineVoucherCaches(defineRows),
    ...defineListCaches(define, shopCaches.shops),
    ...defineSearchCaches(define, shopCaches.shops),
  };
  const writes = new WriteQueue(cache, database);
  const outdatedShops = new OutdatedShops(cache, (statement) => database.inspect(statement));
  return { database, cache, caches, soleWriter, defineRows, writes, outdatedShops };
}
