import { existsSync } from 'node:fs';
import { readdir, rename, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { execa, type Options, type Subprocess } from 'execa';
import { inject } from 'vitest';
import { packagePath } from '../../src/package-root.ts';
import { scratchDirectory } from './servers.ts';

let building: Promise<string> | undefined;

/** The path of `dist/cli.js` in a build that is private to this run, made on first use. */
export function cliPath(): Promise<string> {
  building ??= build();
  return building;
}

async function build() {
  const root = join(inject('runDirectory'), 'package');
  if (!existsSync(root)) {
    const draft = await scratchDirectory();
    for (const name of await readdir(packagePath())) {
      if (name !== 'dist') await symlink(packagePath(name), join(draft, name));
    }
    const here = { cwd: packagePath(), preferLocal: true };
    await execa('tsdown', ['--filter', 'cli', '--out-dir', join(draft, 'dist')], here);
    await execa('tsx', ['scripts/build-pages.ts', join(draft, 'dist', 'pages')], here);
    // Of several test files that build at once, the first to finish is kept.
    await rename(draft, root).catch((error) => {
      if (!existsSync(root)) throw error;
    });
  }
  return join(root, 'dist', 'cli.js');
}

export type CliOptions = Pick<Options, 'cwd' | 'env' | 'input' | 'detached'>;

/**
 * Starts `shopgraph ...args`, in an empty directory unless `cwd` is given. None of the developer's
 * own settings reach it, so that it never finds their data.
 */
export async function spawnCli(args: string[], options: CliOptions = {}) {
  const { PATH, HOME, TMPDIR, XDG_CACHE_HOME, SHOPGRAPH_SERVER_PATH } = process.env;
  const child = execa(process.execPath, [await cliPath(), ...args], {
    ...options,
    cwd: options.cwd ?? (await scratchDirectory()),
    env: { PATH, HOME, TMPDIR, XDG_CACHE_HOME, SHOPGRAPH_SERVER_PATH, ...options.env },
    extendEnv: false,
    reject: false,
  });
  // Wrapped, since awaiting the child itself would wait for its end.
  return { child };
}

/** Runs `shopgraph ...args` to its end, and gives `exitCode`, `stdout` and `stderr`. */
export async function runCli(args: string[], options: CliOptions = {}) {
  return (await spawnCli(args, options)).child;
}

/** Resolves to the first match of `pattern` in what a child prints. Rejects if it ends first. */
export function printed(child: Subprocess, pattern: RegExp): Promise<RegExpExecArray> {
  return new Promise((resolve, reject) => {
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on('data', (chunk) => {
        output += chunk;
        const match = pattern.exec(output);
        if (match) resolve(match);
      });
    }
    child.once('close', () => reject(new Error(`It ended before printing ${pattern}:\n${output}`)));
  });
}
