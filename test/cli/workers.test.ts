import { get } from 'node:http';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { createConnection } from 'mysql2/promise';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { cliPath, printed, runCli, spawnCli } from '../support/cli.ts';
import { ask, startTestServer } from '../support/server.ts';
import { createDatabase, sql } from '../support/servers.ts';

let env: Record<string, string>;
beforeAll(async () => {
  const server = await startTestServer({ shops: 12 });
  await server.close();
  env = { ...server.env, LOG_LEVEL: 'info' };
});

/** On a new connection, which the primary hands to the next worker in turn. */
function read(origin: string, path: string) {
  const headers = { authorization: `Bearer ${env.ADMIN_TOKEN}` };
  return new Promise<string>((resolve, reject) => {
    get(origin + path, { agent: false, headers }, (response) => resolve(text(response))).on(
      'error',
      reject,
    );
  });
}

async function memberPids() {
  const rows = await sql(env.DATABASE_URL, 'SELECT label FROM cache_members');
  return rows.map(({ label }) => Number(/:(\d+)/.exec(label)?.[1]));
}

it('serves one port from each worker, sums their figures, replaces one, and drains all', async () => {
  const { child } = await spawnCli(['serve', '--workers', '2'], { env });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [[origin]] = await Promise.all([
    printed(child, /http:\/\/127\.0\.0\.1:\d+/),
    printed(child, /Every worker is serving/),
  ]);
  const figures = async () => {
    const metrics = await read(origin, '/metrics');
    const total = (series: RegExp) =>
      [...metrics.matchAll(series)].reduce((sum, [, value]) => sum + Number(value), 0);
    return {
      requests: total(/^shopgraph_request_duration_seconds_count\S+ (\d+)/gm),
      workers: total(/^shopgraph_workers (\d+)/gm),
      logReachable: total(/^shopgraph_log_reachable (\d+)/gm),
    };
  };
  const readShop = async () => JSON.parse(await read(origin, '/graphql?query={shop(id:1){sold}}'));
  const setSold = (sold: number) =>
    ask(
      origin,
      `mutation { updateShop(id: 1, input: { sold: ${sold} }) { shop { sold } } }`,
      {},
      { token: true },
    );

  for (let i = 0; i < 4; i++) await readShop();
  await setSold(5);
  for (let i = 0; i < 4; i++) expect((await readShop()).data.shop.sold).toBe(5);
  await expect.poll(figures).toEqual({ requests: 9, workers: 2, logReachable: 1 });
  for (let i = 0; i < 2; i++) {
    const { instance, requests, members } = JSON.parse(await read(origin, '/dashboard/data'));
    expect(instance).toMatch(new RegExp(`:${child.pid}\\b`));
    expect(members).toHaveLength(2);
    expect(
      Object.values<number[]>(requests)
        .flat()
        .reduce((a, b) => a + b),
    ).toBe(9);
  }

  const [killed] = await memberPids();
  const replaced = printed(child, /A worker has exited[\s\S]*"Serving"/);
  process.kill(killed, 'SIGKILL');
  await replaced;
  await expect.poll(figures).toEqual({ requests: 9, workers: 2, logReachable: 1 });

  // A row lock is the gate that holds the write.
  const gate = await createConnection(env.DATABASE_URL);
  await gate.query('BEGIN');
  await gate.query('SELECT id FROM shops WHERE id = 1 FOR UPDATE');
  const write = setSold(6);
  const waiting = `SELECT 1 FROM information_schema.processlist
    WHERE db = DATABASE() AND id <> CONNECTION_ID() AND info LIKE '%shops%for update%'`;
  await expect.poll(() => sql(env.DATABASE_URL, waiting)).not.toEqual([]);
  const draining = printed(child, /Draining[\s\S]*Draining/);
  child.kill('SIGTERM');
  await draining;
  await gate.end();
  expect((await write).data).toEqual({ updateShop: { shop: { sold: 6 } } });
  expect((await child).exitCode).toBe(0);
  expect((await memberPids()).filter((pid) => pid !== killed)).toEqual([]);
}, 120_000);

it("exits after draining under a process manager's primary", async () => {
  const primary = `
    const cluster = require('node:cluster');
    cluster.setupPrimary({ exec: process.argv[1], args: ['serve'], execArgv: [] });
    const worker = cluster.fork().on('exit', (code) => console.log('Exited with', code));
    process.stdin.resume().on('end', () => worker.process.kill('SIGTERM'));`;
  const child = execa(process.execPath, ['-e', primary, await cliPath()], { env });
  onTestFinished(() => void child.kill('SIGKILL'));
  await printed(child, /"Serving"/);
  child.stdin.end();
  expect((await child).stdout).toMatch(/Draining[\s\S]*Exited with 0/);
});

it('reports a wrong set-up once, and exits 1', async () => {
  const unmigrated = { ...env, DATABASE_URL: await createDatabase(), WORKERS: '3' };
  const { exitCode, stderr } = await runCli(['serve'], { env: unmigrated });
  expect(exitCode).toBe(1);
  expect(stderr.match(/shopgraph migrate/g)).toHaveLength(1);
  expect((await runCli(['serve', '--workers', '0'], { env })).stderr).toContain(
    'must be auto, or a whole number from 1 to 256, but it is "0"',
  );
});
