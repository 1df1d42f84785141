/** Loads that read caches, and loads that read the async context. */
import { AsyncLocalStorage } from 'node:async_hooks';
import { describe, expect, it, onTestFinished } from 'vitest';
import { type Cache, CacheClient, type ReadScope } from '../../src/cache/index.ts';
import { gate, LOGS, range, startFleet } from './fleet.ts';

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
      batch: false,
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

describe('a load', () => {
  it('never sees the transaction of the request that asks for it', async () => {
    const { client, pool } = await (await startFleet('mysql')).join();
    const transaction = new AsyncLocalStorage<typeof pool>();
    onTestFinished(() => transaction.disable());
    async function select() {
      const [rows] = await (transaction.getStore() ?? pool).query(
        'SELECT name FROM items WHERE id = 7',
      );
      return rows[0].name;
    }
    const caches = [{}, { leaf: true }, { batch: false }].map((options, i) =>
      client.define({ name: `name${i}`, load: (ids: number[]) => each(ids, select), ...options }),
    );
    const read = () =>
      Promise.all([client.getOrSet('name', select), ...caches.map((cache) => cache.get(7))]);

    const connection = await pool.getConnection();
    await connection.query("BEGIN; UPDATE items SET name = 'uncommitted' WHERE id = 7");
    await transaction.run(connection as never, read);
    await connection.rollback();
    connection.release();
    expect(await read()).toEqual(Array(4).fill('item 7'));
  });

  it('sees neither the reader nor the writer when it rebuilds, while a watch sees its watcher', async () => {
    const request = new AsyncLocalStorage<string>();
    onTestFinished(() => request.disable());
    const client = inMemory();
    const seen: unknown[] = [];
    const rows = client.define({
      name: 'row',
      strategy: 'logical',
      load: (keys: string[]) => each(keys, () => seen.push(request.getStore())),
    });
    const watch = request.run('reader', () =>
      client.watch(async () => [await rows.get('a'), request.getStore()]),
    );
    await watch.next();
    const next = watch.next();
    await request.run('writer', () => rows.invalidate(['a']));
    expect([(await next).value, seen]).toEqual([
      [2, 'reader'],
      [undefined, undefined],
    ]);
  });
});

describe.each(LOGS)('a value that read others, with the %s log', (log) => {
  it('is outdated by what it read, at any depth, in both tiers and on every instance', async () => {
    const fleet = await startFleet(log);
    let computed = 0;
    async function join() {
      const node = await fleet.join();
      const titles = node.client.define({
        name: 'title',
        load: (ids: number[]) => each(ids, async (id) => `${(await node.items.get(id))?.name}!`),
      });
      function compute() {
        computed++;
        return titles.get(7);
      }
      const page = (scope?: ReadScope) => node.client.getOrSet('page', compute, { scope });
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
    async function compute() {
      const name = (await a.items.get(7))?.name;
      await slow.pass();
      return name;
    }
    const early = a.client.getOrSet('page', compute);
    await slow.reached;
    await a.rename(7, 'new');
    const late = a.client.getOrSet('page', compute);
    slow.open();
    expect([await early, await late]).toEqual(['item 7', 'new']);
  });
});

describe('a value that read others', () => {
  it('is not kept if one of them belongs to another client', async () => {
    const [ours, theirs] = [inMemory(), inMemory()];
    let price = 1;
    const total = () => ours.getOrSet('total', () => theirs.getOrSet('price', () => price));
    await total();
    price = 2;
    await theirs.invalidate({ keys: ['price'] });
    expect(await total()).toBe(2);
  });

  it('is loaded in small batches, since each key depends on all that its load read', async () => {
    const client = inMemory();
    const inner = client.define({ name: 'inner', load: (ids: number[]) => each(ids, (id) => id) });
    const sizes: number[] = [];
    const outer = client.define({
      name: 'outer',
      async load(ids: number[]) {
        sizes.push(ids.length);
        return new Map((await inner.getMany(ids)).map((id) => [id as number, id]));
      },
    });
    for (const _ of [1, 2, 3]) expect(await outer.getMany(range(1, 250))).toEqual(range(1, 250));
    expect(sizes).toEqual([250, 100, 100, 50]);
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
    const a = await fleet.join({ maxBatchSize: 1_000 });
    const bad = a.items.get({} as never).catch(({ code }) => code);
    const names = await Promise.all(range(1, 1_500).map(a.nameOf));
    expect(fleet.loads.map((keys) => keys.length)).toEqual([1_000, 500]);
    expect([names[199], names[200], await bad]).toEqual(['item 200', null, 'INVALID_ARGUMENT']);
  });
});
