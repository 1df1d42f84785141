/**
 * Defines the catalog's caches. A loader is handed its connection, and is never given the database,
 * so that every load goes through `database.load`, which picks the replica or the primary.
 */
import pLimit from 'p-limit';
import type { Cache, CacheClient, CacheOptions } from '../../cache/index.ts';
import { type Database, type Db, type Read, UnprovenError } from '../../db/index.ts';
import type { CacheDefaults } from './cache-options.ts';

export interface CatalogCacheOptions<K, V> extends Omit<CacheOptions<K, V>, 'load' | 'bloom'> {
  /** May be called again, with another connection. It holds `db` until it resolves. */
  load(db: Db, keys: K[]): Promise<Map<K, V | null | undefined>>;
  /** `load` may scan a table, and so be slow on a healthy server. */
  readonly scans?: boolean;
  /** `keys` calls `read` for each page, so that a scan holds no connection for long. */
  readonly bloom?: {
    count(db: Db): Promise<number>;
    keys(read: Read): AsyncIterable<K[]>;
  };
}

/** Half of the read pool, so that lookups always find a connection. */
const MAX_SCANS = 6;

/** What `options` leaves out is taken from the catalog's defaults. */
export type DefineCache = <K, V>(options: CatalogCacheOptions<K, V>) => Cache<K, V>;

export function cacheDefiner(
  cache: CacheClient,
  database: Database,
  defaults: CacheDefaults,
): DefineCache {
  // A new logId may mean a new primary, while the open connections still lead to the old one.
  cache.on('reset', () => database.replaceConnections());
  const scanning = pLimit(MAX_SCANS);

  return <K, V>({ load, scans, bloom, ...options }: CatalogCacheOptions<K, V>) =>
    cache.define<K, V>({
      ...defaults,
      ...options,
      // Each load shows how far its server has got in the log: see `db/proof.ts`.
      proven: true,
      // No loader reads a cache.
      leaf: true,
      load(keys, { proof }) {
        const run = (): ReturnType<typeof load> =>
          database.load(proof, (db) => load(db, keys), { scans }).catch(leaveToCache);
        return scans ? scanning(run) : run();
      },
      bloom: bloom && {
        count: () => database.read(bloom.count),
        keys: ({ proof }) => bloom.keys((query) => database.load(proof, query)),
      },
    });
}

/** A `load` that selects its keys' values one after another. */
export function inTurn<K, V>(
  select: (db: Db, key: K) => Promise<V>,
): CatalogCacheOptions<K, V>['load'] {
  return async (db, keys) => {
    const values = new Map<K, V>();
    for (const key of keys) values.set(key, await select(db, key));
    return values;
  };
}

/**
 * After a refused proof the cache ignores the result, so this empty map caches no nulls. The cache
 * catches up with the log, and calls `load` once more.
 */
function leaveToCache(error: unknown): Map<never, never> {
  if (error instanceof UnprovenError) return new Map<never, never>();
  throw error;
}
