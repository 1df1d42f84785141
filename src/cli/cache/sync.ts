import { Command } from 'commander';
import { withServices } from '../services.ts';
import { examples } from '../usage.ts';
import { type ReportOptions, report } from './report.ts';

export function syncCommand(): Command {
  return new Command('sync')
    .description('wait until every instance shows what has been committed, by anyone')
    .addHelpText('after', examples('cache sync'))
    .action(async (options: ReportOptions) => {
      const { state } = await withServices(async ({ catalog }) => {
        await catalog.sync();
        return catalog.triggerStatus();
      });
      report(
        options,
        { synced: true, triggers: state },
        () => 'Every instance shows all that was committed before now.',
      );
    });
}
