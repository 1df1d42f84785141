/** The two ways to cache that a drill compares. */
import { Redis } from 'ioredis';
import { CacheClient, mysqlChangeLog, mysqlTriggers } from '../../cache/index.ts';
import { waitUntil } from '../../local-stack/index.ts';
import { type Drill, shopCount } from './drills.ts';
import type { Row, ShopTable } from './shop-table.ts';

/** One server of a fleet. */
export interface Instance {
  /** Caches these shops with one query. */
  fill(ids: number[]): Promise<unknown>;
  read(id: number): Promise<Row | null>;
  /** Resolves when the write is acknowledged. */
  write(id: number): Promise<void>;
  close(): Promise<unknown>;
}

export type StartInstance = (drill: Drill, table: ShopTable, redisUrl: string) => Promise<Instance>;

/** Cache-aside as it is usually written: on a miss load and store; after a commit, delete. */
export const startPlainInstance: StartInstance = async ({ ttlMs }, table, redisUrl) => {
  const redis = new Redis(redisUrl, { keyPrefix: 'plain:shop:', lazyConnect: true });
  await redis.connect();

  async function fill(ids: number[]): Promise<Map<number, Row>> {
    const rows = await table.load(ids);
    await Promise.all(
      [...rows].map(([id, row]) => redis.set(String(id), JSON.stringify(row), 'PX', ttlMs)),
    );
    return rows;
  }

  return {
    fill,
    async read(id: number): Promise<Row | null> {
      const cached = await redis.get(String(id));
      return cached === null ? ((await fill([id])).get(id) ?? null) : JSON.parse(cached);
    },
    async write(id: number): Promise<void> {
      await table.update(id, (connection) => connection.commit());
      await redis.del(String(id));
    },
    close: () => redis.quit(),
  };
};

export const startDefendedInstance: StartInstance = async (drill, table, redisUrl) => {
  if (drill.triggers) await mysqlTriggers({ shops: { keys: { shop: 'id' } } }).install(table.pool);
  const client = await CacheClient.connect({ redis: redisUrl, log: mysqlChangeLog(table.pool) });
  const bloom = {
    count: async (): Promise<number> => shopCount,
    async *keys(): AsyncIterable<number[]> {
      yield await table.ids();
    },
  };
  const shops = client.define<number, Row>({
    name: 'shop',
    load: (ids) => table.load(ids),
    // Batching is a defence too, and would blur what the one on show does.
    batch: false,
    ttlMs: drill.ttlMs,
    bloom: drill.bloom && bloom,
    ...drill.options,
  });
  if (drill.bloom) {
    await waitUntil(
      'the Bloom filter',
      async () => client.stats().caches.shop?.bloomReady === true,
    );
  }

  return {
    fill: (ids) => shops.getMany(ids),
    read: (id) => shops.get(id),
    write: (id) =>
      client.write((changes) => {
        changes.keys(shops, [id]);
        return table.update(id, (connection) => changes.commit(connection));
      }),
    close: () => client.close(),
  };
};
