/** Triggers report the rows that SQL changes, and only what depends on those is outdated. */
import { createPool } from 'mysql2';
import { describe, expect, it, onTestFinished } from 'vitest';
import { installTriggers } from '../../../src/cache/index.ts';
import { createRig, KINDS, rowsOf, startRig } from './rig.ts';

const range = (length: number, from: number) => Array.from({ length }, (_, index) => from + index);

describe.each(KINDS)('on %s, a change in SQL', (kind) => {
  it('outdates the values that depend on the row before or after, and on a changed column', async () => {
    const { outdatedBy } = await startRig(kind);
    const values = {
      one: rowsOf('products', 'id', 1),
      two: rowsOf('products', 'id', 2),
      skuC: rowsOf('products', 'sku', 'c'),
      inactive: rowsOf('products', 'active', false),
      dear: { table: 'products', conditions: [{ column: 'price', min: 5 }] },
      notes: { table: 'products', columns: ['note'] },
    };
    const update = (set: string) => outdatedBy(`UPDATE products SET ${set} WHERE id = 1`, values);

    expect(await update('price = 4.99')).toEqual(['one']);
    expect(await update('price = 5')).toEqual(['one', 'dear']);
    expect(await update("price = 1, note = 'a'")).toEqual(['one', 'dear', 'notes']);
    expect(await update("note = 'A'")).toEqual(['one', 'notes']);
    expect(await update('weight = 1.0000001')).toEqual(['one']);
    expect(await update("sku = 'c', active = FALSE")).toEqual(['one', 'skuC', 'inactive']);
    expect(await update('price = price')).toEqual([]);
    expect(await outdatedBy('BEGIN; DELETE FROM products; ROLLBACK', values)).toEqual([]);
    expect(await outdatedBy('DELETE FROM products WHERE id = 2', values)).toEqual(['two', 'notes']);
    const insert = 'INSERT INTO products (id, price) VALUES (2, 9)';
    expect(await outdatedBy(insert, values)).toEqual(['two', 'dear', 'notes']);
  });

  it('follows cascades from tables that nobody declared', async () => {
    const { outdatedBy } = await startRig(kind, { reviews: {}, replies: {} });
    const values = {
      ofOne: rowsOf('reviews', 'product_id', 1),
      ofTwo: rowsOf('reviews', 'product_id', 2),
      replies: rowsOf('replies'),
    };
    expect(await outdatedBy('UPDATE products SET price = 7', values)).toEqual([]);
    expect(await outdatedBy('DELETE FROM products WHERE id = 1', values)).toEqual([
      'ofOne',
      'replies',
    ]);
    expect(await outdatedBy('UPDATE products SET id = 9', values)).toContain('ofTwo');
  });

  it('keeps the images of 250 rows, and outdates only the tables of a backlog', async () => {
    const { outdatedBy, select } = await startRig(kind);
    const insert = (ids: number[]) =>
      `INSERT INTO products (id, price) VALUES ${ids.map((id) => `(${id}, 1)`)}`;
    const values = {
      dear: { table: 'products', conditions: [{ column: 'price', min: 500 }] },
      last: rowsOf('products', 'id', 5_999),
      notes: rowsOf('notes'),
    };
    expect(await outdatedBy(insert(range(250, 10)), values)).toEqual([]);
    expect(await outdatedBy('UPDATE products SET price = id', values)).toEqual([]);
    expect(await outdatedBy(insert(range(5_000, 1_000)), values)).toEqual(['dear', 'last']);
    await expect.poll(() => select('SELECT id FROM cache_inbox LIMIT 1')).toEqual([]);
  });

  it('outdates nothing that is cached if its table has no triggers, as nothing is', async () => {
    const { pool, connect } = await createRig(kind);
    await installTriggers(pool, { tables: ['notes'] });
    const { remember } = await connect();
    const outdated = await remember({ notes: rowsOf('notes'), products: rowsOf('products') });
    expect(await outdated()).toEqual(['products']);
  });
});

it('compares MySQL columns only where their text is safe to', async () => {
  const { client, outdatedBy } = await startRig(
    'mysql',
    undefined,
    `CREATE TABLE t (id INT PRIMARY KEY, a INT ZEROFILL, f FLOAT, d DOUBLE, b BIT(8), j JSON, y YEAR,
       ts TIMESTAMP NULL, dt DATETIME(6), e ENUM('x', 'y') COLLATE utf8mb4_general_ci, bytes VARBINARY(16),
       exact VARCHAR(9) COLLATE utf8mb4_bin, turkish VARCHAR(9) COLLATE utf8mb4_turkish_ci, g POINT, l BLOB,
       twice INT AS (a * 2) VIRTUAL, \`odd "name\` INT, KEY (a, d), UNIQUE (exact));
     INSERT INTO t (id, a) VALUES (1, 1)`,
  );
  const columns = Object.entries(client.tables().get('t')?.columns ?? {});
  expect(
    Object.fromEntries(columns.flatMap(([name, { kind }]) => (kind ? [[name, kind]] : []))),
  ).toEqual({
    ...{ id: 'number', a: 'number', d: 'number', twice: 'number', 'odd "name': 'number' },
    ...{ dt: 'time', e: 'caseless', bytes: 'exact', exact: 'exact' },
  });
  expect(columns.flatMap(([name, { index }]) => (index ? `${name} ${index}` : []))).toEqual([
    'id unique',
    'a plain',
    'exact unique',
  ]);

  const names = ['twice', 'g', 'j', 'b', 'odd "name'];
  const uses = Object.fromEntries(names.map((name) => [name, { table: 't', columns: [name] }]));
  expect(await outdatedBy('UPDATE t SET a = 2', uses)).toEqual(['twice']);
  const others = `UPDATE t SET g = POINT(1, 2), j = '[1]', b = 255, l = X'FF', \`odd "name\` = 1`;
  expect(await outdatedBy(others, uses)).toEqual(names.slice(1));

  const values = {
    noon: rowsOf('t', 'dt', new Date('2030-01-01T12:00:00Z')),
    cafe: rowsOf('t', 'bytes', 'café'),
    y: rowsOf('t', 'e', 'Y'),
    other: rowsOf('t', 'id', 2),
  };
  expect(
    await outdatedBy("UPDATE t SET dt = '2030-01-01 13:00', bytes = 'a', e = 'x'", values),
  ).toEqual([]);
  const matching =
    "SET time_zone = '+08:00'; UPDATE t SET dt = '2030-01-01 12:00', bytes = 'café', e = 'y'";
  expect(await outdatedBy(matching, values)).toEqual(['noon', 'cafe', 'y']);
  expect(await outdatedBy("UPDATE t SET bytes = X'FF'", values)).not.toContain('other');
  const zeroDate = `SET sql_mode = ''; UPDATE t SET dt = '0000-00-00';
    SET sql_mode = 'TRADITIONAL'; UPDATE t SET e = 'x'`;
  expect(await outdatedBy(zeroDate, values)).toContain('y');
});

it("sees Postgres's partitions, children and replicated rows, whatever the writer's rights and settings", async () => {
  const wide = range(120, 0).map((index) => `c${index} int`);
  const role = `role_${Date.now()}`;
  const { outdatedBy, isWatched } = await startRig(
    'postgres',
    { events: {}, 'Other.Base': {}, secrets: {} },
    `CREATE TABLE events (id int, at timestamptz, body json, note text, ${wide}) PARTITION BY RANGE (id);
     CREATE TABLE early PARTITION OF events FOR VALUES FROM (0) TO (10);
     CREATE SCHEMA "Other"; CREATE TABLE "Other"."Base" (id int); CREATE TABLE child () INHERITS ("Other"."Base");
     CREATE TABLE secrets (id int); ALTER TABLE secrets ENABLE ROW LEVEL SECURITY;
     CREATE ROLE ${role}; GRANT INSERT ON early, child TO ${role}`,
  );
  expect(['events', 'Other.Base', 'secrets'].map(isWatched)).toEqual([true, true, false]);
  const values = {
    noon: rowsOf('events', 'at', new Date('2030-01-31T12:00:00Z')),
    base: rowsOf('Other.Base', 'id', 1),
  };
  const insert = (at: string) =>
    `INSERT INTO early (id, at, body, note) VALUES (1, '2030-01-31 ${at}', '"\\u0000"', repeat('a', 100000))`;
  const session = `SET session_replication_role = replica; SET ROLE ${role}; SET TimeZone = 'Asia/Tokyo';
    SET DateStyle = German; CREATE TEMP TABLE cache_inbox (changes text)`;
  expect(await outdatedBy(`${session}; ${insert('12:00')}`, values)).toEqual([]);
  expect(await outdatedBy(insert('21:00'), values)).toEqual(['noon']);
  expect(await outdatedBy('INSERT INTO child VALUES (1)', values)).toEqual(['base']);
});

it("installTriggers takes mysql2's callback pool, and creates the log's tables", async () => {
  const { url, writer, connect } = await createRig('mysql');
  await writer.query('DROP TABLE cache_clock, cache_log, cache_members');
  const pool = createPool({ uri: url });
  onTestFinished(() => pool.promise().end());
  expect((await installTriggers(pool)).state).toBe('missing');
  expect((await installTriggers(pool)).state).toBe('installed');
  const { client } = await connect();
  expect([...client.tables().keys()]).toEqual(['notes', 'products', 'replies', 'reviews']);
  await expect(installTriggers({} as never)).rejects.toThrow('takes a pool of mysql2 or pg');
});
