import { setImmediate } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { LOGS, type Node, range, startFleet, untilPast } from './fleet.ts';

const DAY_MS = 86_400_000;
const strategyOf = async (node: Node, id: number) => (await node.items.inspect(id)).strategy;

describe.each(LOGS)('logical expiry, with the %s log', (log) => {
  it('serves 300 readers at once while one instance rebuilds', async () => {
    const fleet = await startFleet(log);
    const brief = await fleet.join({ strategy: 'logical', ttlMs: 50 });
    const nodes = await Promise.all(range(1, 3).map(() => fleet.join({ strategy: 'logical' })));
    await brief.items.get(7);
    await untilPast((await brief.items.inspect(7)).local?.refreshAt);
    await fleet.renameBehindItsBack(7, 'rebuilt');
    const gates = nodes.map((node) => node.holdNextLoad());

    const names = await Promise.all(range(1, 300).map((i) => nodes[i % 3]?.nameOf(7)));
    expect(names).toEqual(Array(300).fill('item 7'));
    await Promise.race(gates.map(({ reached }) => reached));
    for (const held of gates) held.open();
    for (const node of nodes) await expect.poll(() => node.nameOf(7)).toBe('rebuilt');
    expect(fleet.loads).toHaveLength(2);
  });

  it.each(['logical', 'pinned'] as const)(
    'warms a %s key again after a write',
    async (strategy) => {
      const fleet = await startFleet(log);
      const [a, b] = [await fleet.join({ strategy }), await fleet.join({ strategy })];
      await b.items.get(7);
      await a.rename(7, 'Noodle Bar');
      await expect.poll(() => fleet.stored(7)).toMatchObject({ mode: strategy, seq: 1 });
      expect([await b.nameOf(7), fleet.loads.length]).toEqual(['Noodle Bar', 2]);
    },
  );
});

describe('a logical entry', () => {
  it('leaves Redis after a day unread, a pinned one never, and a null soon under both', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({ strategy: (id) => (id % 2 ? 'logical' : 'pinned') });
    await a.items.getMany([1, 2, 901, 902]);
    const ttl = (id: number) => fleet.redis.pttl(`${fleet.prefix}item:${id}`);
    expect((await ttl(1)) / DAY_MS).toBeCloseTo(1);
    expect(await ttl(2)).toBe(-1);
    for (const id of [901, 902]) expect(await ttl(id)).toSatisfy((ms) => ms > 0 && ms <= 180_000);
  });

  it('is still served when its rebuild fails, and the rebuild backs off', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({ strategy: 'logical', ttlMs: 20 });
    await a.items.get(7);
    const failedAt: number[] = [];
    a.client.on('rebuild', ({ error }) => error && failedAt.push(Date.now()));
    await fleet.db.query('RENAME TABLE items TO away');
    while (failedAt.length < 3) {
      expect(await a.nameOf(7)).toBe('item 7');
      await setImmediate();
    }
    const [first = 0, second = 0, third = 0] = failedAt;
    expect(second - first).toBeGreaterThanOrEqual(245);
    expect(third - second).toBeGreaterThanOrEqual(495);
  });

  it('leaves both tiers when its rebuild finds no row, even if nulls are not kept', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({ strategy: 'logical', ttlMs: 20, nullTtlMs: 0 });
    await a.items.get(7);
    await untilPast((await a.items.inspect(7)).local?.refreshAt);
    await fleet.db.query('DELETE FROM items WHERE id = 7');
    expect(await a.nameOf(7)).toBe('item 7');
    await expect.poll(() => a.counts()?.rebuilds).toBe(1);

    expect(await a.nameOf(7)).toBeNull();
    await expect.poll(() => fleet.stored(7)).toBeNull();
  });

  it('is rebuilt with others in a batch, a bounded number of batches at a time', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({
      strategy: 'logical',
      ttlMs: 300,
      jitterMs: 0,
      rebuildConcurrency: 1,
    });
    await a.items.getMany(range(1, 150));
    await untilPast((await a.items.inspect(150)).local?.refreshAt);
    const held = a.holdNextLoad();
    await a.items.getMany(range(1, 150));
    await held.reached;
    expect([a.counts()?.rebuildQueue, fleet.loads.length]).toEqual([50, 2]);
    held.open();
    await expect.poll(() => a.counts()?.rebuilds).toBe(150);
  });

  it('can be chosen by the value', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({
      strategy: (_, item) => (item?.name === 'star' ? 'logical' : 'mutex'),
    });
    await a.rename(7, 'star');
    await a.items.get(7);
    expect(await strategyOf(a, 7)).toBe('logical');
    await a.rename(7, 'has-been');
    await expect.poll(() => fleet.stored(7)).toMatchObject({ mode: 'ttl', seq: 2 });
  });
});

describe('warm', () => {
  it('loads with logical expiry, once across the fleet, and counts the keys that exist', async () => {
    const fleet = await startFleet('mysql');
    const [a, b] = [await fleet.join(), await fleet.join()];
    await a.items.get(1);
    expect(await Promise.all([a.items.warm([1, 2, 2, 999]), b.items.warm([1, 2, 999])])).toEqual([
      2, 2,
    ]);
    expect(fleet.loads.slice(1).flat().sort()).toEqual([1, 2, 999]);
    expect(await strategyOf(b, 1)).toBe('logical');
  });

  it('lasts through a write, even one by a command that then exits', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({ batch: true });
    const command = await fleet.join({ batch: true, client: { member: false } });
    await a.items.warm([7]);
    await a.client.close();
    await command.rename(7, 'Noodle Bar');
    await command.client.close();
    expect(await fleet.stored(7)).toMatchObject({ mode: 'warmed', value: { name: 'Noodle Bar' } });
  });

  it('is restored after a write by the instance that asked for it, without batch', async () => {
    const fleet = await startFleet('mysql');
    const [a, command] = [await fleet.join(), await fleet.join({ client: { member: false } })];
    await a.items.warm([7]);
    await command.rename(7, 'Noodle Bar');
    await command.client.close();
    await expect
      .poll(() => fleet.stored(7))
      .toMatchObject({ mode: 'warmed', value: { name: 'Noodle Bar' } });
  });
});

describe('auto', () => {
  it('makes a key that is hot in the LRU logical without a load, and leaves the others', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({ strategy: 'auto' });
    await a.items.getMany([7, 8]);
    for (let i = 0; i < 100; i++) await a.items.get(7);
    expect([await strategyOf(a, 7), await strategyOf(a, 8)]).toEqual(['logical', 'mutex']);
    await expect.poll(() => fleet.stored(7)).toMatchObject({ mode: 'hot' });
    expect(a.client.stats().hotKeys).toEqual([{ key: 'item:7', reads: expect.any(Number) }]);
    expect(fleet.loads).toHaveLength(1);
  });

  it('keeps every reader of a steadily read key from waiting, across several TTLs', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({ strategy: 'auto', ttlMs: 200 });
    await Promise.all(range(1, 100).map(() => a.items.get(7)));
    const scope = a.client.scope();
    while ((a.counts()?.rebuilds ?? 0) < 4) {
      await a.items.get(7, scope);
      await setImmediate();
    }
    expect(scope.tier).toBe('lru');
  });

  it('lets a key that has cooled expire like any other', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({ strategy: 'auto', ttlMs: 300, hotHalfLifeMs: 200 });
    await Promise.all(range(1, 200).map(() => a.items.get(7)));
    const { local } = await a.items.inspect(7);
    expect(local?.refreshAt).not.toBeNull();
    await expect.poll(() => strategyOf(a, 7)).toBe('mutex');
    await untilPast(local?.refreshAt);
    await fleet.renameBehindItsBack(7, 'reloaded');
    expect(await a.nameOf(7)).toBe('reloaded');
    expect([(await fleet.stored(7)).mode, a.client.stats().hotKeys]).toEqual(['ttl', []]);
  });
});

describe('a sliding TTL', () => {
  it('is extended by hits in both tiers, with few writes to Redis, up to its greatest age', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({ ttlMs: 1_500, jitterMs: 0, sliding: { maxAgeMs: 2_600 } });
    await a.items.get(7);
    const first = await fleet.stored(7);
    const expiries = new Set<number>();
    let reads = 0;
    for (; fleet.loads.length === 1; reads++) {
      expiries.add((await fleet.stored(7))?.expiresAt ?? first.expiresAt);
      await a.items.get(7);
    }
    expect(Math.abs(Math.max(...expiries) - first.loadedAt - 2_600)).toBeLessThan(50);
    expect(expiries.size).toBeLessThanOrEqual(3);
    expect(reads).toBeGreaterThan(10);
  });
});
