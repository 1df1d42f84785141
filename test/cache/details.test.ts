import { describe, expect, it, onTestFinished } from 'vitest';
import { CacheClient, type Changes } from '../../src/cache/index.ts';
import { LOGS, startFleet } from './fleet.ts';

const byId = {
  tags: () => ['items'],
  affectedBy: (id: number, _: unknown, detail: unknown) => (detail as { id: number }).id === id,
};

describe.each(LOGS)('with the %s log', (log) => {
  it('keeps what a detail does not affect, in the LRU, in Redis and in receipts', async () => {
    const fleet = await startFleet(log);
    const [a, b] = [await fleet.join(byId), await fleet.join(byId)];
    await a.untilLease();
    const receipts = [];
    for (const id of [1, 2]) {
      const scope = a.client.scope();
      await a.items.get(id, scope);
      receipts.push(scope.receipt());
    }

    await fleet.renameBehindItsBack(2, 'new');
    await b.client.write(async (changes) => changes.tags(['items'], { id: 2 }));

    await expect.poll(() => receipts.map((each) => each?.holds())).toEqual([true, false]);
    for (const node of [b, a]) {
      expect([await node.nameOf(1), await node.nameOf(2)]).toEqual(['item 1', 'new']);
    }
    expect(fleet.loads).toEqual([[1], [2], [2]]);
  });
});

describe('a value is loaded again', () => {
  const other = { id: 2 };

  async function isReloadedAfter(...writes: ((changes: Changes, cache: never) => void)[]) {
    const client = CacheClient.memory();
    onTestFinished(() => client.close());
    let loads = 0;
    const cache = client.define<number, number>({
      name: 'item',
      tags: byId.tags,
      affectedBy: (id, _, detail) => Object(detail).id.valueOf() === id,
      load: async () => new Map([[1, ++loads]]),
    });
    await cache.get(1);
    for (const write of writes) await client.write(async (to) => write(to, cache as never));
    return (await cache.get(1)) === 2;
  }
  const harmless = (to: Changes) => to.tags(['items'], other);

  it('not after writes that are about others', async () => {
    expect(await isReloadedAfter(harmless, (to) => to.tags(['else']), harmless)).toBe(false);
  });

  it.each<[string, (changes: Changes, cache: never) => void]>([
    ['its tag has no detail', (to) => to.tags(['items'])],
    ['only another tag has one', (to) => [to.tags(['else'], other), to.tags(['items'])]],
    ['its tag is also named without', (to) => [harmless(to), to.tags(['items'])]],
    ['a second detail affects it', (to) => [harmless(to), to.tags(['items'], { id: 1 })]],
    ['its key is named too', (to, cache) => [harmless(to), to.keys(cache, [1 as never])]],
    ['affectedBy throws', (to) => to.tags(['items'], {})],
    ['the detail is too large', (to) => to.tags(['items'], { ...other, more: 'x'.repeat(20_000) })],
  ])('if among such writes %s', async (_, write) => {
    expect(await isReloadedAfter(harmless, write, harmless)).toBe(true);
  });
});

it('asks a value about the details of its own tags, but not of those of what it read', async () => {
  const client = CacheClient.memory();
  onTestFinished(() => client.close());
  let price = 1;
  const prices = client.define({
    name: 'price',
    tags: () => ['prices'],
    load: async () => new Map([[1, price]]),
  });
  const totals = client.define<number, number>({
    ...byId,
    name: 'total',
    load: async () => new Map([[1, await prices.get(1)]]),
  });
  await totals.get(1);
  await client.write(async (to) => to.tags(['items'], { id: 2 }));
  expect(totals.peek(1)).toBe(1);
  price = 2;
  await client.write(async (to) => to.tags(['prices'], { currency: 'EUR' }));
  expect(await totals.get(1)).toBe(2);
});

it('lets a receipt judge details by the part of a value that was used', async () => {
  const client = CacheClient.memory();
  onTestFinished(() => client.close());
  const lists = client.define<string, number[]>({
    name: 'list',
    tags: () => ['items'],
    affectedBy: () => true,
    load: async () => new Map([['all', [1, 2, 3]]]),
  });
  await lists.get('all');
  /** Each id is a read that uses only that item, and `whole` one that uses all. */
  async function receiptOf(...reads: (number | 'whole')[]) {
    const scope = client.scope();
    for (const id of reads) {
      const list = (await lists.get('all', scope)) as number[];
      if (id !== 'whole') scope.usedPart(list, (detail) => Object(detail).id === id);
    }
    return scope.receipt();
  }
  const receipts = await Promise.all(
    [[1], [2], [2, 1], ['whole', 1] as const].map((reads) => receiptOf(...reads)),
  );
  const holding = () => receipts.map((each) => each?.holds());

  await client.write(async (to) => to.tags(['items'], { id: 2 }));
  expect(holding()).toEqual([true, false, false, false]);
  await client.write(async (to) => to.tags(['items']));
  expect(holding()).toEqual([false, false, false, false]);
});

it('refuses a detail that is not an object', async () => {
  const client = CacheClient.memory();
  onTestFinished(() => client.close());
  await expect(client.write(async (to) => to.tags(['items'], [1]))).rejects.toThrow(
    'a detail must be an object',
  );
});
