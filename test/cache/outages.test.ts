import { connect, type Socket } from 'node:net';
import { Redis } from 'ioredis';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CacheUnavailableError } from '../../src/cache/index.ts';
import { startRedis } from '../../src/local-stack/index.ts';
import { redisUrl } from '../support/servers.ts';
import { type Node, startFleet } from './fleet.ts';

const breakerOf = (node: Node) => node.client.stats().redis.breaker;

describe('Redis down, with the SQL log', () => {
  it.each(['refuse', 'silence', 'delay'] as const)(
    '%s: reads and writes go on without it',
    async (fault) => {
      const fleet = await startFleet('mysql');
      const proxy = await fleet.proxy(redisUrl());
      const a = await fleet.join({ client: { redis: proxy.url, redisTimeoutMs: 500 } });
      const b = await fleet.join();
      const states: string[] = [];
      a.client.on('breaker', ({ state }) => states.push(state));
      await b.items.get(7);

      proxy[fault](600);
      await expect.poll(() => breakerOf(a)).toBe('open');
      const { commands } = a.client.stats().redis;
      await a.rename(7, 'Noodle Bar');
      expect([await a.nameOf(7), await a.nameOf(7)]).toEqual(['Noodle Bar', 'Noodle Bar']);
      expect(a.counts()).toMatchObject({ loads: 1, lruHits: 1 });
      expect(a.client.stats().redis.commands).toBe(commands);
      expect((await b.items.inspect(7)).redis).toMatchObject({ valid: false });

      await proxy.restore();
      await expect.poll(() => states.slice(0, 2)).toEqual(['open', 'closed']);
      await expect.poll(() => fleet.stored(7), { timeout: 20_000 }).toBeNull(); // The delete is retried.
    },
  );

  it('from the start: it is picked up when it comes, subscriber and all', async () => {
    const fleet = await startFleet('mysql');
    const proxy = await fleet.proxy(redisUrl());
    proxy.refuse();
    const a = await fleet.join({ client: { redis: proxy.url } });
    expect(await a.nameOf(7)).toBe('item 7');
    await proxy.restore();
    await expect.poll(() => fleet.redis.publish(`${fleet.prefix}changes`, '')).toBe(1);
    await a.items.get(8);
    expect(await fleet.stored(8)).not.toBeNull();
  });

  it('for the subscriber alone, which looks healthy: it is replaced', async () => {
    const fleet = await startFleet('mysql');
    const { port } = new URL(redisUrl());
    const sockets: Socket[] = [];
    class Connector {
      check = () => true;
      disconnect = () => this.socket?.destroy();
      socket?: Socket;
      async connect() {
        this.socket = connect(Number(port), '127.0.0.1');
        sockets.push(this.socket);
        return this.socket;
      }
    }
    const redis = new Redis(redisUrl(), { lazyConnect: true, Connector: Connector as never });
    await fleet.join({ client: { redis } });
    expect(sockets).toHaveLength(2);
    sockets[1]?.removeAllListeners('data');
    await expect
      .poll(() => sockets.map(({ destroyed }) => destroyed))
      .toEqual([false, true, false]);
    await expect.poll(() => fleet.redis.publish(`${fleet.prefix}changes`, '')).toBe(1);
  });
});

describe.each(['refuse', 'silence'] as const)('MySQL down (%s)', (fault) => {
  it('serves what is cached as stale where that is allowed, and rejects all else', async () => {
    const fleet = await startFleet('mysql');
    const proxy = await fleet.proxy(fleet.url);
    const lenient = await fleet.join({
      mysqlUrl: proxy.url,
      allowStale: true,
      loadTimeoutMs: 1_000,
    });
    const strict = await fleet.join({ mysqlUrl: proxy.url });
    await lenient.items.get(7);
    await strict.items.getMany([7, 8]);
    const changes: boolean[] = [];
    lenient.client.on('log', ({ reachable }) => changes.push(reachable));

    proxy[fault]();
    await expect.poll(() => changes).toEqual([false]);
    await lenient.untilLease(false);
    const scope = lenient.client.scope();
    expect(lenient.items.peek(7, scope)).toMatchObject({ id: 7 }); // No waiting.
    expect(await lenient.items.get(8, scope)).toMatchObject({ id: 8 }); // From Redis.
    expect([scope.stale, scope.receipt()]).toEqual([true, undefined]);
    await expect(lenient.items.get(9)).rejects.toThrow();
    expect(await fleet.stored(9)).toBeNull();
    await strict.untilLease(false);
    await expect(strict.items.get(7)).rejects.toThrow(CacheUnavailableError);

    await proxy.restore();
    await lenient.untilLease();
    expect(changes).toEqual([false, true]);
    expect(await lenient.nameOf(9)).toBe('item 9');
  });
});

describe('the Redis log', () => {
  async function onPrivateRedis() {
    const server = await startRedis();
    onTestFinished(() => server.stop());
    const fleet = await startFleet('redis', server.url);
    return { server, fleet, a: await fleet.join(), b: await fleet.join() };
  }

  it('with Redis down, sends reads to the source and says that it cannot invalidate', async () => {
    const { server, fleet, a } = await onPrivateRedis();
    await a.items.get(7);
    await server.kill();
    await a.untilLease(false);
    for (const name of ['one', 'two']) {
      await fleet.renameBehindItsBack(7, name);
      expect(await a.nameOf(7)).toBe(name);
    }
    await expect(a.items.invalidate([7])).rejects.toMatchObject({
      code: 'UNAVAILABLE',
      message: expect.stringMatching(/could not be logged.*Redis is down/),
    });
    await server.restart();
    await a.untilLease();
    expect(await a.nameOf(7)).toBe('two');
  });

  it('after a flush, makes a writer wait out the members that were forgotten', async () => {
    const { server, a, b } = await onPrivateRedis();
    await b.items.get(7);
    await server.command('FLUSHALL');
    const barriers: { durationMs: number }[] = [];
    a.client.on('barrier', (event) => barriers.push(event));
    const flushedAt = performance.now();
    await a.rename(7, 'Noodle Bar');
    expect(performance.now() - flushedAt).toBeGreaterThan(500);
    expect([await b.nameOf(7), barriers.length]).toEqual(['Noodle Bar', 1]);
  });

  it('after a restart from an old snapshot, trusts nothing in it', async () => {
    const { server, fleet, a, b } = await onPrivateRedis();
    await a.items.get(7);
    await server.snapshot();
    await a.rename(7, 'Noodle Bar');
    await Promise.all([a.client.close(), b.client.close()]);
    await server.restart();
    expect(await fleet.stored(7)).toMatchObject({ value: { name: 'item 7' } });
    expect(await (await fleet.join()).nameOf(7)).toBe('Noodle Bar');
  });
});
