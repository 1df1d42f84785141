/** Installing, checking and removing triggers. */
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { mysqlTriggers } from '../../../src/cache/index.ts';
import { startMysql } from '../../../src/local-stack/index.ts';
import { createRig, KINDS, type Rig, rowsOf, SCHEMA, startRig } from './rig.ts';

const PRODUCTS = { products: { keys: { product: 'id' }, version: 'version' } };
const REPRICE = 'UPDATE products SET price = price + 1 WHERE id = 1';

const isMariaDb = async ({ select }: Rig) =>
  /MariaDB/.test(`${(await select('SELECT VERSION() v'))[0].v}`);

describe.each(KINDS)('on %s', (kind) => {
  it('install invalidates once, and several can run at once', async () => {
    const { pool, triggers, connect } = await createRig(kind);
    const { remember, client } = await connect();
    const ours = triggers(PRODUCTS);
    expect(await ours.status(pool)).toMatchObject({ state: 'missing', current: [] });

    const outdated = await remember(['product:1']);
    await Promise.all([ours.install(pool), ours.install(pool), ours.install(pool)]);
    await client.sync();
    expect(await outdated()).toEqual(['product:1']);

    const outdatedAgain = await remember(['product:1']);
    expect(await ours.install(pool)).toMatchObject({
      state: 'installed',
      missing: [],
      outdated: [],
    });
    await client.sync();
    expect(await outdatedAgain()).toEqual([]);
  });

  it("a second declaration leaves the first one's triggers, unless it does all that those did", async () => {
    const { pool, triggers, outdatedBy, isWatched } = await startRig(kind, PRODUCTS);
    const [first, elsewhere] = [triggers(PRODUCTS), triggers({ notes: { keys: { note: 'id' } } })];
    const beside = triggers({ products: { tags: ['prices'] } });
    const later = triggers({
      products: { keys: { product: 'sku', item: 'id' }, version: 'version' },
    });
    const values = ['product:1', 'product:a', 'item:1', '#prices'];
    const states = () =>
      Promise.all(
        [first, elsewhere, beside, later].map(async (each) => (await each.status(pool)).state),
      );

    for (const each of [elsewhere, beside]) await each.install(pool);
    expect(await states()).toEqual(['installed', 'installed', 'installed', 'outdated']);
    expect(await outdatedBy(REPRICE, values)).toEqual(['product:1', '#prices']);

    await later.install(pool);
    expect(await states()).toEqual(['missing', 'installed', 'installed', 'installed']);
    expect(await outdatedBy(REPRICE, values)).toEqual(['product:a', 'item:1', '#prices']);

    for (const each of [later, beside]) await each.remove(pool);
    expect(await outdatedBy(REPRICE, values)).toEqual([]);
    expect([isWatched('products'), isWatched('notes')]).toEqual([undefined, true]);
  });

  it('a migration tool can run the statements, which serve keys, or the script for the database', async () => {
    const { pool, writer, triggers, connect, connection } = await createRig(kind);
    const ours = triggers({
      reviews: { keys: { reviews: 'product_id' }, cascades: { product_id: 'products.id' } },
    });
    const tool = await connection();
    if (kind === 'mysql')
      await tool.query("SET NAMES latin1, sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES'");
    for (const statement of [...ours.statements, ...ours.statements]) await tool.query(statement);
    expect((await ours.status(pool)).state).toBe('installed');

    const { outdatedBy, isWatched } = await connect();
    const values = ['reviews:1', 'reviews:2'];
    expect(await outdatedBy("UPDATE reviews SET author = 'x' WHERE id = 2", values)).toEqual([
      'reviews:2',
    ]);
    expect(await outdatedBy('DELETE FROM products WHERE id = 1', values)).toEqual(['reviews:1']);
    expect(isWatched('reviews')).toBeFalsy();

    const script = await ours.scriptFor(pool);
    for (const part of script.replace(/^DELIMITER.*/gm, '').split(';;')) {
      if (part.trim()) await writer.query(part);
    }
    const rows = { one: rowsOf('reviews', 'id', 1), two: rowsOf('reviews', 'id', 2) };
    expect(await outdatedBy('DELETE FROM reviews', rows)).toEqual(['two']);
  });

  it('a table or a column that does not exist is refused', async () => {
    const { pool, triggers } = await createRig(kind);
    await expect(triggers({ product: {} }).install(pool)).rejects.toThrow(
      'There is no table "product"',
    );
    await expect(
      triggers({ products: { keys: { product: 'key' } } }).install(pool),
    ).rejects.toThrow('Table "products" has no column "key".');
  });
});

it("on Postgres, a role that has release 0.2's tables can go on after a new install", async () => {
  const { url, pool, writer, triggers, connect } = await createRig('postgres');
  const role = `role_${Date.now()}`;
  await writer.query(`DROP TABLE cache_tables; CREATE ROLE ${role} LOGIN PASSWORD '${role}';
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO ${role}`);
  const as = Object.assign(new URL(url), { username: role, password: role }).href;
  const { outdatedBy } = await connect({ as });
  await triggers(PRODUCTS).install(pool);
  expect(await outdatedBy(REPRICE, ['product:1', 'product:2'])).toEqual(['product:1']);
});

describe('on MySQL', () => {
  it('replaces outdated triggers with no moment in which a change is missed or counted twice', async () => {
    const { pool, triggers, outdatedBy, select, connection } = await startRig('mysql', PRODUCTS);
    const next = triggers({ products: { ...PRODUCTS.products, columns: ['price'] } });
    const installer = await connection();
    let changes = 0;
    await next.install({
      async query(statement: { sql: string }) {
        const result = await installer.query(statement);
        if (/^(CREATE|DROP|INSERT|DELETE)/.test(statement.sql)) {
          expect(await outdatedBy(REPRICE, ['product:1'])).toEqual(['product:1']);
          changes++;
        }
        return result;
      },
    });
    expect(await next.status(pool)).toMatchObject({ state: 'installed', outdated: [] });
    expect(await select('SELECT version FROM products WHERE id = 1')).toEqual([
      { version: 1 + changes },
    ]);
  });

  it('the triggers of release 0.2 go on working beside others, until their declaration is installed again', async () => {
    const { pool, writer, triggers, outdatedBy } = await startRig('mysql');
    const name = 'cache_after_update_products_0123abcd';
    await writer.query(`CREATE TRIGGER ${name} AFTER UPDATE ON products FOR EACH ROW
      INSERT INTO cache_inbox (changes) VALUES (JSON_OBJECT('keys', JSON_OBJECT('old', JSON_ARRAY(NEW.id))))`);
    await triggers({ reviews: {} }).install(pool);
    expect(await outdatedBy(REPRICE, ['old:1', 'old:2'])).toEqual(['old:1']);
    expect((await triggers(PRODUCTS).install(pool)).outdated).toContain(name);
    expect(await outdatedBy(REPRICE, ['old:1', 'product:1'])).toEqual(['product:1']);
  });

  it('a write under LOCK TABLES works, and a marked connection is skipped', async () => {
    const { pool, triggers, connect, select } = await createRig('mysql');
    await triggers(PRODUCTS, { skipIfSet: 'mine' }).install(pool);
    const { outdatedBy } = await connect();
    for (const id of [11, 12, 13]) {
      const locked = `LOCK TABLES products WRITE; ${REPRICE}; INSERT INTO products (id) VALUES (${id}); UNLOCK TABLES`;
      expect(await outdatedBy(locked, ['product:1', 'product:2'])).toEqual(['product:1']);
    }
    expect(await outdatedBy(`SET @mine = 1; ${REPRICE}`, ['product:1'])).toEqual([]);
    expect(await select('SELECT version FROM products WHERE id = 1')).toEqual([{ version: 4 }]);
  });

  it('fires for other connections after it first ran on a marked one', async () => {
    const { pool, triggers, connection, account, select } = await createRig('mysql');
    await triggers(PRODUCTS, { skipIfSet: 'mine' }).install(pool);
    const url = await account('ALL ON db.*');
    // MySQL keeps a copy of a trigger for each of 16 groups of connections.
    for (const mark of [...Array(16).fill('1'), ...Array(16).fill('NULL')]) {
      const writer = await connection(url);
      await writer.query(`SET @mine = ${mark}`);
      await writer.query(REPRICE);
      await writer.end();
    }
    expect(await select('SELECT version FROM products WHERE id = 1')).toEqual([{ version: 17 }]);
  });

  it('a trigger asks nothing of a writer, keeps its insertId, and locks no other table', async () => {
    const schema = `${SCHEMA}; CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY)`;
    const { connection, account, writer } = await startRig('mysql', undefined, schema);
    const limited = await connection(await account('INSERT ON db.t'));
    expect((await limited.query('INSERT INTO t VALUES ()'))[0]).toMatchObject({ insertId: 1 });

    const holder = await connection();
    await holder.query('BEGIN; SELECT * FROM reviews FOR UPDATE; UPDATE notes SET amount = 2');
    await writer.query(`SET innodb_lock_wait_timeout = 1; ${REPRICE}`);
  });

  it('install lets queries through while it waits for an open transaction', async () => {
    const { pool, triggers, connection, select } = await createRig('mysql');
    const holder = await connection();
    await holder.query(`BEGIN; ${REPRICE}`);
    const installing = triggers({ products: {} }).install(pool);
    const waiting = `SELECT 1 FROM information_schema.processlist
      WHERE db = DATABASE() AND info LIKE 'CREATE TRIGGER%ON \`products%'`;
    await vi.waitUntil(async () => (await select(waiting)).length > 0, 10_000);
    expect(await select('SELECT id FROM products')).toHaveLength(2);
    await holder.query('COMMIT');
    expect((await installing).state).toBe('missing');
  });

  it('install names the privilege that is missing, and creates nothing that would fail writes', async () => {
    const rig = await createRig('mysql');
    const ours = rig.triggers(PRODUCTS);
    const needed = ['CREATE', 'SELECT', 'INSERT', 'UPDATE', 'TRIGGER'];
    if (await isMariaDb(rig)) needed.splice(4, 0, 'CREATE ROUTINE');
    const as = async (privileges: string[]) =>
      rig.connection(await rig.account(`${privileges} ON db.*`));
    for (const privilege of needed) {
      const others = [...needed.filter((each) => each !== privilege), 'EXECUTE'];
      await expect(ours.install(await as(others))).rejects.toThrow(
        `lacks the ${privilege} privilege`,
      );
    }
    expect((await ours.status(rig.pool)).state).toBe('missing');
    await ours.install(await as([...needed, 'EXECUTE']));
    await rig.writer.query(REPRICE);
  });

  it('install says what a binary log asks for', async () => {
    const mysql = await startMysql({ durable: false, args: ['--log-bin=binlog'] });
    onTestFinished(() => mysql.stop());
    const { triggers, connection, account, writer } = await createRig('mysql', SCHEMA, mysql.url);
    const owner = await connection(await account('ALL ON db.*'));
    await expect(triggers(PRODUCTS).install(owner)).rejects.toThrow(
      /SUPER.*log_bin_trust_function_creators/,
    );
    await writer.query('SET GLOBAL log_bin_trust_function_creators = 1');
    await triggers(PRODUCTS).install(owner);
  });

  it('has writes replicated as rows, so that no replica runs the triggers again', async () => {
    const args = ['--log-bin=binlog', '--binlog-format=MIXED'];
    const mysql = await startMysql({ durable: false, args });
    onTestFinished(() => mysql.stop());
    const { triggers, pool, writer, select } = await createRig('mysql', SCHEMA, mysql.url);
    await writer.query('CREATE TABLE parents (id INT PRIMARY KEY, n INT)');
    await writer.query('CREATE TABLE children (id INT, FOREIGN KEY (id) REFERENCES parents (id))');
    await triggers({ parents: { keys: { parent: 'id' } } }).install(pool);
    await writer.query('FLUSH BINARY LOGS');

    await writer.query('INSERT INTO parents VALUES (1, 1), (2, 2)');
    await writer.query('UPDATE parents SET n = n + 1');
    await writer.query('DELETE FROM parents WHERE n > 0');
    const newest = (await select('SHOW BINARY LOGS')).at(-1)?.Log_name;
    const events = await select(`SHOW BINLOG EVENTS IN '${newest}'`);
    const kinds = events.flatMap((event) => /^(\w+)_rows(_v1)?$/.exec(event.Event_type)?.[1] ?? []);
    expect(kinds).toEqual(expect.arrayContaining(['Write', 'Update', 'Delete']));
    expect(events.filter((e) => e.Event_type === 'Query' && /parents/.test(e.Info))).toEqual([]);
  });
});

it.each([
  [[], 'mysqlTriggers takes an object of tables by name, but got an array.'],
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
