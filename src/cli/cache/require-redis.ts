import type { CacheClient, CacheStatus } from '../../cache/index.ts';

/** The cache treats an unreachable Redis as a miss, but a command about its entries must fail. */
export async function requireRedis(cache: CacheClient): Promise<NonNullable<CacheStatus['redis']>> {
  const { redis } = await cache.status();
  if (redis) return redis;
  const isRefusing = cache.stats().redis.warnings.length > 0;
  throw new Error(`${isRefusing ? 'Cannot use' : 'Cannot reach'} Redis. Check REDIS_URL.`);
}
