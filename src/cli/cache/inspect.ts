import { Command } from 'commander';
import type { Inspection } from '../../cache/index.ts';
import { columns } from '../format.ts';
import { withServices } from '../services.ts';
import { examples } from '../usage.ts';
import { type ReportOptions, report } from './report.ts';
import { requireRedis } from './require-redis.ts';

interface Inspected {
  readonly key: string;
  readonly redisKey: string;
  readonly entry: Inspection<unknown>['redis'];
}

export function inspectCommand(): Command {
  return new Command('inspect')
    .description("show a key's value, stamp and times in Redis, without loading it")
    .argument('<key>', 'a key, such as shop:7')
    .addHelpText('after', examples('cache inspect shop:7'))
    .action(async (name: string, options: ReportOptions) => {
      const { key, redisKey, redis } = await withServices(async ({ cache, catalog }) => {
        await requireRedis(cache);
        return catalog.inspect(name);
      });
      // The LRU that `inspect` also reports is this command's own, and always empty.
      report<Inspected>(options, { key, redisKey, entry: redis }, describeEntry);
    });
}

function describeEntry({ key, redisKey, entry }: Inspected): string {
  if (!entry) return `${key} is not in Redis (as ${redisKey}).`;
  const facts = columns([
    ['key', `${key} (in Redis as ${redisKey})`],
    ['valid', entry.valid ? 'yes' : 'no: a read would load it again'],
    ['stamp', `seq ${entry.stamp.seq} of log ${entry.stamp.logId}`],
    ['loaded', entry.loadedAt.toISOString()],
    ...(entry.refreshAt ? [['rebuild', entry.refreshAt.toISOString()]] : []),
    ['expires', entry.expiresAt?.toISOString() ?? 'never'],
  ]);
  return `${facts}\n\n${JSON.stringify(entry.value, null, 2)}`;
}
