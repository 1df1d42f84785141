// A cache in front of a service that already has its tables and its writers.
//
//   DATABASE_URL=mysql://root@127.0.0.1/scratch npx tsx examples/existing-service.ts
import { createPool, type RowDataPacket } from 'mysql2/promise';
import { CacheClient, installTriggers, mysqlChangeLog } from 'shopgraph/cache';

const pool = createPool(process.env.DATABASE_URL as string);
const redis = process.env.REDIS_URL ?? 'redis://127.0.0.1:6379';
await pool.query('CREATE TABLE IF NOT EXISTS users (id INT PRIMARY KEY, name TEXT NOT NULL)');
await pool.query("REPLACE INTO users VALUES (1, 'first')");

// 1. Once, as a migration: the log's tables, and triggers on yours.
await installTriggers(pool);

// 2. At start: one client for the process, and a cache for each kind of thing.
const cache = await CacheClient.connect({ redis, log: mysqlChangeLog(pool) });
const users = cache.define({
  name: 'user',
  rows: { table: 'users', column: 'id' },
  async load(ids: number[]): Promise<Map<number, { name: string }>> {
    const [rows] = await pool.query<RowDataPacket[]>('SELECT * FROM users WHERE id IN (?)', [ids]);
    return new Map(rows.map(({ id, name }) => [id, { name }]));
  },
});

// 3. Read through it.
console.log(await users.get(1)); // { name: 'first' }

// 4. Write as you always have. It shows everywhere within a second, or as soon as sync resolves.
await pool.query("UPDATE users SET name = 'second' WHERE id = 1");
await cache.sync();
console.log(await users.get(1)); // { name: 'second' }

await cache.close();
await pool.end();
