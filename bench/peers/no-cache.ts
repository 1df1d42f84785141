/** A stand-in for the cache library that keeps nothing: no LRU, Redis, log, lease or barrier. */
import DataLoader from 'dataloader';
import type { Connection } from 'mysql2/promise';
import type {
  Cache,
  CacheClient,
  CacheOptions,
  Changes,
  ClientStats,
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
  run: async (work) => await work(),
  receipt: () => undefined,
};

const changes: Changes = {
  row: ignore,
  table: ignore,
  keys: ignore,
  tags: ignore,
  all: ignore,
  async commit(connection): Promise<void> {
    await (connection as Connection).commit();
  },
};

const context = { ...scope, proof: { sql: 'SELECT 1', accepts: (): boolean => true } };

/** The reads of one tick still come in batches. */
function define<K, V>({ name, load, batch }: CacheOptions<K, V>): Cache<K, V> {
  async function loadAll(keys: readonly K[]): Promise<(V | null)[]> {
    const values = await load([...new Set(keys)], context);
    return keys.map((key) => values.get(key) ?? null);
  }
  const loader = new DataLoader(loadAll, { cache: false, batch, maxBatchSize: 1_000 });
  const get = (key: K): Promise<V | null> => loader.load(key);
  const getMany = (keys: readonly K[]): Promise<(V | null)[]> => Promise.all(keys.map(get));
  const cache: Pick<Cache<K, V>, 'name' | 'peek' | 'get' | 'getMany' | 'getExisting'> = {
    get,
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
