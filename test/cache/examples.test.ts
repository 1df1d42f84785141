import { readFile } from 'node:fs/promises';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { packagePath } from '../../src/package-root.ts';
import { createPostgresDatabase } from '../support/postgres.ts';
import { createDatabase, redisUrl } from '../support/servers.ts';

/** No example calls process.exit, so each ends only if `close` has let go of everything. */
async function run(example: string, create = createDatabase) {
  const env = { REDIS_URL: redisUrl(), DATABASE_URL: await create(), FORCE_COLOR: '0' };
  const options = { cwd: packagePath(), env, lines: true } as const;
  return (await execa('node', ['--import', 'tsx', `examples/${example}`], options)).stdout;
}

describe('the example', () => {
  it.each([
    ['existing-service.ts', createDatabase],
    ['postgres.ts', createPostgresDatabase],
  ])('%s sees plain SQL', async (example, create) => {
    expect(await run(example, create)).toEqual(["{ name: 'first' }", "{ name: 'second' }"]);
  });

  it('of an existing service is the recipe for define in library.md', async () => {
    const source = await readFile(packagePath('examples/existing-service.ts'), 'utf8');
    const recipe = source.slice(source.indexOf('// 1.'), source.indexOf('\nawait cache.close'));
    expect(await readFile(packagePath('docs/library.md'), 'utf8')).toContain(recipe);
  });

  it('of a caching pool answers a repeated query itself, and is the first recipe in library.md', async () => {
    const [first, second] = ["[ { name: 'first' } ]", "[ { name: 'second' } ]"];
    expect(await run('cached-pool.ts')).toEqual([first, first, second, '1 hit, 2 misses']);
    const source = await readFile(packagePath('examples/cached-pool.ts'), 'utf8');
    const recipe = source.slice(source.indexOf('// 1.'), source.indexOf('\nconsole.log(cached.'));
    expect(await readFile(packagePath('docs/library.md'), 'utf8')).toContain(recipe);
  });

  it('of an entity cache loads once for two clients, and shows a change at once', async () => {
    expect(await run('entity-cache.ts')).toEqual([
      'loading 1,2',
      'first 1970 null',
      'loading 1',
      'second',
    ]);
  });

  it('of a transactional write moves a task between two tagged lists', async () => {
    expect(await run('transactional-write.ts')).toEqual([
      'open [ 1, 2 ] done [ 3 ]',
      'open [ 1 ] done [ 2, 3 ]',
    ]);
  });
});
