// A Drizzle service whose queries are cached, with nothing to declare.
//
//   DATABASE_URL=mysql://root@127.0.0.1/scratch npx tsx examples/cached-pool.ts
import { eq } from 'drizzle-orm';
import { int, mysqlTable, text } from 'drizzle-orm/mysql-core';
import { drizzle } from 'drizzle-orm/mysql2';
import { createPool } from 'mysql2/promise';
import { cachePool, installTriggers } from 'shopgraph/cache';

const users = mysqlTable('users', { id: int().primaryKey(), name: text().notNull() });
const pool = createPool(process.env.DATABASE_URL as string);
const redis = process.env.REDIS_URL ?? 'redis://127.0.0.1:6379';
await pool.query('CREATE TABLE IF NOT EXISTS users (id INT PRIMARY KEY, name TEXT NOT NULL)');
await pool.query("REPLACE INTO users VALUES (1, 'first')");

// 1. Once, and after a migration that adds a table: the log's tables, and triggers on yours.
await installTriggers(pool);

// 2. At start: give your ORM the caching pool.
const cached = await cachePool(pool, { redis });
const db = drizzle(cached);

// 3. Read and write as you always have. A write shows on every instance once it resolves.
const user = db.select({ name: users.name }).from(users).where(eq(users.id, 1));
console.log(await user); // [ { name: 'first' } ], from the database
console.log(await user); // the same, from the cache
await db.update(users).set({ name: 'second' }).where(eq(users.id, 1));
console.log(await user); // [ { name: 'second' } ]

console.log(cached.stats().map(({ hits, misses }) => `${hits} hit, ${misses} misses`)[0]);
await cached.end();
