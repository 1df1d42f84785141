import type { Command } from 'commander';
import { expect, it } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';
import { freePort } from '../../src/local-stack/index.ts';
import { runCli } from '../support/cli.ts';
import { createDatabase, redisUrl } from '../support/servers.ts';

function everyCommand(command: Command, path: string[] = []): [string, Command][] {
  const here = [...path, command.name()];
  return [[here.join(' '), command], ...command.commands.flatMap((c) => everyCommand(c, here))];
}

it.each(everyCommand(createProgram()))('%s --help has an example', (path, command) => {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  expect(help.split(/Examples?:\n/)[1]).toContain(path);
});

const unreachable = async () => ({
  DATABASE_URL: `mysql://shop:hunter2@127.0.0.1:${await freePort()}/shop`,
  REDIS_URL: redisUrl(),
});
const unmigrated = async () => ({ DATABASE_URL: await createDatabase(), REDIS_URL: redisUrl() });
const nothing = async () => ({});

it.each<[string, () => Promise<Record<string, string>>, RegExp]>([
  ['sevre', nothing, /unknown command 'sevre'/],
  ['serve', nothing, /DATABASE_URL must be .* REDIS_URL must be/],
  ['seed --shops 1e3', nothing, /Expected a whole number from 1/],
  ['drill flood', nothing, /choices are penetration, breakdown, avalanche, stale-set/],
  ['cache warm', nothing, /give ids, or --featured, or --all/],
  ['cache invalidate 7 --all', nothing, /give ids, or --all/],
  ['cache invalidate seven', nothing, /Expected a shop's id.* "seven"/],
  ['cache reset', nothing, /Set DATABASE_URL and REDIS_URL, or start "shopgraph dev"/],
  ['migrate', unreachable, /Cannot connect to MySQL.*ECONNREFUSED/],
  ['serve', unmigrated, /shopgraph migrate/],
])(
  'shopgraph %s fails with one clear line',
  async (args, env, message) => {
    const { exitCode, stdout, stderr } = await runCli(args.split(' '), { env: await env() });

    expect({ exitCode, stdout }).toEqual({ exitCode: 1, stdout: '' });
    expect(stderr).toMatch(/^error: .*$/);
    expect(stderr).toMatch(message);
    expect(stderr).not.toContain('hunter2');
  },
  60_000,
);
