import { Redis } from 'ioredis';
import { afterAll, describe, expect, it } from 'vitest';
import {
  appendRecord,
  pruneLog,
  readLog,
  readRoster,
  renewMember,
  rotateLogId,
} from '../../src/cache/adapters/redis/log-scripts.ts';
import {
  claimLock,
  dropEntry,
  releaseLock,
  renewLock,
  storeEntry,
} from '../../src/cache/adapters/redis/store-scripts.ts';
import { redisUrl, uniquePrefix } from '../support/servers.ts';

const redis = new Redis(redisUrl());
afterAll(() => redis.disconnect());

const newKeys = () => ['a', 'b'].map((name) => uniquePrefix() + name) as [string, string];
const entry = (logId: string, seq: number, loadedAt = 1) =>
  JSON.stringify({ logId, seq, mode: 'logical', loadedAt, value: 1 });

describe('the scripts of the Redis tier', () => {
  it('claim takes a free lock, returns the entry, and leaves a useful holder alone', async () => {
    const keys = newKeys();
    expect(await claimLock.run(redis, keys, 'one L 5 9000', 9_000, 'L', 5)).toEqual([1, null]);
    await redis.set(keys[0], 'text');
    expect(await claimLock.run(redis, keys, 'two L 6 9000', 9_000, 'L', 5)).toEqual([0, 'text']);
    expect(await redis.get(keys[1])).toBe('one L 5 9000');
  });

  it.each([
    ['began before a write that the caller needs', 'one L 4 9000', 9_000],
    ['follows another log', 'one M 9 9000', 9_000],
    ['has stopped renewing', 'one L 5 9000', 6_900],
  ])('claim takes the lock of a holder that %s', async (_, holder, leftMs) => {
    const keys = newKeys();
    await redis.set(keys[1], holder, 'PX', leftMs);
    expect(await claimLock.run(redis, keys, 'two L 5 9000', 9_000, 'L', 5)).toEqual([1, null]);
  });

  it('renew and release work for the owner alone', async () => {
    const [lock] = newKeys();
    await redis.set(lock, 'mine', 'PX', 60_000);
    expect(await renewLock.run(redis, [lock], 'theirs', 900_000)).toBe(0);
    expect(await releaseLock.run(redis, [lock], 'theirs')).toBe(0);
    expect(await renewLock.run(redis, [lock], 'mine', 600_000)).toBe(1);
    expect(await redis.pttl(lock)).toBeGreaterThan(60_000);
    expect(await releaseLock.run(redis, [lock], 'mine')).toBe(1);
    expect(await renewLock.run(redis, [lock], 'mine', 600_000)).toBe(0);
  });

  it.each([
    ['a lower stamp', entry('L', 9, 7), 0],
    ['the same stamp and an earlier load', entry('L', 10, 4), 0],
    ['the same stamp and load', entry('L', 10, 5), 1],
    ['a higher stamp', entry('L', 11, 1), 1],
    ['another logId', entry('M', 1), 1],
  ])('store, given %s, returns %s', async (_, text, stored) => {
    const keys = newKeys();
    await redis.mset(keys[0], entry('L', 10, 5), keys[1], 'mine');
    expect(await storeEntry.run(redis, keys, text, 9_000, 'mine')).toBe(stored);
    expect(await redis.mget(keys)).toEqual([stored ? text : entry('L', 10, 5), null]);
  });

  it("store leaves another's lock", async () => {
    const keys = newKeys();
    await redis.set(keys[1], 'theirs');
    await storeEntry.run(redis, keys, entry('L', 1), 0, 'mine');
    expect([await redis.get(keys[1]), await redis.pttl(keys[0])]).toEqual(['theirs', -1]);
  });

  it('drop deletes only what is older than the write, and says how it was kept', async () => {
    const [key] = newKeys();
    await redis.set(key, entry('L', 10));
    expect([await dropEntry.run(redis, [key], 'L', 10), await redis.exists(key)]).toEqual(['', 1]);
    expect([await dropEntry.run(redis, [key], 'L', 11), await redis.exists(key)]).toEqual([
      'logical',
      0,
    ]);
    expect(await dropEntry.run(redis, [key], 'L', 11)).toBe('');
  });
});

describe('the scripts of the Redis log', () => {
  it('number and chain the records, and start over on a rotation of the present logId', async () => {
    const keys = newKeys();
    expect(await appendRecord.run(redis, keys, 'L', 'n1', '["a"]')).toEqual(['L', 1, 'L']);
    expect(await appendRecord.run(redis, keys, 'x', 'n2', '["b"]')).toEqual(['L', 2, 'n1']);
    await rotateLogId.run(redis, keys, 'x', 'long gone');
    expect(await readLog.run(redis, keys, 'x', 1, 10)).toMatchObject([
      'L',
      '2',
      'n2',
      [['2-0', expect.arrayContaining(['n1 n2', '["b"]'])]],
    ]);
    await rotateLogId.run(redis, keys, 'M', 'L');
    expect(await readLog.run(redis, keys, 'x', 0, 10)).toEqual(['M', '0', 'M', []]);
  });

  it('list the members, as complete only once the logId is a lease old', async () => {
    const keys = newKeys();
    await renewMember.run(redis, keys, 'L', 'a', 'A');
    await redis.hset(keys[0], 'member:dead', '1 D', 'drawnAt', Date.now() + 60_000);
    expect(await readRoster.run(redis, keys, 'x')).toEqual([0, [['A', expect.any(Number)]]]);
    await redis.hset(keys[0], 'drawnAt', 0);
    expect((await readRoster.run(redis, keys, 'x'))[0]).toBe(1);
  });

  it('prune dead members and old records, but never the newest', async () => {
    const keys = newKeys();
    await readLog.run(redis, keys, 'L', 0, 1);
    await redis.hset(keys[0], 'member:dead', '1 D');
    const add = (seq: number, at: number) =>
      redis.xadd(keys[1], `${seq}-0`, 'nonces', '', 'names', '', 'at', at);
    for (const seq of [1, 2, 3]) await add(seq, 0);
    expect(await pruneLog.run(redis, keys, 'x', 10)).toBe(2);
    for (const seq of [4, 5]) await add(seq, Date.now());
    expect(await pruneLog.run(redis, keys, 'x', 10)).toBe(1);
    expect(await redis.hexists(keys[0], 'member:dead')).toBe(0);
  });
});
