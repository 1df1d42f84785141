import { Command } from 'commander';
import type { CacheStatus, TriggerStatus } from '../../cache/index.ts';
import { columns, counted, figure, mebibytes } from '../format.ts';
import { withServices } from '../services.ts';
import { describeTriggerState } from '../triggers.ts';
import { examples } from '../usage.ts';
import { type ReportOptions, report } from './report.ts';

export function statusCommand(): Command {
  return new Command('status')
    .description("show the log, the members, the triggers, and Redis's memory and expiries")
    .addHelpText('after', examples('cache status --json'))
    .action(async (options: ReportOptions) => {
      const status = await withServices(async ({ cache, catalog }) => ({
        ...(await cache.status()),
        triggers: await catalog.triggerStatus(),
      }));
      report(options, status, describeStatus);
    });
}

type Status = CacheStatus & { readonly triggers: TriggerStatus };

function describeStatus({ log, members, triggers, redis }: Status): string {
  const logRows = [
    ['id', log.logId],
    ['seq', figure(log.seq)],
    ['kept', counted(log.records, 'record')],
  ];
  return [
    `Log\n${columns(logRows, '  ')}`,
    `Members\n${columns(memberRows(members), '  ')}`,
    `Triggers\n  ${describeTriggerState(triggers.state)}`,
    `Redis\n${columns(redisRows(redis), '  ')}`,
  ].join('\n\n');
}

function memberRows(members: CacheStatus['members']): string[][] {
  if (members.length === 0) return [['none: no instance is running']];
  return [
    ['id', 'host:pid', 'cursor', 'lag', 'expires in'],
    ...members.map(({ id, label, cursor, lag, expiresInMs }) => [
      id,
      label,
      figure(cursor),
      figure(lag),
      `${figure(expiresInMs)} ms`,
    ]),
  ];
}

function redisRows(redis: CacheStatus['redis']): string[][] {
  if (!redis) return [['cannot be reached']];
  const limit = redis.maxBytes === 0 ? ', with no limit' : ` of ${mebibytes(redis.maxBytes)}`;
  return [
    ['memory', `${mebibytes(redis.usedBytes)}${limit}`],
    ['eviction policy', redis.evictionPolicy],
    ['keys', `${figure(redis.keys)}, of which ${figure(redis.keysWithExpiry)} expire`],
    ['expired so far', figure(redis.expiredKeys)],
    ['evicted so far', figure(redis.evictedKeys)],
  ];
}
