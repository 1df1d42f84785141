import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buildSchema } from 'graphql';
import { expect, it, onTestFinished } from 'vitest';
import { loadExtensions } from '../../src/extensions/index.ts';
import { packagePath } from '../../src/package-root.ts';
import { printed, runCli, spawnCli } from '../support/cli.ts';
import { ask } from '../support/server.ts';
import { scratchDirectory } from '../support/servers.ts';

const CONFIG = ['--config', packagePath('examples/dianping/shopgraph.config.ts')];

it('`schema` prints the whole schema', async () => {
  const { stdout } = await runCli(['schema', ...CONFIG]);
  expect(Object.keys(buildSchema(stdout).getType('Shop').getFields())).toEqual(
    expect.arrayContaining(['name', 'reviews', 'isFavourite']),
  );
});

it('`dev` accepts the JWTs of `token`, and `serve` does not', async () => {
  const cwd = await scratchDirectory();
  const start = async (args: string[], env: object, ready: RegExp) => {
    const { child } = await spawnCli([...args, ...CONFIG], { cwd, env: { ...env, PORT: '0' } });
    onTestFinished(() => void child.kill('SIGKILL'));
    return printed(child, ready);
  };
  expect((await runCli(['token', '--sub', 'ana'], { cwd })).stderr).toContain(
    'Start "shopgraph dev"',
  );
  const [, dev, DATABASE_URL, REDIS_URL, ADMIN_TOKEN] = await start(
    ['dev', '--shops', '3'],
    {},
    /GraphQL +(\S+)\/graphql.*DATABASE_URL=(\S+) REDIS_URL=(\S+) ADMIN_TOKEN=(\S+) /s,
  );
  const env = { DATABASE_URL, REDIS_URL, ADMIN_TOKEN };
  const [serve] = await start(['serve'], env, /http:\/\/127\.0\.0\.1:\d+/);

  const { stdout: token } = await runCli(['token', '--sub', 'ana', '--shop', '2'], { cwd });
  const viewerAt = async (origin: string) =>
    (await ask(origin, '{ viewer { id shops { id } orders { id } } }', {}, { token })).data.viewer;
  expect(await viewerAt(dev)).toEqual({ id: 'ana', shops: [{ id: '2' }], orders: [] });
  expect(await viewerAt(serve)).toBeNull();
}, 120_000);

it.each([
  ['export default {}', 'must export { extensions: [...] }'],
  ['export default { extensions: [{ typedefs: "" }] }', 'extensions[0] has typedefs, but may have'],
  ['export default { extensions: [{}] }', 'extensions[0].typeDefs must be SDL'],
  ['export const extensions = [{ typeDefs: "", migrations: "none" }]', 'drizzle-kit generate'],
  ['import "./missing.ts"', 'cannot be loaded'],
])('a config of %s is refused with the cause', async (text, message) => {
  const file = join(await scratchDirectory(), 'shopgraph.config.ts');
  await writeFile(file, text);
  await expect(loadExtensions(file)).rejects.toThrow(message);
});
