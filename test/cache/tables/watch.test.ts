/** Changes that fire no trigger, and triggers that are lost. */
import { describe, expect, it } from 'vitest';
import { installTriggers } from '../../../src/cache/index.ts';
import { createRig, KINDS, rowsOf, SCHEMA, startRig } from './rig.ts';

const NOTES = { notes: { keys: { note: 'id' } }, products: {} };
const VALUES = { notes: rowsOf('notes'), products: rowsOf('products') };
const EDIT = 'UPDATE notes SET amount = amount + 1';
const SOON = { timeout: 15_000 };

describe.each(KINDS)('on %s', (kind) => {
  const isMysql = kind === 'mysql';

  it('a table that is emptied or altered outdates only itself, with no step by anyone', async () => {
    const { remember, outdatedBy, writer } = await startRig(kind, NOTES);
    const outdated = await remember(VALUES);
    await writer.query(
      `ALTER TABLE notes ${isMysql ? 'MODIFY amount' : 'ALTER amount TYPE'} DECIMAL(8, 0)`,
    );
    await expect.poll(outdated, SOON).toEqual(['notes']);

    expect(await outdatedBy('TRUNCATE notes', VALUES)).toEqual(['notes']);
    const again = 'ALTER TABLE notes DROP amount; ALTER TABLE notes ADD amount DECIMAL(8, 0)';
    expect(await outdatedBy(again, ['note:1', 'other:1'])).toEqual(['note:1']);
    expect(await outdatedBy('CREATE TABLE t (id INT); TRUNCATE t; DROP TABLE t', VALUES)).toEqual(
      [],
    );
  });

  it('that is seen though no instance ran, and nothing else is outdated by a start', async () => {
    const { pool, writer, connect } = await createRig(kind);
    await installTriggers(pool, { tables: ['products'] });
    const options = { reportedTables: ['notes'] };
    const first = await connect(options);
    await first.remember(VALUES);
    const before = await Promise.all(Object.values(VALUES).map(first.read));
    await first.client.close();
    await writer.query('TRUNCATE notes');

    const second = await connect(options);
    const after = await Promise.all(Object.values(VALUES).map(second.read));
    expect(after.map((value, index) => value === before[index])).toEqual([false, true]);
  });

  it('a table that is swapped in is not cached until it has been given triggers', async () => {
    const { pool, writer, triggers, client, outdatedBy, isWatched } = await startRig(kind, NOTES);
    await writer.query(`CREATE TABLE ghost (id INT PRIMARY KEY, amount INT); INSERT INTO ghost VALUES (1, 5);
      ALTER TABLE notes RENAME TO old; ALTER TABLE ghost RENAME TO notes`);
    await client.sync();
    expect([isWatched('notes'), (await triggers(NOTES).status(pool)).state]).toEqual([
      false,
      'outdated',
    ]);
    expect(await outdatedBy(EDIT, ['note:1'])).toEqual(['note:1']);

    await expect
      .poll(async () => (await triggers(NOTES).status(pool)).state, SOON)
      .toBe('installed');
    await expect.poll(() => outdatedBy('UPDATE old SET amount = 1', VALUES), SOON).toEqual([]);
    expect(await outdatedBy(EDIT, ['note:1', 'note:2'])).toEqual(['note:1']);
  });

  it('no write fails for a column that has gone, and a new column is soon compared', async () => {
    const declared = { products: { columns: ['price', 'note'], version: 'version' } };
    const { pool, triggers, writer, outdatedBy } = await startRig(kind, declared);
    await writer.query(`UPDATE products SET note = 'planned'; ALTER TABLE products DROP note, DROP version, ADD stock INT;
      UPDATE products SET stock = 1; INSERT INTO products (id) VALUES (3); DELETE FROM products WHERE id = 3`);
    const values = { one: rowsOf('products', 'id', 1), two: rowsOf('products', 'id', 2) };
    const restock = () => outdatedBy('UPDATE products SET stock = stock + 1 WHERE id = 1', values);
    expect(await restock()).toContain('one');
    await expect.poll(restock, SOON).toEqual(['one']);
    expect((await triggers(declared).status(pool)).missing).toEqual([]);
  });

  it('no write fails for an inbox that has gone, and none is missed', async () => {
    const { writer, outdatedBy } = await startRig(kind, NOTES);
    await writer.query('DROP TABLE cache_inbox');
    expect(await outdatedBy(EDIT, ['note:1'])).toEqual(['note:1']);
    await expect.poll(() => outdatedBy(EDIT, ['note:1', 'note:2']), SOON).toEqual(['note:1']);
  });

  it('a restored clock starts a new log', async () => {
    const { client, outdatedBy } = await startRig(kind, NOTES);
    const { logId } = client.stats().log;
    const restore = `CREATE TABLE dump AS SELECT * FROM cache_clock; BEGIN; TRUNCATE cache_clock;
      INSERT INTO cache_clock SELECT * FROM dump ${isMysql ? 'ON DUPLICATE KEY UPDATE log_id = dump.log_id' : ''}; COMMIT`;
    await client.sync();
    expect(await outdatedBy(restore, ['other:1'])).toEqual(['other:1']);
    expect(client.stats().log.logId).not.toBe(logId);
  });
});

describe('on Postgres', () => {
  it('partitions that come and go are seen', async () => {
    const { outdatedBy } = await startRig(
      'postgres',
      undefined,
      `${SCHEMA}; CREATE TABLE events (id int) PARTITION BY RANGE (id); CREATE TABLE late (id int);
       CREATE TABLE early PARTITION OF events FOR VALUES FROM (0) TO (10)`,
    );
    const values = { notes: rowsOf('notes'), eleven: rowsOf('events', 'id', 11) };
    const attach = 'ALTER TABLE events ATTACH PARTITION late FOR VALUES FROM (10) TO (20)';
    for (const statement of [
      attach,
      'INSERT INTO late VALUES (11)',
      'TRUNCATE late',
      'DROP TABLE early',
    ]) {
      expect(await outdatedBy(statement, values), statement).toEqual(['eleven']);
    }
    expect(await outdatedBy('INSERT INTO late VALUES (12)', values)).toEqual([]);
  });

  it('a trigger that was switched off and on is seen, and made to fire always again', async () => {
    const { pool, triggers, outdatedBy } = await startRig('postgres', NOTES);
    const state = async () => (await triggers(NOTES).status(pool)).state;
    const unseen = `ALTER TABLE notes DISABLE TRIGGER USER; ${EDIT}; ALTER TABLE notes ENABLE TRIGGER USER`;
    expect(await outdatedBy(unseen, ['note:1'])).toEqual(['note:1']);
    expect(await state()).toBe('outdated');
    await expect.poll(state, SOON).toBe('installed');
    const replicated = `SET session_replication_role = replica; ${EDIT}`;
    await expect.poll(() => outdatedBy(replicated, ['note:1', 'note:2']), SOON).toEqual(['note:1']);
  });
});

describe('on MySQL', () => {
  const DML = 'SELECT, INSERT, UPDATE, DELETE, TRIGGER ON db.*';

  it('an account with rights to one database sees a TRUNCATE', async () => {
    const { pool, account, connect, writer } = await createRig('mysql');
    await installTriggers(pool);
    const { remember, isWatched } = await connect({ as: await account(DML) });
    expect(isWatched('notes')).toBe(true);
    const outdated = await remember(VALUES);
    await writer.query('TRUNCATE notes');
    await expect.poll(outdated, SOON).toContain('notes');
  });

  it('an account that cannot replace lost triggers says so, and caches nothing from their table', async () => {
    const { triggers, account, connect, writer } = await createRig('mysql');
    // On either server, these triggers report through the procedure.
    for (const statement of triggers({ notes: { keys: { note: 'id' }, columns: ['amount'] } })
      .statements) {
      await writer.query(statement);
    }
    const as = await account(
      'SELECT, INSERT, UPDATE, DELETE ON db.*',
      'TRIGGER ON db.cache_tables',
    );
    const { outdatedBy, isWatched, warnings } = await connect({ as });
    await writer.query('DROP PROCEDURE cache_report');
    expect(await outdatedBy(EDIT, ['note:1'])).toEqual(['note:1']);
    expect(isWatched('notes')).toBeFalsy();
    await expect.poll(() => warnings.join(), SOON).toMatch(/triggers on notes .* lacks the \w/);
  });

  it('a table that the purge has opened for its virtual column has not changed', async () => {
    const schema =
      'CREATE TABLE t (a INT, v INT AS (a + 1) VIRTUAL, KEY (v)); INSERT INTO t (a) VALUES (1)';
    const { writer, connection, connect, client, read, select } = await startRig(
      'mysql',
      undefined,
      schema,
    );
    const holder = await connection();
    await holder.query('START TRANSACTION WITH CONSISTENT SNAPSHOT');
    await writer.query('UPDATE t SET a = 2');
    await client.sync();
    const before = await read(rowsOf('t'));
    await client.close();

    await writer.query('FLUSH TABLES t');
    await holder.query('COMMIT');
    const open = "SHOW OPEN TABLES WHERE `Table` = 't' AND `Database` = DATABASE()";
    const [{ version }] = await select('SELECT VERSION() version');
    if (/MariaDB/.test(`${version}`)) await expect.poll(() => select(open), SOON).toHaveLength(1);
    expect(await (await connect()).read(rowsOf('t'))).toBe(before);
  });

  it('a new foreign key gives its parent triggers', async () => {
    const { writer, outdatedBy, client, isWatched } = await startRig('mysql', { notes: {} });
    await writer.query(
      'ALTER TABLE notes ADD FOREIGN KEY (id) REFERENCES products (id) ON DELETE CASCADE',
    );
    await client.sync();
    expect(isWatched('notes')).toBe(false);
    await expect.poll(() => isWatched('notes'), SOON).toBe(true);
    const values = { one: rowsOf('notes', 'id', 1), two: rowsOf('notes', 'id', 2) };
    await expect.poll(() => outdatedBy('DO 1', values), SOON).toEqual([]);
    expect(await outdatedBy('DELETE FROM products WHERE id = 1', values)).toEqual(['one']);
  });
});
