/** What the generated triggers put into the inbox. No cache runs here, so nothing drains it. */
import { randomBytes } from 'node:crypto';
import { createConnection, createPool } from 'mysql2/promise';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { mysqlTriggers, type TriggerTables } from '../../src/cache/index.ts';
import { startMysql } from '../../src/local-stack/index.ts';
import { createDatabase, sql } from '../support/servers.ts';

const SCHEMA = `
  CREATE TABLE products (id INT AUTO_INCREMENT PRIMARY KEY, sku VARBINARY(20), category INT,
    name VARCHAR(50) COLLATE utf8mb4_unicode_520_ci, price FLOAT, note TEXT,
    version INT NOT NULL DEFAULT 1, updated_at DATETIME(3) DEFAULT '2000-01-01');
  CREATE TABLE reviews (id INT PRIMARY KEY, product_id INT, author VARCHAR(20) CHARACTER SET latin1,
    FOREIGN KEY (product_id) REFERENCES products (id) ON DELETE CASCADE ON UPDATE CASCADE);
  CREATE TABLE replies (id INT PRIMARY KEY, review_id INT, reply_id INT,
    FOREIGN KEY (review_id) REFERENCES reviews (id) ON DELETE CASCADE,
    FOREIGN KEY (reply_id) REFERENCES replies (id) ON DELETE CASCADE);
  INSERT INTO products (id, sku, category, name, price) VALUES (1, 'a', 3, 'cafe', 1), (2, 'b', 3, 'tea', 2)`;

const TABLES = {
  products: {
    columns: ['sku', 'category', 'name', 'price'],
    keys: { product: 'id', sku: { key: 'sku', when: [] } },
    tags: [
      { tag: 'category:{category}', when: [] },
      { tag: 'prices', when: ['price'] },
    ],
    version: 'version',
    updatedAt: 'updated_at',
  },
  reviews: {
    keys: { review: '{product_id}/{id}' },
    tags: ['by:{author}', "客's \\"],
    cascades: { product_id: 'products.id' },
  },
  replies: { caches: ['reply'], cascades: { review_id: 'reviews.id', reply_id: 'replies.id' } },
} satisfies TriggerTables;

async function connect(url: string) {
  const connection = await createConnection({
    uri: url,
    multipleStatements: true,
    allowPublicKeyRetrieval: true,
  });
  onTestFinished(() => connection.destroy());
  return connection;
}

async function setUp({ install = true, url = '' } = {}) {
  url ||= await createDatabase();
  const writer = await connect(url);
  await writer.query(SCHEMA);
  const triggers = mysqlTriggers(TABLES, { skipIfSet: 'mine' });

  /** Empties the inbox, and gives the names in it. */
  async function inbox() {
    const rows = await sql<{ id: number; changes: string }>(url, 'SELECT * FROM cache_inbox');
    for (const { id } of rows) await sql(url, 'DELETE FROM cache_inbox WHERE id = ?', [id]);
    const names = rows.flatMap(({ changes }) => {
      if (changes === 'everything') return changes;
      const { keys = {}, tags = [], caches = [] } = JSON.parse(changes);
      return [
        ...Object.entries<unknown[]>(keys).flatMap(([cache, list]) =>
          list.map((key) => key !== null && `${cache}:${key}`),
        ),
        ...tags,
        ...caches.map((cache: string) => `${cache}:*`),
      ];
    });
    return [...new Set(names.filter(Boolean))].sort();
  }
  const named = (statement: string) => writer.query(statement).then(inbox);

  if (install) await triggers.install(writer).then(inbox);
  return { url, writer, triggers, inbox, named };
}

/** The URL of a new account with these grants, in which `db` stands for the database. */
async function account(url: string, ...grants: string[]) {
  const other = new URL(url);
  other.username = other.password = `u${randomBytes(6).toString('hex')}`;
  const user = `${other.username}@'127.0.0.1'`;
  await sql(url, `CREATE USER ${user} IDENTIFIED BY '${other.password}'`);
  for (const grant of grants) {
    await sql(url, `GRANT ${grant.replace('db.', `${other.pathname.slice(1)}.`)} TO ${user}`);
  }
  return connect(other.href);
}

function untilRunning(url: string, start: string) {
  const running =
    'SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE ?';
  return vi.waitUntil(async () => (await sql(url, running, [`${start}%`])).length > 0, 10_000);
}

describe('a trigger', () => {
  it('names the keys and tags of the old row and the new, as far as they are affected', async () => {
    const { named } = await setUp();
    const whole = ['category:4', 'prices', 'product:7', 'sku:店 "7"'];

    expect(await named(`INSERT INTO products (id, sku, category) VALUES (7, '店 "7"', 4)`)).toEqual(
      whole,
    );
    expect(await named('DELETE FROM products WHERE id = 7')).toEqual(whole);
    expect(await named('UPDATE products SET price = 5 WHERE id = 1')).toEqual([
      'prices',
      'product:1',
    ]);
    expect(await named("UPDATE products SET category = 4, sku = 'c' WHERE id = 1")).toEqual([
      'category:3',
      'category:4',
      'product:1',
      'sku:a',
      'sku:c',
    ]);
    expect(await named('UPDATE products SET category = NULL WHERE id = 1')).toEqual([
      'category:4',
      'product:1',
    ]);
    expect(await named("INSERT INTO reviews VALUES (1, 2, 'Zoë')")).toEqual([
      'by:Zoë',
      'review:2/1',
      "客's \\",
    ]);
    expect(await named('UPDATE reviews SET product_id = 1')).toEqual([
      'by:Zoë',
      'review:1/1',
      'review:2/1',
      "客's \\",
    ]);
    expect(await named('BEGIN; DELETE FROM products; ROLLBACK')).toEqual([]);
  });

  it('sees a change that the collation, or a FLOAT as text, would hide', async () => {
    const { named } = await setUp();
    for (const change of ["name = 'Café'", "name = 'Café '", 'name = NULL', 'price = 1.0000001']) {
      expect(await named(`UPDATE products SET ${change} WHERE id = 1`)).toContain('product:1');
    }
  });

  it('ignores an UPDATE that changes none of the columns, and a marked connection', async () => {
    const { url, named } = await setUp();

    expect(await named("UPDATE products SET name = name, note = 'not cached'")).toEqual([]);
    expect(
      await named(
        'SET @mine = 1; UPDATE products SET price = 9; DELETE FROM products WHERE id = 2',
      ),
    ).toEqual([]);
    expect(await sql(url, 'SELECT version, YEAR(updated_at) year FROM products')).toEqual([
      { version: 1, year: 2000 },
    ]);
  });

  it('raises the version and sets the time in UTC, unless the statement does', async () => {
    const { url, writer } = await setUp();

    await writer.query(`SET time_zone = '+08:00'; UPDATE products SET price = 7 WHERE id = 1;
      UPDATE products SET price = 7, version = 5, updated_at = '2001-01-01' WHERE id = 2`);

    const age = 'TIMESTAMPDIFF(HOUR, updated_at, UTC_TIMESTAMP())';
    expect(await sql(url, `SELECT version, ${age} = 0 now FROM products ORDER BY id`)).toEqual([
      { version: 2, now: 1 },
      { version: 5, now: 0 },
    ]);
  });

  it("names what a cascade deletes, at any depth, and though the writer's snapshot lacks it", async () => {
    const { url, writer, named, inbox } = await setUp();
    await writer.query('BEGIN; SELECT * FROM reviews');
    await sql(url, "INSERT INTO reviews VALUES (1, 1, 'Zoë'), (2, 1, NULL), (3, 2, 'Al')");
    await sql(url, 'INSERT INTO replies VALUES (1, 2, NULL)');
    await inbox();

    expect(await named('DELETE FROM products WHERE id = 1; COMMIT')).toEqual([
      ...['by:Zoë', 'category:3', 'prices', 'product:1', 'reply:*', 'review:1/1', 'review:1/2'],
      ...['sku:a', "客's \\"],
    ]);
  });

  it('names a row that was added while the delete of its parent waited', async () => {
    const { url, writer, named } = await setUp();
    const other = await connect(url);
    await other.query('SET @mine = 1; BEGIN; INSERT INTO reviews VALUES (1, 1, NULL)');
    await writer.query('SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED');

    const deleting = named(
      'DELETE FROM products WHERE id IN (SELECT 1 FROM replies UNION SELECT 1)',
    );
    await untilRunning(url, 'DELETE FROM products');
    await other.query('COMMIT');

    expect(await deleting).toContain('review:1/1');
  });

  it('means everything, and fails no write, where it cannot name the rows', async () => {
    const { writer, named } = await setUp();
    const reviews = Array.from({ length: 400 }, (_, id) => `(${id}, 1, NULL)`);
    await writer.query(`SET @mine = 1; INSERT INTO reviews VALUES ${reviews};
      INSERT INTO replies VALUES (1, NULL, NULL), (2, NULL, 1); SET @mine = NULL`);

    expect(await named('DELETE FROM replies WHERE id = 1')).toContain('everything');
    expect(await named('UPDATE products SET id = 9 WHERE id = 1')).toContain('everything');
    expect(await named("UPDATE products SET sku = X'FF' WHERE id = 2")).toContain('everything');
    // Only MariaDB cuts the list short.
    const cut = await named('SET group_concat_max_len = 100; DELETE FROM products WHERE id = 9');
    expect(cut.includes('everything') || cut.includes('review:9/399')).toBe(true);
  });

  it('does not fire for TRUNCATE', async () => {
    const { named } = await setUp();
    expect(await named('INSERT INTO replies (id) VALUES (1)')).toEqual(['reply:*']);
    expect(await named('TRUNCATE replies')).toEqual([]);
  });

  it('asks nothing of a writer and keeps its insertId, but needs the inbox', async () => {
    const { url, inbox, named } = await setUp();
    await named("INSERT INTO cache_inbox VALUES (500, '{}')");
    const writer = await account(url, 'INSERT ON db.products');
    const insert = "INSERT INTO products (name) VALUES ('rice')";

    expect((await writer.query(insert))[0]).toMatchObject({ insertId: 3 });
    expect(await inbox()).toContain('product:3');

    await sql(url, 'DROP TABLE cache_inbox');
    await expect(writer.query(insert)).rejects.toThrow(/cache_inbox' doesn't exist/);
  });

  it('holds up no other writer while its own statement waits', async () => {
    const { url, writer, inbox } = await setUp();
    await writer.query(
      'INSERT INTO reviews VALUES (1, 1, NULL); INSERT INTO products (id) VALUES (9)',
    );
    const [holder, other] = [await connect(url), await connect(url)];
    await holder.query('BEGIN; SELECT * FROM products WHERE id = 2 FOR UPDATE');
    await other.query('SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED');
    await inbox();

    // It names product 1 and its review, and then waits for product 2.
    const deleting = writer.query('DELETE FROM products WHERE id IN (1, 2) ORDER BY id');
    await vi.waitUntil(async () => {
      const [rows] = await other.query('SELECT 1 FROM cache_inbox');
      return (rows as unknown[]).length === 2;
    }, 10_000);
    await holder.query(
      'SET innodb_lock_wait_timeout = 5; UPDATE products SET price = 3 WHERE id = 2; COMMIT',
    );
    await deleting;

    expect(await inbox()).toEqual(expect.arrayContaining(['product:1', 'product:2', 'review:1/1']));
  });
});

describe('install', () => {
  it('invalidates everything once, and remove leaves the inbox and the triggers of others', async () => {
    const { url, triggers, inbox, named } = await setUp({ install: false });
    const pool = createPool({ uri: url, connectionLimit: 1 });
    onTestFinished(() => pool.end());
    const [lockWait] = await pool.query('SELECT @@lock_wait_timeout');

    expect(await triggers.install(pool)).toMatchObject({ state: 'missing', current: [] });
    expect(await inbox()).toEqual(['everything']);
    expect(await triggers.install(pool)).toMatchObject({ state: 'installed', missing: [] });
    expect(await inbox()).toEqual([]);

    await mysqlTriggers({ products: { caches: ['theirs'] } }, { prefix: 'cache_b' }).install(pool);
    await triggers.remove(pool).then(inbox);
    expect(await triggers.status(pool)).toMatchObject({ state: 'missing' });
    expect(await named('UPDATE products SET price = 8')).toEqual(['theirs:*']);
    expect((await pool.query('SELECT @@lock_wait_timeout'))[0]).toEqual(lockWait);
  });

  it('replaces outdated triggers with no moment in which a change is missed or counted twice', async () => {
    const { url, writer, inbox } = await setUp();
    const next = mysqlTriggers({ products: { ...TABLES.products, columns: ['price', 'note'] } });
    expect(await next.status(writer)).toMatchObject({ state: 'outdated' });

    let changes = 0;
    const writingBetweenStatements = {
      async query(statement: string) {
        const result = await writer.query(statement);
        await sql(url, 'UPDATE products SET price = price + 1 WHERE id = 1');
        changes++;
        expect(await inbox()).toContain('product:1');
        return result;
      },
    };
    await next.install(writingBetweenStatements as never);

    expect(await next.status(writer)).toMatchObject({ state: 'installed', outdated: [] });
    expect(await sql(url, 'SELECT version FROM products WHERE id = 1')).toEqual([
      { version: 1 + changes },
    ]);
  });

  it('lets queries through while it waits for an open transaction', async () => {
    const { url, writer, triggers } = await setUp({ install: false });
    const holder = await connect(url);
    await holder.query('BEGIN; UPDATE products SET price = 3 WHERE id = 2');

    const installing = triggers.install(writer);
    await untilRunning(url, 'CREATE TRIGGER');
    expect(await sql(url, 'SELECT id FROM products')).toHaveLength(2);
    await holder.query('COMMIT');

    await installing;
    expect(await triggers.status(writer)).toMatchObject({ state: 'installed' });
  });

  it('names the privilege that is missing, and creates nothing that would fail writes', async () => {
    const { url, writer, triggers } = await setUp();
    await triggers.remove(writer);
    const needed = ['SELECT', 'INSERT', 'UPDATE', 'TRIGGER'];

    for (const privilege of needed) {
      const others = needed.filter((each) => each !== privilege);
      await expect(triggers.install(await account(url, `${others} ON db.*`))).rejects.toThrow(
        `lacks the ${privilege} privilege`,
      );
    }
    expect(await triggers.status(writer)).toMatchObject({ state: 'missing' });
    await triggers.install(await account(url, `${needed} ON db.*`));
  });

  it('says what a binary log asks for', async () => {
    const mysql = await startMysql({ durable: false, args: ['--log-bin=binlog'] });
    onTestFinished(() => mysql.stop());
    const { url, triggers } = await setUp({ install: false, url: mysql.url });
    const owner = await account(url, 'ALL ON db.*');

    await expect(triggers.install(owner)).rejects.toThrow(/SUPER.*log_bin_trust_function_creators/);

    await sql(url, 'SET GLOBAL log_bin_trust_function_creators = 1');
    await triggers.install(owner);
  });

  it('can be left to a migration tool, and checked without the TRIGGER privilege', async () => {
    const { url, writer, triggers, named } = await setUp({ install: false });
    const reader = await account(url, 'SELECT ON db.*');
    expect(await triggers.status(reader)).toMatchObject({ state: 'missing' });

    await writer.query("SET NAMES latin1, sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES'");
    for (const statement of [...triggers.statements, ...triggers.statements])
      await writer.query(statement);

    expect(await triggers.status(reader)).toMatchObject({ state: 'installed' });
    expect(await named('INSERT INTO reviews VALUES (1, 1, NULL)')).toEqual([
      'everything',
      'review:1/1',
      "客's \\",
    ]);
  });

  it('refuses a column that the table lacks', async () => {
    const { writer } = await setUp({ install: false });
    const triggers = mysqlTriggers({
      reviews: { caches: ['r'], cascades: { product: 'products.id' } },
    });
    await expect(triggers.install(writer)).rejects.toThrow("Unknown column 'product'");
  });
});

it.each([
  [[], 'mysqlTriggers takes an object of tables by name, but got an array.'],
  [{ a: {} }, 'Table "a": give the keys, tags or caches'],
  [{ a: { key: 'id' } }, 'Table "a": there is no option "key".'],
  [{ a: { keys: ['id'] } }, 'Table "a": keys must be an object that gives each cache a column'],
  [{ a: { tags: ['a:{id'] } }, 'in "a:{id", braces must enclose the name of a column.'],
  [
    { a: { cascades: { b_id: 'b' } } },
    "cascades must be an object such as { order_id: 'orders.id' }",
  ],
])('explains what is wrong with the declaration %j', (tables, message) => {
  expect(() => mysqlTriggers(tables as never)).toThrow(message);
});
