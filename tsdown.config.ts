import { defineConfig } from 'tsdown';

const common = {
  platform: 'node',
  target: 'node20',
  fixedExtension: false,
  // A package stays an import, so a development dependency that slips in fails the build.
  deps: { onlyBundle: [] },
  checks: { pluginTimings: false },
} satisfies Parameters<typeof defineConfig>[0];

/** Jest cannot load the first three, which are ES modules alone. The last installs 2 MB for one file. */
export const BUNDLED_IN_LIBRARY: string[] = ['bloomfilter', 'p-limit', 'yocto-queue', 'lru-cache'];

/** Even its CommonJS uses `import()`, so our CommonJS has a copy of its few lines of JavaScript. */
export const SQL_PARSER = '@guanmingchiu/sqlparser-ts';
const BUNDLED_IN_COMMONJS = [...BUNDLED_IN_LIBRARY, SQL_PARSER];

/** The copy reads the WebAssembly from the package, which stays a dependency. */
const findParserInPackage = {
  name: 'find-parser-in-package',
  transform: (code: string, id: string): string | undefined =>
    id.includes(SQL_PARSER)
      ? code
          .replaceAll('/* @vite-ignore */', '')
          .replaceAll(
            'import.meta.url',
            `require('node:url').pathToFileURL(require.resolve('${SQL_PARSER}'))`,
          )
      : undefined,
};

const library = {
  ...common,
  entry: { cache: 'src/cache/index.ts' },
  deps: { alwaysBundle: BUNDLED_IN_LIBRARY, onlyBundle: BUNDLED_IN_LIBRARY },
};

// Separate builds, so that the library shares no chunk with the server.
export default defineConfig([
  { ...common, name: 'cli', entry: { cli: 'src/cli/main.ts' }, dts: false },
  {
    ...common,
    name: 'index',
    entry: { index: 'src/extensions/public.ts' },
    format: ['esm', 'cjs'],
    dts: true,
    checks: { ...common.checks, legacyCjs: false },
  },
  { ...library, name: 'cache', dts: true },
  {
    ...library,
    name: 'commonjs',
    format: 'cjs',
    dts: false,
    checks: { ...common.checks, legacyCjs: false },
    deps: { alwaysBundle: BUNDLED_IN_COMMONJS, onlyBundle: BUNDLED_IN_COMMONJS },
    plugins: [findParserInPackage],
    // Jest has no `import()` by default.
    outputOptions: { dynamicImportInCjs: false, codeSplitting: false },
  },
]);
