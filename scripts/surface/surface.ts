/** Everything that users may have come to depend on, and which changes would break it. */
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { buildSchema, findBreakingChanges } from 'graphql';
import { createProgram } from '../../src/cli/program.ts';
import { packagePath } from '../../src/package-root.ts';
import { settingNames } from '../../src/server/index.ts';
import { commandFacts } from './commands.ts';
import { declarationFacts } from './declarations.ts';
import { currentDefaults } from './defaults.ts';
import { brokenFacts, type Facts } from './facts.ts';

const files = [
  'schema.graphql',
  'cache.d.ts',
  'commands.json',
  'settings.txt',
  'defaults.txt',
] as const;

/** The text of each file of a snapshot. */
export type Surface = Record<(typeof files)[number], string>;

const snapshotDirectory = packagePath('test', 'surface', 'snapshot');

export async function currentSurface(): Promise<Surface> {
  return {
    'schema.graphql': await readFile(packagePath('schema.graphql'), 'utf8'),
    'cache.d.ts': await buildDeclarations(),
    'commands.json': `${JSON.stringify(commandFacts(createProgram()), null, 2)}\n`,
    'settings.txt': settingNames.map((name) => `${name}\n`).join(''),
    'defaults.txt': `${currentDefaults(createProgram()).join('\n')}\n`,
  };
}

export async function readSnapshot(): Promise<Surface> {
  const entries = files.map(async (file) => [
    file,
    await readFile(join(snapshotDirectory, file), 'utf8'),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

export async function writeSnapshot(surface: Surface): Promise<void> {
  await mkdir(snapshotDirectory, { recursive: true });
  for (const file of files) await writeFile(join(snapshotDirectory, file), surface[file]);
}

export function breakingChanges(before: Surface, after: Surface): string[] {
  const compare = (file: keyof Surface, factsOf: (text: string) => Facts): string[] =>
    brokenFacts(factsOf(before[file]), factsOf(after[file]));
  return [
    ...findBreakingChanges(
      buildSchema(before['schema.graphql']),
      buildSchema(after['schema.graphql']),
    ).map(({ description }) => description),
    ...compare('cache.d.ts', declarationFacts),
    ...compare('commands.json', JSON.parse),
    ...compare('settings.txt', lineFacts),
    ...compare('defaults.txt', lineFacts),
  ];
}

function lineFacts(text: string): Facts {
  return { offers: text.trim().split('\n'), demands: {} };
}

async function buildDeclarations(): Promise<string> {
  const outDir = await mkdtemp(join(tmpdir(), 'shopgraph-'));
  try {
    const args = ['--filter', 'cache', '--out-dir', outDir];
    await execa('tsdown', args, { cwd: packagePath(), preferLocal: true });
    return await readFile(join(outDir, 'cache.d.ts'), 'utf8');
  } finally {
    await rm(outDir, { recursive: true });
  }
}
