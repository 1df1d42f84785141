/** An earlier commit of shopgraph, to measure in the same run. */
import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { packagePath } from '../../src/package-root.ts';
import { progress } from './report.ts';

export interface Baseline {
  readonly name: string;
  /** The file of its command. */
  readonly cli: string;
}

/** The build is kept in `.data`, with the dependencies of that commit's own lockfile. */
export async function buildBaseline(revision: string): Promise<Baseline> {
  const commit = await commitOf(revision);
  const name = `baseline ${commit.slice(0, 7)}`;
  const directory = packagePath('.data', 'baselines', commit);
  if (!existsSync(directory)) {
    progress(`building ${name}`);
    await build(commit, directory);
  }
  return { name, cli: join(directory, 'dist/cli.js') };
}

async function commitOf(revision: string): Promise<string> {
  const args = ['rev-parse', '--verify', '--end-of-options', `${revision}^{commit}`];
  const { stdout, failed } = await execa('git', args, { cwd: packagePath(), reject: false });
  if (failed) throw new Error(`This clone has no commit "${revision}".`);
  return stdout;
}

async function build(commit: string, directory: string): Promise<void> {
  const cwd = `${directory}.partial`;
  await rm(cwd, { recursive: true, force: true });
  await mkdir(cwd, { recursive: true });
  await execa('git', ['archive', commit], { cwd: packagePath(), buffer: false }).pipe(
    'tar',
    ['-xf', '-'],
    { cwd },
  );
  // Its `prepare` script builds it.
  await execa('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'], { cwd });
  await rename(cwd, directory);
}
