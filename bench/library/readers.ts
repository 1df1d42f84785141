/** Each library, set up to read the same shops as quickly as it can. */
import { BentoCache, bentostore } from 'bentocache';
import { memoryDriver } from 'bentocache/drivers/memory';
import { Redis } from 'ioredis';
import { Loader, RedisCache } from 'layered-loader';
import { type Cache, CacheClient } from '../../src/cache/index.ts';
import { type Shop, selectShops, TTL_MS } from '../peers/shops.ts';

type Read = (nth: number) => Promise<unknown>;
/** It is given the ids of each read, so that keys are made before anything is timed. */
type Prepare = (reads: readonly number[][]) => Promise<Read>;

const redisUrl = process.env.REDIS_URL as string;
const MAX_ITEMS = 100_000;

async function shopgraph<K extends string | number>(lruMaxBytes?: number): Promise<Cache<K, Shop>> {
  const client = await CacheClient.connect({ redis: redisUrl, prefix: 'cache:', lruMaxBytes });
  return client.define<K, Shop>({ name: 'shop', load: selectShops, ttlMs: TTL_MS });
}

async function selectShop(id: string): Promise<Shop | undefined> {
  return (await selectShops([id])).get(id);
}

export const READERS = {
  async 'shopgraph-hits'(reads): Promise<Read> {
    const shops = await shopgraph<number>();
    const keys = reads.flat();
    return (nth) => shops.get(keys[nth] as number);
  },

  async 'shopgraph-string-hits'(reads): Promise<Read> {
    const shops = await shopgraph<string>();
    const keys = reads.flat().map(String);
    return (nth) => shops.get(keys[nth] as string);
  },

  async 'layered-loader-hits'(reads): Promise<Read> {
    const shops = new Loader<Shop>({
      inMemoryCache: { maxItems: MAX_ITEMS, ttlInMsecs: TTL_MS },
      dataSourceGetOneFn: selectShop,
    });
    const keys = reads.flat().map(String);
    return (nth) => shops.get(keys[nth] as string);
  },

  async 'bentocache-hits'(reads): Promise<Read> {
    // By default it would parse each hit from JSON.
    const store = bentostore().useL1Layer(memoryDriver({ maxItems: MAX_ITEMS, serialize: false }));
    const shops = new BentoCache({ default: 'shop', stores: { shop: store }, ttl: TTL_MS }).use();
    const calls = reads.flat().map((id) => ({ key: `${id}`, factory: () => selectShop(`${id}`) }));
    return (nth) => shops.getOrSet(calls[nth] as (typeof calls)[number]);
  },

  async 'shopgraph-batches'(reads): Promise<Read> {
    // The smallest LRU allowed, which no shop fits in.
    const shops = await shopgraph<number>(1_024);
    return (nth) => shops.getMany(reads[nth] as number[]);
  },

  async 'layered-loader-batches'(reads): Promise<Read> {
    const config = { json: true, prefix: 'layered', ttlInMsecs: TTL_MS };
    const shops = new Loader<Shop>({
      asyncCache: new RedisCache<Shop>(new Redis(redisUrl), config),
      cacheKeyFromValueResolver: (shop) => shop.id,
      dataSourceGetManyFn: async (ids) => [...(await selectShops(ids)).values()],
    });
    const keys = reads.map((ids) => ids.map(String));
    return (nth) => shops.getMany(keys[nth] as string[]);
  },

  async 'mget-batches'(reads): Promise<Read> {
    const redis = new Redis(redisUrl);
    const shops = await selectShops([...new Set(reads.flat())]);
    await redis.mset(new Map([...shops].map(([id, shop]) => [`bare:${id}`, JSON.stringify(shop)])));
    const keys = reads.map((ids) => ids.map((id) => `bare:${id}`));
    return async (nth) =>
      (await redis.mget(keys[nth] as string[])).map((json) => JSON.parse(json as string));
  },
} satisfies Record<string, Prepare>;

export type ReaderName = keyof typeof READERS;
