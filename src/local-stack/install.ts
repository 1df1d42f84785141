import { createInterface } from 'node:readline/promises';
import { execa } from 'execa';
import {
  condaPrefix,
  findExecutable,
  findProgram,
  type Program,
  type SystemManager,
} from './programs.ts';

type Command = readonly [file: string, ...args: string[]];

const systemCommands: Record<SystemManager, (packages: readonly string[]) => Command[]> = {
  'apt-get': (packages) => [
    ['apt-get', 'update'],
    ['apt-get', 'install', '-y', '--no-install-recommends', ...packages],
  ],
  dnf: (packages) => [['dnf', 'install', '-y', ...packages]],
  pacman: (packages) => [['pacman', '-S', '--needed', '--noconfirm', ...packages]],
  apk: (packages) => [['apk', 'add', ...packages]],
  brew: (packages) => [['brew', 'install', ...packages]],
};

// Package managers hold a lock while they work, so installations run one at a time.
let lastInstallation: Promise<unknown> = Promise.resolve();

/** The path of a program's executable. If the machine lacks it, installs it first. */
export async function findOrInstall(program: Program): Promise<string> {
  const found = findProgram(program);
  if (found) return found;
  const installation = lastInstallation.then(() => findProgram(program) ?? install(program));
  lastInstallation = installation.catch(() => {});
  return installation;
}

async function install(program: Program): Promise<string> {
  await run(program, condaCommands(program) ?? (await approvedSystemCommands(program)));
  const found = findProgram(program);
  if (found) return found;
  throw new Error(
    `${program.title} was installed, but ${program.executables[0]} was not found. ` +
      'Set SHOPGRAPH_SERVER_PATH to its directory.',
  );
}

function condaCommands({ conda: spec }: Program): Command[] | undefined {
  const conda = findExecutable(['micromamba', 'mamba', 'conda']);
  if (!conda || !spec) return undefined;
  const channel = ['--override-channels', '-c', 'conda-forge'];
  return [[conda, 'create', '-y', '-q', '-p', condaPrefix(spec), ...channel, spec]];
}

/** Asks the user first, unless that is root. Without a terminal, the error gives the command. */
async function approvedSystemCommands(program: Program): Promise<Command[]> {
  const managers = Object.keys(systemCommands) as SystemManager[];
  const manager = managers.find((name) => findExecutable([name]));
  if (!manager) {
    throw new Error(
      `${program.title} is not installed, and no package manager was found. ` +
        `Install it, and put ${program.executables[0]} on the PATH.`,
    );
  }
  const plain = systemCommands[manager](program.packages[manager]);
  if (process.getuid?.() === 0) return plain;

  const commands = manager === 'brew' ? plain : plain.map((words): Command => ['sudo', ...words]);
  const canRun = commands.every(([file]) => findExecutable([file]));
  const question = `${program.title} is not installed. Run this?\n  ${show(commands)}\n[y/N] `;
  if (canRun && process.stdin.isTTY && (await confirm(question))) return commands;
  throw new Error(`${program.title} is not installed. To install it, run: ${show(commands)}`);
}

async function confirm(question: string): Promise<boolean> {
  const prompt = createInterface({ input: process.stdin, output: process.stderr, terminal: false });
  try {
    return /^y(es)?$/i.test((await prompt.question(question)).trim());
  } finally {
    prompt.close();
  }
}

async function run(program: Program, commands: Command[]): Promise<void> {
  console.error(`Installing ${program.title}: ${show(commands)}`);
  for (const [file, ...args] of commands) {
    const { failed } = await execa(file, args, {
      // Installers print to stderr, because another program may be parsing our stdout.
      stdio: ['inherit', 2, 2],
      env: { DEBIAN_FRONTEND: 'noninteractive' },
      reject: false,
    });
    if (failed) throw new Error(`Could not install ${program.title} with: ${show(commands)}`);
  }
}

function show(commands: Command[]): string {
  return commands.map((words) => words.join(' ')).join(' && ');
}
