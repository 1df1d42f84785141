/** Instances of the library that share one real MySQL, one real Redis and a table of items. */
import { Redis } from 'ioredis';
import { createPool } from 'mysql2/promise';
import { expect, onTestFinished } from 'vitest';
import {
  type Cache,
  CacheClient,
  type CacheOptions,
  type ConnectOptions,
  mysqlChangeLog,
  mysqlChangeLogDdl,
  type WriteOptions,
} from '../../src/cache/index.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { createDatabase, redisUrl, uniquePrefix } from '../support/servers.ts';

export const LOGS = ['mysql', 'redis'] as const;
export type LogKind = (typeof LOGS)[number];

export interface Item {
  id: number;
  name: string;
}

export type Fleet = Awaited<ReturnType<typeof startFleet>>;
export type Node = Awaited<ReturnType<Fleet['join']>>;

interface JoinOptions extends Partial<CacheOptions<number, Item>> {
  client?: Partial<ConnectOptions>;
  /** Through a proxy, for faults. */
  mysqlUrl?: string;
  multipleStatements?: boolean;
}

export function gate() {
  let open = () => {};
  let arrive = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  const reached = new Promise<void>((resolve) => {
    arrive = resolve;
  });
  const pass = () => {
    arrive();
    return opened;
  };
  return { open, reached, pass };
}

export const range = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, i) => first + i);

/** Items 1 to 200 exist, named "item 1" and so on. Everything is closed when the test ends. */
export async function startFleet(log: LogKind, sharedRedisUrl = redisUrl()) {
  const url = await createDatabase();
  const prefix = uniquePrefix();
  const db = createPool({ uri: url, multipleStatements: true });
  const redis = new Redis(sharedRedisUrl).on('error', () => {});
  const closers: (() => unknown)[] = [() => db.end(), () => redis.disconnect()];
  const repairs: (() => unknown)[] = [];
  onTestFinished(async () => {
    for (const repair of repairs) await repair();
    for (const close of closers.reverse()) await close();
  });
  await db.query(
    `${mysqlChangeLogDdl.join(';')};
     CREATE TABLE items (id INT PRIMARY KEY, name VARCHAR(100) NOT NULL);
     INSERT INTO items VALUES ?`,
    [range(1, 200).map((id) => [id, `item ${id}`])],
  );
  /** The keys of each call of `load`, on any instance. */
  const loads: number[][] = [];

  async function join({
    client: connect,
    mysqlUrl,
    multipleStatements,
    ...options
  }: JoinOptions = {}) {
    const pool = createPool({
      uri: mysqlUrl ?? url,
      multipleStatements: multipleStatements ?? true,
    });
    closers.push(() => pool.end().catch(() => {}));
    const client = await CacheClient.connect({
      redis: sharedRedisUrl,
      prefix,
      // These tests count loads, and a busy machine must not pass for an outage.
      redisTimeoutMs: 10_000,
      log: log === 'mysql' ? mysqlChangeLog(pool) : undefined,
      ...connect,
    });
    closers.push(() => client.close());
    // Writers wait out a Redis log's first lease. The one test of that draws a log of its own.
    if (log === 'redis') await redis.hset(`${prefix}{log}:clock`, 'drawnAt', 0);

    const gates: ReturnType<typeof gate>[] = [];
    const items: Cache<number, Item> = client.define({
      name: 'item',
      async load(ids) {
        loads.push(ids);
        const held = gates.shift();
        const [rows] = await pool.query('SELECT id, name FROM items WHERE id IN (?)', [ids]);
        await held?.pass();
        return new Map((rows as Item[]).map((row) => [row.id, row]));
      },
      ...options,
    });

    /** Runs a statement in a transaction of its own that names these items. */
    const change = (ids: number[], statement: string, values: unknown[], how?: WriteOptions) =>
      client.write(async (changes) => {
        const connection = await pool.getConnection();
        try {
          await connection.beginTransaction();
          await connection.query(statement, values);
          changes.keys(items, ids);
          await (log === 'mysql' ? changes.commit(connection) : connection.commit());
        } finally {
          connection.release();
        }
      }, how);

    return {
      client,
      items,
      pool,
      nameOf: async (id: number) => (await items.get(id))?.name ?? null,
      /** Creates the item if it does not exist. */
      rename: (id: number, name: string, how?: WriteOptions) =>
        change([id], 'REPLACE INTO items VALUES (?, ?)', [id, name], how),
      remove: (ids: number[]) => change(ids, 'DELETE FROM items WHERE id IN (?)', [ids]),
      /** The next load stops with its rows in hand, until the gate is opened. */
      holdNextLoad() {
        const held = gate();
        gates.push(held);
        repairs.push(held.open);
        return held;
      },
      counts: () => client.stats().caches.item,
      untilLease: (sure = true) => expect.poll(() => client.stats().log.sure).toBe(sure),
    };
  }

  return {
    url,
    prefix,
    db,
    redis,
    loads,
    join,
    async proxy(target: string) {
      const proxy = await startFaultProxy(target);
      repairs.push(() => proxy.restore());
      closers.push(() => proxy.close());
      return proxy;
    },
    renameBehindItsBack: (id: number, name: string) =>
      db.query('REPLACE INTO items VALUES (?, ?)', [id, name]),
    stored: async (id: number) => JSON.parse((await redis.get(`${prefix}item:${id}`)) ?? 'null'),
    lockKey: (id: number) => `${prefix}lock:{${prefix}item:${id}}`,
  };
}

export const untilPast = (at: Date | null | undefined) =>
  expect.poll(() => Date.now()).toBeGreaterThan(Number(at) + 5);
