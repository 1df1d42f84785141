/** Loads that read caches, and loads that read the async context. */
import { AsyncLocalStorage } from 'node:async_hooks';
import { describe, expect, it, onTestFinished } from 'vitest';
import { type Cache, CacheClient, type ReadScope } from '../../src/cache/index.ts';
import { gate, LOGS, range, startFleet, untilPast } from './fleet.ts';

function inMemory() {
  const client = CacheClient.memory();
  onTestFinished(() => client.close());
  return client;
}

const each = async <K, V>(keys: K[], load: (key: K) => Promise<V> | V) =>
  new Map(await Promise.all(keys.map(async (key) => [key, await load(key)] as const)));

describe('a load that reads a cache', () => {
  it('finishes though such loads hold every slot, and shares the inner loads', async () => {
    const { client } = await (await startFleet('mysql')).join();
    let inner = 0;
    const outer = (i: number) =>
      client.getOrSet(`outer ${i}`, () => client.getOrSet(`inner ${i % 150}`, () => ++inner));
    expect(new Set(await Promise.all(range(1, 300).map(outer))).size).toBe(150);
    expect(inner).toBe(150);
  });

  it.each([
    [
      'one by one',
      false,
      (cache: Cache<number, number>) => range(1, 60).map((id) => cache.get(id)),
    ],
    ['in one batch', false, (cache: Cache<number, number>) => [cache.getMany(range(1, 60))]],
    [
      'in one tick',
      true,
      (cache: Cache<number, number>) => range(1, 60).map((id) => cache.get(id)),
    ],
  ])('finishes when each key reads its parent, asked %s', async (_, batch, read) => {
    const { client } = await (await startFleet('mysql')).join();
    const depths: Cache<number, number> = client.define({
      name: 'depth',
      batch,
      load: (ids: number[]) =>
        each(ids, async (id) => 1 + Number(id > 1 && (await depths.get(id - 1)))),
    });
    expect((await Promise.all(read(depths))).flat()).toEqual(range(1, 60));
  });

  it('takes its slot back before it goes on', async () => {
    const client = inMemory();
    const config = gate();
    let [atSource, most] = [0, 0];
    const items = client.define({
      name: 'item',
      loadConcurrency: 3,
      async load(ids: number[]) {
        await client.getOrSet('config', config.pass);
        most = Math.max(most, ++atSource);
        await new Promise(setImmediate);
        atSource--;
        return each(ids, (id) => id);
      },
    });
    const read = Promise.all(range(1, 30).map((id) => items.get(id)));
    await expect.poll(() => client.stats().caches.item?.loads).toBe(30);
    config.open();
    expect([await read, most]).toEqual([range(1, 30), 3]);
  });

  it('finishes when two instances each hold a lock that the other needs', async () => {
    const fleet = await startFleet('mysql');
    const held = [gate(), gate()];
    const reads = held.map(async ({ pass }, i) => {
      const cache: Cache<number, number> = (await fleet.join()).client.define({
        name: 'pair',
        lockWaitMs: 50,
        async load(ids: number[]) {
          await pass();
          return each(ids, async (id) => (id < 10 ? id : await cache.get(id - 10)));
        },
      });
      return cache.getMany([i, 11 - i]);
    });
    await Promise.all(held.map(({ reached }) => reached));
    for (const { open } of held) open();
    expect(await Promise.all(reads)).toEqual([
      [0, 1],
      [1, 0],
    ]);
  });

  it('gets an error that names a true cycle, wherever it is entered', async () => {
    const { client } = await (await startFleet('mysql')).join();
    const a = (): Promise<unknown> => client.getOrSet('a', b);
    const b = (): Promise<unknown> => client.getOrSet('b', a);
    await expect(a()).rejects.toThrow('form a cycle: getOrSet:a -> getOrSet:b -> getOrSet:a.');
    const errors = await Promise.all([a(), b()].map((read) => read.catch(String)));
    expect(errors).toEqual(errors.map(() => expect.stringContaining('form a cycle')));
  });
});

describe('a loader that takes its tenant from the async context', () => {
  async function start(options = {}) {
    const tenant = new AsyncLocalStorage<string>();
    onTestFinished(() => tenant.disable());
    const client = inMemory();
    const loaded: string[] = [];
    const rows = client.define({
      name: 'row',
      strategy: 'logical',
      ttlMs: 20,
      load: (keys: string[]) => each(keys, (key) => loaded.push(`${key} as ${tenant.getStore()}`)),
      ...options,
    });
    const readBoth = () =>
      Promise.all(['a', 'b'].map((name) => tenant.run(name, () => rows.get(`${name}:1`))));
    await readBoth();
    return { tenant, client, rows, loaded, readBoth };
  }

  it('rebuilds each key as the request that asked for it', async () => {
    const { rows, loaded, readBoth } = await start({ rebuildConcurrency: 1, loadConcurrency: 1 });
    await untilPast(new Date(Number((await rows.inspect('b:1')).local?.refreshAt) + 10));
    await readBoth();
    await expect.poll(() => loaded).toEqual(['a:1 as a', 'b:1 as b', 'a:1 as a', 'b:1 as b']);
  });

  it('never loads as the writer', async () => {
    const { tenant, rows, loaded } = await start({ ttlMs: 60_000 });
    for (const _ of range(1, 2)) {
      const before = loaded.length;
      await tenant.run('admin', () => rows.invalidate(['b:1', 'c:1']));
      await expect.poll(() => loaded.slice(before)).toEqual(['b:1 as b']);
      await expect.poll(async () => (await rows.inspect('b:1')).local?.valid).toBe(true);
    }
  });

  it('runs a watch again as its watcher', async () => {
    const { tenant, client, rows, loaded } = await start({ strategy: 'mutex', ttlMs: 60_000 });
    const watch = tenant.run('b', () => client.watch((scope) => rows.get('b:1', scope)));
    await watch.next();
    const next = watch.next();
    await tenant.run('admin', () => rows.invalidate(['b:1']));
    await next;
    expect(loaded.slice(2)).toEqual(['b:1 as b']);
  });
});

describe.each(LOGS)('a tracked value, with the %s log', (log) => {
  it('is outdated by what it read, at any depth, in both tiers and on every instance', async () => {
    const fleet = await startFleet(log);
    let computed = 0;
    async function join() {
      const node = await fleet.join();
      const titles = node.client.define({
        name: 'title',
        tracked: true,
        load: (ids: number[], scope) =>
          each(ids, async (id) => `${(await node.items.get(id, scope))?.name}!`),
      });
      function compute(scope: ReadScope) {
        computed++;
        return titles.get(7, scope);
      }
      const page = (scope?: ReadScope) =>
        node.client.getOrSet('page', compute, { tracked: true, scope });
      return { ...node, page };
    }
    const [a, b] = [await join(), await join()];
    const scope = b.client.scope();
    expect([await a.page(), await b.page(scope), scope.tier]).toEqual([
      'item 7!',
      'item 7!',
      'redis',
    ]);
    await a.rename(8, 'unrelated');
    expect([await b.page(), scope.receipt()?.holds(), computed]).toEqual(['item 7!', true, 1]);

    await a.rename(7, 'new');
    expect(scope.receipt()?.holds()).toBe(false);
    const late = await join();
    expect([await late.page(), await a.page(), await b.page()]).toEqual(['new!', 'new!', 'new!']);
    expect(computed).toBe(2);
  });

  it('is not handed to a reader that began after a write to what it read', async () => {
    const a = await (await startFleet(log)).join();
    const slow = gate();
    async function compute(scope: ReadScope) {
      const name = (await a.items.get(7, scope))?.name;
      await slow.pass();
      return name;
    }
    const early = a.client.getOrSet('page', compute, { tracked: true });
    await slow.reached;
    await a.rename(7, 'new');
    const late = a.client.getOrSet('page', compute, { tracked: true });
    slow.open();
    expect([await early, await late]).toEqual(['item 7', 'new']);
  });
});

describe('a tracked value', () => {
  it('is not taken from a call that did not track', async () => {
    const client = inMemory();
    await client.getOrSet('page', () => 'untracked');
    expect(await client.getOrSet('page', () => 'tracked', { tracked: true })).toBe('tracked');
  });

  it('is not kept if it bypassed the cache, and expires with what it read', async () => {
    const client = inMemory();
    const [bypassing, brief] = [client.scope(), client.scope()];
    let runs = 0;
    function direct(scope: ReadScope) {
      scope.bypassed();
      return ++runs;
    }
    await client.getOrSet('direct', direct, { tracked: true, scope: bypassing });
    expect(await client.getOrSet('direct', direct, { tracked: true })).toBe(2);
    expect(bypassing.receipt()).toBeUndefined();

    const inner = (scope: ReadScope) => client.getOrSet('in', () => 1, { ttlMs: 5_000, scope });
    await client.getOrSet('out', inner, { tracked: true, scope: brief });
    expect(brief.expiresAt).toBeLessThan(Date.now() + 7_000);
  });
});

describe('batch', () => {
  it('lets the reads of one tick share loads of at most maxBatchSize keys', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({ batch: true, maxBatchSize: 1_000 });
    const bad = a.items.get({} as never).catch(({ code }) => code);
    const names = await Promise.all(range(1, 1_500).map(a.nameOf));
    expect(fleet.loads.map((keys) => keys.length)).toEqual([1_000, 500]);
    expect([names[199], names[200], await bad]).toEqual(['item 200', null, 'INVALID_ARGUMENT']);
  });
});
