/** What an operator does to whole tables shows through the server, with no step by anyone. */
import { expect, it, onTestFinished } from 'vitest';
import { triggers } from '../../src/catalog/index.ts';
import { dump, restore } from '../support/dump.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { sql } from '../support/servers.ts';

const SOON = { timeout: 15_000 };

async function start() {
  const server = await startTestServer({ shops: 2 });
  onTestFinished(() => server.close());
  const run = (...statements: string[]) => restore(server.env.DATABASE_URL, statements);
  await run(
    "REPLACE INTO vouchers (id, shop_id, title, price, value) VALUES (90, 1, 'a', 1.25, 2)",
  );
  await server.services.catalog.sync();
  return { server, run };
}

async function read(server: TestServer) {
  const { data, tier } = await server.graphql('{ shop(id: 1) { name } voucher(id: 90) { price } }');
  return { name: data?.shop?.name, price: data?.voucher?.price ?? null, tier };
}

const untilCached = (server: TestServer, expected: object = {}) =>
  expect.poll(() => read(server), SOON).toMatchObject({ ...expected, tier: 'memo' });

it('shows an ALTER that changes values, a swapped table, later writes to that, and a TRUNCATE', async () => {
  const { server, run } = await start();
  await untilCached(server, { price: '1.25' });
  await run("SET sql_mode = ''", 'ALTER TABLE vouchers MODIFY price DECIMAL(12, 1) NOT NULL');
  await untilCached(server, { price: expect.stringMatching(/^1\.30?$/) });

  await run(
    'CREATE TABLE ghost LIKE vouchers',
    'INSERT INTO ghost SELECT * FROM vouchers',
    'RENAME TABLE vouchers TO old, ghost TO vouchers',
    'UPDATE vouchers SET price = 1.5',
  );
  const { database } = server.services;
  const { state } = await database.session(({ connection }) => triggers.status(connection));
  expect(state).toBe('outdated');
  await untilCached(server, { price: expect.stringMatching(/^1\.50?$/) });
  await run('UPDATE vouchers SET price = 1.7');
  await untilCached(server, { price: expect.stringMatching(/^1\.70?$/) });

  await run('TRUNCATE vouchers');
  await untilCached(server, { price: null });
});

it('leaves one set of triggers on a table that is restored with earlier ones', async () => {
  const { server, run } = await start();
  const { database } = server.services;
  const status = () => database.session(({ connection }) => triggers.status(connection));
  const ofVouchers = await sql(server.env.DATABASE_URL, "SHOW TRIGGERS LIKE 'vouchers'");
  await run('ALTER TABLE vouchers ADD extra INT');
  await database.session(({ connection }) => triggers.install(connection));

  await run(
    'CREATE TABLE restored LIKE vouchers',
    'INSERT INTO restored SELECT * FROM vouchers',
    'DROP TABLE vouchers',
    'RENAME TABLE restored TO vouchers',
    ...ofVouchers.map(
      ({ Trigger, Timing, Event, Statement }) =>
        `CREATE TRIGGER ${Trigger} ${Timing} ${Event} ON vouchers FOR EACH ROW ${Statement}`,
    ),
  );
  await expect.poll(status, SOON).toMatchObject({ state: 'installed' });
  await untilCached(server, { price: '1.25' });
});

it('starts after a restore that lost the triggers, and serves the restored rows', async () => {
  const { server, run } = await start();
  const { name } = await read(server);
  const backup = await dump(server.env.DATABASE_URL);
  await server.graphql(
    'mutation { updateShop(id: 1, input: { name: "Lost" }) { __typename } }',
    {},
    { token: true },
  );
  await untilCached(server, { name: 'Lost' });
  await server.close();

  await run(...backup);
  const next = await server.another();
  onTestFinished(() => next.close());
  expect(await read(next)).toMatchObject({ name });
  await untilCached(next);
  await run('LOCK TABLES shops WRITE', "UPDATE shops SET name = 'Locked'", 'UNLOCK TABLES');
  await untilCached(next, { name: 'Locked' });
});
