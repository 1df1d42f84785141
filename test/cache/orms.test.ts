/** The lines of docs/library-sql.md, with each ORM on each database. */
import { drizzle as drizzleOnMysql } from 'drizzle-orm/mysql2';
import { drizzle as drizzleOnPostgres } from 'drizzle-orm/node-postgres';
import createKnex from 'knex';
import { Kysely, MysqlDialect, PostgresDialect, sql } from 'kysely';
import { createPool } from 'mysql2/promise';
import { DataSource } from 'typeorm';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  CacheClient,
  mysqlChangeLog,
  mysqlChangeLogDdl,
  mysqlTriggers,
  postgresChangeLog,
  postgresChangeLogDdl,
  postgresTriggers,
  type SqlTransaction,
} from '../../src/cache/index.ts';
import { createPostgresDatabase, openPool } from '../support/postgres.ts';
import { createDatabase, redisUrl, uniquePrefix } from '../support/servers.ts';

const TABLES = { users: { keys: { user: 'id' }, tags: ['why?'] } };

const DATABASES = {
  async mysql() {
    const url = await createDatabase();
    const pool = createPool({ uri: url, multipleStatements: true });
    onTestFinished(() => pool.end());
    return {
      url,
      log: mysqlChangeLog(pool),
      ddl: mysqlChangeLogDdl,
      triggers: mysqlTriggers(TABLES).statements,
      rows: async (text: string) => (await pool.query(text))[0] as { name: string }[],
      type: 'mysql' as const,
      client: 'mysql2',
      dialect: new MysqlDialect({ pool: pool.pool }),
      drizzle: drizzleOnMysql(pool),
    };
  },
  async postgres() {
    const url = await createPostgresDatabase();
    const pool = openPool(url);
    return {
      url,
      log: postgresChangeLog(pool),
      ddl: postgresChangeLogDdl,
      triggers: postgresTriggers(TABLES).statements,
      rows: async (text: string) => (await pool.query(text)).rows,
      type: 'postgres' as const,
      client: 'pg',
      dialect: new PostgresDialect({ pool }),
      drizzle: drizzleOnPostgres(pool),
    };
  },
};
type Database = Awaited<ReturnType<(typeof DATABASES)[keyof typeof DATABASES]>>;

/** `run` takes the ORM itself or one of its transactions, and `wrap` readies either for `commit`. */
interface Orm<Db = unknown> {
  db: Db;
  transaction(work: (tx: Db) => Promise<void>): Promise<unknown>;
  run(db: Db, text: string): PromiseLike<unknown>;
  wrap?(db: Db): SqlTransaction;
}

const ORMS: Record<string, (database: Database) => Orm | Promise<Orm>> = {
  Drizzle: ({ drizzle: db }) => ({
    db,
    transaction: (work) => db.transaction(work),
    run: (tx, text) => tx.execute(text),
  }),
  Knex({ client, url }) {
    const db = createKnex({ client, connection: url });
    onTestFinished(() => db.destroy());
    return { db, transaction: (work) => db.transaction(work), run: (trx, text) => trx.raw(text) };
  },
  Kysely({ dialect }) {
    const db = new Kysely({ dialect });
    return {
      db,
      transaction: (work) => db.transaction().execute(work),
      run: (trx, text) => sql.raw(text).execute(trx),
      wrap: (trx) => (text) => sql.raw(text).execute(trx),
    };
  },
  async TypeORM({ type, url }) {
    const source = await new DataSource({ type, url }).initialize();
    onTestFinished(() => source.destroy());
    return {
      db: source.manager,
      transaction: (work) => source.transaction(work),
      run: (manager, text) => manager.query(text),
    };
  },
};

describe.each(Object.entries(DATABASES))('on %s', (_, open) => {
  it.each(Object.entries(ORMS))(
    '%s commits with its record, or writes under triggers',
    async (_, connect) => {
      const database = await open();
      const { log, rows } = database;
      const { db, transaction, run, wrap = (tx) => tx } = await connect(database);
      for (const statement of database.ddl) await run(db, statement);
      await rows(
        "CREATE TABLE users (id int PRIMARY KEY, name text); INSERT INTO users VALUES (1, 'first')",
      );
      const cache = await CacheClient.connect({ redis: redisUrl(), prefix: uniquePrefix(), log });
      onTestFinished(() => cache.close());
      const users = cache.define<number, string>({
        name: 'user',
        load: async () => new Map([[1, (await rows('SELECT name FROM users'))[0].name]]),
      });
      const rename = (name: string, commitWith: (tx: unknown) => unknown) =>
        cache.write((changes) =>
          transaction(async (tx) => {
            await run(tx, `UPDATE users SET name = '${name}'`);
            changes.keys(users, [1]);
            await changes.commit(wrap(commitWith(tx)));
          }),
        );
      await users.get(1);

      // A write that misread its record's position would wait out a lease.
      const commit = vi.spyOn(log, 'commit');
      await rename('second', (tx) => tx);
      const { logId } = cache.stats().log;
      expect(commit).toHaveResolvedWith(expect.objectContaining({ logId, seq: 1 }));
      expect(await users.get(1)).toBe('second');

      await expect(rename('never', () => db)).rejects.toThrow('must be given an open transaction');
      expect(await users.get(1)).toBe('second');

      for (const statement of database.triggers) await run(db, statement);
      await cache.sync();
      await users.get(1);
      await run(db, "UPDATE users SET name = 'third'");
      await cache.sync();
      expect(await users.get(1)).toBe('third');
    },
  );
});
