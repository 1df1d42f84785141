import { Command } from 'commander';
import { type ConfigOptions, configOption } from '../config.ts';
import { maxSeededShops } from '../seed.ts';
import { stopSignal } from '../signals.ts';
import { examples, wholeNumber } from '../usage.ts';

export function devCommand(): Command {
  return new Command('dev')
    .summary('serve sample shops from a private MySQL and Redis')
    .description('Start a private MySQL and Redis under .data/, add sample shops, and serve them.')
    .option(
      '--shops <count>',
      'how many sample shops the first start adds',
      wholeNumber(0, maxSeededShops),
      1_000,
    )
    .addOption(configOption())
    .addHelpText('after', examples('dev', 'dev --shops 0'))
    .action(async ({ shops, config }: { shops: number } & ConfigOptions) => {
      const signal = stopSignal();
      stopWithNpm();
      const { runDev } = await import('./run.ts');
      await runDev(shops, { config }, signal).catch((error) => {
        // Ctrl-C also reaches whatever was being installed or initialised, which then fails.
        if (!signal.aborted) throw error;
      });
    });
}

/** Stops when npm's process is killed, since that is the one that the user started. */
function stopWithNpm(): void {
  if (process.env.npm_lifecycle_event !== 'start') return;
  const npm = process.ppid;
  const timer = setInterval(() => {
    if (process.ppid === npm) return;
    clearInterval(timer);
    process.kill(process.pid, 'SIGTERM');
  }, 100).unref();
}
