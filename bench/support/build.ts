import { readdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { build } from 'tsdown';
import { packagePath } from '../../src/package-root.ts';
import { scratchDirectory } from './scratch.ts';

/** Timed programs are bundled like the product, because tsx adds work to every closure. */
const PROGRAMS = {
  apollo: 'bench/peers/apollo.ts',
  'apollo-receipts': 'bench/peers/apollo-receipts.ts',
  'fixed-bytes': 'bench/peers/fixed-bytes.ts',
  library: 'bench/library/program.ts',
  mercurius: 'bench/peers/mercurius.ts',
  'mercurius-cache': 'bench/peers/mercurius-cache.ts',
  pool: 'bench/pool/instance.ts',
  uncached: 'bench/peers/uncached.ts',
};

export type Program = 'cli' | keyof typeof PROGRAMS;

let building: Promise<string> | undefined;

/** The program's file in a build that is private to this process, made on first use. */
export async function built(program: Program): Promise<string> {
  building ??= buildAll();
  return join(await building, program === 'cli' ? 'dist' : 'programs', `${program}.js`);
}

async function buildAll(): Promise<string> {
  const root = await scratchDirectory();
  const shared = (await readdir(packagePath())).filter((name) => name !== 'dist');
  await Promise.all(shared.map((name) => symlink(packagePath(name), join(root, name))));

  const here = { cwd: packagePath(), preferLocal: true };
  await Promise.all([
    execa('tsdown', ['--filter', 'cli', '--out-dir', join(root, 'dist')], here),
    build({
      config: false,
      cwd: packagePath(),
      entry: PROGRAMS,
      outDir: join(root, 'programs'),
      target: 'node20',
      fixedExtension: false,
      dts: false,
      deps: { skipNodeModulesBundle: true },
      logLevel: 'error',
    }),
  ]);
  return root;
}
