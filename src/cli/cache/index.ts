import { Command } from 'commander';
import { examples } from '../usage.ts';
import { inspectCommand } from './inspect.ts';
import { invalidateCommand } from './invalidate.ts';
import { resetCommand } from './reset.ts';
import { statusCommand } from './status.ts';
import { syncCommand } from './sync.ts';
import { warmCommand } from './warm.ts';

export function cacheCommand(): Command {
  const cache = new Command('cache')
    .summary('look into, warm, sync, invalidate or reset the cache')
    .description('Look into, warm, sync, invalidate or reset the cache that all instances share.')
    .addHelpText('after', examples('cache status', 'cache inspect shop:7 --json'));
  for (const make of [
    statusCommand,
    inspectCommand,
    warmCommand,
    syncCommand,
    invalidateCommand,
    resetCommand,
  ]) {
    cache.addCommand(make().option('--json', 'print the result as JSON'));
  }
  return cache;
}
