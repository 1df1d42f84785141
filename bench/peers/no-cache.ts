/** A stand-in for the cache library that keeps nothing: no LRU, Redis, log, lease or barrier. */
import type { Connection } from 'mysql2/promise';
import type {
  Cache,
  CacheClient,
  Changes,
  ClientStats,
  ProvenCacheOptions,
  ReadScope,
} from '../../src/cache/index.ts';

const ignore = (): void => {};

const scope: ReadScope = {
  tier: 'source',
  stale: false,
  expiresAt: 0,
  names: [],
  trace: undefined,
  bypassed: ignore,
  expireBy: ignore,
  usedPart: ignore,
  receipt: () => undefined,
};

const changes: Changes = {
  keys: ignore,
  tags: ignore,
  all: ignore,
  async commit(connection): Promise<void> {
    await (connection as Connection).commit();
  },
};

const proof = { sql: 'SELECT 1', accepts: (): boolean => true };

/** A request's reads still come in batches, from its DataLoaders. */
function define<K, V>({ name, load }: ProvenCacheOptions<K, V>): Cache<K, V> {
  async function getMany(keys: readonly K[]): Promise<(V | null)[]> {
    const values = await load([...new Set(keys)], { proof });
    return keys.map((key) => values.get(key) ?? null);
  }
  const cache: Pick<Cache<K, V>, 'name' | 'peek' | 'getMany' | 'getExisting'> = {
    name,
    peek: () => undefined,
    getMany,
    getExisting: getMany,
  };
  return cache as Cache<K, V>;
}

const client: Pick<CacheClient, 'define' | 'scope' | 'write' | 'on' | 'stats'> = {
  define: define as CacheClient['define'],
  scope: () => scope,
  write: (work) => work(changes),
  on: () => ignore,
  stats: () => ({ redis: { breaker: 'closed' } }) as ClientStats,
};

/** It has only the methods that the server uses for queries and mutations. */
export const noCache = client as CacheClient;
