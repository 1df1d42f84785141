import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { expect, it, onTestFinished } from 'vitest';
import { installCatalogTriggers } from '../../src/catalog/index.ts';
import { migrate, openDatabase } from '../../src/db/index.ts';
import { packagePath } from '../../src/package-root.ts';
import { importFile } from '../../src/transfer/index.ts';
import { startTestServer } from '../support/server.ts';
import { createDatabase, sql } from '../support/servers.ts';
import { streamOf } from '../transfer/reading.ts';

/** The URL of an account with the privileges that these rows of the manual's table list. */
async function accountFor(url: string, ...rows: string[]) {
  const manual = (await readFile(packagePath('docs/database.md'), 'utf8')).split('\n');
  const privileges = rows.flatMap((row) =>
    manual.find((line) => line.startsWith(`| ${row}`))?.match(/[A-Z]{2,}( [A-Z]+)*/g),
  );
  const user = randomUUID().slice(0, 8);
  await sql(url, `CREATE USER '${user}'@'127.0.0.1'`);
  await sql(url, `GRANT ${privileges} ON * TO '${user}'@'127.0.0.1'`);
  return Object.assign(new URL(url), { username: user, password: '' }).href;
}

it('needs no more privileges than the manual lists', async () => {
  const url = await createDatabase();
  const database = openDatabase({ url: await accountFor(url, '`serve`', '`migrate`') });
  await migrate(database);
  await installCatalogTriggers(database).finally(() => database.close());

  const server = await startTestServer({
    databaseUrl: await accountFor(url, '`serve`'),
    env: { DATABASE_REPLICA_URL: await accountFor(url, 'The replica') },
    shops: 3,
  });
  onTestFinished(() => server.close());
  const importer = await server.another({
    DATABASE_URL: await accountFor(url, '`serve`', '`import`'),
  });
  onTestFinished(() => importer.close());

  await importFile(importer.services, streamOf('name\nImported\n'));
  const mutations = `mutation {
    updateShop(id: 1, input: { name: "Imported too" }) { userErrors { code } }
    deleteShop(id: 2) { userErrors { code } }
  }`;
  expect((await server.graphql(mutations, {}, { token: true })).errors).toBeUndefined();
  const { data } = await server.graphql('{ searchShops(text: "imported") { totalCount } }');
  expect(data).toEqual({ searchShops: { totalCount: 2 } });
  await expect
    .poll(() => server.services.database.stats().replica?.loads.answered)
    .toBeGreaterThan(0);
});
