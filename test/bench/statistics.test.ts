import { expect, it } from 'vitest';
import { isLoadLimited } from '../../bench/support/load-limit.ts';
import { Random, zipf } from '../../bench/support/random.ts';
import { interleave, median, percentile } from '../../bench/support/statistics.ts';

it('takes percentiles by rank, in numeric order', () => {
  const values = Array.from({ length: 200 }, (_, at) => 200 - at);
  expect(percentile(values, 0.99)).toBe(198);
  expect(median([100, 9, 20])).toBe(20);
});

it('begins each round with the next subject, and files each sample under its own', async () => {
  const order: string[] = [];
  const samples = await interleave(['a', 'b', 'c'], 2, async (subject, round) => {
    order.push(subject);
    return subject + round;
  });
  expect(order.join('')).toBe('abcbca');
  expect(samples).toEqual([
    ['a0', 'a1'],
    ['b0', 'b1'],
    ['c0', 'c1'],
  ]);
});

it('draws the nth choice 1/n as often as the first', () => {
  const random = new Random(1);
  const draw = zipf([1, 2, 3, 4]);
  const draws = Array.from({ length: 50_000 }, () => draw(random));
  for (const n of [1, 2, 3, 4]) {
    const share = draws.filter((drawn) => drawn === n).length / draws.length;
    expect(share).toBeCloseTo(12 / 25 / n, 2);
  }
});

it('shares no numbers between neighbouring seeds, so that rounds repeat no request', () => {
  const numbers = [0, 1, 2].flatMap((seed) => {
    const random = new Random(seed);
    return Array.from({ length: 1_000 }, () => random.fraction());
  });
  expect(new Set(numbers).size).toBe(3_000);
});

it.each([
  ['the server is saturated', { busy: 0.98, loadBusy: 0.99 }, false],
  ['the server waits for MySQL', { busy: 0.5, loadBusy: 0.1 }, false],
  ['the server waits for requests', { busy: 0.6, loadBusy: 0.97 }, true],
])('knows whether the load tool is the limit when %s', (_, busyness, expected) => {
  expect(isLoadLimited(busyness)).toBe(expected);
});
