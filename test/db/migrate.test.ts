import { readdirSync, readFileSync } from 'node:fs';
import { generateMySQLDrizzleJson, generateMySQLMigration } from 'drizzle-kit/api';
import { expect, it, onTestFinished } from 'vitest';
import { mysqlChangeLogDdl, mysqlTriggers } from '../../src/cache/index.ts';
import { migrate, openDatabase, pendingMigrations, requireMigrations } from '../../src/db/index.ts';
import * as tables from '../../src/db/tables.ts';
import { packagePath } from '../../src/package-root.ts';
import { migratedDatabase } from '../support/catalog.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { createDatabase, sql } from '../support/servers.ts';

it('applies each migration once when several run at the same time', async () => {
  const database = openDatabase({ url: await createDatabase() });
  onTestFinished(() => database.close());
  const pending = await pendingMigrations(database);
  expect(pending).toBeGreaterThan(0);

  const applied = await Promise.all([1, 2, 3, 4].map(() => migrate(database)));

  expect(applied.sort()).toEqual([0, 0, 0, pending]);
  expect(await pendingMigrations(database)).toBe(0);
});

it.each(['CREATE TABLE `shops`', 'ALTER TABLE `vouchers`', 'CREATE INDEX `by_sold`'])(
  'finishes a migration that was cut short at %s',
  async (statement) => {
    const url = await createDatabase();
    let cutAt: string | undefined = statement;
    const proxy = await startFaultProxy(url, () => {
      let sent = '';
      return {
        fromClient: (chunk) => {
          sent = chunk.toString();
        },
        fromServer: () => cutAt && sent.includes(cutAt) && proxy.dropConnections(),
      };
    });
    const database = openDatabase({ url: proxy.url });
    onTestFinished(() => database.close().then(() => proxy.close()));
    await expect(migrate(database)).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    expect(await pendingMigrations(database)).toBeGreaterThan(0);

    cutAt = undefined;
    await migrate(database);

    const whole = await migratedDatabase();
    for (const query of [
      'SHOW CREATE TABLE shops',
      'SHOW CREATE TABLE vouchers',
      'SELECT * FROM shopgraph_migrations',
    ]) {
      expect(await sql(url, query)).toEqual(await sql(whole, query));
    }
  },
);

it("never takes someone else's table for its own", async () => {
  const url = await createDatabase();
  await sql(url, 'CREATE TABLE shops (id INT)');
  const database = openDatabase({ url });
  onTestFinished(() => database.close());

  await expect(migrate(database)).rejects.toThrow("Table 'shops' already exists");
  await expect(migrate(database)).rejects.toThrow("Table 'shops' already exists");

  await sql(url, 'RENAME TABLE shops TO old_shops');
  expect(await migrate(database)).toBeGreaterThan(0);
});

it.each(['0.1.0', '0.2.0'])('takes over from %s once it has stopped, for good', async (version) => {
  const url = await createDatabase();
  const database = openDatabase({ url });
  onTestFinished(() => database.close());
  const dump = readFileSync(packagePath('test/surface/fixtures', version, 'database.sql'), 'utf8');
  await database.session(({ connection }) => connection.query(dump));
  const theirJournal = () => sql(url, 'SELECT * FROM __drizzle_migrations');
  const [before, all] = [await theirJournal(), await pendingMigrations(database)];
  await sql(url, "INSERT INTO cache_members VALUES ('old', 'web-1:77', '', 0, '2999-01-01')");

  await expect(migrate(database)).rejects.toThrow('still running, as web-1:77');
  expect(await theirJournal()).toEqual(before);

  await sql(url, "UPDATE cache_members SET expires_at = '2020-01-01'");
  expect(await migrate(database)).toBe(all - before.length);
  // That release refuses to serve while its journal lacks one of its migrations.
  expect(await theirJournal()).toEqual([]);
});

it('names the cause if a backup of 0.2.0 was loaded over later tables', async () => {
  const url = await migratedDatabase();
  const database = openDatabase({ url });
  onTestFinished(() => database.close());
  const dump = readFileSync(packagePath('test/surface/fixtures/0.2.0/database.sql'), 'utf8');
  const overwriting = dump.replace(/^CREATE TABLE (`\w+`)/gm, 'DROP TABLE IF EXISTS $1; $&');
  await database.session(({ connection }) =>
    connection.query(`SET foreign_key_checks = 0; ${overwriting}`),
  );

  await expect(migrate(database)).rejects.toThrow('into an empty database');
  await expect(requireMigrations(database)).rejects.toThrow('into an empty database');
});

it("leaves another program's journal alone", async () => {
  const url = await createDatabase();
  await sql(url, 'CREATE TABLE __drizzle_migrations (id SERIAL, hash TEXT, created_at BIGINT)');
  await sql(url, "INSERT INTO __drizzle_migrations VALUES (1, 'theirs', 9999999999999)");
  const database = openDatabase({ url });
  onTestFinished(() => database.close());

  expect(await migrate(database)).toBeGreaterThan(0);
  expect(await sql(url, 'SELECT hash FROM __drizzle_migrations')).toEqual([{ hash: 'theirs' }]);
});

it('has a migration for every change to the tables', async () => {
  const meta = packagePath('src/db/migrations/meta');
  const latest = readdirSync(meta)
    .filter((name) => name.endsWith('_snapshot.json'))
    .sort()
    .at(-1);
  const snapshot = JSON.parse(readFileSync(`${meta}/${latest}`, 'utf8'));

  expect(await generateMySQLMigration(snapshot, await generateMySQLDrizzleJson(tables))).toEqual(
    [],
  );
});

it("makes the change log's tables as the library describes them", async () => {
  const described = await createDatabase();
  for (const statement of [...mysqlChangeLogDdl, ...mysqlTriggers({}).statements]) {
    await sql(described, statement);
  }
  const columns = `SELECT table_name, column_name, column_type, is_nullable, column_key
    FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name LIKE 'cache%'
    ORDER BY table_name, ordinal_position`;

  expect(await sql(await migratedDatabase(), columns)).toEqual(await sql(described, columns));
});
