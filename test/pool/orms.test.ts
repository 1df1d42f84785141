/** The lines of docs/library.md, with each ORM on each database. */
import { asc, eq, relations } from 'drizzle-orm';
import * as my from 'drizzle-orm/mysql-core';
import { drizzle as drizzleOnMysql } from 'drizzle-orm/mysql2';
import { drizzle as drizzleOnPostgres } from 'drizzle-orm/node-postgres';
import * as pg from 'drizzle-orm/pg-core';
import createKnex from 'knex';
import { Kysely, MysqlDialect, PostgresDialect } from 'kysely';
import { DataTypes, Sequelize } from 'sequelize';
import { DataSource, EntitySchema } from 'typeorm';
import { describe, expect, it, onTestFinished } from 'vitest';
import { cachePool } from '../../src/cache/index.ts';
import { DATABASES, outcomesOf, startService } from './services.ts';

/** `read` gives the titles of Ann's posts. `retitle` changes one, in a transaction that `end` may abort. */
const ORMS = {
  async Drizzle({ pool }, isMysql) {
    const isMariadb =
      isMysql && /MariaDB/.test((await pool.query('SELECT version() AS v'))[0][0].v);
    const [table, int, text] = isMysql
      ? [my.mysqlTable, my.int, my.text]
      : [pg.pgTable, pg.integer, pg.text];
    const users = table('users', { id: int().primaryKey(), name: text() });
    const posts = table('posts', { id: int().primaryKey(), userId: int('user_id'), title: text() });
    const schema = {
      users,
      posts,
      ofUsers: relations(users, ({ many }) => ({ posts: many(posts) })),
      ofPosts: relations(posts, ({ one }) => ({
        user: one(users, { fields: [posts.userId], references: [users.id] }),
      })),
    };
    const db = isMysql
      ? drizzleOnMysql(pool, { schema, mode: 'default' })
      : drizzleOnPostgres(pool, { schema });
    const related = async () =>
      (
        await db.query.users.findFirst({
          where: eq(users.id, 1),
          with: { posts: { orderBy: asc(posts.id) } },
        })
      ).posts;
    const joined = () =>
      db
        .select({ title: posts.title })
        .from(users)
        .innerJoin(posts, eq(posts.userId, users.id))
        .where(eq(users.id, 1))
        .orderBy(posts.id);
    return {
      pool,
      // MariaDB lacks the lateral joins of relational queries.
      read: isMariadb ? joined : related,
      retitle: (id, title, end) =>
        db.transaction((tx) => tx.update(posts).set({ title }).where(eq(posts.id, id)).then(end)),
    };
  },

  Kysely({ pool }, isMysql) {
    const dialect = isMysql ? new MysqlDialect({ pool: pool.pool }) : new PostgresDialect({ pool });
    const db = new Kysely({ dialect });
    return {
      pool,
      read: () =>
        db
          .selectFrom('users')
          .innerJoin('posts', 'user_id', 'users.id')
          .select('title')
          .where('users.id', '=', 1)
          .orderBy('posts.id')
          .execute(),
      retitle: (id, title, end) =>
        db
          .transaction()
          .execute((trx) =>
            trx.updateTable('posts').set({ title }).where('id', '=', id).execute().then(end),
          ),
    };
  },

  Knex({ pool }, isMysql) {
    const db = createKnex({ client: isMysql ? 'mysql2' : 'pg', connectionPool: pool });
    return {
      pool,
      read: () =>
        db('users')
          .join('posts', 'user_id', 'users.id')
          .select('title')
          .where('users.id', 1)
          .orderBy('posts.id'),
      retitle: (id, title, end) =>
        db.transaction((trx) => trx('posts').where({ id }).update({ title }).then(end)),
    };
  },

  Sequelize({ pool, url }) {
    const db = new Sequelize(url, { logging: false, hooks: { afterConnect: pool.attach } });
    onTestFinished(() => db.close());
    const Post = db.define(
      'post',
      { title: DataTypes.STRING, user_id: DataTypes.INTEGER },
      { timestamps: false },
    );
    return {
      pool,
      read: () => Post.findAll({ where: { user_id: 1 }, order: ['id'] }),
      retitle: (id, title, end) =>
        db.transaction((transaction) =>
          Post.update({ title }, { where: { id }, transaction }).then(end),
        ),
    };
  },

  async TypeORM({ url, redis }, isMysql) {
    const columns = {
      id: { type: Number, primary: true },
      user_id: { type: Number },
      title: { type: String },
    };
    const entities = [new EntitySchema({ name: 'posts', columns })];
    const source = await new DataSource({
      type: isMysql ? 'mysql' : 'postgres',
      url,
      entities,
    }).initialize();
    onTestFinished(() => source.destroy());
    const { driver } = source;
    if (isMysql) driver.pool = await cachePool(driver.pool, redis);
    else driver.master = await cachePool(driver.master, redis);
    return {
      pool: driver.pool ?? driver.master,
      read: () => source.manager.find('posts', { where: { user_id: 1 }, order: { id: 'ASC' } }),
      retitle: (id, title, end) =>
        source.transaction((manager) => manager.update('posts', id, { title }).then(end)),
    };
  },
};

describe.each(DATABASES)('on $name', (database) => {
  it.each(Object.entries(ORMS))(
    '%s reads from the cache, and its commits show everywhere',
    async (_, connect) => {
      const service = await startService(database);
      const { pool, read, retitle } = await connect(service, database.isMysql);
      const other = await service.start();
      const titles = async () => (await read()).map(({ title }) => title);
      const seenByOther = async () =>
        (await database.rows(other, 'SELECT title FROM posts WHERE id = 1'))[0].title;
      expect([await titles(), await seenByOther()]).toEqual([['first', 'second'], 'first']);

      await retitle(3, "Bob's", () => {});
      await expect(retitle(1, 'never', () => Promise.reject(new Error('Undo')))).rejects.toThrow(
        'Undo',
      );
      expect(
        await outcomesOf(pool, async () => expect(await titles()).toEqual(['first', 'second'])),
      ).toBe('hit');

      await retitle(1, 'new', () => {});
      expect([await seenByOther(), await titles()]).toEqual(['new', ['new', 'second']]);
    },
  );
});
