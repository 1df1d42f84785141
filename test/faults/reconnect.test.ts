import { once } from 'node:events';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createRedis } from '../../src/cache/index.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { startRedisSentinel } from '../support/redis-sentinel.ts';
import { redisUrl } from '../support/servers.ts';

it('keeps a new connection to Redis when the one before it was lost with an answer owing', async () => {
  const proxy = await startFaultProxy(redisUrl());
  const redis = createRedis(proxy.url).on('error', () => {});
  onTestFinished(async () => {
    vi.useRealTimers();
    redis.disconnect();
    await proxy.close();
  });
  await redis.connect();
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });

  const owed = redis.ping();
  proxy.dropConnections();
  await expect(owed).rejects.toThrow();
  await new Promise((resolve) => {
    redis.once('ready', resolve);
    vi.advanceTimersByTime(100);
  });
  vi.advanceTimersByTime(10_000);

  expect(await redis.ping()).toBe('PONG');
});

it('connects again when a sentinel announces a failover while it is looking for the master', async () => {
  const sentinel = await startRedisSentinel();
  const redis = createRedis(sentinel.url).on('error', () => {});
  onTestFinished(async () => {
    redis.disconnect();
    await sentinel.stop();
  });
  await redis.connect();

  // This is what ioredis does on hearing +switch-master.
  const announce = () => Reflect.get(redis, 'connector').disconnect();
  announce();
  await once(redis, 'connecting');
  announce();

  await expect.poll(() => redis.ping()).toBe('PONG');
});
