import type { Argument, Command, Option } from 'commander';
import { demand, type Facts, noFacts } from './facts.ts';

export function commandFacts(command: Command, facts = noFacts(), parent = ''): Facts {
  const path = `${parent} ${command.name()}`.trim();
  facts.offers.push(path);

  for (const [index, argument] of command.registeredArguments.entries()) {
    const name = `argument ${index + 1}`;
    facts.offers.push(...valueFacts(`${path} ${name}`, argument));
    if (argument.required) demand(facts, path, name);
  }
  for (const option of command.options) {
    for (const flag of [option.long, option.short].filter(Boolean)) {
      facts.offers.push(
        ...valueFacts(`${path} ${flag}${option.required ? ' <value>' : ''}`, option),
      );
    }
    if (option.mandatory) demand(facts, path, `--${option.name()}`);
  }
  for (const child of command.commands) commandFacts(child, facts, path);
  return facts;
}

function valueFacts(path: string, { variadic, argChoices = [] }: Argument | Option): string[] {
  return [path, ...(variadic ? [`${path}...`] : []), ...argChoices.map((c) => `${path} = ${c}`)];
}
