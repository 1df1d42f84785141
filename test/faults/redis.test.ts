import { describe, expect, it } from 'vitest';
import { firstNameOf } from '../../chaos/history.ts';
import type { Instance } from '../../chaos/instance.ts';
import { type LocalRedis, startRedis } from '../../src/local-stack/index.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { redisKeyOfShop } from '../support/redis-keys.ts';
import {
  type Cleanup,
  eventually,
  expectWriteToShow,
  LONG,
  metric,
  newDeployment,
  readShop,
  rename,
  serve,
  subscribers,
} from './fleet.ts';

/** A deployment on a Redis of the test's own. `env` reaches that through the proxy. */
async function behindProxy({ onTestFinished }: Cleanup) {
  const [redis, deployment] = await Promise.all([startRedis(), newDeployment()]);
  const proxy = await startFaultProxy(redis.url);
  onTestFinished(redis.stop);
  onTestFinished(proxy.close);
  return { redis, proxy, env: { ...deployment, REDIS_URL: proxy.url, CACHE_PREFIX: 'cache:' } };
}

const keyOf = (id: number) => redisKeyOfShop('cache:', id);

const breakerIs = (instance: Instance, open: 0 | 1) =>
  eventually(async () => expect(await metric(instance, 'redis_breaker_open')).toBe(open));

/** Reads shops from `firstId` on until one of them has been stored in Redis, and gives its id. */
async function storeAShop(instance: Instance, redis: LocalRedis, firstId: number) {
  for (let id = firstId; ; id++) {
    await breakerIs(instance, 0);
    expect((await readShop(instance, id)).data.shop).toEqual({ name: firstNameOf(id) });
    if (await redis.command('EXISTS', keyOf(id))) return id;
  }
}

describe.concurrent('Redis', LONG, () => {
  it('down at start, refused, silent or slow costs only misses, and is picked up again', async (context) => {
    const { redis, proxy, env } = await behindProxy(context);
    proxy.refuse();
    const [cut, other] = await Promise.all([
      serve(context, env),
      serve(context, { ...env, REDIS_URL: redis.url }),
    ]);
    const faults = [() => {}, proxy.refuse, proxy.silence, () => proxy.delay(400)];

    for (const [i, strike] of faults.entries()) {
      const [cold, written, later] = [20 * i + 1, 20 * i + 2, 20 * i + 3];
      strike();
      await breakerIs(cut, 1);
      const commands = await metric(cut, 'redis_commands_total');

      const name = firstNameOf(cold);
      expect(await readShop(cut, cold)).toMatchObject({ tier: 'mysql', data: { shop: { name } } });
      expect((await readShop(cut, cold)).tier).toMatch(/lru|memo/);
      await expectWriteToShow(cut, [cut, other], written);
      await expectWriteToShow(other, [cut], written);
      expect(await metric(cut, 'redis_commands_total')).toBe(commands);
      expect(await cut.isReady()).toBe(true);

      await proxy.restore();
      await storeAShop(cut, redis, later);
      await eventually(async () => expect(await subscribers([redis], 'cache:changes')).toBe(2));
    }
    expect(cut.output).toMatch(/Redis is unreachable.*Redis is back/s);
  });

  it('gets a delete that it missed, once it is back', async (context) => {
    const { redis, proxy, env } = await behindProxy(context);
    const instance = await serve(context, env);
    const id = await storeAShop(instance, redis, 1);

    proxy.refuse();
    await rename(instance, id, 'New');
    expect(await redis.command('GET', keyOf(id))).toContain(`"${firstNameOf(id)}"`);

    await proxy.restore();
    await eventually(async () => expect(await redis.command('EXISTS', keyOf(id))).toBe(0));
  });

  it('when full, and evicting nothing, fails no read and no write', async (context) => {
    const { redis, env } = await behindProxy(context);
    const instance = await serve(context, env);
    const id = await storeAShop(instance, redis, 1);

    await redis.command('CONFIG', 'SET', 'maxmemory', 1, 'maxmemory-policy', 'noeviction');
    await expectWriteToShow(instance, [instance], id);
    expect((await readShop(instance, 95)).data.shop).toEqual({ name: firstNameOf(95) });
    expect(await redis.command('EXISTS', keyOf(95))).toBe(0);
  });

  it('is shared by two deployments with different prefixes, which see nothing of each other', async (context) => {
    const redis = await startRedis();
    context.onTestFinished(redis.stop);
    const start = async (CACHE_PREFIX: string) =>
      serve(context, { ...(await newDeployment()), REDIS_URL: redis.url, CACHE_PREFIX });
    const [ours, theirs] = await Promise.all([start('cache:'), start('theirs:')]);
    const id = await storeAShop(ours, redis, 1);
    const entry = await redis.command('GET', keyOf(id));
    const cursor = await metric(ours, 'log_cursor');

    expect((await readShop(theirs, id)).tier).toBe('mysql');
    await expectWriteToShow(theirs, [theirs], id);

    expect((await readShop(ours, id)).data.shop).toEqual({ name: firstNameOf(id) });
    expect(await redis.command('GET', keyOf(id))).toBe(entry);
    expect(await metric(ours, 'log_cursor')).toBe(cursor);
    await eventually(async () => expect(await subscribers([redis], 'theirs:changes')).toBe(1));
    const names = [await redis.command('KEYS', '*'), await redis.command('PUBSUB', 'CHANNELS')];
    const prefixes = (names as string[][]).flat().map((name) => name.split(':')[0]);
    expect(new Set(prefixes)).toEqual(new Set(['cache', 'theirs']));
  });
});
