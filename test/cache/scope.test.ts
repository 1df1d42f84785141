import { describe, expect, it } from 'vitest';
import type { Receipt } from '../../src/cache/index.ts';
import { type Node, startFleet, untilPast } from './fleet.ts';

async function receiptFor(node: Node, ids: number[]) {
  const scope = node.client.scope();
  await node.items.getMany(ids, scope);
  await node.untilLease();
  return scope.receipt() as Receipt;
}

describe('a read scope', () => {
  it('collects the names, the farthest tier, the earliest expiry and a trace', async () => {
    const fleet = await startFleet('mysql');
    const [a, b] = [await fleet.join(), await fleet.join()];
    await a.items.get(1);
    await b.items.get(2);
    const scope = a.client.scope({ trace: true });
    const tiers = [scope.tier];
    for (const id of [1, 2, 999, 1]) {
      await a.items.get(id, scope);
      tiers.push(scope.tier);
    }
    expect(tiers).toEqual([undefined, 'lru', 'redis', 'source', 'source']);
    expect(scope.names).toEqual(['item:1', 'item:2', 'item:999']);
    expect(new Date(scope.expiresAt)).toEqual((await a.items.inspect(999)).local?.expiresAt);
    expect(scope.trace?.[1]).toEqual({
      key: 'item:2',
      tier: 'redis',
      strategy: 'mutex',
      ageMs: expect.any(Number),
    });
  });

  it('gives no receipt for a request that went round the cache', async () => {
    const scope = (await (await startFleet('mysql')).join()).client.scope();
    scope.bypassed();
    expect([scope.receipt(), scope.tier]).toEqual([undefined, 'source']);
  });
});

describe('a receipt', () => {
  it('ends at the earliest time that the request gave', async () => {
    const node = await (await startFleet('mysql')).join();
    await node.untilLease();
    const scope = node.client.scope();
    const now = Date.now();
    scope.expireBy(now + 60_000);
    expect(scope.receipt()?.holds()).toBe(true);
    scope.expireBy(now);
    scope.expireBy(now + 30_000);
    expect([scope.expiresAt, scope.receipt()?.holds()]).toEqual([now, false]);
  });

  it('holds until a write names something that was read', async () => {
    const fleet = await startFleet('mysql');
    const [a, b] = [await fleet.join({ tags: (id) => [`tag ${id}`] }), await fleet.join()];
    const receipts = [
      await receiptFor(a, [1, 2]),
      await receiptFor(a, [3]),
      await receiptFor(a, [4]),
    ];
    await b.rename(2, 'new');
    await b.client.invalidate({ tags: ['tag 3'] });
    await expect.poll(() => receipts.map((each) => each.holds())).toEqual([false, false, true]);
  });

  it('is stamped when the request began, so a write during the request voids it', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join();
    const scope = a.client.scope();
    await a.items.get(1, scope);
    await a.rename(1, 'new');
    await a.items.get(2, scope);
    expect(scope.receipt()?.holds()).toBe(false);
  });

  it('covers an id that the Bloom filter turned away', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({ bloom: { count: async () => 0, async *keys() {} } });
    await expect.poll(() => a.counts()?.bloomReady).toBe(true);
    const receipt = await receiptFor(a, [999]);
    expect([receipt.holds(), fleet.loads]).toEqual([true, []]);
    await a.rename(999, 'new');
    expect(receipt.holds()).toBe(false);
  });

  it('ends with the shortest-lived entry, and is suspended while the instance holds no lease', async () => {
    const fleet = await startFleet('mysql');
    const proxy = await fleet.proxy(fleet.url);
    const a = await fleet.join({ nullTtlMs: 50, mysqlUrl: proxy.url });
    const [brief, lasting] = [await receiptFor(a, [1, 999]), await receiptFor(a, [1])];
    await untilPast(new Date(Date.now() + 75));
    expect(brief.holds()).toBe(false);
    proxy.refuse();
    await a.untilLease(false);
    expect(lasting.holds()).toBe(false);
    await proxy.restore();
    await expect.poll(() => lasting.holds()).toBe(true);
  });

  it('passes its uses on, so that its keys run hot', async () => {
    const a = await (await startFleet('mysql')).join({ strategy: 'auto' });
    const receipt = await receiptFor(a, [7]);
    for (let i = 0; i < 100; i++) receipt.holds();
    expect((await a.items.inspect(7)).strategy).toBe('logical');
  });
});
