import type { Command } from 'commander';
import { CACHE_RULES, toDefinition } from '../../src/cache/api/options.ts';
import { variables } from '../../src/server/settings/variables.ts';

/** A line for each default of a setting, a flag, and the limits of `define`. */
export function currentDefaults(program: Command): string[] {
  const settings = Object.entries(variables.shape).map(
    ([name, schema]): Default => [name, schema.safeParse(undefined).data],
  );
  const definition = toDefinition({ name: 'any', load: async () => new Map() });
  const options = Object.entries(definition)
    .filter(([name, value]) => name in CACHE_RULES && ['number', 'boolean'].includes(typeof value))
    .map(([name, value]): Default => [`define ${name}`, value]);

  return [...settings, ...flagDefaults(program), ...options]
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
}

type Default = [name: string, value: unknown];

function flagDefaults(command: Command, parent = ''): Default[] {
  const path = `${parent} ${command.name()}`.trim();
  return [
    ...command.options.map(({ long, defaultValue }): Default => [`${path} ${long}`, defaultValue]),
    ...command.commands.flatMap((child) => flagDefaults(child, path)),
  ];
}
