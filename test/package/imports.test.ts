import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join } from 'node:path';
import ts from 'typescript';
import { expect, it } from 'vitest';
import { packagePath } from '../../src/package-root.ts';

/** What each part of src/ may import. */
const allowed: Record<string, string[]> = {
  cli: [
    'server',
    'extensions',
    'transfer',
    'catalog',
    'cache',
    'db',
    'local-stack',
    'package-root.ts',
  ],
  server: ['extensions', 'catalog', 'cache', 'db', 'package-root.ts'],
  extensions: ['catalog', 'cache', 'db'],
  transfer: ['catalog', 'cache', 'db'],
  catalog: ['cache', 'db', 'package-root.ts'],
  db: ['connections', 'package-root.ts'],
  cache: ['connections'],
  connections: [],
  'local-stack': [],
  'package-root.ts': [],
};

const partOf = (file: string) => file.split('/')[0];

const files = readdirSync(packagePath('src'), { recursive: true, encoding: 'utf8' }).filter(
  (file) => file.endsWith('.ts'),
);

// Imports of types and `import()` count too.
const imports = files.flatMap((from) =>
  ts
    .preProcessFile(readFileSync(packagePath('src', from), 'utf8'))
    .importedFiles.map(({ fileName }) => ({ from, specifier: fileName })),
);

const ownImports = imports
  .filter(({ specifier }) => specifier.startsWith('.'))
  .map(({ from, specifier }) => ({ from, to: join(dirname(from), specifier) }));

const crossings = ownImports.filter(({ from, to }) => partOf(from) !== partOf(to));

const packages = imports
  .filter(({ specifier }) => !specifier.startsWith('.') && !isBuiltin(specifier))
  .map(({ from, specifier }) => ({ from, name: specifier.match(/^(@[^/]+\/)?[^/]+/)?.[0] }));

it('has a rule for every part of src/', () => {
  expect(new Set(files.map(partOf))).toEqual(new Set(Object.keys(allowed)));
});

it('imports point one way', () => {
  expect(crossings.length).toBeGreaterThan(0);
  expect(crossings.filter(({ from, to }) => !allowed[partOf(from)].includes(partOf(to)))).toEqual(
    [],
  );
});

it('the rest uses the cache through its public entry alone', () => {
  expect(crossings.filter(({ to }) => partOf(to) === 'cache' && to !== 'cache/index.ts')).toEqual(
    [],
  );
});

it('the cache knows nothing of GraphQL, Fastify or Drizzle', () => {
  const ofCache = packages.filter(({ from }) => partOf(from) === 'cache').map(({ name }) => name);
  expect(ofCache).toContain('ioredis');
  expect(ofCache.filter((name) => /graphql|apollo|fastify|drizzle/.test(name))).toEqual([]);
});

it('the runtime dependencies are the packages that src/ imports', () => {
  const { dependencies } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  // Browser code is bundled with what it imports.
  const used = packages.filter(({ from }) => !from.includes('/browser/')).map(({ name }) => name);
  // Fastify's own dependency, held to the versions that support Node 20.
  const pinned = 'light-my-request';
  expect(Object.keys(dependencies).sort()).toEqual([...new Set([...used, pinned])].sort());
});

it('no file imports itself by way of others, even for types alone', () => {
  const circles: string[] = [];
  const visited = new Set<string>();
  function visit(file: string, path: string[]) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' -> '));
    if (visited.has(file)) return;
    visited.add(file);
    for (const { from, to } of ownImports) if (from === file) visit(to, [...path, file]);
  }
  for (const file of files) visit(file, []);
  expect(circles).toEqual([]);
});
