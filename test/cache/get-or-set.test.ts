import { describe, expect, it } from 'vitest';
import { gate, startFleet } from './fleet.ts';

async function startTwo() {
  const fleet = await startFleet('mysql');
  return [(await fleet.join()).client, (await fleet.join()).client];
}

describe('a result', () => {
  it("depends on the reader's tags as well as those that it was computed with", async () => {
    const [a, b] = await startTwo();
    let runs = 0;
    const read = (client: typeof a, ...tags: string[]) =>
      client.getOrSet('k', () => ++runs, { tags });
    expect([await read(a, 'x'), await read(a, 'x', 'y'), await read(a, 'x')]).toEqual([1, 1, 1]);
    await b.invalidate({ tags: ['y'] });
    expect(await read(a, 'x', 'y')).toBe(2);
    await b.invalidate({ tags: ['y'] });
    expect(await read(b, 'x')).toBe(3);
  });

  it("gives a receipt that the reader's own tags end", async () => {
    const [a] = await startTwo();
    const scope = a.scope();
    await Promise.all([
      a.getOrSet('k', () => 1, { tags: ['x'] }),
      a.getOrSet('k', () => 1, { tags: ['x', 'y'], scope }),
    ]);
    await a.invalidate({ tags: ['y'] });
    expect(scope.receipt()?.holds()).toBe(false);
  });
});

describe('each call sets its own', () => {
  it('maxValueBytes, codec and jitterMs', async () => {
    const [a, b] = await startTwo();
    const large = 'x'.repeat(2 ** 20);
    await expect(a.getOrSet('large', () => large)).rejects.toThrow('maxValueBytes');
    expect(await a.getOrSet('large', () => large, { maxValueBytes: 2 ** 21 })).toBe(large);

    const codec = { encode: String, decode: (href: unknown) => new URL(String(href)) };
    const scope = a.scope();
    await a.getOrSet('url', () => new URL('a:b'), { codec, ttlMs: 60_000, jitterMs: 0, scope });
    expect(scope.expiresAt).toBeLessThanOrEqual(Date.now() + 60_000);
    expect(await b.getOrSet('url', () => new URL('a:c'), { codec })).toEqual(new URL('a:b'));
  });

  it('lockWaitMs and loadTimeoutMs', async () => {
    const [a, b] = await startTwo();
    const slow = gate();
    const first = a.getOrSet('k', () => slow.pass().then(() => 'first'));
    await slow.reached;
    await expect(b.getOrSet('k', () => '', { lockWaitMs: 0 })).rejects.toThrow('over 0 ms');
    await expect(b.getOrSet('other', slow.pass, { loadTimeoutMs: 1 })).rejects.toThrow('1 ms');
    const patient = b.getOrSet('k', () => 'second', { lockWaitMs: 60_000 });
    slow.open();
    expect([await first, await patient]).toEqual(['first', 'first']);
  });
});
