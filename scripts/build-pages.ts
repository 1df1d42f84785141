/**
 * Builds dist/pages: all that /dashboard, /graphiql and the Sandbox page load from the server.
 * GraphiQL, React and uPlot are development dependencies, so the package carries their files.
 * An argument names another folder to build into.
 */
import { copyFile, writeFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { build } from 'tsdown';
import { packagePath } from '../src/package-root.ts';
import { thirdPartyLicenses } from './licenses.ts';

const DASHBOARD = 'src/server/dashboard/browser';
const EXPLORER = 'src/server/explorer/browser';

const SCRIPTS = [`${DASHBOARD}/dashboard.ts`, `${EXPLORER}/sandbox.ts`, `${EXPLORER}/graphiql.ts`];

const COPIED = [
  `${DASHBOARD}/dashboard.html`,
  `${DASHBOARD}/dashboard.css`,
  `${EXPLORER}/sandbox.html`,
  `${EXPLORER}/graphiql.html`,
  `${EXPLORER}/explorer.css`,
  'node_modules/graphiql/graphiql.min.js',
  'node_modules/graphiql/graphiql.min.css',
  'node_modules/react/umd/react.production.min.js',
  'node_modules/react-dom/umd/react-dom.production.min.js',
  'node_modules/uplot/dist/uPlot.min.css',
];

const outDir = resolve(process.argv[2] ?? packagePath('dist', 'pages'));

// One build each, or the code that two pages share would be split off into a file without a route.
for (const script of SCRIPTS) {
  await build({
    config: false,
    entry: packagePath(script),
    outDir,
    platform: 'browser',
    target: 'es2022',
    deps: { onlyBundle: ['uplot'] },
    minify: true,
    clean: false,
    dts: false,
    logLevel: 'error',
  });
}

for (const file of COPIED) await copyFile(packagePath(file), `${outDir}/${basename(file)}`);

await writeFile(`${outDir}/THIRD-PARTY-LICENSES.txt`, await thirdPartyLicenses());
