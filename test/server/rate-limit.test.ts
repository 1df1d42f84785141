import type { IncomingMessage } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readSettings } from '../../src/server/index.ts';
import { clientAddresses } from '../../src/server/limits/client-address.ts';
import { connectSharedRedis } from '../../src/server/process/shared-redis.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import type { TestServer } from '../support/server.ts';
import { redisUrl } from '../support/servers.ts';
import { forTest, repeat, SHOP, sharedServer } from './helpers.ts';

const server = sharedServer({ shops: 2, env: { RATE_LIMIT: '5/h', TRUST_PROXY: '1' } });

const from = (asked: TestServer, address: string, query = SHOP) =>
  asked.graphql(query, { id: 1 }, { headers: { 'x-forwarded-for': address } });

describe('the rate limit', () => {
  it('counts each request once, on every path and across instances', async () => {
    const other = await forTest(server.another());
    expect((await repeat(() => from(server, '192.0.2.1'), 3)).tier).toBe('memo');
    expect((await from(other, '192.0.2.1', '{ invalid }')).status).toBe(200);
    expect((await from(other, '192.0.2.1')).status).toBe(200);

    const refused = await from(server, '192.0.2.1');
    expect(refused.status).toBe(429);
    expect(refused.errors?.[0].extensions).toMatchObject({
      code: 'BUSY',
      limit: { name: 'RATE_LIMIT', max: 5, actual: 6 },
    });
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(3_000);
    expect(refused.headers.get('access-control-allow-origin')).toBe('*');
    expect((await from(server, '192.0.2.2')).status).toBe(200);

    const headers = { authorization: `Bearer ${server.token}` };
    const metrics = await (await fetch(`${server.url}/metrics`, { headers })).text();
    expect(metrics).toContain('errors_total{code="BUSY"} 0');
    expect(metrics).toContain('errors_total{code="RATE_LIMITED"} 1');
  });

  it('counts what the fast path leaves, and not the probes', async () => {
    const headers = { 'x-forwarded-for': '192.0.2.3' };
    const status = async (path: string) => (await fetch(server.url + path, { headers })).status;
    expect(await repeat(() => status('/readyz'), 7)).toBe(200);
    expect(await repeat(() => status('/%67raphql?query={__typename}'), 5)).toBe(200);
    expect(await status('/%67raphql?query={__typename}')).toBe(429);
  });

  it('lets a client in again when its window ends', async () => {
    const brief = await forTest(server.another({ RATE_LIMIT: '1/s' }));
    const status = async () => (await from(brief, '192.0.2.4')).status;
    await expect.poll(status).toBe(429);
    await expect.poll(status).toBe(200);
  });

  it('goes on in each instance while Redis is silent', async () => {
    const proxy = await forTest(startFaultProxy(redisUrl()));
    const alone = await forTest(server.another({ REDIS_URL: proxy.url }));
    proxy.silence();
    expect((await repeat(() => from(alone, '192.0.2.5'), 5)).status).toBe(200);
    expect((await from(alone, '192.0.2.5')).status).toBe(429);
    await proxy.restore();
  });

  it("leaves Redis alone while the cache's breaker is open, and returns to it after", async () => {
    const proxy = await forTest(startFaultProxy(redisUrl()));
    const { cache } = (await forTest(server.another({ REDIS_URL: proxy.url }))).services;
    // Its own connection stays healthy, so only the breaker can stop it.
    const shared = await connectSharedRedis(readSettings(server.env), cache, () => {});
    onTestFinished(shared.close);
    const ping = () => shared.attempt((redis) => redis.ping());

    await expect.poll(ping).toBe('PONG');
    proxy.silence();
    await expect.poll(() => cache.stats().redis.breaker).toBe('open');
    expect(await ping()).toBeUndefined();
    await proxy.restore();
    await expect.poll(ping).toBe('PONG');
  });
});

it('names a client that has already hung up', () => {
  const request = { socket: {}, headers: { 'x-forwarded-for': '192.0.2.1' } };
  expect(clientAddresses(['10.0.0.0/8'])(request as unknown as IncomingMessage)).toBe('unknown');
});

describe('the client of a request from 10.0.0.1', () => {
  it.each([
    [0, '192.0.2.1', '10.0.0.1'],
    [1, '198.51.100.9, 192.0.2.1', '192.0.2.1'],
    [2, '198.51.100.9, 192.0.2.1, 10.0.0.2', '192.0.2.1'],
    [['10.0.0.0/8'], '198.51.100.9, 192.0.2.1, 10.0.0.2', '192.0.2.1'],
    [['172.16.0.0/12'], '192.0.2.1', '10.0.0.1'],
    [1, '192.0.2.1:51234', '192.0.2.1'],
    [1, '::ffff:192.0.2.1', '192.0.2.1'],
    [1, '[2001:db8:0:7:a:b:c:d]:443', '2001:db8:0:7::'],
    [1, 'fe80::1%eth0', 'fe80::'],
    [1, 'anything {at} all', 'unknown'],
  ])('with TRUST_PROXY=%s and X-Forwarded-For: %s is %s', (trust, forwardedFor, client) => {
    const request = {
      socket: { remoteAddress: '10.0.0.1' },
      headers: { 'x-forwarded-for': forwardedFor },
    };
    expect(clientAddresses(trust)(request as unknown as IncomingMessage)).toBe(client);
  });
});
