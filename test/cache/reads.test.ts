import { describe, expect, expectTypeOf, it } from 'vitest';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { redisUrl, uniquePrefix } from '../support/servers.ts';
import { type Item, LOGS, range, startFleet, untilPast } from './fleet.ts';

describe.each(LOGS)('reads, with the %s log', (log) => {
  it('loads a cold batch once, in the order asked, and then from either tier', async () => {
    const fleet = await startFleet(log);
    const [a, b] = [await fleet.join(), await fleet.join()];
    const ids = [...range(1, 100).reverse(), 7, 999];

    const cold = await a.items.getMany(ids);
    expectTypeOf(cold).toEqualTypeOf<(Item | null)[]>();
    expect(cold.map((item) => item?.id ?? null)).toEqual([...ids.slice(0, -1), null]);
    expect(await a.items.getMany(ids)).toEqual(cold);
    expect(await b.items.getMany(ids)).toEqual(cold);

    expect(fleet.loads).toEqual([[...new Set(ids)]]);
    expect(a.counts()).toMatchObject({ lruHits: 102, lruMisses: 102, redisMisses: 101, loads: 1 });
    expect(b.counts()).toMatchObject({ redisHits: 102, nulls: 1, loads: 0 });
  });

  it('peeks at the LRU without loading', async () => {
    const fleet = await startFleet(log);
    const a = await fleet.join();
    expect(a.items.peek(1)).toBeUndefined();
    await a.items.getMany([1, 999]);
    await a.untilLease();
    expect([a.items.peek(1), a.items.peek(999)]).toEqual([{ id: 1, name: 'item 1' }, null]);
    expect(fleet.loads).toHaveLength(1);
  });

  it('loads an unknown key once, and shows it as soon as it is created', async () => {
    const fleet = await startFleet(log);
    const [a, b] = [await fleet.join(), await fleet.join()];
    for (let i = 0; i < 40; i++) expect(await (i % 2 ? a : b).items.get(999)).toBeNull();
    expect(fleet.loads).toHaveLength(1);
    await a.rename(999, 'new');
    expect(await b.nameOf(999)).toBe('new');
  });

  it('keeps no null when nullTtlMs is 0', async () => {
    const fleet = await startFleet(log);
    const a = await fleet.join({ nullTtlMs: 0 });
    await a.items.get(999);
    await a.items.get(999);
    expect(fleet.loads).toHaveLength(2);
    expect(await fleet.redis.keys(`${fleet.prefix}*item*`)).toEqual([]);
  });

  it('gives getOrSet one computation, until its key or one of its tags is invalidated', async () => {
    const fleet = await startFleet(log);
    const [a, b] = [await fleet.join(), await fleet.join()];
    let runs = 0;
    const top = (node: typeof a) =>
      node.client.getOrSet('top ten', async () => ++runs, { ttlMs: 60_000, tags: ['items'] });
    expectTypeOf(top).returns.resolves.toEqualTypeOf<number>();

    expect(await Promise.all([top(a), top(a), top(b)])).toEqual([1, 1, 1]);
    await a.client.invalidate({ tags: ['others'], keys: ['another'] });
    expect(await top(b)).toBe(1);
    await a.client.invalidate({ tags: ['items'] });
    expect(await top(b)).toBe(2);
    await b.client.invalidate({ keys: ['top ten'] });
    expect(await top(a)).toBe(3);
  });

  it('announces each branch of a read to those who listen', async () => {
    const fleet = await startFleet(log);
    const [a, b] = [await fleet.join(), await fleet.join()];
    await a.items.get(1);
    const heard: unknown[] = [];
    const stops = (['hit', 'miss', 'null', 'load'] as const).map((name) =>
      b.client.on(name, (event) => heard.push({ name, ...event })),
    );
    for (const id of [1, 1, 999]) await b.items.get(id);
    for (const stop of stops) stop();
    await b.items.get(2);

    expect(heard).toMatchObject([
      { name: 'miss', cache: 'item', key: 'item:1', tier: 'lru' },
      { name: 'hit', key: 'item:1', tier: 'redis' },
      { name: 'hit', key: 'item:1', tier: 'lru' },
      { name: 'miss', key: 'item:999', tier: 'lru' },
      { name: 'miss', key: 'item:999', tier: 'redis' },
      { name: 'load', keys: 1, durationMs: expect.any(Number) },
      { name: 'null', key: 'item:999', from: 'source' },
    ]);
  });
});

describe('entries in Redis', () => {
  it('are readable JSON, with the stamp and the times beside the value', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join();
    await a.rename(7, 'Noodle Bar');
    await a.items.get(7);
    expect(await fleet.stored(7)).toEqual({
      logId: a.client.stats().log.logId,
      seq: 1,
      mode: 'ttl',
      loadedAt: expect.any(Number),
      refreshAt: null,
      expiresAt: expect.any(Number),
      format: 3,
      value: { id: 7, name: 'Noodle Bar' },
    });
  });

  it('expire after 30 to 40 minutes, and nulls after 2 to 3, spread at random', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join();
    for (const [ids, least, most] of [
      [range(1, 100), 30, 40],
      [range(901, 1000), 2, 3],
    ] as const) {
      await a.items.getMany(ids);
      const ttls = await Promise.all(
        ids.map((id) => fleet.redis.pttl(`${fleet.prefix}item:${id}`)),
      );
      const minutes = ttls.map((ms) => ms / 60_000);
      expect(Math.min(...minutes)).toBeGreaterThan(least - 0.5);
      expect(Math.max(...minutes)).toBeLessThanOrEqual(most);
      expect(Math.max(...minutes) - Math.min(...minutes)).toBeGreaterThan((most - least) / 2);
    }
  });

  it('take their LRU copies with them when they expire', async () => {
    const fleet = await startFleet('mysql');
    const [a, b] = [await fleet.join({ ttlMs: 1_000 }), await fleet.join({ ttlMs: 3_600_000 })];
    await a.items.get(1);
    await b.items.get(1);
    await untilPast((await a.items.inspect(1)).local?.expiresAt);
    await expect.poll(() => b.items.peek(1)).toBeUndefined();
  });

  it.each(['not JSON', '{"value":1}', 'null', '[]'])(
    'count as a miss when they are %s',
    async (text) => {
      const fleet = await startFleet('mysql');
      const a = await fleet.join();
      await fleet.redis.set(`${fleet.prefix}item:1`, text);
      await fleet.redis.rpush(`${fleet.prefix}item:2`, text);
      expect(await a.items.getMany([1, 2])).toMatchObject([{ id: 1 }, { id: 2 }]);
      expect([await fleet.stored(1), await fleet.stored(2)]).toMatchObject([
        { seq: 0 },
        { seq: 0 },
      ]);
    },
  );

  it('are apart for each version, while a write reaches every version', async () => {
    const fleet = await startFleet('mysql');
    const [v1, v2] = [await fleet.join(), await fleet.join({ version: 2 })];
    await v1.items.get(1);
    await v2.items.get(1);
    expect(fleet.loads).toHaveLength(2);
    expect((await v2.items.inspect(1)).redisKey).toBe(`${fleet.prefix}item@2:1`);
    await v1.rename(1, 'new');
    expect(await v2.nameOf(1)).toBe('new');
  });

  it('are not made by a localOnly cache, which has an LRU of its own', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({ localOnly: { maxBytes: 20_000 } });
    await a.items.getMany(range(1, 200));
    expect(await fleet.redis.keys(`${fleet.prefix}*`)).toEqual([]);
    expect(a.client.stats().lru.bytes).toBeLessThanOrEqual(20_000);
    await a.rename(1, 'new');
    expect(await a.nameOf(1)).toBe('new');
  });

  it('are not shared between prefixes, and neither is the Redis log', async () => {
    const fleet = await startFleet('redis');
    const [a, other] = [
      await fleet.join(),
      await fleet.join({ client: { prefix: uniquePrefix() } }),
    ];
    await a.items.get(1);
    await other.items.get(1);
    await a.rename(1, 'new');
    expect(await other.nameOf(1)).toBe('item 1');
    expect(fleet.loads).toHaveLength(2);
    expect((await a.client.status()).members).toHaveLength(1);
  });

  it('cost a cold batch of 100 three round trips', async () => {
    const fleet = await startFleet('mysql');
    // A command that is sent only after an answer has come back begins a new round trip.
    let trips = 0;
    let last = '';
    const proxy = await startFaultProxy(redisUrl(), () => ({
      fromClient(chunk) {
        const step = /mget\r\n|Takes a lock|Releases the caller's lock|Deletes a lock/.exec(
          `${chunk}`,
        );
        if (step && step[0] !== last) trips++;
        last = step?.[0] ?? last;
      },
    }));
    const a = await fleet.join({ client: { redis: proxy.url } });
    const before = a.client.stats().redis.commands;
    await a.items.getMany(range(1, 100));
    expect(trips).toBe(3);
    expect(a.client.stats().redis.commands - before).toBeLessThan(210);
    await a.client.close();
    await proxy.close();
  });

  it('are still stored after Redis has forgotten the scripts', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join();
    await a.items.getMany([1, 2]);
    await fleet.redis.script('FLUSH');
    await a.items.getMany([3, 4]);
    expect(await fleet.stored(4)).toMatchObject({ value: { id: 4 } });
    expect(await fleet.redis.exists(fleet.lockKey(4))).toBe(0);
  });
});
