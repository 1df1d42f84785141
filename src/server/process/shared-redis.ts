import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster, Redis } from 'ioredis';
import { type CacheClient, createRedis } from '../../cache/index.ts';
import type { RepeatLog } from '../monitoring/logging/index.ts';
import type { Settings } from '../settings/settings.ts';
import { redisTls } from './services.ts';

const COMMAND_TIMEOUT_MS = 250;
/** How long the server waits for Redis at start, before it goes on without. */
const CONNECT_WAIT_MS = 1_000;

const DENIED = /^NOPERM |user executing the script|ACL failure in script/;
const DENIED_WARNING =
  'Redis denies a command: instances do not share the rate limit or persisted queries';

/** Redis for the rate limit and persisted queries. Both work without it, so nothing here throws. */
export interface SharedRedis {
  key(name: string): string;
  /** Undefined if Redis did not answer. While the cache's breaker is open, it is not even asked. */
  attempt<T>(command: (redis: Redis | Cluster) => Promise<T>): Promise<T | undefined>;
  close(): void;
}

export async function connectSharedRedis(
  settings: Settings,
  cache: CacheClient,
  warn: RepeatLog,
): Promise<SharedRedis> {
  const redis = createRedis(settings.redis.url, redisTls(settings));
  // The client reconnects by itself, and the cache logs the outage.
  redis.on('error', () => {});
  await Promise.race([
    redis.connect().catch(() => {}),
    sleep(CONNECT_WAIT_MS, undefined, { ref: false }),
  ]);

  let { breaker } = cache.stats().redis;
  cache.on('breaker', ({ state }) => {
    breaker = state;
  });

  return {
    key: (name) => settings.cache.prefix + name,
    async attempt<T>(command: (redis: Redis | Cluster) => Promise<T>): Promise<T | undefined> {
      if (breaker === 'open') return undefined;
      return new Promise((resolve) => {
        const timer = setTimeout(resolve, COMMAND_TIMEOUT_MS, undefined);
        command(redis)
          .then(resolve, (error: Error) => {
            if (DENIED.test(error.message)) warn({ reason: error.message }, DENIED_WARNING);
            resolve(undefined);
          })
          .finally(() => clearTimeout(timer));
      });
    },
    close: () => redis.disconnect(),
  };
}
