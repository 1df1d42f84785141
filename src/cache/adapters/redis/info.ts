import type { Cluster } from 'ioredis';
import type { CacheStatus } from '../../observe/stats.ts';
import type { RedisClient } from './connect.ts';

/** Memory and expiries from INFO, summed over the masters. */
export async function readRedisInfo(redis: RedisClient): Promise<CacheStatus['redis']> {
  const masters = redis.isCluster ? (redis as Cluster).nodes('master') : [redis];
  const info = (await Promise.all(masters.map((master) => master.info()))).join('\n');
  const sum = (pattern: RegExp): number =>
    [...info.matchAll(pattern)].reduce((total, [, count]) => total + Number(count), 0);
  return {
    usedBytes: sum(/^used_memory:(\d+)/gm),
    maxBytes: sum(/^maxmemory:(\d+)/gm),
    evictionPolicy: /^maxmemory_policy:(\S+)/m.exec(info)?.[1] ?? 'unknown',
    keys: sum(/^db\d+:keys=(\d+)/gm),
    keysWithExpiry: sum(/^db\d+:keys=\d+,expires=(\d+)/gm),
    expiredKeys: sum(/^expired_keys:(\d+)/gm),
    evictedKeys: sum(/^evicted_keys:(\d+)/gm),
  };
}
