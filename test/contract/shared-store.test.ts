import { describe, expect, it } from 'vitest';
import { MemoryStore } from '../../src/cache/adapters/memory/store.ts';
import { RedisStore } from '../../src/cache/adapters/redis/store.ts';
import { systemClock } from '../../src/cache/adapters/system-clock.ts';
import type { LockOwner, SharedStore } from '../../src/cache/ports.ts';
import { uniquePrefix } from '../support/servers.ts';
import { linkToRedis } from './redis.ts';

const ADAPTERS: Record<string, () => Promise<SharedStore>> = {
  memory: async () => new MemoryStore(systemClock),
  redis: async () => new RedisStore(await linkToRedis(), uniquePrefix()),
};

const entry = (logId: string, seq: number, loadedAt = 1) =>
  JSON.stringify({ logId, seq, mode: 'logical', loadedAt, value: 1 });
const owner = (token: string, seq = 5, logId = 'L', ttlMs = 60_000) => ({
  token,
  stamp: { logId, seq },
  ttlMs,
});

describe.each(Object.entries(ADAPTERS))('the %s store', (_, create) => {
  async function start() {
    const store = await create();
    const key = `${store.prefix}item:7`;
    return {
      store,
      key,
      put: (text: string, by?: LockOwner, ttlMs = Number.POSITIVE_INFINITY) =>
        store.store([{ key, text, ttlMs }], by),
      get: async () => (await store.read([key]))?.[0],
      takes: async (by: LockOwner, minSeq = 5) =>
        (await store.claim([{ key, minSeq }], by))?.[0].locked,
    };
  }

  it('keeps the highest position of each logId', async () => {
    const { store } = await start();
    const raise = (logId: string, seq: number) =>
      store.raiseHighest({ logId, seq, nonce: `n${seq}` });
    expect([await raise('L', 0), await raise('L', 10), await raise('M', 3)]).toEqual([
      null,
      null,
      null,
    ]);
    const highest = { logId: 'L', seq: 10, nonce: 'n10' };
    expect([await raise('L', 9), await raise('L', 11)]).toEqual([highest, highest]);
    expect(await raise('L', 0)).toMatchObject({ seq: 11 });
  });

  it('reads entries in the order asked, until their TTL ends', async () => {
    const { store, key, put, get } = await start();
    await put(entry('L', 1));
    expect(await store.read([`${key}0`, key])).toEqual([null, entry('L', 1)]);
    await put(entry('L', 2), undefined, 20);
    await expect.poll(get).toBeNull();
  });

  it.each([
    ['a lower stamp', entry('L', 9, 7), false],
    ['the same stamp and an earlier load', entry('L', 10, 4), false],
    ['the same stamp and a later load', entry('L', 10, 6), true],
    ['a higher stamp', entry('L', 11, 1), true],
    ['another logId', entry('M', 1), true],
  ])('given an entry with %s, keeps the newer', async (_, text, replaces) => {
    const { put, get } = await start();
    await put(entry('L', 10, 5));
    await put(text);
    expect(await get()).toBe(replaces ? text : entry('L', 10, 5));
  });

  it('drops only an entry that is older than the write, and gives its mode', async () => {
    const { store, key, put, get } = await start();
    await put(entry('L', 10));
    expect(await store.drop([key], { logId: 'L', seq: 10 })).toEqual(['']);
    expect(await store.drop([key, key], { logId: 'L', seq: 11 })).toEqual(['logical', '']);
    await put(entry('M', 99));
    await store.drop([key], { logId: 'L', seq: 11 });
    expect(await get()).toBeNull();
  });

  it('gives a lock to one owner, and shows the entry to the others', async () => {
    const { store, key, put, takes } = await start();
    expect(await takes(owner('a'))).toBe(true);
    await put(entry('L', 1));
    expect(await store.claim([{ key, minSeq: 5 }], owner('b'))).toEqual([
      { locked: false, text: entry('L', 1) },
    ]);
  });

  it.each([
    ['began before a write that the caller must see', owner('a', 4)],
    ['follows another log', owner('a', 9, 'M')],
  ])('takes the lock of a holder that %s', async (_, holder) => {
    const { takes } = await start();
    await takes(holder);
    expect(await takes(owner('b'))).toBe(true);
  });

  it.each([
    ['its lifetime is over', 20],
    ['its holder has stopped renewing it', 60_000],
  ])('frees a lock when %s', async (_, ttlMs) => {
    const { takes } = await start();
    await takes(owner('a', 5, 'L', ttlMs));
    await expect.poll(() => takes(owner('b'))).toBe(true);
  });

  it('keeps a lock that is renewed past its first lifetime', async () => {
    const { store, key, takes } = await start();
    const [holder, other] = [owner('a', 5, 'L', 1_900), `${key}0`];
    await takes(holder);
    await store.claim([{ key: other, minSeq: 5 }], holder);
    const otherHasLapsed = async () => {
      await store.renew([key], holder);
      return (await store.claim([{ key: other, minSeq: 5 }], owner('b')))?.[0].locked;
    };
    await expect.poll(otherHasLapsed).toBe(true);
    expect(await takes(owner('b'))).toBe(false);
  });

  it.each(['release', 'store'] as const)("%s frees the owner's lock alone", async (how) => {
    const { store, key, put, takes } = await start();
    const free = (by: LockOwner) =>
      how === 'store' ? put(entry('L', 5), by) : store.release([key], by);
    await takes(owner('a'));
    await free(owner('b'));
    expect(await takes(owner('c'))).toBe(false);
    await free(owner('a'));
    expect(await takes(owner('c'))).toBe(true);
  });
});
