import { Argument, Command } from 'commander';
import { describe, expect, it } from 'vitest';
import { commandFacts } from '../../scripts/surface/commands.ts';
import { brokenFacts } from '../../scripts/surface/facts.ts';
import {
  breakingChanges,
  currentSurface,
  readSnapshot,
  type Surface,
} from '../../scripts/surface/surface.ts';

it('nothing that was released has been broken', async () => {
  expect(breakingChanges(await readSnapshot(), await currentSurface())).toEqual([]);
}, 120_000);

describe('the check', () => {
  const before: Surface = {
    'schema.graphql': 'type Query { shop(id: ID!): String! }',
    'cache.d.ts': `
      type Strategy = 'mutex' | 'logical';
      interface CacheOptions { name: string; ttlMs?: number }
      interface Stats { hits: number; lru: { bytes: number } | null }
      declare class Client { #private; get(key: string): Promise<string>; }
      export { Client, type Stats };`,
    'commands.json': '{ "offers": [], "demands": {} }',
    'settings.txt': 'HOST\nPORT\n',
    'defaults.txt': 'PORT = 4000\n',
  };
  type Edit = [file: keyof Surface, from: string, to: string];
  function changesOf(...[file, from, to]: Edit) {
    expect(before[file]).toContain(from);
    return breakingChanges(before, { ...before, [file]: before[file].replace(from, to) });
  }

  it.each<Edit>([
    ['schema.graphql', 'id: ID!', 'id: ID!, lang: String'],
    ['cache.d.ts', "'logical'", "'logical' | 'auto'"],
    ['cache.d.ts', 'name: string', 'name: string; jitterMs?: number'],
    ['cache.d.ts', 'name: string', 'name?: string | symbol'],
    ['cache.d.ts', 'hits: number', '/** New. */ misses: number; hits: number'],
    ['cache.d.ts', 'bytes: number', 'bytes: number; entries: number'],
    ['cache.d.ts', 'key: string', 'id: string, fresh?: boolean'],
    ['cache.d.ts', '#private;', 'set(key: string): void;'],
    ['cache.d.ts', '#private;', 'get(key: string, fresh: true): Promise<string>;'],
    ['settings.txt', 'PORT', 'PORT\nLOG_LEVEL'],
  ])('lets an addition pass: %s, %j to %j', (...edit) => {
    expect(changesOf(...edit)).toEqual([]);
  });

  it.each<[...Edit, string]>([
    ['schema.graphql', 'String!', 'String', 'Query.shop changed type'],
    ['cache.d.ts', " | 'logical'", '', "Strategy: 'logical' was removed"],
    ['cache.d.ts', '; ttlMs?: number', '', 'CacheOptions.ttlMs was removed'],
    ['cache.d.ts', 'ttlMs?', 'ttlMs', 'CacheOptions now requires ttlMs'],
    ['cache.d.ts', 'hits:', 'hits?:', 'Stats.hits, always present was removed'],
    ['cache.d.ts', 'hits: number', 'hits: number | null', 'Stats.hits: number was removed'],
    ['cache.d.ts', 'bytes: number', 'bytes: bigint', 'Stats.lru.bytes: number was removed'],
    ['cache.d.ts', 'key: string', 'key: string, b: 1', 'Client.get now requires parameter 2'],
    ['cache.d.ts', 'Promise<string>', 'string', 'Client.get result: Promise<string> was removed'],
    ['cache.d.ts', ', type Stats', '', 'export Stats was removed'],
    ['settings.txt', 'PORT', 'HTTP_PORT', 'PORT was removed'],
    ['defaults.txt', '4000', '8080', 'PORT = 4000 was removed or changed'],
  ])('reports a break: %s, %j to %j', (file, from, to, expected) => {
    expect(changesOf(file, from, to).join('\n')).toContain(expected);
  });

  it('tells a new flag from a lost one, a lost choice and a new required one', () => {
    const drill = (...names: string[]) =>
      new Command('drill').addArgument(new Argument('<name>').choices(names));
    const released = commandFacts(drill('a', 'b').option('--html <file>'));
    const changes = (command: Command) => brokenFacts(released, commandFacts(command));

    expect(changes(drill('a', 'b', 'c').option('--html <page>').option('--json'))).toEqual([]);
    expect(changes(drill('a').requiredOption('--page <file>'))).toEqual([
      'drill argument 1 = b was removed or changed',
      'drill --html <value> was removed or changed',
      'drill now requires --page',
    ]);
  });
});
