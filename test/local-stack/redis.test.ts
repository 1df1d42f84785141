import { readFile } from 'node:fs/promises';
import { Cluster, Redis } from 'ioredis';
import { it } from 'vitest';
import { startRedis } from '../../src/local-stack/index.ts';
import { makeCertificates } from '../support/certificates.ts';
import { startRedisCluster } from '../support/redis-cluster.ts';
import { startRedisSentinel } from '../support/redis-sentinel.ts';

// Most of their time is spent waiting for gossip and elections.
const test = it.concurrent;
const patiently = { timeout: 45_000 };

test('comes back from a crash with its last snapshot', async ({ expect, onTestFinished }) => {
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  await redis.command('SET', 'key', 'old');
  await redis.snapshot();
  await redis.command('SET', 'key', 'new');

  await redis.kill();
  expect(redis.pid()).toBeUndefined();
  await redis.restart();

  expect(await redis.command('GET', 'key')).toBe('old');
});

test('speaks TLS, and wants its password', async ({ expect, onTestFinished }) => {
  const files = await makeCertificates();
  const redis = await startRedis({ tls: files, password: 'p@ss "word"' });
  onTestFinished(() => redis.stop());
  const options = { tls: { ca: await readFile(files.caFile) }, enableReadyCheck: false };
  const known = new Redis(redis.url, options);
  const stranger = new Redis(`rediss://127.0.0.1:${redis.port}`, options);

  expect(await known.ping()).toBe('PONG');
  await expect(stranger.ping()).rejects.toThrow('NOAUTH');
  known.disconnect();
  stranger.disconnect();
});

test('a cluster spreads keys over three masters, and a replica takes over from one', async ({
  expect,
  onTestFinished,
}) => {
  const tls = await makeCertificates();
  const { url, masters, replicas, stop } = await startRedisCluster({
    replicas: true,
    password: 'secret',
    tls,
  });
  onTestFinished(stop);
  expect(url).toMatch(/^redis\+cluster:\/\/:secret@(127\.0\.0\.1:\d+,?){3}$/);
  const client = new Cluster([{ host: '127.0.0.1', port: masters[0].port }], {
    redisOptions: { password: 'secret', tls: { ca: await readFile(tls.caFile) } },
  });
  await Promise.all(Array.from({ length: 30 }, (_, i) => client.set(`key:${i}`, i)));
  client.disconnect();
  for (const master of masters) expect(await master.command('DBSIZE')).toBeGreaterThan(0);

  await masters[0].kill();

  await expect.poll(() => replicas[0].command('INFO'), patiently).toContain('role:master');
}, 120_000);

test('sentinels promote the replica when the master dies', async ({ expect, onTestFinished }) => {
  const { master, replica, currentMaster, stop } = await startRedisSentinel();
  onTestFinished(stop);
  await master.command('SET', 'key', 'value');
  await expect.poll(() => replica.command('GET', 'key')).toBe('value');
  expect(await currentMaster()).toBe(master);

  await master.kill();

  await expect.poll(currentMaster, patiently).toBe(replica);
  expect(await replica.command('SET', 'key', 'newer')).toBe('OK');
}, 120_000);
