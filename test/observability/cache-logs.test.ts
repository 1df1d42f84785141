import { expect, it, onTestFinished } from 'vitest';
import {
  createLogger,
  type LogLevel,
  logCacheEvents,
} from '../../src/server/monitoring/logging/index.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { type Answer, startTestServer, type TestServer } from '../support/server.ts';
import { createDatabase, redisUrl } from '../support/servers.ts';

async function startLogging(level: LogLevel) {
  const lines: Record<string, string>[] = [];
  const logger = createLogger({ level, output: { write: (line) => lines.push(JSON.parse(line)) } });
  const mysql = await startFaultProxy(await createDatabase());
  const redis = await startFaultProxy(redisUrl());
  const env = { DATABASE_URL: mysql.url, REDIS_URL: redis.url, LOG_LEVEL: level };
  const server = await startTestServer({ shops: 40, env, logger });
  onTestFinished(async () => {
    await server.close();
    await Promise.all([mysql.close(), redis.close()]);
  });
  return { server, logger, lines, mysql, redis };
}

const askShop = (server: TestServer, id: number) => server.graphql(`{ shop(id: ${id}) { name } }`);

it("says at debug what each branch of a read did, under that request's id", async () => {
  const { server, logger, lines } = await startLogging('debug');
  const other = await server.another({}, logger);
  onTestFinished(() => other.close());
  await expect.poll(() => server.services.cache.stats().caches.shop.bloomReady).toBe(true);
  const story = ({ headers }: Answer) =>
    lines
      .filter(({ reqId, key, cache }) => reqId === headers.get('x-request-id') && (key ?? cache))
      .map(({ msg, key, cache }) => `${msg}: ${key ?? cache}`)
      .sort();

  const cold = await Promise.all([askShop(server, 1), askShop(server, 2)]);
  expect(cold.map(story)).toEqual([
    ['LRU miss: shop:1', 'Loaded from MySQL: shop', 'Redis miss: shop:1'],
    ['LRU miss: shop:2', 'Loaded from MySQL: shop', 'Redis miss: shop:2'],
  ]);
  expect(story(await askShop(other, 1))).toEqual(['LRU miss: shop:1', 'Redis hit: shop:1']);
  expect(story(await server.graphql('{ shop(id: 1) { id } }'))).toEqual(['LRU hit: shop:1']);
  expect(story(await askShop(server, 999))).toContain('Turned away by the Bloom filter: shop:999');
});

it.each([
  ['redis', 'Redis'],
  ['mysql', 'MySQL'],
] as const)('logs an outage of %s when it begins and ends, not per request', async (part, name) => {
  const started = await startLogging('info');
  const { server, lines } = started;
  const aboutIt = () => lines.filter(({ msg }) => msg.startsWith(`${name} is`));
  const began = { level: 'warn', msg: expect.stringContaining('unreachable') };

  started[part].refuse();
  await expect.poll(aboutIt).toMatchObject([began]);
  for (let id = 1; id <= 40; id++) await askShop(server, id);
  await started[part].restore();

  await expect
    .poll(aboutIt)
    .toMatchObject([
      began,
      { level: 'info', msg: `${name} is back`, outageMs: expect.any(Number) },
    ]);
  expect(lines.length).toBeLessThan(15);
  expect(JSON.stringify(lines)).not.toContain(new URL(started[part].url).password);
});

it('logs an outage of Redis that began before anyone was listening', async () => {
  const { server, logger, lines, redis } = await startLogging('info');
  redis.refuse();
  await expect.poll(() => server.services.cache.stats().redis.breaker).toBe('open');
  lines.length = 0;

  const stopLogging = logCacheEvents(server.services.cache, logger);
  stopLogging();

  expect(lines).toMatchObject([{ msg: expect.stringContaining('Redis is unreachable') }]);
});
