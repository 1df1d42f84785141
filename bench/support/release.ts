/** The first release, which targets are measured against in the same run. */
import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { packagePath } from '../../src/package-root.ts';
import { progress } from './report.ts';

const COMMIT = '3a272b2';
export const RELEASE = `release ${COMMIT}`;

/** The file of its command: in `directory` if that is given, or else in a build that is kept. */
export async function releasedCli(directory?: string): Promise<string> {
  const cli = resolve(directory ?? (await buildFromGit()), 'dist/cli.js');
  if (!existsSync(cli)) throw new Error(`${cli} is missing. Run npm ci in that checkout.`);
  return cli;
}

async function buildFromGit(): Promise<string> {
  const directory = packagePath('.data', `release-${COMMIT}`);
  if (existsSync(directory)) return directory;

  progress(`building ${RELEASE}`);
  const cwd = `${directory}.partial`;
  await rm(cwd, { recursive: true, force: true });
  await mkdir(cwd, { recursive: true });
  const archive = join(cwd, 'source.tar');
  await execa('git', ['archive', '--output', archive, COMMIT], { cwd: packagePath() });
  await execa('tar', ['-xf', archive], { cwd });
  // Its `prepare` script builds it.
  await execa('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'], { cwd });
  await rename(cwd, directory);
  return directory;
}
