/** A database with two instances of a service on caching pools, and a plain pool to compare with. */
import { createPool } from 'mysql2/promise';
import { onTestFinished } from 'vitest';
import { cachePool, installTriggers } from '../../src/cache/index.ts';
import { createPostgresDatabase, openPool } from '../support/postgres.ts';
import { createDatabase, redisUrl, uniquePrefix } from '../support/servers.ts';

export const MYSQL = {
  name: 'MySQL',
  isMysql: true,
  create: createDatabase,
  open(url: string, { size = 10, ...options } = {}) {
    const pool = createPool({
      uri: url,
      multipleStatements: true,
      connectionLimit: size,
      ...options,
    });
    onTestFinished(() => pool.end());
    return pool;
  },
  rows: async (db, sql: string, values?: unknown[]) => (await db.query(sql, values))[0],
  checkOut: (pool) => pool.getConnection(),
};

export const POSTGRES = {
  name: 'Postgres',
  isMysql: false,
  create: () => createPostgresDatabase(),
  open: (url: string, { size = 10, ...options } = {}) => openPool(url, { max: size, ...options }),
  async rows(db, sql: string, values?: unknown[]) {
    let count = 0;
    return (await db.query(values ? sql.replace(/\?/g, () => `$${++count}`) : sql, values)).rows;
  },
  checkOut: (pool) => pool.connect(),
};

export const DATABASES = [MYSQL, POSTGRES];
export type Database = (typeof DATABASES)[number];

export const BLOG = `
  CREATE TABLE users (id int PRIMARY KEY, name varchar(50) NOT NULL, karma int NOT NULL DEFAULT 0);
  CREATE TABLE posts (id int PRIMARY KEY, user_id int, title varchar(50), likes int NOT NULL DEFAULT 0,
    FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE);
  INSERT INTO users (id, name) VALUES (1, 'Ann'), (2, 'Bob');
  INSERT INTO posts VALUES (1, 1, 'first', 30), (2, 1, 'second', 20), (3, 2, 'third', 10)`;

export async function startService(database: Database, schema = BLOG, poolOptions = {}) {
  const url = await database.create();
  const plain = database.open(url, poolOptions);
  await plain.query(schema);
  await installTriggers(plain);
  const redis = { redis: redisUrl(), prefix: uniquePrefix() };

  async function start(options = {}, pool = database.open(url, poolOptions)) {
    const cached = await cachePool(pool, { ...redis, ...options });
    onTestFinished(() => cached.cache.close());
    return cached;
  }
  return { url, plain, redis, start, pool: await start() };
}

/** How the pool answered the queries that `action` made, as in `hit miss`. */
export async function outcomesOf(pool, action: () => unknown): Promise<string> {
  const count = (kind: string) => pool.stats(1e6).reduce((sum, shape) => sum + shape[kind], 0);
  const kinds = { hits: 'hit', misses: 'miss', bypasses: 'bypass' };
  const before = Object.keys(kinds).map(count);
  await action();
  return Object.entries(kinds)
    .flatMap(([kind, word], i) => Array(count(kind) - before[i]).fill(word))
    .join(' ');
}
