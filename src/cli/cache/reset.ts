import { Command } from 'commander';
import { withServices } from '../services.ts';
import { examples } from '../usage.ts';
import { type ReportOptions, report } from './report.ts';

export function resetCommand(): Command {
  return new Command('reset')
    .description('invalidate everything cached anywhere')
    .addHelpText('after', examples('cache reset'))
    .action(async (options: ReportOptions) => {
      const { log } = await withServices(async ({ cache }) => {
        await cache.reset();
        return cache.status();
      });
      const words = `Everything cached before now is invalid. The log's new id is ${log.logId}.`;
      report(options, { logId: log.logId }, () => words);
    });
}
