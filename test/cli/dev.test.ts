import { stat } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../src/package-root.ts';
import { printed, runCli, spawnCli } from '../support/cli.ts';
import { ask } from '../support/server.ts';
import { scratchDirectory } from '../support/servers.ts';

/** In a process group of its own, as a shell would start it. */
async function startDev(cwd: string, args: string[] = [], more = {}) {
  const env = { PORT: '0', ...more };
  const { child } = await spawnCli(['dev', ...args], { cwd, env, detached: true });
  onTestFinished(() => void child.kill('SIGKILL'));
  const [text] = await printed(child, /shopgraph is ready.* serve\n/s);
  const find = (pattern: RegExp) =>
    pattern.exec(text)?.[1] ?? expect.fail(`No ${pattern}: ${text}`);
  return {
    child,
    text,
    origin: find(/GraphQL +(\S+)\/graphql/),
    token: find(/Token +(\S+)/),
    query: find(/-d '(.*)'/),
    secondInstance: find(/(DATABASE_URL=.*)/),
    ports: [find(/mysql:.*?@.*?:(\d+)/), find(/redis:.*?@.*?:(\d+)/)].map(Number),
  };
}

function isListening(port: number) {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(Boolean(socket.destroy())));
    socket.on('error', () => resolve(false));
  });
}

const catalog = '{ shop(id: 1) { name } shops { totalCount } }';
const rename = (name: string) =>
  `mutation { updateShop(id: 1, input: { name: "${name}" }) { shop { name } } }`;

it('serves, keeps its data through Ctrl-C and kill -9, and leaves nothing running', async () => {
  const cwd = await scratchDirectory();
  const first = await startDev(cwd, ['--shops', '30']);

  // All that it prints works.
  const { query } = JSON.parse(first.query);
  expect((await ask(first.origin, query)).data.shop.name).toEqual(expect.any(String));
  expect(first.text).toContain(`${first.origin}/dashboard#token=${first.token}`);
  const second = execa('sh', ['-c', `exec env ${first.secondInstance}`], { cwd, reject: false });
  onTestFinished(() => void second.kill('SIGKILL'));
  const [secondOrigin] = await printed(second, /http:\/\/127\.0\.0\.1:\d+/);
  await ask(secondOrigin, rename('Before Ctrl-C'), {}, { token: first.token });
  expect((await ask(first.origin, catalog)).data.shop.name).toBe('Before Ctrl-C');
  second.kill('SIGTERM');
  expect((await second).exitCode).toBe(0);

  // Other commands find its servers, and nobody else can read its passwords.
  const status = await runCli(['cache', 'status', '--json'], { cwd });
  expect(JSON.parse(status.stdout).members).toHaveLength(1);
  expect(JSON.parse(status.stdout).triggers.state).toBe('installed');
  expect((await runCli(['dev'], { cwd })).stderr).toContain('already running');
  expect((await stat(join(cwd, '.data/dev.json'))).mode & 0o077).toBe(0);

  // `npm run sql` reaches its database, as in the README.
  const sql = (statement: string) =>
    execa(packagePath('node_modules/.bin/tsx'), [packagePath('scripts/sql.ts'), '-e', statement], {
      cwd,
      reject: false,
    });
  expect((await sql("UPDATE shops SET name = '茶 🍵' WHERE id = 2")).exitCode).toBe(0);
  await expect
    .poll(async () => (await ask(first.origin, '{ shop(id: 2) { name } }')).data.shop.name)
    .toBe('茶 🍵');

  process.kill(-Number(first.child.pid), 'SIGINT');
  expect((await first.child).exitCode).toBe(0);
  expect(await Promise.all(first.ports.map(isListening))).toEqual([false, false]);
  expect((await runCli(['cache', 'status'], { cwd })).stderr).toContain('start "shopgraph dev"');
  expect((await sql('SELECT 1')).stderr).toContain('Run "npm start" first');

  const afterStop = await startDev(cwd);
  expect((await ask(afterStop.origin, catalog)).data).toEqual({
    shop: { name: 'Before Ctrl-C' },
    shops: { totalCount: 30 },
  });
  await ask(afterStop.origin, rename('Before kill -9'), {}, { token: first.token });
  afterStop.child.kill('SIGKILL');
  await expect.poll(() => Promise.all(afterStop.ports.map(isListening))).toEqual([false, false]);

  const afterKill = await startDev(cwd, [], { ADMIN_TOKEN: 'a-token-of-my-own' });
  expect(afterKill.text).not.toContain('a-token-of-my-own');
  expect((await ask(afterKill.origin, catalog)).data.shop.name).toBe('Before kill -9');
  afterKill.child.kill('SIGTERM');
  expect((await afterKill.child).exitCode).toBe(0);
}, 120_000);
