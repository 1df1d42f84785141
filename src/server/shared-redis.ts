import { setTimeout as sleep } from 'node:timers/promises';
import {
  ConsecutiveBreaker,
  circuitBreaker,
  handleAll,
  TimeoutStrategy,
  timeout,
  wrap,
} from 'cockatiel';
import type { Cluster, Redis } from 'ioredis';
import { createRedis } from '../cache/index.ts';
import { redisTls } from './services.ts';
import type { Settings } from './settings/settings.ts';

const COMMAND_TIMEOUT_MS = 250;
const FAILURES_TO_OPEN = 3;
const RETRY_AFTER_MS = 1_000;
/** How long a start waits for Redis before it goes on without. */
const CONNECT_WAIT_MS = 1_000;

/** Redis for what instances share besides the cache. All of it can do without, so nothing throws. */
export interface SharedRedis {
  key(name: string): string;
  /** Undefined if Redis did not answer. After a few such, it is not even asked for a while. */
  attempt<T>(command: (redis: Redis | Cluster) => Promise<T>): Promise<T | undefined>;
  close(): void;
}

export async function connectSharedRedis(settings: Settings): Promise<SharedRedis> {
  const redis = createRedis(settings.redis.url, redisTls(settings));
  // The client reconnects by itself, and the cache logs the outage.
  redis.on('error', () => {});
  await Promise.race([
    redis.connect().catch(() => {}),
    sleep(CONNECT_WAIT_MS, undefined, { ref: false }),
  ]);

  const breaker = circuitBreaker(handleAll, {
    breaker: new ConsecutiveBreaker(FAILURES_TO_OPEN),
    halfOpenAfter: RETRY_AFTER_MS,
  });
  const policy = wrap(breaker, timeout(COMMAND_TIMEOUT_MS, TimeoutStrategy.Aggressive));
  return {
    key: (name) => settings.cache.prefix + name,
    attempt: (command) => policy.execute(() => command(redis)).catch(() => undefined),
    close: () => redis.disconnect(),
  };
}
