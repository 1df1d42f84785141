import { createConnection } from 'mysql2/promise';
import { expect, it, onTestFinished } from 'vitest';
import { freePort } from '../../src/local-stack/ports.ts';
import { migratedDatabase } from '../support/catalog.ts';
import { printed, runCli, spawnCli } from '../support/cli.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { ADMIN_TOKEN, ask } from '../support/server.ts';
import { createDatabase, redisUrl, sql, uniquePrefix } from '../support/servers.ts';
import { countStatements } from '../support/statements.ts';

it('migrates, seeds and serves; on SIGTERM it ends the write in flight and exits 0', async () => {
  const databaseUrl = await createDatabase();
  const mysql = await countStatements(databaseUrl);
  onTestFinished(() => mysql.close());
  const urls = { DATABASE_URL: mysql.url, REDIS_URL: redisUrl() };
  const env = { ...urls, CACHE_PREFIX: uniquePrefix(), ADMIN_TOKEN, PORT: '0' };

  const migrate = () => runCli(['migrate'], { env: { DATABASE_URL: databaseUrl } });
  const migrations = await Promise.all([migrate(), migrate()]);
  expect(migrations.map(({ stdout }) => String(stdout).split('\n')[0]).sort()).toEqual([
    expect.stringMatching(/^Applied \d+ migration/),
    'The tables are up to date.',
  ]);
  const seeded = await runCli(['seed', '--shops', '12'], { env });
  expect(seeded.stdout).toMatch(/^Added 12 shops \(ids 1 to 12\)/);

  const { child } = await spawnCli(['serve'], { env });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [origin] = await printed(child, /http:\/\/127\.0\.0\.1:\d+/);

  // A row lock is the gate that holds the write.
  const gate = await createConnection(databaseUrl);
  await gate.query('BEGIN');
  await gate.query('SELECT id FROM shops WHERE id = 1 FOR UPDATE');
  mysql.reset();
  const mutation = 'mutation { updateShop(id: 1, input: { sold: 5 }) { shop { sold } } }';
  const write = ask(origin, mutation, {}, { token: true });
  await expect.poll(() => mysql.all.join()).toMatch(/for update/i);

  child.kill('SIGTERM');
  const isReady = () =>
    fetch(`${origin}/readyz`).then(
      ({ ok }) => ok,
      () => false,
    );
  await expect.poll(isReady).toBe(false);
  await gate.end();

  expect((await write).data).toEqual({ updateShop: { shop: { sold: 5 } } });
  expect((await child).exitCode).toBe(0);
  expect(await sql(databaseUrl, 'SELECT id FROM cache_members')).toEqual([]);
}, 120_000);

it('waits, alive but not ready, while MySQL is down at its start', async () => {
  const mysql = await startFaultProxy(await migratedDatabase());
  onTestFinished(() => mysql.close());
  mysql.refuse();
  const urls = { DATABASE_URL: mysql.url, REDIS_URL: redisUrl(), CACHE_PREFIX: uniquePrefix() };
  const env = { ...urls, SOLE_WRITER: 'true', PORT: String(await freePort()) };
  const { child } = await spawnCli(['serve'], { env });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [origin] = await printed(child, /http:\/\/127\.0\.0\.1:\d+/);
  const statusOf = async (path: string) => (await fetch(origin + path)).status;

  expect(await Promise.all(['/healthz', '/readyz', '/graphql'].map(statusOf))).toEqual([
    200, 503, 503,
  ]);
  await mysql.restore();
  await expect.poll(() => statusOf('/readyz'), { timeout: 60_000 }).toBe(200);

  // Waiting would not mend a wrong password.
  const DATABASE_URL = Object.assign(new URL(mysql.url), { password: 'wrong' }).href;
  const refused = await runCli(['serve'], { env: { ...env, DATABASE_URL } });
  expect([refused.exitCode, refused.stderr]).toEqual([1, expect.stringContaining('Access denied')]);
}, 120_000);
