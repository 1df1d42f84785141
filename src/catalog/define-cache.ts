/**
 * Defines the catalog's caches. A loader is handed its connection, and is never given the database,
 * so that which server answers it is decided here alone.
 */
import type { Cache, CacheClient, CacheOptions } from '../cache/index.ts';
import type { Database, Db, Read } from '../db/index.ts';
import type { CacheDefaults } from './cache-options.ts';

export interface CatalogCacheOptions<K, V>
  extends Omit<CacheOptions<K, V>, 'load' | 'bloom' | 'proven'> {
  /** May be called again, with another connection. It holds `db` until it resolves. */
  load(db: Db, keys: K[]): Promise<Map<K, V | null | undefined>>;
  /** `keys` calls `read` for each page, so that a scan holds no connection for long. */
  readonly bloom?: {
    count(db: Db): Promise<number>;
    keys(read: Read): AsyncIterable<K[]>;
  };
}

/** What `options` leaves out is taken from the catalog's defaults. */
export type DefineCache = <K, V>(options: CatalogCacheOptions<K, V>) => Cache<K, V>;

export function cacheDefiner(
  cache: CacheClient,
  database: Database,
  defaults: CacheDefaults,
): DefineCache {
  return <K, V>({ load, bloom, ...options }: CatalogCacheOptions<K, V>) =>
    cache.define<K, V>({
      ...defaults,
      ...options,
      load: (keys) => database.read((db) => load(db, keys)),
      bloom: bloom && {
        count: () => database.read(bloom.count),
        keys: () => bloom.keys((query) => database.read(query)),
      },
    });
}
