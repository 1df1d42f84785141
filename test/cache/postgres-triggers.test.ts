/** What the generated triggers put into the inbox. No cache runs here, so nothing drains it. */
import { randomBytes } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { namesOfInbox } from '../../src/cache/adapters/inbox.ts';
import { postgresTriggers, type TriggerTables } from '../../src/cache/index.ts';
import { createPostgresDatabase, openClient, openPool } from '../support/postgres.ts';

const SCHEMA = `
  CREATE TABLE products (id int PRIMARY KEY, sku text, category int, price float8, details json,
    note text, version int NOT NULL DEFAULT 1, updated_at timestamp DEFAULT '2000-01-01');
  CREATE SCHEMA "Other";
  CREATE TABLE "Other"."Review" (id int, "productId" int REFERENCES products ON DELETE CASCADE, day date);
  CREATE TABLE events (id int) PARTITION BY RANGE (id);
  CREATE TABLE early PARTITION OF events FOR VALUES FROM (0) TO (10);
  INSERT INTO products (id, sku, category, price) VALUES (1, 'a', 3, 1), (2, 'b', 3, 2)`;

const TABLES = {
  products: {
    columns: ['sku', 'category', 'price', 'details'],
    keys: { product: 'id', sku: { key: 'sku', when: [] } },
    tags: [
      { tag: 'category:{category}', when: [] },
      { tag: 'prices', when: ['price'] },
    ],
    version: 'version',
    updatedAt: 'updated_at',
  },
  'Other.Review': { keys: { review: '{productId}/{id}' }, tags: ['on:{day}', "客's\\?%s$body$"] },
  events: { caches: ['event'] },
} satisfies TriggerTables;
const triggers = postgresTriggers(TABLES);

async function setUp({ install = true } = {}) {
  const url = await createPostgresDatabase();
  const [db, writer] = [openPool(url), await openClient(url)];
  await db.query(SCHEMA);

  /** Empties the inbox, and gives the names in it. */
  async function inbox() {
    const { rows } = await db.query('DELETE FROM cache_inbox RETURNING changes');
    const names = namesOfInbox(rows.map(({ changes }) => changes));
    return names?.map(decodeURIComponent).sort() ?? 'everything';
  }
  const named = (statement: string) => writer.query(statement).then(inbox);
  if (install) await triggers.install(db).then(inbox);
  return { url, db, writer, inbox, named };
}

describe('a trigger', () => {
  it('names the keys and tags of the old row and the new, as far as they are affected', async () => {
    const { named } = await setUp();
    const update = (set: string) => named(`UPDATE products SET ${set} WHERE id = 1`);
    const whole = ['category:4', 'prices', 'product:7', 'sku:店 "7"'];
    const insert = `INSERT INTO products (id, sku, category) VALUES (7, '店 "7"', 4)`;
    expect(await named(insert)).toEqual(whole);
    expect(await named('DELETE FROM products WHERE id = 7')).toEqual(whole);
    expect(await update('price = 5')).toEqual(['prices', 'product:1']);
    expect(await update(`details = '{}'`)).toEqual(['product:1']);
    expect(await update("sku = 'A'")).toEqual(['product:1', 'sku:A', 'sku:a']);
    expect(await update('category = NULL')).toEqual(['category:3', 'product:1']);
    expect(await update("note = 'not cached', price = price")).toEqual([]);
    expect(await named('BEGIN; DELETE FROM products; ROLLBACK')).toEqual([]);
  });

  it('sees cascades, partitions, TRUNCATE and replicated rows', async () => {
    const { named } = await setUp();
    const review = ['review:2/1', "客's\\?%s$body$"];
    expect(await named('INSERT INTO "Other"."Review" VALUES (1, 2)')).toEqual(review);
    expect(await named('DELETE FROM products WHERE id = 2')).toEqual(
      expect.arrayContaining(['product:2', ...review]),
    );
    expect(await named('INSERT INTO early VALUES (1)')).toEqual(['event:*']);
    for (const table of ['early', 'events', 'products CASCADE']) {
      expect(await named(`TRUNCATE ${table}`)).toBe('everything');
    }
    const replicated = 'SET session_replication_role = replica; INSERT INTO events VALUES (1)';
    expect(await named(replicated)).toEqual(['event:*']);
  });

  it("asks no right of the writer, and ignores its session's settings", async () => {
    const { db, writer, named } = await setUp();
    const role = `role_${randomBytes(6).toString('hex')}`;
    await db.query(`CREATE ROLE ${role}; GRANT USAGE ON SCHEMA "Other" TO ${role};
      GRANT INSERT ON "Other"."Review" TO ${role}`);
    await writer.query(`SET ROLE ${role}; SET search_path = "Other"; SET DateStyle = German;
      SET standard_conforming_strings = off; CREATE TEMP TABLE cache_inbox (changes text)`);
    expect(await named(`INSERT INTO "Review" VALUES (1, 2, '2030-01-31')`)).toEqual([
      'on:2030-01-31',
      'review:2/1',
      "客's\\?%s$body$",
    ]);
  });

  it('raises the version and sets the time in UTC, unless the statement does', async () => {
    const { writer } = await setUp();
    await writer.query("SET TimeZone = 'Asia/Tokyo'");
    const after = async (set: string) =>
      (
        await writer.query(`UPDATE products SET ${set} WHERE id = 1 RETURNING version,
          abs(extract(epoch FROM updated_at - (now() AT TIME ZONE 'UTC'))) < 60 AS recent`)
      ).rows[0];
    expect(await after("note = 'not cached'")).toEqual({ version: 1, recent: false });
    expect(await after('price = 9')).toEqual({ version: 2, recent: true });
    expect(await after('price = 8, version = 7')).toEqual({ version: 7, recent: true });
  });
});

describe('installing', () => {
  it('invalidates once, mends what is amiss, and replaces only its own triggers', async () => {
    const { db, inbox, named } = await setUp({ install: false });
    const state = async (of = triggers) => (await of.status(db)).state;
    const neighbour = postgresTriggers({ products: { tags: ['theirs'] } }, { prefix: 'cache_2' });
    expect(await state()).toBe('missing');
    await Promise.all([triggers.install(db), triggers.install(db), neighbour.install(db)]);
    expect([await state(), await inbox()]).toEqual(['installed', 'everything']);
    expect(await triggers.install(db).then(inbox)).toEqual([]);

    for (const change of [
      'ALTER TABLE products DISABLE TRIGGER USER',
      'CREATE TABLE late PARTITION OF events FOR VALUES FROM (10) TO (20)',
    ]) {
      await db.query(change);
      expect((await triggers.install(db)).state).toBe('outdated');
      expect([await state(), await inbox()]).toEqual(['installed', 'everything']);
    }

    const next = postgresTriggers({ products: { keys: { item: 'id' } } });
    await db.query(next.script + neighbour.script).then(inbox);
    expect(await state(next)).toBe('installed');
    expect(await named('UPDATE products SET price = 3 WHERE id = 1')).toEqual(['item:1', 'theirs']);
    await next.remove(db);
    expect([await state(next), await state(neighbour)]).toEqual(['missing', 'installed']);
  });

  it('refuses a column that does not exist, before any write could fail for it', async () => {
    const { db } = await setUp({ install: false });
    const wrong = postgresTriggers({ products: { keys: { product: 'ID' } } });
    await expect(wrong.install(db)).rejects.toThrow('column "ID" does not exist');
    expect((await db.query('DELETE FROM products')).rowCount).toBe(2);
  });
});
