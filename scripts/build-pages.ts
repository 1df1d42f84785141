/**
 * Builds dist/pages: all that /dashboard, /graphiql and the Sandbox page load from the server.
 * GraphiQL, React and uPlot are development dependencies, so the package carries their files.
 * An argument names another folder to build into.
 */
import { copyFile, readdir, readFile, writeFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { build } from 'tsdown';
import { packagePath } from '../src/package-root.ts';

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

/** The packages whose files are copied, and all that GraphiQL's source map says it has inside. */
async function shippedPackages(): Promise<string[]> {
  const map = await readFile(packagePath('node_modules/graphiql/graphiql.min.js.map'), 'utf8');
  const { sources }: { sources: string[] } = JSON.parse(map);
  const inside = sources.flatMap(
    (path) => path.match(/.*node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1] ?? [],
  );
  return [...new Set(['graphiql', 'react', 'react-dom', 'uplot', ...inside])];
}

async function licenseOf(name: string): Promise<string> {
  const folder = packagePath('node_modules', name);
  // GraphiQL was bundled with a few packages that its dependencies have since dropped.
  const files = await readdir(folder).catch(() => []);
  const file = files.find((entry) => /^licen[cs]e/i.test(entry));
  const text = file ? await readFile(`${folder}/${file}`, 'utf8') : `See its package on npm.\n`;
  return `# ${name}\n\n${text}`;
}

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

const licenses = await Promise.all((await shippedPackages()).map(licenseOf));
await writeFile(`${outDir}/THIRD-PARTY-LICENSES.txt`, licenses.join('\n\n'));
