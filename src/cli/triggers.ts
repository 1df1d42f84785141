import { Command } from 'commander';
import type { TriggerStatus } from '../cache/index.ts';
import type { Database } from '../db/index.ts';
import { type ReportOptions, report } from './cache/report.ts';
import { type ConfigOptions, configOption, extensionsOf } from './config.ts';
import { counted } from './format.ts';
import { withDatabase } from './services.ts';
import { examples } from './usage.ts';

export function triggersCommand(): Command {
  const triggers = new Command('triggers')
    .summary('manage the triggers that make changes in SQL show')
    .description(
      'Manage the triggers that tell the cache what any writer changes. "migrate" installs them.',
    )
    .addHelpText('after', examples('triggers status', 'triggers print > triggers.sql'));
  for (const command of [installCommand(), statusCommand(), removeCommand(), printCommand()]) {
    triggers.addCommand(command.addOption(configOption()));
  }
  return triggers;
}

function installCommand(): Command {
  return new Command('install')
    .description('create the triggers, or replace outdated ones; it is safe while others write')
    .addHelpText('after', examples('triggers install'))
    .action(async (options: ConfigOptions) => {
      const extensions = await extensionsOf(options);
      const { requireMigrations } = await import('../db/index.ts');
      const { journalsOf, tablesOf } = await import('../extensions/index.ts');
      await withDatabase(async (database) => {
        await requireMigrations(database, journalsOf(extensions));
        await install(database, tablesOf(extensions));
      });
    });
}

export async function install(database: Database, extensionTables: string[]): Promise<void> {
  const { installCatalogTriggers } = await import('../catalog/store/triggers.ts');
  const { state, missing, outdated } = await installCatalogTriggers(database, extensionTables);
  const dropped = outdated.length > 0 ? `, and dropped ${outdated.length} outdated` : '';
  console.log(
    state === 'installed'
      ? 'The triggers are up to date.'
      : `Installed ${counted(missing.length, 'trigger')}${dropped}.`,
  );
}

function statusCommand(): Command {
  return new Command('status')
    .description('say whether the triggers are installed, outdated or missing')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', examples('triggers status --json'))
    .action(async (options: ReportOptions & ConfigOptions) =>
      report(options, await run('status', options), describeStatus),
    );
}

function removeCommand(): Command {
  return new Command('remove')
    .description("drop shopgraph's triggers, and no others")
    .addHelpText('after', examples('triggers remove'))
    .action(async (options: ConfigOptions) => {
      const { current, outdated } = await run('remove', options);
      const removed = current.length + outdated.length;
      console.log(
        removed === 0
          ? 'There are no triggers to remove.'
          : `Removed ${counted(removed, 'trigger')}. Instances now need SOLE_WRITER=true, to start and to cache.`,
      );
    });
}

function printCommand(): Command {
  return new Command('print')
    .description('print the SQL that installs them, for an administrator to run')
    .addHelpText('after', examples('triggers print | mysql -u root -p shopgraph'))
    .action(async (options: ConfigOptions) => {
      const { catalogTriggers } = await import('../catalog/store/triggers.ts');
      const tables = await extensionTablesOf(options);
      // Only the database knows the columns of an extension's tables.
      const script =
        tables.length === 0
          ? catalogTriggers().script
          : await withDatabase((database) =>
              database.session(({ connection }) => catalogTriggers(tables).scriptFor(connection)),
            );
      process.stdout.write(script);
    });
}

async function extensionTablesOf(options: ConfigOptions): Promise<string[]> {
  const { tablesOf } = await import('../extensions/index.ts');
  return tablesOf(await extensionsOf(options));
}

async function run(method: 'status' | 'remove', options: ConfigOptions): Promise<TriggerStatus> {
  const { catalogTriggers } = await import('../catalog/store/triggers.ts');
  const triggers = catalogTriggers(await extensionTablesOf(options));
  return withDatabase((database) =>
    database.session(({ connection }) => triggers[method](connection)),
  );
}

export function describeTriggerState(state: TriggerStatus['state']): string {
  return {
    installed: 'installed: changes made in SQL show within a second.',
    outdated: 'outdated: a table that lacks one is not cached. Run "shopgraph triggers install".',
    missing:
      'missing, which is right only with SOLE_WRITER=true. Otherwise run "shopgraph triggers install".',
  }[state];
}

function describeStatus({ state, missing, outdated }: TriggerStatus): string {
  const differences = [
    ...missing.map((name) => `  missing   ${name}`),
    ...outdated.map((name) => `  outdated  ${name}`),
  ];
  return [
    `The triggers are ${describeTriggerState(state)}`,
    ...(state === 'outdated' ? differences : []),
  ].join('\n');
}
