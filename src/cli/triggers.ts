import { Command } from 'commander';
import type { TriggerStatus } from '../cache/index.ts';
import { type ReportOptions, report } from './cache/report.ts';
import { counted } from './format.ts';
import { withDatabase } from './services.ts';
import { examples } from './usage.ts';

export function triggersCommand(): Command {
  return new Command('triggers')
    .summary('make changes in SQL show in the cache, whoever makes them')
    .description(
      'Manage the triggers that tell the cache what any writer changes in shops, types and vouchers.',
    )
    .addHelpText('after', examples('triggers install', 'triggers print > triggers.sql'))
    .addCommand(installCommand())
    .addCommand(statusCommand())
    .addCommand(removeCommand())
    .addCommand(printCommand());
}

function installCommand(): Command {
  return new Command('install')
    .description('create the triggers, or replace outdated ones; it is safe while others write')
    .addHelpText('after', examples('triggers install'))
    .action(async () => {
      const { state, missing, outdated } = await run('install');
      const dropped = outdated.length > 0 ? `, and dropped ${outdated.length} outdated` : '';
      console.log(
        state === 'installed'
          ? 'The triggers are up to date.'
          : `Installed ${counted(missing.length, 'trigger')}${dropped}.`,
      );
    });
}

function statusCommand(): Command {
  return new Command('status')
    .description('say whether the triggers are installed, outdated or missing')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', examples('triggers status --json'))
    .action(async (options: ReportOptions) => report(options, await run('status'), describeStatus));
}

function removeCommand(): Command {
  return new Command('remove')
    .description("drop shopgraph's triggers, and no others")
    .addHelpText('after', examples('triggers remove'))
    .action(async () => {
      const { current, outdated } = await run('remove');
      const removed = current.length + outdated.length;
      console.log(
        removed === 0
          ? 'There are no triggers to remove.'
          : `Removed ${counted(removed, 'trigger')}. After a change in SQL, run "shopgraph cache invalidate".`,
      );
    });
}

function printCommand(): Command {
  return new Command('print')
    .description('print the SQL that installs them, for an administrator to run')
    .addHelpText('after', examples('triggers print | mysql -u root -p shopgraph'))
    .action(async () => {
      const { triggers } = await import('../catalog/store/triggers.ts');
      process.stdout.write(triggers.script);
    });
}

async function run(method: 'install' | 'status' | 'remove'): Promise<TriggerStatus> {
  const { triggers } = await import('../catalog/store/triggers.ts');
  const { requireMigrations } = await import('../db/index.ts');
  return withDatabase(async (database) => {
    if (method === 'install') await requireMigrations(database);
    return database.session(({ connection }) => triggers[method](connection));
  });
}

export function describeTriggerState(state: TriggerStatus['state']): string {
  const remedy = 'Run "shopgraph triggers install".';
  return {
    installed: 'installed: changes made in SQL show within a second.',
    outdated: `outdated: some changes made in SQL may not show. ${remedy}`,
    missing: `missing: changes made in SQL show only when entries expire. ${remedy}`,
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
