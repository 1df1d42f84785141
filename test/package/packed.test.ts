import { cp, mkdir, readdir, readFile, stat, symlink, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { packagePath } from '../../src/package-root.ts';
import { printed } from '../support/cli.ts';
import { ask } from '../support/server.ts';
import { createDatabase, redisUrl, scratchDirectory, uniquePrefix } from '../support/servers.ts';

const tool = (name: string) => packagePath('node_modules', '.bin', name);

/** Each package is installed in a project of its own, a folder of `projects`. */
let projects: string;
let project: string;
let smallProject: string;
let tarball: string;
let smallTarball: string;
let installOutput: string;

/** Packing runs the build, so it is done in a copy, away from the dist/ that other tests read. */
async function pack() {
  const cwd = await scratchDirectory();
  const leftOut = ['node_modules', 'dist', '.data', '.git'];
  const filter = (path: string) => !leftOut.includes(relative(packagePath(), path));
  await cp(packagePath(), cwd, { recursive: true, filter });
  await symlink(packagePath('node_modules'), join(cwd, 'node_modules'));
  const packed = async (folder: string) =>
    join(cwd, String((await execa('npm', ['pack', folder], { cwd, lines: true })).stdout.at(-1)));
  return [await packed('.'), await packed('./dist/shopgraph-cache')];
}

async function install(file: string, cwd: string) {
  await mkdir(cwd);
  await writeFile(join(cwd, 'package.json'), '{}');
  const flags = ['--prefer-offline', '--no-audit', '--no-fund', '--loglevel=warn'];
  return (await execa('npm', ['install', file, ...flags], { cwd })).stderr;
}

async function expectToPass(name: string, args: string[], cwd = projects) {
  const { exitCode, all } = await execa(tool(name), args, { cwd, all: true, reject: false });
  expect(exitCode, all).toBe(0);
}

beforeAll(async () => {
  [tarball, smallTarball] = await pack();
  projects = await scratchDirectory();
  [project, smallProject] = [join(projects, 'whole'), join(projects, 'small')];
  installOutput = (await install(tarball, project)) + (await install(smallTarball, smallProject));
}, 400_000);

it('installs without an engine warning', () => {
  expect(installOutput).not.toContain('EBADENGINE');
});

it('holds only what it needs', async () => {
  const { stdout: paths } = await execa('tar', ['-tzf', tarball], { lines: true });
  const needed =
    /^package\/(package\.json|README\.md|LICENSE|schema\.graphql|dist\/([^/]+\.js|index\.(cjs|d\.c?ts)|cache\.(cjs|d\.c?ts|licenses\.txt)|pages\/.+)|src\/db\/migrations\/([^/]+\.sql|meta\/_journal\.json))$/;
  expect(paths).toContain('package/LICENSE');
  expect(paths.filter((path) => !needed.test(path))).toEqual([]);
});

it('passes publint and attw', async () => {
  for (const file of [tarball, smallTarball])
    await expectToPass('publint', ['run', '--strict', file]);
  await expectToPass('attw', ['--exclude-entrypoints', 'schema.graphql', '--', tarball]);
}, 120_000);

it('serves shops, its pages and the extension of the docs with `shopgraph dev`', async () => {
  const page = await readFile(packagePath('docs/extending.md'), 'utf8');
  const [tables, config] = Array.from(page.matchAll(/```ts\n(.*?)```/gs), ([, code]) => code);
  await writeFile(join(project, 'tables.ts'), tables);
  await writeFile(join(project, 'shopgraph.config.ts'), config);
  // The project's own graphql must end up as the only one.
  await execa('npm', ['install', 'graphql@16', '--prefer-offline', '--no-audit'], { cwd: project });
  const generate = 'generate --dialect mysql --schema tables.ts --out migrations';
  await expectToPass('drizzle-kit', generate.split(' '), project);

  const bin = join(project, 'node_modules', '.bin', 'shopgraph');
  const dev = execa(bin, ['dev'], { cwd: project, env: { PORT: '0' }, reject: false });
  onTestFinished(() => void dev.kill('SIGKILL'));
  const [, origin] = await printed(dev, /GraphQL +(\S+)\/graphql/);

  expect((await ask(origin, '{ shops { totalCount } }')).data.shops.totalCount).toBe(1000);
  for (const page of ['/dashboard', '/graphiql']) {
    expect((await fetch(origin + page)).status).toBe(200);
  }
  const { stdout: token } = await execa(bin, ['token', '--sub', 'ana'], { cwd: project });
  const added = await ask(
    origin,
    'mutation { addFavourite(shopId: 1) { fanCount } }',
    {},
    { token },
  );
  expect(added.data).toEqual({ addFavourite: { fanCount: 1 } });
  dev.kill('SIGINT');
  expect((await dev).exitCode).toBe(0);
}, 120_000);

it('shopgraph-cache brings at most 15 packages and 9 MB, and no SQL driver', async () => {
  const modules = join(smallProject, 'node_modules');
  const { packages } = JSON.parse(await readFile(join(modules, '.package-lock.json'), 'utf8'));
  expect(Object.keys(packages).length).toBeLessThanOrEqual(15);
  expect(Object.keys(packages).filter((path) => /\/(mysql2|pg)$/.test(path))).toEqual([]);
  let bytes = 0;
  for (const path of await readdir(modules, { recursive: true })) {
    bytes += (await stat(join(modules, path))).size;
  }
  expect(bytes).toBeLessThan(9e6);
});

describe('the library, from either package,', () => {
  /** Writes a file into both projects, and gives its paths. */
  function inBoth(file: string, text: (library: string) => string) {
    const libraries = { [project]: 'shopgraph/cache', [smallProject]: 'shopgraph-cache' };
    return Promise.all(
      Object.entries(libraries).map(async ([folder, library]) => {
        await writeFile(join(folder, file), text(library));
        return join(folder, file);
      }),
    );
  }

  const DEFINE = `define({
    name: 'user',
    load: async (ids = [0]) => new Map(ids.map((id) => [id, { name: 'user ' + id, at: new Date(0) }])),
  })`;
  const address = () => `redis: '${redisUrl()}', prefix: '${uniquePrefix()}'`;

  it('is one module to `import` and to `require`', async () => {
    const programs = await inBoth(
      'main.mjs',
      (library) => `
        import { createRequire } from 'node:module';
        import { CacheClient } from '${library}';
        const required = createRequire(import.meta.url)('${library}');
        const cache = await CacheClient.connect({ ${address()} });
        console.log((await cache.${DEFINE}.get(7)).name, required.CacheClient === CacheClient);
        await cache.close();`,
    );
    for (const program of programs) {
      expect((await execa('node', [program], { all: true })).all).toBe('user 7 true');
    }
  });

  it("runs under Jest's defaults", async () => {
    await inBoth(
      'memory.test.js',
      (library) => `
        const { CacheClient } = require('${library}');
        test('reads', async () => {
          const cache = CacheClient.memory();
          expect(await cache.${DEFINE}.get(7)).toEqual({ name: 'user 7', at: new Date(0) });
          await cache.close();
        });`,
    );
    await writeFile(
      join(project, 'servers.test.js'),
      `const { cachePool, installTriggers } = require('shopgraph/cache');
       test('loads its drivers and its parser', async () => {
         const plain = require('mysql2/promise').createPool('${await createDatabase()}');
         await plain.query('CREATE TABLE users AS SELECT 7 AS id');
         await installTriggers(plain);
         const pool = await cachePool(plain, { ${address()} });
         for (const _ of [1, 2]) expect((await pool.query('SELECT id FROM users'))[0]).toEqual([{ id: 7 }]);
         expect(pool.stats()).toMatchObject([{ hits: 1, misses: 1 }]);
         await pool.end();
       }, 60_000);`,
    );
    await writeFile(join(projects, 'package.json'), '{}');
    await expectToPass('jest', ['--runInBand', `--cacheDirectory=${await scratchDirectory()}`]);
  }, 120_000);

  it.each([
    ['commonjs', '--moduleResolution', 'node10', '--ignoreDeprecations', '6.0', '--skipLibCheck'],
    ['esnext', '--moduleResolution', 'bundler', '--skipLibCheck'],
    // This one checks the declarations themselves, where mysql2 is not installed too.
    ['node16', '--moduleResolution', 'node16', '--skipDefaultLibCheck'],
  ])(
    "has types with TypeScript's module %s and %s %s",
    async (...options) => {
      const program = (library: string) => `
      import { CacheClient, type GetOrSetOptions } from '${library}';
      const users = CacheClient.memory().define<number, string>({ name: 'user', load: async () => new Map() });
      export const name: Promise<string | null> = users.get(7);
      // @ts-expect-error The key is a number.
      users.get('7');
      const options: GetOrSetOptions = { tags: ['users'] };
      export const count: Promise<number> = CacheClient.memory().getOrSet('n', async () => 1, options);`;
      const files = [await inBoth('types.ts', program), await inBoth('types.mts', program)].flat();
      const types = ['--types', 'node', '--typeRoots', packagePath('node_modules', '@types')];
      const checks = ['--noEmit', '--strict', '--lib', 'es2023'];
      await expectToPass('tsc', [...checks, ...types, '--module', ...options, ...files]);
    },
    120_000,
  );
});

it('the library loads no GraphQL, Fastify or Drizzle code, and no parser until it is needed', async () => {
  const code = await readFile(join(project, 'node_modules/shopgraph/dist/cache.js'), 'utf8');
  const imported = [...code.matchAll(/^import .*"(.+)";$/gm)].map(([, name]) => name);
  expect(imported).toContain('ioredis');
  expect(
    imported.filter((name) => /^\.|graphql|apollo|fastify|drizzle|sqlparser/.test(name)),
  ).toEqual([]);
});
