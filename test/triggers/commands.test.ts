/** What an operator sees of the triggers: the commands, the log at start, and the metric. */
import { createConnection } from 'mysql2/promise';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { triggers } from '../../src/catalog/index.ts';
import { createLogger } from '../../src/server/monitoring/logging/index.ts';
import { cliPath, runCli } from '../support/cli.ts';
import { startTestServer, type TestServer } from '../support/server.ts';
import { createDatabase, sql } from '../support/servers.ts';

let server: TestServer;
let url: string;

beforeAll(async () => {
  await cliPath();
  server = await startTestServer({ shops: 5 });
  url = server.env.DATABASE_URL;
}, 120_000);
afterAll(() => server.close());

async function run(args: string, env: Record<string, string> = { DATABASE_URL: url }) {
  const { stdout, stderr, exitCode } = await runCli(args.split(' '), { env });
  return exitCode === 0 ? String(stdout) : `exit ${exitCode}, ${stderr}`;
}

/** What a new instance says of the triggers. */
async function atStart() {
  const lines: string[] = [];
  const logger = createLogger({ level: 'info', output: { write: (line) => lines.push(line) } });
  const started = await server.another({}, logger);
  const headers = { authorization: `Bearer ${server.token}` };
  const metrics = await (await fetch(`${started.url}/metrics`, { headers })).text();
  await started.close();
  return {
    logged: lines.filter((line) => line.includes('triggers')).map((line) => JSON.parse(line)),
    metric: metrics.match(/(?<=^shopgraph_triggers\{state=")\w+(?="\} 1$)/gm),
  };
}

const logged = (level: string, words: string) => [{ level, msg: expect.stringContaining(words) }];

it('installs, replaces and removes them, and shows each state', async () => {
  expect(await atStart()).toMatchObject({ logged: logged('warn', 'missing'), metric: ['missing'] });

  expect(await run('triggers install')).toMatch(/^Installed \d+ triggers\.$/);
  expect(await atStart()).toMatchObject({
    logged: logged('info', 'installed'),
    metric: ['installed'],
  });
  const name = async () => (await server.graphql('{ shop(id: 1) { name } }')).data.shop.name;
  await name();
  await sql(url, "UPDATE shops SET name = 'By hand' WHERE id = 1");
  expect(await run('cache sync', server.env)).toContain('all that was committed');
  expect(await name()).toBe('By hand');

  const earlier = 'shopgraph_after_update_shops_00000000';
  await sql(url, `CREATE TRIGGER ${earlier} AFTER UPDATE ON shops FOR EACH ROW SET @a = 1`);
  await sql(url, 'CREATE TRIGGER theirs AFTER UPDATE ON shops FOR EACH ROW SET @a = 1');
  expect(await atStart()).toMatchObject({
    logged: logged('warn', 'shopgraph triggers install'),
    metric: ['outdated'],
  });
  const [status, cacheStatus] = await Promise.all([
    run('triggers status'),
    run('cache status', server.env),
  ]);
  expect(status).toContain(`outdated  ${earlier}`);
  expect(cacheStatus).toContain('Triggers\n  outdated');

  expect(await run('triggers remove')).toMatch(/^Removed \d+ triggers/);
  expect(await sql(url, 'SHOW TRIGGERS')).toMatchObject([{ Trigger: 'theirs' }]);
});

it('prints SQL that installs them, with no database to ask', async () => {
  const script = await run('triggers print', {});

  const admin = await createConnection({ uri: url, allowPublicKeyRetrieval: true });
  for (const statement of script.replace(/^DELIMITER.*/gm, '').split(';;')) {
    if (statement.trim()) await admin.query(statement);
  }
  const before = await triggers.remove(admin).finally(() => admin.end());

  expect(before.state).toBe('installed');
});

it('says what stands in the way of installing them', async () => {
  const limited = new URL(url);
  const database = limited.pathname.slice(1);
  limited.username = limited.password = database;
  limited.searchParams.set('allowPublicKeyRetrieval', 'true');
  await sql(url, `CREATE USER ${database}@'127.0.0.1' IDENTIFIED BY '${database}'`);
  await sql(
    url,
    `GRANT SELECT, INSERT, UPDATE, DELETE ON ${database}.* TO ${database}@'127.0.0.1'`,
  );

  const [refused, unmigrated] = await Promise.all([
    run('triggers install', { DATABASE_URL: limited.href }),
    run('triggers install', { DATABASE_URL: await createDatabase() }),
  ]);

  expect(refused).toMatch(/^exit 1, error: The account lacks the TRIGGER privilege/);
  expect(unmigrated).toMatch(/^exit 1, error: .*shopgraph migrate/);
});
