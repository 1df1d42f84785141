import { cp, readFile, symlink, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../src/package-root.ts';
import { printed } from '../support/cli.ts';
import { ask } from '../support/server.ts';
import { redisUrl, scratchDirectory, uniquePrefix } from '../support/servers.ts';

const tool = (name: string) => packagePath('node_modules', '.bin', name);

let tarball: string;
let project: string;
let installOutput: string;

/** Packing runs the build, so it is done in a copy, away from the dist/ that other tests read. */
async function pack() {
  const cwd = await scratchDirectory();
  const leftOut = ['node_modules', 'dist', '.data', '.git'];
  const filter = (path: string) => !leftOut.includes(relative(packagePath(), path));
  await cp(packagePath(), cwd, { recursive: true, filter });
  await symlink(packagePath('node_modules'), join(cwd, 'node_modules'));
  const { stdout } = await execa('npm', ['pack'], { cwd, lines: true });
  return join(cwd, String(stdout.at(-1)));
}

beforeAll(async () => {
  tarball = await pack();
  project = await scratchDirectory();
  await writeFile(join(project, 'package.json'), '{ "type": "module" }');
  const flags = ['--prefer-offline', '--no-audit', '--no-fund', '--loglevel=warn'];
  installOutput = (await execa('npm', ['install', tarball, ...flags], { cwd: project })).stderr;
}, 400_000);

it('installs without an engine warning', () => {
  expect(installOutput).not.toContain('EBADENGINE');
});

it('holds only what it needs', async () => {
  const { stdout: paths } = await execa('tar', ['-tzf', tarball], { lines: true });
  const needed =
    /^package\/(package\.json|README\.md|LICENSE|schema\.graphql|dist\/([^/]+\.js|cache\.d\.ts|pages\/.+)|src\/db\/migrations\/([^/]+\.sql|meta\/_journal\.json))$/;
  expect(paths).toContain('package/LICENSE');
  expect(paths.filter((path) => !needed.test(path))).toEqual([]);
});

it.each([
  ['publint', 'run', '--strict'],
  ['attw', '--profile', 'esm-only', '--exclude-entrypoints', 'schema.graphql', '--'],
])(
  'passes %s',
  async (name, ...args) => {
    const { exitCode, all } = await execa(tool(name), [...args, tarball], {
      all: true,
      reject: false,
    });
    expect(exitCode, all).toBe(0);
  },
  120_000,
);

it('serves shops and its pages with `shopgraph dev`', async () => {
  const bin = join(project, 'node_modules', '.bin', 'shopgraph');
  const dev = execa(bin, ['dev'], { cwd: project, env: { PORT: '0' }, reject: false });
  onTestFinished(() => void dev.kill('SIGKILL'));
  const [, origin] = await printed(dev, /GraphQL +(\S+)\/graphql/);

  expect((await ask(origin, '{ shops { totalCount } }')).data.shops.totalCount).toBe(1000);
  for (const page of ['/dashboard', '/graphiql']) {
    expect((await fetch(origin + page)).status).toBe(200);
  }
  dev.kill('SIGINT');
  expect((await dev).exitCode).toBe(0);
}, 120_000);

it('gives `shopgraph/cache` with its types', async () => {
  const program = `
    import { CacheClient } from 'shopgraph/cache';

    const cache = await CacheClient.connect({ redis: '${redisUrl()}', prefix: '${uniquePrefix()}' });
    const users = cache.define<number, { name: string }>({
      name: 'user',
      load: async (ids) => new Map(ids.map((id) => [id, { name: 'user ' + id }])),
    });
    console.log((await users.get(7))?.name);
    // @ts-expect-error The key is a number.
    void (() => users.get('7'));
    await cache.close();`;
  await writeFile(join(project, 'main.ts'), program);
  const checks = ['--strict', '--module', 'nodenext', '--lib', 'es2023', '--skipDefaultLibCheck'];
  const types = ['--types', 'node', '--typeRoots', packagePath('node_modules', '@types')];

  await execa(tool('tsc'), [...checks, ...types, 'main.ts'], { cwd: project });

  expect((await execa('node', ['main.js'], { cwd: project })).stdout).toBe('user 7');
}, 120_000);

it('the library loads no GraphQL, Fastify or Drizzle code', async () => {
  const code = await readFile(join(project, 'node_modules/shopgraph/dist/cache.js'), 'utf8');
  const imported = [...code.matchAll(/^import .*"(.+)";$/gm)].map(([, name]) => name);
  expect(imported).toContain('ioredis');
  expect(imported.filter((name) => /^\.|graphql|apollo|fastify|drizzle/.test(name))).toEqual([]);
});
