import { Command } from 'commander';
import type { CacheClient } from '../../cache/index.ts';
import { counted } from '../format.ts';
import { withProgress } from '../progress.ts';
import { withServices } from '../services.ts';
import { stopSignal } from '../signals.ts';
import { examples } from '../usage.ts';
import { type ReportOptions, report } from './report.ts';
import { requireRedis } from './require-redis.ts';
import { parseShopIds } from './shop-ids.ts';

interface WarmOptions extends ReportOptions {
  readonly featured?: true;
  readonly all?: true;
}

export function warmCommand(): Command {
  return new Command('warm')
    .description('load shops into Redis with logical expiry, ahead of their readers')
    .argument('[ids...]', 'the ids of shops')
    .option('--featured', 'every featured shop')
    .option('--all', 'every shop')
    .addHelpText('after', examples('cache warm 1 2 3', 'cache warm --featured'))
    .action(async (texts: string[], options: WarmOptions) => {
      if ([texts.length > 0, options.featured, options.all].filter(Boolean).length !== 1) {
        throw new Error('Say which shops to warm: give ids, or --featured, or --all.');
      }
      const ids = await parseShopIds(texts);
      const signal = stopSignal();
      const warmed = await withServices(async ({ cache, catalog }) => {
        const before = await requireRedis(cache);
        const found = await withProgress('Warming', (showProgress) => {
          if (ids.length > 0) return catalog.warmShops(ids);
          const onProgress = (done: number, total: number): void => {
            requireStoring(cache);
            showProgress(done, total);
          };
          return catalog.warm(options.all ? 'all' : 'featured', { onProgress, signal });
        });
        requireStoring(cache);
        const evicted = (await requireRedis(cache)).evictedKeys - before.evictedKeys;
        if (evicted > 0) {
          console.error(
            `warning: Redis is full, and evicted ${counted(evicted, 'key')} meanwhile. ` +
              'Some of them may be warmed shops.',
          );
        }
        return found;
      });
      const missing = Math.max(0, ids.length - warmed);
      const note = missing === 0 ? '' : ` No shop has ${missing} of the ids.`;
      report(options, { warmed, missing }, () => `Warmed ${counted(warmed, 'shop')}.${note}`);
    });
}

/** The cache would go on, and warm only this process's LRU, which is lost when it exits. */
function requireStoring(cache: CacheClient): void {
  const { breaker, failures, warnings } = cache.stats().redis;
  if (breaker === 'open' || (failures > 0 && warnings.length > 0)) {
    throw new Error('Redis did not store every shop, so the warming stopped.');
  }
}
