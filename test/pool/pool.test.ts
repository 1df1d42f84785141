import { ApolloServer } from '@apollo/server';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  apolloResponseCache,
  CacheClient,
  cachePool,
  mysqlChangeLog,
  postgresChangeLog,
} from '../../src/cache/index.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { redisUrl } from '../support/servers.ts';
import { BLOG, DATABASES, outcomesOf, startService } from './services.ts';

const NAME = 'SELECT name FROM users WHERE id = ?';

describe.each(DATABASES)('on $name', (database) => {
  const { rows, checkOut, isMysql } = database;
  const nameOf = async (db, id = 1) => (await rows(db, NAME, [id]))[0]?.name;
  const rename = (db, name: string, id = 1) =>
    rows(db, 'UPDATE users SET name = ? WHERE id = ?', [name, id]);

  describe('reads', () => {
    it('load once for all instances, and outlive writes to other rows, columns and pages', async () => {
      const { pool, start } = await startService(database);
      const other = await start();
      const top = 'SELECT title, likes FROM posts ORDER BY likes DESC LIMIT 2';
      const read = (db) => Promise.all([nameOf(db), nameOf(db, 99), rows(db, top)]);

      await Promise.all(Array.from({ length: 30 }, (_, i) => read(i % 2 ? pool : other)));
      expect(pool.cache.stats().caches.sql.loads + other.cache.stats().caches.sql.loads).toBe(3);

      await rename(pool, 'Rob', 2);
      await pool.query('UPDATE users SET karma = 5 WHERE id = 1');
      await pool.query('UPDATE posts SET likes = 11 WHERE id = 3');
      expect(await outcomesOf(other, () => read(other))).toBe('hit hit hit');

      await pool.query("INSERT INTO users (id, name) VALUES (99, 'New')");
      await pool.query('UPDATE posts SET likes = 25 WHERE id = 3');
      expect(await read(other)).toMatchObject([
        'Ann',
        'New',
        [{ title: 'first' }, { title: 'third' }],
      ]);
    });

    it('show what anyone else writes, cascades included', async () => {
      const { pool, plain } = await startService(database);
      const titles = () => rows(pool, 'SELECT title FROM posts WHERE id = 3');
      expect(await titles()).toHaveLength(1);
      await plain.query('DELETE FROM users WHERE id = 2');
      await expect.poll(titles).toEqual([]);
    });

    it('show TRUNCATE and migrations, at once if they go through the pool', async () => {
      const { pool, plain } = await startService(database);
      const user = async () => (await rows(pool, 'SELECT * FROM users WHERE id = 1'))[0];
      await Promise.all([user(), rows(pool, 'SELECT id FROM posts')]);
      await pool.query('TRUNCATE TABLE posts');
      expect(await rows(pool, 'SELECT id FROM posts')).toEqual([]);

      await plain.query('ALTER TABLE users DROP COLUMN karma, ADD COLUMN age int DEFAULT 7');
      await expect.poll(user).toEqual({ id: 1, name: 'Ann', age: 7 });
      await pool.query('UPDATE users SET age = 8');
      expect(await user()).toMatchObject({ age: 8 });
    });

    it('that are too large are returned, and not kept', async () => {
      const { plain, start } = await startService(database);
      const pool = await start({ maxValueBytes: 1_000 });
      const large = 'SELECT repeat(name, 500) AS text FROM users ORDER BY id';
      const check = async () => expect(await rows(pool, large)).toEqual(await rows(plain, large));
      expect([await outcomesOf(pool, check), await outcomesOf(pool, check)]).toEqual([
        'miss',
        'bypass',
      ]);
    });

    it("fail with the driver's own error, which is not kept", async () => {
      const { pool, plain } = await startService(database);
      const sql = 'SELECT (SELECT id FROM users) AS id FROM posts';
      const { code, message } = await rows(plain, sql).catch((error) => error);
      await Promise.all(
        [1, 2, 3].map(() => expect(rows(pool, sql)).rejects.toMatchObject({ code, message })),
      );
      await pool.query('DELETE FROM users WHERE id = 2');
      expect(await rows(pool, sql)).toEqual([{ id: 1 }, { id: 1 }]);
    });

    it('go on without Redis, and without the cache', async () => {
      const { start } = await startService(database);
      const redis = await startFaultProxy(redisUrl());
      const pool = await start({ redis: redis.url });
      await nameOf(pool);
      await redis.close();
      await rename(pool, 'Anna');
      expect(await nameOf(pool)).toBe('Anna');
      await pool.cache.close();
      await rename(pool, 'Annie');
      expect(await nameOf(pool)).toBe('Annie');
    });
  });

  describe('a transaction', () => {
    it('sees its own writes, which nobody else does until its commit resolves', async () => {
      const { pool, start } = await startService(database);
      const other = await start();
      const connection = await checkOut(pool);
      for (const [end, after] of [
        ['ROLLBACK', 'Ann'],
        ['COMMIT', 'Anna'],
      ]) {
        expect(await nameOf(connection)).toBe('Ann');
        await connection.query('BEGIN');
        await rename(connection, 'Anna');
        expect([await nameOf(connection), await nameOf(pool), await nameOf(other)]).toEqual([
          'Anna',
          'Ann',
          'Ann',
        ]);
        await connection.query(end);
        expect([await nameOf(other), await nameOf(connection)]).toEqual([after, after]);
      }
      expect(await outcomesOf(pool, () => nameOf(connection))).toBe('hit');
      connection.release();
    });

    it.each([
      ['BEGIN', 'COMMIT AND CHAIN'],
      [isMysql ? 'SET autocommit = 0' : 'BEGIN', isMysql ? 'COMMIT' : 'END'],
    ])('from %s shows after %s', async (begin, commit) => {
      const { pool, start } = await startService(database);
      const [other, connection] = await Promise.all([start(), checkOut(pool)]);
      await nameOf(other);
      await connection.query(begin);
      await rename(connection, 'Anna');
      await connection.query(commit);
      expect(await nameOf(other)).toBe('Anna');
      connection.release();
    });

    it('keeps its snapshot', async () => {
      const { pool } = await startService(database);
      const connection = await checkOut(pool);
      await connection.query(
        isMysql ? 'SET autocommit = 0' : 'BEGIN ISOLATION LEVEL REPEATABLE READ',
      );
      await nameOf(connection);
      await rename(pool, 'Anna');
      expect([await nameOf(pool), await nameOf(connection)]).toEqual(['Anna', 'Ann']);
      await connection.query('COMMIT');
      connection.release();
    });
  });

  describe('a connection', () => {
    it('runs statements that nobody waited for in order', async () => {
      const { pool } = await startService(database);
      const connection = await checkOut(pool);
      for (const [before, after] of [
        ['Ann', 'Anna'],
        ['Anna', 'Annie'],
      ]) {
        const order: number[] = [];
        const all = [nameOf(connection), rename(connection, after), nameOf(connection)];
        for (const [i, each] of all.entries()) void each.then(() => order.push(i));
        expect(await Promise.all(all)).toEqual([before, expect.anything(), after]);
        expect(order).toEqual([0, 1, 2]);
        await nameOf(connection);
      }
      const last = nameOf(connection, 2);
      connection.release();
      expect(await last).toBe('Bob');
    });

    it('shares results only with those that have its settings, whoever set them', async () => {
      const schema = `CREATE TABLE events (at ${isMysql ? 'timestamp' : 'timestamptz'}); INSERT INTO events VALUES ('2020-01-01 12:00:00')`;
      const { url, start } = await startService(database, schema);
      const inner = database.open(url, { size: 1 });
      const pool = await start({}, inner);
      const zone = (hours: number) =>
        isMysql ? `SET time_zone = '+0${hours}:00'` : `SET TIME ZONE ${hours}`;
      const hour = async () =>
        Number((await rows(pool, 'SELECT extract(hour FROM at) AS h FROM events'))[0].h);

      await pool.query(zone(1));
      const first = await hour();
      await pool.query(zone(2));
      expect(await hour()).toBe(first + 1);
      await inner.query(zone(1));
      expect(await outcomesOf(pool, async () => expect(await hour()).toBe(first))).toBe('hit');
    });

    it('reads its own temporary table, even one that a procedure made', async () => {
      const create = "CREATE TEMPORARY TABLE users AS SELECT 1 AS id, 'Temp' AS name";
      const body = isMysql ? create : `LANGUAGE plpgsql AS $$ BEGIN ${create}; END $$`;
      const { pool } = await startService(database, `${BLOG}; CREATE PROCEDURE hide() ${body}`);
      const connection = await checkOut(pool);
      await nameOf(connection);
      await connection.query('CALL hide()');
      expect([await nameOf(connection), await nameOf(pool)]).toEqual(['Temp', 'Ann']);
      expect(await outcomesOf(pool, () => rows(connection, 'SELECT id FROM posts'))).toBe('miss');
      connection.release();
    });

    it('caches nothing in another database or schema', async () => {
      const { pool, url } = await startService(database);
      const connection = await checkOut(pool);
      const other = `${new URL(url).pathname.slice(1)}_other`;
      await nameOf(connection);
      await connection.query(
        `CREATE SCHEMA ${other}; CREATE TABLE ${other}.users AS SELECT 1 AS id, 'Else' AS name`,
      );
      await connection.query(isMysql ? `USE ${other}` : `SET search_path = ${other}, public`);
      expect(await nameOf(connection)).toBe('Else');
      connection.release();
    });

    it.runIf(isMysql)(
      'is closed, and gives no old rows, if its server is not the one that has the log',
      async () => {
        const { pool, start } = await startService(database);
        const connection = await checkOut(pool);
        await nameOf(connection, 2);
        // To this connection, the log seems to have another history.
        await connection.query(`CREATE TEMPORARY TABLE cache_clock AS
        SELECT 1 AS id, 'other' AS log_id, 0 AS seq, '' AS previous_nonce`);
        await rename(await start(), 'Anna');
        await expect(nameOf(connection)).rejects.toMatchObject({ code: 'UNAVAILABLE' });
        connection.release();
        expect(await nameOf(pool)).toBe('Anna');
      },
    );
  });

  it('waits for a write wherever it hides', async () => {
    const update = 'UPDATE users SET karma = karma + 1 WHERE id = 1';
    const routines = isMysql
      ? `CREATE PROCEDURE bump_it() ${update};
         CREATE FUNCTION bump() RETURNS int DETERMINISTIC BEGIN ${update}; RETURN 1; END`
      : `CREATE PROCEDURE bump_it() LANGUAGE sql AS '${update}';
         CREATE FUNCTION bump() RETURNS int LANGUAGE sql AS '${update} RETURNING 1'`;
    const { pool, start } = await startService(database, `${BLOG}; ${routines}`);
    const other = await start();
    const karma = async () => (await rows(other, 'SELECT karma FROM users WHERE id = 1'))[0].karma;
    const writes = [
      'CALL bump_it()',
      'SELECT bump() FROM posts WHERE id = 1',
      'SELECT now(), bump()',
      `SELECT 1; ${update}`,
      `BEGIN; ${update}; COMMIT; SELECT * FROM missing`,
      `/* SELECT */ ${update}`,
      isMysql
        ? 'SELECT id /*! + bump() */ FROM posts WHERE id = 1'
        : `WITH x AS (${update} RETURNING id) SELECT * FROM x`,
      isMysql ? 'SET @x = bump()' : `EXPLAIN ANALYZE ${update}`,
    ];
    for (const [i, write] of [...writes, ...writes].entries()) {
      expect(await karma()).toBe(i);
      await pool.query(write).catch(() => {});
      expect(await karma(), write).toBe(i + 1);
    }
  });

  it('explains itself, counts by shape, and can be skipped', async () => {
    const { pool } = await startService(
      database,
      `${BLOG}; CREATE VIEW names AS SELECT name FROM users`,
    );
    const sql = NAME.replace('?', isMysql ? '?' : '$1');
    expect(await pool.explain(sql, [7])).toEqual({
      cached: true,
      dependencies: [
        { table: 'users', columns: ['name', 'id'], conditions: [{ column: 'id', in: [7] }] },
      ],
    });
    expect(await pool.explain('SELECT * FROM names')).toEqual({
      cached: false,
      reason: "names is not a table with the cache's triggers.",
    });

    for (const id of [1, 1, 1, 2]) await nameOf(pool, id);
    await pool.query(`${sql} /* trace 17 */`, [2]);
    await pool.query(`/* no-cache */ ${sql}`, [2]);
    await pool.query('SELECT * FROM names');
    expect(pool.stats(1)).toEqual([
      {
        sql: NAME.replace('?', isMysql ? '?' : '$?'),
        hits: 3,
        misses: 2,
        bypasses: 1,
        reason: 'It asks to skip the cache.',
      },
    ]);
  });

  describe('scopes', () => {
    it('get a receipt for their own queries, however they queue for a connection', async () => {
      const { pool } = await startService(database, BLOG, { size: 1 });
      const [ann, bob, raw] = [pool.cache.scope(), pool.cache.scope(), pool.cache.scope()];
      await Promise.all([
        nameOf(pool.withScope(ann), 1),
        bob.run(() => nameOf(pool, 2)),
        raw.run(() => rows(pool, 'SELECT now() FROM users')),
      ]);
      const receipts = [ann.receipt(), bob.receipt()];
      await rename(pool, 'Rob', 2);
      expect(receipts.map((receipt) => receipt.holds())).toEqual([true, false]);
      expect(raw.receipt()).toBeUndefined();
    });

    it('make any query live', async () => {
      const { pool, plain } = await startService(database);
      const read = vi.fn(() =>
        rows(pool, 'SELECT title FROM posts JOIN users ON users.id = user_id WHERE users.id = 2'),
      );
      const live = pool.cache.watch(read);
      expect((await live.next()).value).toEqual([{ title: 'third' }]);
      await pool.query("UPDATE posts SET title = 'other' WHERE id = 1");
      await plain.query("UPDATE posts SET title = 'new' WHERE id = 3");
      expect((await live.next()).value).toEqual([{ title: 'new' }]);
      expect(read).toHaveBeenCalledTimes(2);
      await live.return();
    });

    it("let Apollo's responses be kept", async () => {
      const { pool } = await startService(database);
      const name = vi.fn(() => nameOf(pool));
      const server = new ApolloServer({
        typeDefs: 'type Query { name: String }',
        resolvers: { Query: { name } },
        plugins: [
          apolloResponseCache({
            scope: ({ scope }) => scope,
            operations: ['Name'],
            session: () => null,
          }),
        ],
      });
      onTestFinished(() => server.stop());
      const ask = async () =>
        (
          await server.executeOperation(
            { query: 'query Name { name }' },
            { contextValue: { scope: pool.cache.scope() } },
          )
        ).body.singleResult.data.name;
      expect([await ask(), await ask()]).toEqual(['Ann', 'Ann']);
      expect(name).toHaveBeenCalledTimes(1);
      await rename(pool, 'Anna');
      expect(await ask()).toBe('Anna');
    });
  });

  it('closes its cache when it ends, unless it was given one', async () => {
    const { pool, plain, url, redis } = await startService(database);
    const log = isMysql ? mysqlChangeLog(plain) : postgresChangeLog(plain);
    const cache = await CacheClient.connect({ ...redis, log });
    onTestFinished(() => cache.close());
    const guest = await cachePool(database.open(url), { cache });
    await nameOf(pool);
    expect(await outcomesOf(guest, () => nameOf(guest))).toBe('hit');
    await guest.end();
    await cache.sync();
    await pool.end();
    await expect(pool.cache.sync()).rejects.toMatchObject({ code: 'CLOSED' });
  });
});

it('says what is wrong with its arguments', async () => {
  await expect(cachePool({}, { redis: redisUrl() })).rejects.toThrow(
    'takes a pool from mysql2 or pg, but got an object',
  );
  const pool = DATABASES[0].open(await DATABASES[0].create());
  await expect(cachePool(pool, {})).rejects.toThrow('cachePool: redis must be');
  await expect(cachePool(pool, { redis: redisUrl(), ttl: 5 })).rejects.toThrow('no option "ttl"');
  await expect(cachePool(pool, { redis: redisUrl() })).rejects.toThrow('installTriggers');
});
