/**
 * Finishes the library's files in dist/, and makes dist/shopgraph-cache of them: the library as a
 * package of its own.
 */
import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { packagePath } from '../src/package-root.ts';
import { BUNDLED_IN_LIBRARY, SQL_PARSER } from '../tsdown.config.ts';
import { licensesOf } from './licenses.ts';

const FILES = ['cache.js', 'cache.cjs', 'cache.d.ts', 'cache.d.cts', 'cache.licenses.txt'];
const DRIVERS = { mysql2: '^3.0.0', pg: '^8.0.0' };

const dist = (...path: string[]): string => packagePath('dist', ...path);
const small = (...path: string[]): string => dist('shopgraph-cache', ...path);

const declarations = (await readFile(dist('cache.d.ts'), 'utf8')).replace(
  /^import .* "mysql2(?:\/promise)?";$/gm,
  '// @ts-ignore Only those who use MySQL have this package.\n$&',
);
await writeFile(dist('cache.d.ts'), declarations);
await writeFile(dist('cache.d.cts'), declarations);
await writeFile(
  dist('cache.licenses.txt'),
  await licensesOf([...BUNDLED_IN_LIBRARY, `${SQL_PARSER}/wasm`]),
);

const root = JSON.parse(await readFile(packagePath('package.json'), 'utf8'));
const code = await readFile(dist('cache.js'), 'utf8');
const manifest = {
  name: 'shopgraph-cache',
  version: root.version,
  description: 'A two-tier cache that never returns a value that an acknowledged write replaced',
  keywords: ['cache', 'cache-invalidation', 'redis', 'mysql', 'postgres'],
  license: root.license,
  type: 'module',
  engines: root.engines,
  // These two are for tools that do not read `exports`.
  main: './dist/cache.cjs',
  types: './dist/cache.d.cts',
  exports: { '.': root.exports['./cache'], './package.json': './package.json' },
  dependencies: Object.fromEntries(
    Object.entries(root.dependencies).filter(
      ([name]) => name === SQL_PARSER || code.includes(` from "${name}";`),
    ),
  ),
  peerDependencies: DRIVERS,
  peerDependenciesMeta: Object.fromEntries(
    Object.keys(DRIVERS).map((name) => [name, { optional: true }]),
  ),
};

await mkdir(small('dist'), { recursive: true });
await writeFile(small('package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
await copyFile(packagePath('LICENSE'), small('LICENSE'));
for (const file of FILES) await copyFile(dist(file), small('dist', file));

/** The library's pages, under this package's name. A link to a page that it lacks becomes text. */
const PAGES = {
  'library.md': 'README.md',
  'library-sql.md': 'library-sql.md',
  'promise.md': 'promise.md',
};
for (const [page, copy] of Object.entries(PAGES)) {
  const text = (await readFile(packagePath('docs', page), 'utf8'))
    .replaceAll("from 'shopgraph/cache'", "from 'shopgraph-cache'")
    .replace(/\[([^\]]+)\]\(([\w./-]+)(#[\w-]+)?\)/g, (_, label, target, anchor = '') => {
      const kept = PAGES[target as keyof typeof PAGES];
      return kept ? `[${label}](${kept}${anchor})` : label;
    });
  await writeFile(small(copy), text);
}
