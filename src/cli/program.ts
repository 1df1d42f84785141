import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { packagePath } from '../package-root.ts';
import { cacheCommand } from './cache/index.ts';
import { devCommand } from './dev/index.ts';
import { tokenCommand } from './dev/token.ts';
import { drillCommand } from './drills/index.ts';
import { exportCommand } from './export.ts';
import { importCommand } from './import.ts';
import { migrateCommand } from './migrate.ts';
import { schemaCommand } from './schema.ts';
import { seedCommand } from './seed.ts';
import { serveCommand } from './serve.ts';
import { triggersCommand } from './triggers.ts';
import { examples } from './usage.ts';

/** Commands import what they run inside their actions, so that `--help` loads next to nothing. */
export function createProgram(): Command {
  const { description, version } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  const program = new Command('shopgraph')
    .description(description)
    .version(version)
    .addHelpText('after', examples('dev', 'import shops.csv', 'cache status --help'))
    .addCommand(devCommand())
    .addCommand(serveCommand())
    .addCommand(migrateCommand())
    .addCommand(seedCommand())
    .addCommand(importCommand())
    .addCommand(exportCommand())
    .addCommand(cacheCommand())
    .addCommand(triggersCommand())
    .addCommand(schemaCommand())
    .addCommand(tokenCommand())
    .addCommand(drillCommand());
  keepErrorsToOneLine(program);
  return program;
}

/** Commander would give "Did you mean …?" a line of its own. */
function keepErrorsToOneLine(command: Command): void {
  command.configureOutput({
    outputError: (text, write) => write(`${text.trimEnd().replaceAll('\n', ' ')}\n`),
  });
  for (const child of command.commands) keepErrorsToOneLine(child);
}
