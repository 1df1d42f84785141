import { runInNewContext } from 'node:vm';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { CacheClient } from '../../src/cache/index.ts';

// With every timer stopped, any wait would hang the test.
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function start() {
  const client = CacheClient.memory();
  let loads = 0;
  const counts = client.define({
    name: 'count',
    ttlMs: 60_000,
    jitterMs: 0,
    batch: true,
    proven: true,
    async load(keys: number[], { proof }) {
      proof.accepts([]);
      loads++;
      return new Map(keys.map((key) => [key, loads]));
    },
  });
  return { client, counts };
}

it('caches, invalidates, commits, resets and closes without a timer', async () => {
  const { client, counts } = start();
  expect([await counts.get(1), await counts.get(1), counts.peek(1)]).toEqual([1, 1, 1]);
  await counts.invalidate([1]);
  expect(await counts.get(1)).toBe(2);

  const statements: string[] = [];
  await client.write(async (changes) => {
    changes.keys(counts, [1]);
    await changes.commit(async (sql) => statements.push(sql));
  });
  expect([await counts.get(1), statements]).toEqual([3, ['COMMIT']]);
  await client.sync();
  await client.reset();
  expect(await counts.get(1)).toBe(4);
  expect(await client.status()).toMatchObject({ members: [{}], redis: null });
  await client.close();
  await expect(counts.get(1)).rejects.toMatchObject({ code: 'CLOSED' });
  expect(vi.getTimerCount()).toBe(0);
});

it('follows a fake clock that was installed after the import', async () => {
  const { counts } = start();
  await counts.get(1);
  vi.advanceTimersByTime(59_999);
  expect(counts.peek(1)).toBe(1);
  vi.advanceTimersByTime(1);
  expect(await counts.get(1)).toBe(2);
});

it("takes another realm's Map from a loader, and its Date, Map and Set as values", async () => {
  const make = '({ at: new Date(7), map: new Map([[1, new Set([2n])]]) })';
  const load = async () => runInNewContext(`new Map([[1, ${make}]])`);
  expect(await CacheClient.memory().define({ name: 'foreign', load }).get(1)).toEqual({
    at: new Date(7),
    map: new Map([[1, new Set([2n])]]),
  });
});
