import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { systemClock } from '../../src/cache/adapters/system-clock.ts';
import { type Fleet, gate, LOGS, range, startFleet } from './fleet.ts';

/** An instance whose scan of the ids can be held, with the ids in hand. */
async function joinFiltered(fleet: Fleet, options = {}, firstScan?: ReturnType<typeof gate>) {
  const scans = { count: 0, gate: firstScan };
  const node = await fleet.join({
    ...options,
    bloom: {
      count: async () => 200,
      async *keys() {
        const [rows] = await fleet.db.query('SELECT id FROM items');
        await scans.gate?.pass();
        scans.count++;
        yield (rows as { id: number }[]).map(({ id }) => id);
      },
    },
  });
  const untilReady = () => expect.poll(() => node.counts()?.bloomReady).toBe(true);
  if (!firstScan) await untilReady();
  return { ...node, scans, untilReady };
}

describe.each(LOGS)('the Bloom filter, with the %s log', (log) => {
  it('keeps unknown ids, and those of deleted items, from the source and from Redis', async () => {
    const fleet = await startFleet(log);
    await (await fleet.join()).remove(range(101, 200));
    const a = await joinFiltered(fleet);
    expect(await a.items.getMany(range(101, 1_100))).toEqual(Array(1_000).fill(null));
    expect(fleet.loads.flat().length).toBeLessThanOrEqual(30);
    expect(a.counts()?.bloomRejections).toBeGreaterThanOrEqual(970);
    expect(await a.items.getMany(range(1, 100))).not.toContain(null);
  });

  it('learns of an item that another instance creates', async () => {
    const fleet = await startFleet(log);
    const [a, b] = [await joinFiltered(fleet), await fleet.join()];
    expect(await a.nameOf(999)).toBeNull();
    await b.rename(999, 'new');
    expect([await a.nameOf(999), a.scans.count]).toEqual(['new', 1]);
  });

  it('lets everything pass until it is built, and learns what is created meanwhile', async () => {
    const fleet = await startFleet(log);
    const scan = gate();
    const [a, b] = [await joinFiltered(fleet, {}, scan), await fleet.join()];
    await scan.reached;
    await a.items.get(998);
    expect(fleet.loads).toEqual([[998]]);
    await b.rename(999, 'new');
    scan.open();
    await a.untilReady();
    expect(await a.nameOf(999)).toBe('new');
  });

  it('is void once the whole cache is named, even if a build was under way', async () => {
    const fleet = await startFleet(log);
    const a = await joinFiltered(fleet);
    const scan = gate();
    a.scans.gate = scan;
    await a.client.invalidate({ caches: ['item'] });
    await scan.reached;
    await fleet.db.query("INSERT INTO items VALUES (998, 'imported'), (999, 'imported')");
    await a.client.invalidate({ caches: ['item'] });
    expect(await a.nameOf(998)).toBe('imported');

    scan.open();
    await a.untilReady();
    expect([await a.nameOf(999), a.scans.count]).toEqual(['imported', 3]);
  });
});

describe('the Bloom filter', () => {
  it('does not hide a key that was announced only by its tag', async () => {
    const fleet = await startFleet('mysql');
    const a = await joinFiltered(fleet, { tags: () => ['all'] });
    await fleet.renameBehindItsBack(999, 'new');
    await a.client.invalidate({ tags: ['all'] });
    expect(await a.nameOf(999)).toBe('new');
  });

  it('is rebuilt once a TTL, and so finds what was created behind its back', async () => {
    const fleet = await startFleet('mysql');
    const a = await joinFiltered(fleet, { ttlMs: 200 });
    await fleet.renameBehindItsBack(999, 'new');
    await expect.poll(() => a.nameOf(999)).toBe('new');
  });

  it('reports a build that fails, and hides nothing', async () => {
    const fleet = await startFleet('mysql');
    const failure = gate();
    const count = () => failure.pass().then(() => 'many' as never);
    const a = await fleet.join({ bloom: { count, async *keys() {} } });
    const errors: unknown[] = [];
    a.client.on('backgroundError', ({ error }) => errors.push(Object(error).message));
    failure.open();
    await expect
      .poll(() => errors[0])
      .toBe('Cache "item": bloom.count must resolve to a number, but gave "many".');
    expect(await a.nameOf(7)).toBe('item 7');
  });
});

describe("the timer of a filter's next build, which holds the whole client in memory,", () => {
  const ttlMs = 7_654_321;

  /** The cancel function of each timer that was set for a TTL. */
  function watchTimers() {
    const { after } = systemClock;
    const pending = new Set<() => void>();
    const spy = vi.spyOn(systemClock, 'after').mockImplementation((delayMs, call) => {
      const cancel = after(delayMs, call);
      if (delayMs === ttlMs) pending.add(cancel);
      return () => {
        pending.delete(cancel);
        cancel();
      };
    });
    onTestFinished(() => spy.mockRestore());
    return pending;
  }

  it('is cancelled when the client closes', async () => {
    const pending = watchTimers();
    const a = await joinFiltered(await startFleet('mysql'), { ttlMs });
    expect(pending.size).toBe(1);
    await a.client.close();
    expect(pending.size).toBe(0);
  });

  it('is not set by a build that ends after that', async () => {
    const pending = watchTimers();
    const end = gate();
    const a = await (await startFleet('mysql')).join({
      ttlMs,
      bloom: {
        count: async () => 1,
        async *keys() {
          yield [1];
          await end.pass();
        },
      },
    });
    await end.reached;
    await a.client.close();
    end.open();
    await expect.poll(() => a.counts()?.bloomReady).toBe(true);
    expect(pending.size).toBe(0);
  });
});
