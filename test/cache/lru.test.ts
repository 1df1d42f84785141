import { describe, expect, it } from 'vitest';
import { FrequencySketch } from '../../src/cache/expiry/frequency-sketch.ts';
import { hashName } from '../../src/cache/protocol/names.ts';
import { range, startFleet } from './fleet.ts';

const MAX_BYTES = 200_000;

/** Room for about 300 entries. Positive ids exist. */
async function smallLru(name = 'x') {
  const fleet = await startFleet('mysql');
  const node = await fleet.join({
    client: { lruMaxBytes: MAX_BYTES },
    load: async (ids) => new Map(ids.filter((id) => id > 0).map((id) => [id, { id, name }])),
  });
  const held = async (ids: number[]) => {
    const copies = await Promise.all(ids.map((id) => node.items.inspect(id)));
    return copies.filter(({ local }) => local).length;
  };
  return { ...node, held };
}

describe('the LRU', () => {
  it.each([
    ['a flood of nulls', range(-3_000, -1)],
    ['one pass over every key', range(1_001, 4_000)],
  ])('keeps its hot entries, and its bound, through %s', async (_, flood) => {
    const a = await smallLru();
    const hot = range(1, 100);
    for (let i = 0; i < 3; i++) await a.items.getMany(hot);
    await a.items.getMany(flood);
    expect(await a.held(hot)).toBe(100);
    expect(a.client.stats().lru.evictions).toBeGreaterThan(2_000);
    expect(a.client.stats().lru.bytes).toBeLessThanOrEqual(MAX_BYTES);
  });

  it('lets in a new hot set when it is full', async () => {
    const a = await smallLru();
    await a.items.getMany(range(1_001, 2_000));
    for (const id of range(1, 100)) for (let i = 0; i < 3; i++) await a.items.get(id);
    await a.items.getMany(range(2_001, 3_000));
    expect(await a.held(range(1, 100))).toBe(100);
  });

  it('counts bytes, not entries', async () => {
    const a = await smallLru('x'.repeat(10_000));
    await a.items.getMany(range(1, 100));
    expect(await a.held(range(1, 100))).toBe(a.client.stats().lru.entries);
    expect(a.client.stats().lru.entries).toBeLessThan(MAX_BYTES / 10_000);
  });

  it('serves, without keeping, a value that is larger than itself', async () => {
    const a = await smallLru('x'.repeat(MAX_BYTES));
    expect(await a.nameOf(1)).toHaveLength(MAX_BYTES);
    expect(await a.held([1])).toBe(0);
  });
});

describe('the frequency sketch', () => {
  it('halves its counts once for each half-life that has passed', () => {
    const sketch = new FrequencySketch(1_000, 0);
    expect(sketch.add(hashName('a'), 801, 0)).toBe(801);
    expect([999, 1_000, 4_000].map((now) => sketch.count(hashName('a'), now))).toEqual([
      801, 400, 50,
    ]);
    expect(sketch.count(hashName('b'), 4_000)).toBe(0);
  });

  it('tells one busy key from a million that are read once', () => {
    const sketch = new FrequencySketch(10_000, 0);
    let highest = 0;
    for (let i = 0; i < 1_000_000; i++) {
      highest = Math.max(highest, sketch.add(hashName(`shop:${i}`), 1, 0));
      if (i % 1_000 === 0) sketch.add(hashName('busy'), 1, 0);
    }
    expect(highest).toBeLessThan(16);
    expect(sketch.count(hashName('busy'), 0)).toBeGreaterThan(100);
  });
});
