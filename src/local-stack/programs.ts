import { accessSync, constants } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

export type SystemManager = 'apt-get' | 'dnf' | 'pacman' | 'apk' | 'brew';

/** A program that may have to be installed first. */
export interface Program {
  /** What to call it in a message. */
  readonly title: string;
  /** The names that its executable goes by. */
  readonly executables: readonly string[];
  /** Where its installers put it, if that is not on the PATH. */
  readonly directories?: readonly string[];
  /** Its package on conda-forge, if it has one. */
  readonly conda?: string;
  readonly packages: Readonly<Record<SystemManager, readonly string[]>>;
}

/** Each conda package gets an environment of its own, shared by all of the user's projects. */
export function condaPrefix(spec: string): string {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  return join(cache, 'shopgraph', spec.replaceAll(/[^\w.]+/g, '-'));
}

/** The first of `names` in the first directory that has one. `extra` is searched after the PATH. */
export function findExecutable(
  names: readonly string[],
  extra: readonly string[] = [],
): string | undefined {
  const { SHOPGRAPH_SERVER_PATH = '', PATH = '' } = process.env;
  return [...SHOPGRAPH_SERVER_PATH.split(delimiter), ...PATH.split(delimiter), ...extra]
    .filter((directory) => directory !== '')
    .flatMap((directory) => names.map((name) => resolve(directory, name)))
    .find(isExecutable);
}

export function findProgram({ executables, directories = [], conda }: Program): string | undefined {
  const installed = conda === undefined ? [] : [join(condaPrefix(conda), 'bin')];
  return findExecutable(executables, [...directories, ...installed]);
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
