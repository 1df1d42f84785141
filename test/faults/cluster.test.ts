import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { script } from '../../src/cache/adapters/redis/script.ts';
import { CacheClient, createRedis } from '../../src/cache/index.ts';
import { type LocalRedisCluster, startRedisCluster } from '../support/redis-cluster.ts';

let cluster: LocalRedisCluster;

beforeAll(async () => {
  cluster = await startRedisCluster();
});
afterAll(() => cluster.stop());

async function connect(redis = cluster.url) {
  const client = await CacheClient.connect({ redis, prefix: 'cache:', redisTimeoutMs: 10_000 });
  onTestFinished(() => client.close());
  return client;
}

it('gives each command its own answer when a script is first used among others', async () => {
  const redis = createRedis(cluster.url);
  onTestFinished(() => redis.disconnect());
  await redis.connect();
  await redis.mset('{a}1', 'one', '{a}2', 'two');
  const greet = script<[], string>('greet', 1, "return 'hello'");

  const answers = [redis.get('{a}1'), greet.run(redis, ['{a}']), redis.get('{a}2')];

  expect(await Promise.all(answers)).toEqual(['one', 'hello', 'two']);
});

it('shares a first batch that spans every master, whatever its keys', async () => {
  const keys = ['{', '}', '{}', '{a}b', '', ...Array.from({ length: 100 }, (_, i) => `key ${i}`)];
  const loads: number[] = [];
  for (const client of [await connect(), await connect()]) {
    const echoes = client.define<string, string>({
      name: 'echo',
      async load(asked) {
        loads.push(asked.length);
        return new Map(asked.map((key) => [key, key]));
      },
    });
    expect(await echoes.getMany(keys)).toEqual(keys);
    expect(client.stats().redis.failures).toBe(0);
  }
  expect(loads).toEqual([keys.length]);
});

it('refuses to connect with a wrong password', async () => {
  await expect(connect(cluster.url.replace(/:\w+@/, ':mistyped@'))).rejects.toThrow(
    'Redis refused the user name or password',
  );
});
