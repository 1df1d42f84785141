import type { CacheClient } from '../../cache/index.ts';

/** The cache treats an unreachable Redis as a miss, but a command about its entries must fail. */
export async function requireRedis(cache: CacheClient): Promise<void> {
  const { redis } = await cache.status();
  if (!redis) throw new Error('Cannot reach Redis. Check REDIS_URL.');
}
