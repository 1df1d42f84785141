import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { CacheBusyError, type ReadScope } from '../../src/cache/index.ts';
import { redisUrl } from '../support/servers.ts';
import { LOGS, type Node, range, startFleet } from './fleet.ts';

/** Watches an item's name, and counts the runs. */
function watchName(node: Node, id: number, key?: string) {
  const counter = { runs: 0 };
  const read = async (scope: ReadScope) => {
    counter.runs++;
    const name = (await node.items.get(id, scope))?.name ?? null;
    return scope.stale ? `${name} (stale)` : name;
  };
  const names = node.client.watch(read, { key });
  return Object.assign(counter, { names, next: async () => (await names.next()).value });
}

describe.each(LOGS)('a watch, with the %s log', (log) => {
  it('runs again only for what it read, and yields only what differs', async () => {
    const fleet = await startFleet(log);
    const [a, b] = [await fleet.join(), await fleet.join()];
    const [seven, unborn] = [watchName(b, 7), watchName(b, 900)];
    expect([await seven.next(), await unborn.next()]).toEqual(['item 7', null]);
    const [renamed, born] = [seven.next(), unborn.next()];

    await a.rename(900, 'new');
    expect(await born).toBe('new');
    expect(seven.runs).toBe(1);
    await a.rename(7, 'item 7');
    await expect.poll(() => seven.runs).toBe(2);
    await a.rename(7, 'renamed');
    expect(await renamed).toBe('renamed');
  });
});

describe('a watch', () => {
  it('notices a write that was applied while its run was in flight', async () => {
    const a = await (await startFleet('mysql')).join();
    const gate = a.holdNextLoad();
    const first = watchName(a, 7, 'shared');
    const old = first.next();
    await gate.reached;
    await a.rename(7, 'renamed');
    const newcomer = watchName(a, 7, 'shared').next();
    gate.open();

    expect(await old).toBe('item 7');
    expect(await newcomer).toBe('renamed');
    expect(await first.next()).toBe('renamed');

    const alone = watchName(a, 8);
    const secondGate = a.holdNextLoad();
    const overlapping = alone.next();
    await secondGate.reached;
    await a.rename(8, 'renamed');
    secondGate.open();
    expect([await overlapping, await alone.next()]).toEqual(['item 8', 'renamed']);
  });

  it('shares its runs by key, and gives a slow consumer only the latest', async () => {
    const a = await (await startFleet('mysql')).join();
    const [quick, slow] = [watchName(a, 7, 'shared'), watchName(a, 7, 'shared')];
    await quick.next();
    await slow.next();
    const changeTo = async (name: string) => {
      await a.rename(7, name);
      expect(await quick.next()).toBe(name);
    };
    for (const name of ['one', 'two', 'three']) await changeTo(name);
    expect(await slow.next()).toBe('three');

    // Back to what the slow one has: that is no news to it.
    for (const name of ['four', 'three']) await changeTo(name);
    const news = slow.next();
    await changeTo('five');
    expect(await news).toBe('five');
    expect([quick.runs, slow.runs]).toEqual([7, 0]);
  });

  it('follows a gap in the log, a reset and an expiry, with Redis cut off', async () => {
    const fleet = await startFleet('mysql');
    const redis = await fleet.proxy(redisUrl());
    const a = await fleet.join({ client: { redis: redis.url, redisTimeoutMs: 50 } });
    const brief = await fleet.join({ ttlMs: 50, jitterMs: 0, version: 'brief' });
    const [seven, eight] = [watchName(a, 7), watchName(brief, 8)];
    await Promise.all([seven.next(), eight.next()]);
    await redis.refuse();

    await fleet.renameBehindItsBack(8, 'after its TTL');
    expect(await eight.next()).toBe('after its TTL');
    await fleet.renameBehindItsBack(7, 'in the gap');
    await fleet.db.query('UPDATE cache_clock SET seq = seq + 2');
    expect(await seven.next()).toBe('in the gap');
    await fleet.renameBehindItsBack(7, 'restored');
    const reset = brief.client.reset();
    expect(await seven.next()).toBe('restored');
    await reset;
  });

  it('runs at a bounded rate under constant writes, and ends on the last', async () => {
    const a = await (await startFleet('mysql')).join();
    const seven = watchName(a, 7);
    const startedAt = performance.now();
    const seen = [await seven.next()];
    const following = (async () => {
      while (seen.at(-1) !== 'item 57') seen.push(await seven.next());
    })();
    for (const n of range(8, 57)) await a.rename(7, `item ${n}`);
    await following;

    const numbers = seen.map((name) => Number(name?.slice(5)));
    expect(numbers).toEqual(numbers.toSorted((x, y) => x - y));
    // Every pause is at least 20 ms, however slow the machine is.
    expect(seven.runs).toBeLessThanOrEqual(1 + (performance.now() - startedAt) / 19);
  });

  it('tries BUSY again, and ends with any other error, a signal or the client', async () => {
    const { client } = await (await startFleet('mysql')).join();
    const outcomes = [new CacheBusyError('busy', 1), 'answer', new Error('bug')];
    const failing = client.watch((scope) => {
      const outcome = outcomes.shift();
      scope.bypassed();
      if (outcome instanceof Error) throw outcome;
      return outcome;
    });
    expect(await failing.next()).toEqual({ done: false, value: 'answer' });
    await expect(failing.next()).rejects.toThrow('bug');
    expect((await failing.next()).done).toBe(true);

    const stop = new AbortController();
    const watches = [{ signal: stop.signal }, {}, {}].map((how) => client.watch(() => 1, how));
    await Promise.all(watches.map((each) => each.next()));
    const ends = Promise.allSettled(watches.map((each) => each.next()));
    stop.abort();
    await watches[1]?.return?.();
    await client.close();
    expect(await ends).toMatchObject([
      { value: { done: true } },
      { value: { done: true } },
      { reason: { code: 'CLOSED' } },
    ]);
  });

  it('lets few of a crowd run at once', async () => {
    const { client } = await (await startFleet('mysql')).join();
    let running = 0;
    let most = 0;
    const read = async () => {
      most = Math.max(most, ++running);
      await sleep(2);
      running--;
    };
    await Promise.all(range(1, 50).map(() => client.watch(read).next()));
    expect(most).toBeLessThanOrEqual(4);
  });

  it("waits for the other groups' turns, and not for their backlogs", async () => {
    const { client } = await (await startFleet('mysql')).join();
    const order: string[] = [];
    const first = (group: string, key: string) =>
      client.watch(() => order.push(key), { group, key }).next();
    const crowd = range(1, 300).map((n) => first(`crowd ${n % 3}`, `list ${n}`));
    await Promise.all([...crowd, first('alone', 'own'), first('joiner', 'list 300')]);
    expect(order.slice(0, 5)).toEqual(['list 1', 'list 2', 'list 3', 'own', 'list 300']);
    expect(order).toHaveLength(301);
  });

  it('says what is wrong with its arguments', async () => {
    const fleet = await startFleet('mysql');
    const { client } = await fleet.join({ client: { member: false } });
    expect(() => client.watch('shop' as never)).toThrow('watch takes a function, but got "shop".');
    expect(() => client.watch(() => 1, { key: 7 as never })).toThrow('key must be a string');
    expect(() => client.watch(() => 1)).toThrow('this one has member: false');
  });
});
