import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { findOrInstall, type Program } from '../../src/local-stack/index.ts';
import { scratchDirectory } from '../support/servers.ts';

// The package managers are scripts that note their arguments, so the machine is left as it is.
const tool: Program = {
  title: 'Tool',
  executables: ['toold'],
  conda: 'tool-server',
  packages: { 'apt-get': ['tool-deb'], dnf: [], pacman: [], apk: [], brew: [] },
};
const aptCommands = ['apt-get update', 'apt-get install -y --no-install-recommends tool-deb'];
const realPath = process.env.PATH;

let home: string;
let bin: string;

async function script(name: string, body = '', directory = bin) {
  await mkdir(directory, { recursive: true });
  const text = `#!/bin/sh\necho ${name} "$@" >> '${home}/calls'\n${body}\n`;
  await writeFile(join(directory, name), text, { mode: 0o755 });
}
const creates = (directory: string) =>
  `PATH='${realPath}'; mkdir -p "${directory}"; touch "${directory}/toold"; chmod +x "${directory}/toold"`;
const calls = async () => (await readFile(join(home, 'calls'), 'utf8')).split('\n').filter(Boolean);
const runAs = (uid: number) => vi.spyOn(process, 'getuid').mockReturnValue(uid);

function answer(text: string | undefined) {
  const stdin = Object.assign(new PassThrough(), { isTTY: text !== undefined });
  if (text !== undefined) stdin.write(`${text}\n`);
  vi.spyOn(process, 'stdin', 'get').mockReturnValue(stdin as never);
  return vi.spyOn(process.stderr, 'write').mockReturnValue(true);
}

beforeEach(async () => {
  home = await scratchDirectory();
  bin = join(home, 'bin');
  await writeFile(join(home, 'calls'), '');
  vi.stubEnv('PATH', bin);
  vi.stubEnv('SHOPGRAPH_SERVER_PATH', '');
  vi.stubEnv('XDG_CACHE_HOME', home);
  vi.spyOn(console, 'error').mockReturnValue();
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

it('finds a program outside the PATH, and prefers SHOPGRAPH_SERVER_PATH to all else', async () => {
  const [sbin, chosen] = [join(home, 'sbin'), join(home, 'chosen')];
  await script('toold', '', sbin);
  await script('toold', '', chosen);
  expect(await findOrInstall({ ...tool, directories: [sbin] })).toBe(join(sbin, 'toold'));

  await script('toold');
  vi.stubEnv('SHOPGRAPH_SERVER_PATH', chosen);
  expect(await findOrInstall(tool)).toBe(join(chosen, 'toold'));
});

it('prefers conda to the system, and installs once however many ask', async () => {
  await script('mamba', creates('$5/bin'));
  await script('apt-get');
  const prefix = join(home, 'shopgraph', 'tool-server');

  const paths = await Promise.all([findOrInstall(tool), findOrInstall(tool)]);

  expect(paths).toEqual([`${prefix}/bin/toold`, `${prefix}/bin/toold`]);
  expect(await calls()).toEqual([
    `mamba create -y -q -p ${prefix} --override-channels -c conda-forge tool-server`,
  ]);
});

it('as root, says what it will run and runs it unasked', async () => {
  runAs(0);
  await script('apt-get', creates(bin));

  expect(await findOrInstall(tool)).toBe(join(bin, 'toold'));
  expect(await calls()).toEqual(aptCommands);
  expect(console.error).toHaveBeenCalledWith(`Installing Tool: ${aptCommands.join(' && ')}`);
});

it('asks anyone else first, and uses sudo after a yes', async () => {
  runAs(1000);
  await script('apt-get');
  await script('sudo', creates(bin));
  const terminal = answer('y');

  await findOrInstall(tool);

  expect(terminal).toHaveBeenCalledWith(expect.stringContaining('sudo apt-get update'));
  expect(await calls()).toEqual(aptCommands.map((command) => `sudo ${command}`));
});

it.each([
  ['after a no', 'n'],
  ['with no terminal to ask at', undefined],
])('runs nothing %s, and gives the command', async (_, text) => {
  runAs(1000);
  await script('apt-get');
  await script('sudo');
  answer(text);

  await expect(findOrInstall(tool)).rejects.toThrow(
    `Tool is not installed. To install it, run: sudo ${aptCommands.join(' && sudo ')}`,
  );
  expect(await calls()).toEqual([]);
});

it('names the command that failed', async () => {
  await script('micromamba', 'exit 1');
  await expect(findOrInstall(tool)).rejects.toThrow(/Could not install Tool with: .*micromamba/);
});
