/** Triggers invalidate the keys and tags of a declaration. */
import { describe, expect, it } from 'vitest';
import type { TriggerTables } from '../../../src/cache/index.ts';
import { createRig, KINDS, startRig } from './rig.ts';

const TABLES = {
  products: {
    columns: ['sku', 'category', 'price'],
    keys: { product: 'id', sku: { key: 'sku', when: [] } },
    tags: [
      { tag: 'category:{category}', when: [] },
      { tag: "客's\\?%s$body$", when: ['price'] },
    ],
    version: 'version',
  },
  notes: { caches: ['note'] },
} satisfies TriggerTables;
const PRICES = "#客's\\?%s$body$";

describe.each(KINDS)('on %s, a trigger', (kind) => {
  it('names the keys and tags of the old row and the new, as far as they are affected', async () => {
    const { outdatedBy } = await startRig(kind, TABLES);
    const all = [
      'product:1',
      'product:7',
      'sku:a',
      'sku:店 "7"',
      '#category:3',
      '#category:4',
      PRICES,
      'note:9',
    ];
    const update = (set: string) => outdatedBy(`UPDATE products SET ${set} WHERE id = 1`, all);
    const seventh = ['product:7', 'sku:店 "7"', '#category:4', PRICES];

    const insert = `INSERT INTO products (id, sku, category) VALUES (7, '店 "7"', 4)`;
    expect(await outdatedBy(insert, all)).toEqual(seventh);
    expect(await outdatedBy('DELETE FROM products WHERE id = 7', all)).toEqual(seventh);
    expect(await update('price = 5')).toEqual(['product:1', PRICES]);
    expect(await update("category = 4, sku = 'c'")).toEqual([
      'product:1',
      'sku:a',
      '#category:3',
      '#category:4',
    ]);
    expect(await update('category = NULL')).toEqual(['product:1', '#category:4']);
    expect(await update("note = 'not cached', price = price")).toEqual([]);
    expect(await outdatedBy('UPDATE notes SET amount = amount', all)).toEqual(['note:9']);
  });

  it('names the rows of a cascade that nobody declared, at any depth', async () => {
    const { outdatedBy } = await startRig(kind, {
      reviews: { keys: { review: 'id', reviews: 'product_id' } },
      replies: { keys: { reply: 'id' } },
      notes: { keys: { note: 'id' } },
    });
    const values = ['review:1', 'reviews:1', 'reviews:2', 'reply:1', 'note:1'];
    expect(await outdatedBy('DELETE FROM products WHERE id = 1', values)).toEqual([
      'review:1',
      'reviews:1',
      'reply:1',
    ]);
    expect(await outdatedBy('UPDATE products SET id = 1', values)).toEqual(
      expect.arrayContaining(['reviews:1', 'reviews:2']),
    );
  });

  it('spells a key in each way that a driver may', async () => {
    const address = kind === 'mysql' ? 'VARCHAR(20)' : 'inet';
    const { outdatedBy } = await startRig(
      kind,
      {
        t: { keys: { on: 'is_on', price: 'price', code: 'code', ip: 'ip', day: 'day', id: 'id' } },
      },
      `CREATE TABLE t (id INT, is_on BOOLEAN, price DECIMAL(8, 2), code CHAR(4), ip ${address}, day DATE)`,
    );
    const named = [
      'on:true',
      'on:1',
      'price:1.5',
      'price:1.50',
      'code:ab',
      'code:ab  ',
      'ip:192.0.2.1',
    ];
    named.push('day:2030-01-31', 'day:2030-01-31T00:00:00.000Z', 'id:007');
    const insert = "INSERT INTO t VALUES (7, TRUE, 1.5, 'ab', '192.0.2.1', '2030-01-31')";
    expect(await outdatedBy(insert, [...named, 'on:false', 'price:15', 'code:a', 'id:70'])).toEqual(
      named,
    );
  });

  it('names a key however it was asked for, if the database may take it for the same', async () => {
    const text = kind === 'mysql' ? 'VARCHAR(20) COLLATE utf8mb4_unicode_520_ci' : 'citext';
    const { outdatedBy } = await startRig(
      kind,
      { users: { keys: { user: 'email' } }, posts: { tags: ['by:{author}'] } },
      `${kind === 'mysql' ? '' : 'CREATE EXTENSION citext;'}
       CREATE TABLE users (email ${text}); CREATE TABLE posts (author ${text});
       INSERT INTO users VALUES ('di@x'), ('Bo@X'), ('Zoë'), ('Søren'), ('Яна')`,
    );
    const remove = (email: string, asked: string[]) =>
      outdatedBy(
        `DELETE FROM users WHERE email = '${email}'`,
        asked.map((key) => `user:${key}`),
      ).then((names) => names.map((name) => name.slice('user:'.length)));
    expect(await remove('di@x', ['Di@x', 'dí@x', 'di@x ', 'al@x', '王'])).toEqual([
      'Di@x',
      'dí@x',
      'di@x ',
    ]);
    expect(await remove('Bo@X', ['bo@x', 'BO@x', 'Al@x'])).toEqual(['bo@x', 'BO@x']);
    expect(await remove('Zoë', ['zoe', 'ZOË'])).toEqual(['zoe', 'ZOË']);
    expect(await remove('Søren', ['soren'])).toEqual(['soren']);
    expect(await remove('Яна', ['яна', 'al@x'])).toEqual(['яна']);
    expect(await outdatedBy("INSERT INTO posts VALUES ('ann')", ['#by:Ann', '#by:Al'])).toEqual([
      '#by:Ann',
    ]);
  });

  it('raises the version and sets the time in UTC, unless the statement does', async () => {
    const time = kind === 'mysql' ? 'DATETIME(3)' : 'timestamp';
    const { pool, writer, select, triggers } = await createRig(
      kind,
      `CREATE TABLE t (price INT, note INT, version INT, at ${time}); INSERT INTO t VALUES (1, 1, 1, '2000-01-01')`,
    );
    await triggers({ t: { columns: ['price'], version: 'version', updatedAt: 'at' } }).install(
      pool,
    );
    await writer.query(
      kind === 'mysql' ? "SET time_zone = '+08:00'" : "SET TimeZone = 'Asia/Tokyo'",
    );
    async function after(set: string) {
      await writer.query(`UPDATE t SET ${set}`);
      const [{ version, at }] = await select('SELECT version, CONCAT(at) AS at FROM t');
      return [version, Math.abs(Date.parse(`${at}Z`) - Date.now()) < 600_000];
    }
    expect(await after('note = 2')).toEqual([1, false]);
    expect(await after('price = 2')).toEqual([2, true]);
    expect(await after("price = 3, version = 7, at = '2001-01-01'")).toEqual([7, false]);
  });

  it('that names a cache which nobody defines is warned of', async () => {
    const { client, read, warnings } = await startRig(kind, { notes: { keys: { notes: 'id' } } });
    await read('note:1');
    await client.sync();
    expect(warnings).toEqual([
      expect.stringContaining('the cache "notes", which this client has not defined'),
    ]);
  });
});

it('outdates a whole cache, and fails no write, for a key that is not text', async () => {
  const schema = 'CREATE TABLE t (id BINARY(2))';
  const { outdatedBy } = await startRig('mysql', { t: { keys: { t: 'ID' } } }, schema);
  expect(await outdatedBy("INSERT INTO t VALUES ('ab')", ['t:ab', 't:cd'])).toEqual(['t:ab']);
  expect(await outdatedBy("INSERT INTO t VALUES (X'FFFF')", ['t:cd', 'other:1'])).toEqual(['t:cd']);
});
