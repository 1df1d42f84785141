import { describe, expect, it } from 'vitest';
import { CacheBusyError } from '../../src/cache/index.ts';
import { redisUrl } from '../support/servers.ts';
import { gate, LOGS, range, startFleet, untilPast } from './fleet.ts';

describe.each(LOGS)('the mutex, with the %s log', (log) => {
  it('makes 300 readers of one expired key, on three instances, cause one load', async () => {
    const fleet = await startFleet(log);
    const brief = await fleet.join({ ttlMs: 50 });
    const nodes = [await fleet.join(), await fleet.join(), await fleet.join()];
    await brief.items.get(7);
    await untilPast((await brief.items.inspect(7)).local?.expiresAt);

    const names = await Promise.all(range(1, 300).map((i) => nodes[i % 3]?.nameOf(7)));
    expect(names).toEqual(Array(300).fill('item 7'));
    expect(fleet.loads).toHaveLength(2);
    expect(await fleet.redis.exists(fleet.lockKey(7))).toBe(0);
  });

  it('fills its own keys before it waits, so overlapping batches cannot deadlock', async () => {
    const fleet = await startFleet(log);
    const [a, b] = [await fleet.join(), await fleet.join()];
    const held = a.holdNextLoad();
    const first = a.items.getMany([1, 2]);
    await held.reached;
    const waits: unknown[] = [];
    b.client.on('lockWait', (event) => waits.push(event));
    const second = b.items.getMany([2, 3]);
    await expect.poll(() => fleet.stored(3)).not.toBeNull();

    held.open();
    expect([await first, await second]).toMatchObject([
      [{ id: 1 }, { id: 2 }],
      [{ id: 2 }, { id: 3 }],
    ]);
    expect(fleet.loads).toEqual([[1, 2], [3]]);
    expect(waits).toMatchObject([{ keys: 1, timedOut: false }]);
  });
});

describe('a lock', () => {
  it('is not taken under pass-through, where each instance loads once for itself', async () => {
    const fleet = await startFleet('mysql');
    const strategy = (id: number) => (id === 1 ? 'pass-through' : 'mutex');
    const [a, b] = [await fleet.join({ strategy }), await fleet.join({ strategy })];
    const held = a.holdNextLoad();
    const reads = Promise.all([a.items.getMany([1, 2]), a.items.get(1)]);
    await held.reached;
    expect(await fleet.redis.keys(`${fleet.prefix}lock:*`)).toEqual([fleet.lockKey(2)]);
    await b.items.get(1);
    held.open();
    await reads;
    expect(fleet.loads).toEqual([[1, 2], [1]]);
  });

  it('is renewed during a slow load, while a waiter gives up with BUSY', async () => {
    const fleet = await startFleet('mysql');
    const [a, b] = [
      await fleet.join({ lockTtlMs: 1_500 }),
      await fleet.join({ lockWaitMs: 2_200 }),
    ];
    const held = a.holdNextLoad();
    const slow = a.nameOf(7);
    await held.reached;

    const error = await b.items.get(7).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(CacheBusyError);
    expect(error).toMatchObject({ code: 'BUSY', retryAfterMs: expect.any(Number) });
    held.open();
    expect([await slow, fleet.loads]).toEqual(['item 7', [[7]]]);
  });

  it('is taken from a holder that has gone quiet, long before it would lapse', async () => {
    const fleet = await startFleet('mysql');
    const proxy = await fleet.proxy(redisUrl());
    const a = await fleet.join({ lockTtlMs: 600_000, client: { redis: proxy.url } });
    const b = await fleet.join({ lockWaitMs: 20_000 });
    const held = a.holdNextLoad();
    const cutOff = a.items.get(7);
    await held.reached;
    proxy.refuse();
    expect(await b.nameOf(7)).toBe('item 7');
    held.open();
    await cutOff;
  });

  it('is freed by a loader that throws, which poisons nothing', async () => {
    const fleet = await startFleet('mysql');
    const failure = new Error('the source is on fire');
    const outcomes = [
      () => Promise.reject(failure),
      async () => new Map([[7, { id: 7, name: 'ok' }]]),
    ];
    const a = await fleet.join({ load: () => outcomes.shift()?.() as never });
    const results = await Promise.allSettled([a.items.get(7), a.items.get(7)]);
    expect(results).toEqual(Array(2).fill({ status: 'rejected', reason: failure }));
    expect(await fleet.redis.keys(`${fleet.prefix}*`)).toEqual([]);
    expect(await a.nameOf(7)).toBe('ok');
  });

  it('is freed by a loader that hangs, whose place is kept until it ends or is taken for lost', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({ loadTimeoutMs: 300, loadConcurrency: 1, loadQueueLimit: 0 });
    const read = () => a.nameOf(8).catch(({ code }) => code);
    const slow = a.holdNextLoad();
    await expect(a.items.get(7)).rejects.toMatchObject({
      code: 'UNAVAILABLE',
      message: 'Cache "item": load did not answer within 300 ms.',
    });
    expect(await fleet.redis.keys(`${fleet.prefix}*`)).toEqual([]);
    expect(await read()).toBe('BUSY');
    slow.open();
    await expect.poll(read).toBe('item 8');

    a.holdNextLoad();
    await expect(a.items.get(7)).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    await expect.poll(() => a.nameOf(7)).toBe('item 7');
  });

  it('is freed when its client closes', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join();
    const held = a.holdNextLoad();
    void a.items.get(7);
    await held.reached;
    await a.client.close();
    expect(await fleet.redis.exists(fleet.lockKey(7))).toBe(0);
  });
});

describe('loads', () => {
  it('run a bounded number at once from a bounded queue, and the rest get BUSY', async () => {
    const fleet = await startFleet('mysql');
    const source = gate();
    let running = 0;
    let most = 0;
    const a = await fleet.join({
      batch: false,
      loadConcurrency: 4,
      loadQueueLimit: 16,
      async load(ids) {
        most = Math.max(most, ++running);
        await source.pass();
        running--;
        return new Map(ids.map((id) => [id, { id, name: 'ok' }]));
      },
    });
    const outcomes: string[] = [];
    const reads = range(1, 1_000).map(async (id) =>
      outcomes.push(await a.nameOf(id).catch((error) => error.code)),
    );
    await expect.poll(() => outcomes).toEqual(Array(980).fill('BUSY'));
    source.open();
    await Promise.all(reads);
    expect([most, outcomes.slice(980)]).toEqual([4, Array(20).fill('ok')]);
  });

  it('may call another cache, even when all of them do so at once', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({ loadConcurrency: 1 });
    const titles = a.client.define<number, string | undefined>({
      name: 'title',
      loadConcurrency: 1,
      load: async (ids) =>
        new Map(
          (await a.items.getMany(ids)).map((item, i) => [ids[i] ?? 0, item?.name.toUpperCase()]),
        ),
    });
    expect(await Promise.all([titles.get(1), titles.get(2)])).toEqual(['ITEM 1', 'ITEM 2']);
  });
});
