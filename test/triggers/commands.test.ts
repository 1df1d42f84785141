/** What an operator sees of the triggers: the commands, the log at start, and the metric. */
import { createConnection } from 'mysql2/promise';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { triggers } from '../../src/catalog/index.ts';
import { createLogger } from '../../src/server/monitoring/logging/index.ts';
import { cliPath, runCli } from '../support/cli.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { createDatabase, sql, uniquePrefix } from '../support/servers.ts';

let server: TestServer;
let url: string;
const lines: string[] = [];
const SOON = { timeout: 10_000 };

beforeAll(async () => {
  await cliPath();
  const logger = createLogger({ level: 'warn', output: { write: (line) => lines.push(line) } });
  server = await startTestServer({ shops: 5, logger });
  url = server.env.DATABASE_URL;
}, 120_000);
afterAll(() => server.close());

async function run(args: string, env: Record<string, string> = { DATABASE_URL: url }) {
  const { stdout, stderr, exitCode } = await runCli(args.split(' '), { env });
  return exitCode === 0 ? String(stdout) : `exit ${exitCode}, ${stderr}`;
}

async function stateOf({ url, token }: TestServer) {
  const metrics = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } });
  return /^shopgraph_triggers\{state="(\w+)"\} 1$/m.exec(await metrics.text())?.[1];
}

it('removes, installs and replaces them, and a running instance is never wrong meanwhile', async () => {
  const name = async () => (await server.graphql('{ shop(id: 1) { name } }')).data.shop.name;
  const rename = (to: string) => sql(url, 'UPDATE shops SET name = ? WHERE id = 1', [to]);
  expect(await stateOf(server)).toBe('installed');

  expect(await run('triggers remove')).toMatch(/^Removed \d+ triggers/);
  expect(await sql(url, 'SHOW TRIGGERS')).toEqual([]);
  await expect.poll(() => stateOf(server), SOON).toBe('missing');
  await name();
  await rename('Uncached');
  expect(await name()).toBe('Uncached');
  await expect.poll(() => lines.join(), SOON).toContain('nothing is cached from shops, shop_types');
  await expect(server.another()).rejects.toThrow(/triggers are missing.*migrate.*SOLE_WRITER=true/);

  expect(await run('migrate')).toMatch(/Installed \d+ triggers\.$/);
  await expect.poll(() => stateOf(server), SOON).toBe('installed');
  await name();
  await rename('By hand');
  expect(await run('cache sync', server.env)).toContain('all that was committed');
  expect(await name()).toBe('By hand');

  const earlier = 'shopgraph_after_update_shops_00000000';
  await sql(url, `CREATE TRIGGER ${earlier} AFTER UPDATE ON shops FOR EACH ROW SET @a = 1`);
  await sql(url, 'CREATE TRIGGER theirs AFTER UPDATE ON shops FOR EACH ROW SET @a = 1');
  const [status, cacheStatus] = await Promise.all([
    run('triggers status'),
    run('cache status', server.env),
  ]);
  expect(status).toContain(`outdated  ${earlier}`);
  expect(cacheStatus).toContain('Triggers\n  outdated');
  expect(await run('triggers install')).toContain('dropped 1 outdated');
  await sql(url, 'DROP TRIGGER theirs');
});

it('lets an administrator install them for an account that may not, with no database to ask', async () => {
  const databaseUrl = await createDatabase();
  const limited = new URL(databaseUrl);
  const database = limited.pathname.slice(1);
  limited.username = limited.password = database;
  limited.searchParams.set('allowPublicKeyRetrieval', 'true');
  const user = `${database}@'127.0.0.1'`;
  await sql(url, `CREATE USER ${user} IDENTIFIED BY '${database}'`);
  const grant = (privileges: string) => sql(url, `GRANT ${privileges} ON ${database}.* TO ${user}`);
  await grant('SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, INDEX, REFERENCES, DROP');
  const env = { DATABASE_URL: limited.href };

  expect(await run('triggers install', env)).toMatch(/^exit 1, error: .*shopgraph migrate/);
  const [refused, script] = await Promise.all([run('migrate', env), run('triggers print', {})]);
  expect(refused).toMatch(
    /^exit 1, error: The account lacks .*TRIGGER.*triggers print.*SOLE_WRITER/,
  );
  expect(await run('migrate', { ...env, SOLE_WRITER: 'true' })).toBe('The tables are up to date.');

  const admin = await createConnection({ uri: databaseUrl, allowPublicKeyRetrieval: true });
  onTestFinished(() => admin.end());
  for (const statement of script.replace(/^DELIMITER.*/gm, '').split(';;')) {
    if (statement.trim()) await admin.query(statement);
  }
  await grant('TRIGGER');
  const started = await server.another({ ...env, CACHE_PREFIX: uniquePrefix() });
  onTestFinished(() => started.close());
  expect(await stateOf(started)).toBe('installed');
  expect((await triggers.status(admin)).state).toBe('installed');
});

it('with SOLE_WRITER, caches without triggers, and syncCache invalidates everything', async () => {
  const sole = await startTestServer({ shops: 1, env: { SOLE_WRITER: 'true' } });
  onTestFinished(() => sole.close());
  const read = () => sole.graphql('{ shop(id: 1) { name } }');
  await expect.poll(async () => (await read()).tier).toBe('memo');
  expect([await stateOf(sole), await sql(sole.env.DATABASE_URL, 'SHOW TRIGGERS')]).toEqual([
    'unneeded',
    [],
  ]);

  await sql(sole.env.DATABASE_URL, "UPDATE shops SET name = 'By hand'");
  const { data, errors } = await sole.graphql('mutation { syncCache }', {}, { token: true });
  expect({ data, errors }).toEqual({ data: { syncCache: true } });
  expect((await read()).data.shop.name).toBe('By hand');
});
