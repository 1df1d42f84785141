import type { CacheClient } from '../../cache/index.ts';

/** To the cache, Redis being down is a miss. To a command about Redis's entries, it is a failure. */
export async function requireRedis(cache: CacheClient): Promise<void> {
  const { redis } = await cache.status();
  if (!redis) throw new Error('Cannot reach Redis. Check REDIS_URL.');
}
