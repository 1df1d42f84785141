/** A hit gives each caller what its driver would, with that caller's own options. */
import { once } from 'node:events';
import { promisify } from 'node:util';
import pg from 'pg';
import { describe, expect, it } from 'vitest';
import { BLOG, MYSQL, outcomesOf, POSTGRES, startService } from './services.ts';

describe('mysql2', () => {
  const SCHEMA = `CREATE TABLE things (id bigint PRIMARY KEY, at datetime(3), price decimal(5, 2), doc json,
      bytes blob, spot point, flag bit(1), name varchar(9), nothing int);
    INSERT INTO things VALUES (9007199254740993, '2020-01-02 03:04:05.678', 1.5, '{"a": [1]}', x'00ff',
      POINT(1, 2), 1, '😀', NULL)`;
  const castingTo = (text: string) => (field, next) =>
    field.name === 'name' ? text + field.string() : next();

  it.each(['query', 'execute'])('decodes a %s for each caller', async (method) => {
    const { pool, plain, start } = await startService(MYSQL, SCHEMA);
    const sql = 'SELECT * FROM things WHERE price > ?';
    await pool[method](sql, [1]);
    const other = await start();
    const ask = async (db, options) => {
      const [rows, fields] = await db[method]({ sql, ...options }, [1]);
      return [rows, fields.map((field) => [field.constructor, field.inspect()])];
    };
    for (const options of [
      {},
      { rowsAsArray: true },
      { nestTables: true },
      { dateStrings: true, supportBigNumbers: true, bigNumberStrings: true, decimalNumbers: true },
      { timezone: '+05:00' },
      { typeCast: castingTo('a') },
      { typeCast: castingTo('b') },
    ]) {
      const check = async () =>
        expect(await ask(other, options)).toStrictEqual(await ask(plain, options));
      expect(await outcomesOf(other, check)).toBe('hit');
    }

    const [[mine]] = await other[method](sql, [1]);
    mine.bytes.fill(7);
    mine.doc.a.push(2);
    expect(await ask(other, {})).toStrictEqual(await ask(plain, {}));
    const typeCast = () => {
      throw new Error('Bad cast');
    };
    await expect(other[method]({ sql, typeCast }, [1])).rejects.toThrow('Bad cast');
  });

  it('takes named values, names and lists', async () => {
    const { pool } = await startService(MYSQL, BLOG, { namedPlaceholders: true });
    const ask = () =>
      Promise.all([
        MYSQL.rows(pool, 'SELECT name FROM users WHERE id = :id', { id: 2 }),
        MYSQL.rows(pool, 'SELECT ?? FROM users WHERE id IN (?) ORDER BY id', ['name', [1, 2]]),
      ]);
    expect(await ask()).toEqual([[{ name: 'Bob' }], [{ name: 'Ann' }, { name: 'Bob' }]]);
    expect(await outcomesOf(pool, ask)).toBe('hit hit');
  });

  it('works with callbacks, streams and statements that the caller prepared', async () => {
    const { url, start } = await startService(MYSQL);
    const pool = await start({}, MYSQL.open(url).pool);
    const sql = 'SELECT name FROM users WHERE id = 1';
    const ask = () => promisify(pool.query).call(pool, sql);
    await ask();
    expect(await outcomesOf(pool, () => Promise.all([ask(), pool.promise().query(sql)]))).toBe(
      'hit hit',
    );
    expect(await pool.query(sql).stream().toArray()).toEqual([{ name: 'Ann' }]);

    const connection = await pool.promise().getConnection();
    const statement = await connection.prepare('UPDATE users SET name = ? WHERE id = 1');
    await statement.execute(['Anna']);
    expect(await ask()).toEqual([{ name: 'Anna' }]);

    await connection.beginTransaction();
    await once(connection.connection.query("UPDATE users SET name = 'Annie'"), 'end');
    await connection.commit();
    expect(await ask()).toEqual([{ name: 'Annie' }]);

    await connection.query('LOCK TABLES users WRITE');
    await statement.execute(['Locked']);
    await connection.query('UNLOCK TABLES');
    expect(await ask()).toEqual([{ name: 'Locked' }]);
    connection.release();
  });

  it.each([
    ["SET sql_mode = 'ANSI_QUOTES'", 'SELECT "name" FROM users'],
    ["SET sql_mode = 'NO_BACKSLASH_ESCAPES'", 'SELECT name FROM users'],
    ['SET NAMES latin1', 'SELECT name FROM users'],
    ['SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED', 'SELECT name FROM users'],
  ])('does not cache after %s', async (setting, sql) => {
    const { pool } = await startService(MYSQL, BLOG, { size: 1 });
    await pool.query(sql);
    await pool.query(setting);
    expect(await outcomesOf(pool, () => pool.query(sql))).toBe('bypass');
  });
});

describe('pg', () => {
  it('decodes for each caller', async () => {
    const { pool, plain, start } = await startService(
      POSTGRES,
      `CREATE TABLE things (id bigint, at timestamptz, doc jsonb, bytes bytea, list int[], span interval, name text, nothing int);
       INSERT INTO things VALUES (9007199254740993, now(), '{"a": [1]}', '\\x00ff', '{1,2}', '1 day', '😀', NULL)`,
    );
    const text = 'SELECT * FROM things WHERE id > $1';
    await pool.query(text, [1]);
    const other = await start();
    const ask = async (db, options) => {
      const result = await db.query({ text, ...options }, [1]);
      const { constructor: kind, command, rowCount, oid, rows, fields } = result;
      return { kind, command, rowCount, oid, rows, fields };
    };
    const prefixing = (prefix: string) => ({ getTypeParser: () => (value) => prefix + value });
    for (const options of [
      {},
      { rowMode: 'array' },
      { types: prefixing('a') },
      { types: prefixing('b') },
      { name: 'n' },
    ]) {
      const check = async () =>
        expect(await ask(other, options)).toStrictEqual(await ask(plain, options));
      expect(await outcomesOf(other, check)).toBe('hit');
    }

    const mine = await ask(other, {});
    mine.rows[0].doc.a.push(2);
    mine.fields[0].name = 'changed';
    expect(await ask(other, {})).toStrictEqual(await ask(plain, {}));

    const client = await other.connect();
    client.setTypeParser(pg.types.builtins.INT8, BigInt);
    await ask(client, { name: 'by name' });
    expect((await client.query({ name: 'by name', values: [2] })).rows[0].id).toBe(
      9007199254740993n,
    );
    client.release();
  });

  it('works with callbacks and with queries that are objects', async () => {
    const { pool } = await startService(POSTGRES);
    const sql = 'SELECT name FROM users WHERE id = 1';
    const ask = async () => (await promisify(pool.query).call(pool, sql)).rows;
    await ask();
    expect(await outcomesOf(pool, ask)).toBe('hit');

    const [client, release] = await new Promise((resolve) =>
      pool.connect((_, ...rest) => resolve(rest)),
    );
    expect((await once(client.query(new pg.Query(sql)), 'row'))[0]).toEqual({ name: 'Ann' });
    await promisify(client.query).call(client, new pg.Query("UPDATE users SET name = 'Anna'"));
    expect(await ask()).toEqual([{ name: 'Anna' }]);
    release();
    expect([pool instanceof pg.Pool, pool.idleCount]).toEqual([true, pool.totalCount]);
  });

  it('keeps the values that a query was given', async () => {
    const { pool } = await startService(POSTGRES);
    const client = await pool.connect();
    const ids = [1];
    const answer = client.query('SELECT name FROM users WHERE id = ANY ($1)', [ids]);
    ids[0] = 2;
    expect((await answer).rows).toEqual([{ name: 'Ann' }]);
    client.release();
  });

  it('keeps apart roles, and follows row-level security', async () => {
    const { pool, plain, url } = await startService(POSTGRES, BLOG, { size: 1 });
    const role = new URL(url).pathname.slice(1);
    const ids = async () =>
      (await pool.query('SELECT id FROM users ORDER BY id')).rows.map(({ id }) => id);
    await plain.query(`CREATE ROLE ${role}; GRANT SELECT ON cache_clock TO ${role}`);
    await ids();
    await pool.query(`SELECT set_config('role', '${role}', false)`);
    await expect(ids()).rejects.toThrow('permission denied');

    await plain.query(`GRANT SELECT ON users TO ${role}`);
    await pool.query(`SET ROLE ${role}; SET app.id = '1'`);
    expect(await ids()).toEqual([1, 2]);
    await plain.query(`CREATE POLICY own ON users USING (id = current_setting('app.id')::int);
      ALTER TABLE users ENABLE ROW LEVEL SECURITY`);
    await expect.poll(ids).toEqual([1]);
    await pool.query("SET app.id = '2'");
    expect(await ids()).toEqual([2]);
  });
});
