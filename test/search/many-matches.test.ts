/** Searches with more matches than are ranked: the best must be among those that are. */
import { afterAll, beforeAll, expect, it } from 'vitest';
import { createFleet, type Fleet, type Instance, idsOf, range } from '../support/catalog.ts';
import { find, search } from './helpers.ts';

const CHAIN = 3_200;

let fleet: Fleet;
let instance: Instance;

/** Shop n lies n hundredths of a degree north, and has sold n. */
const at = (n: number) => ({ latitude: n / 100, longitude: 0 });
const ids = async (text: string, more?: object) =>
  idsOf((await search(instance, text, more)).nodes);

beforeAll(async () => {
  fleet = await createFleet();
  instance = await fleet.start();
  const rows = range(1, CHAIN).map((n) => [
    n,
    `Pizza Pie House ${n}`,
    n % 2 ? 'Odd' : 'Even',
    n > CHAIN - 100 ? 100_000 + n : n,
    n / 100,
    0,
  ]);
  rows.push(
    [9_001, 'Pizza House', 'Far', 0, -80, 0],
    [9_002, 'Pizzeria Zz', 'Far', 900_000, -80, 0],
  );
  await fleet.sql('INSERT INTO shops (id, name, area, sold, latitude, longitude) VALUES ?', [rows]);
  await instance.catalog.deriveStale();
});
afterAll(() => fleet.close());

it('finds the whole name, though it is the least popular', async () => {
  for (const text of ['pizza house', 'the pizza house']) {
    expect(await ids(text, { first: 3 }), text).toEqual([9_001, CHAIN, CHAIN - 1]);
  }
});

it('finds the most popular for a prefix, wherever its word is in the alphabet', async () => {
  expect(await ids('p', { first: 3 })).toEqual([9_002, CHAIN, CHAIN - 1]);
});

it('finds the nearest, though they are not popular', async () => {
  expect(await ids('pie', { near: at(20.1), first: 3 })).toEqual([20, 21, 19]);
  expect(await ids('odd', { near: at(20.1), first: 3 })).toEqual([21, 19, 23]);
});

it('finds those that a narrow filter leaves', async () => {
  const within = { southWest: at(4.5), northEast: at(7.5) };
  expect(await ids('pie odd', { filter: { within } })).toEqual([7, 5]);
  expect(await find(instance, 'pizza house', { filter: { area: 'Far' } })).toEqual(['Pizza House']);
});

it('finds the shops that have several common words, or most of them', async () => {
  for (const text of ['house pie pizza', 'house pie qqxz pizza', 'house pie far pizza']) {
    expect(await ids(text, { first: 3 }), text).toEqual(expect.arrayContaining([CHAIN, CHAIN - 1]));
  }
});

it('finds the rare word when no shop has it with the common one', async () => {
  expect(await search(instance, 'pie zz', { first: 1 })).toMatchObject({
    nodes: [{ name: 'Pizzeria Zz' }],
    totalCount: CHAIN + 1,
  });
});

it.each([
  [{}, 50],
  [{ filter: { area: 'Even' } }, 50],
  [{ near: at(CHAIN + 1) }, 50],
  [{ orderBy: 'SOLD_DESC' }, CHAIN / 2],
])('counts every match, and with %j pages through them all', async (more, inOrder) => {
  const seen: number[] = [];
  for (let after: string | undefined, hasMore = true; hasMore; ) {
    const page = await search(instance, 'even pi', { ...more, first: 100, after });
    expect(page.totalCount).toBe(CHAIN / 2);
    seen.push(...idsOf(page.nodes));
    ({ hasNextPage: hasMore, endCursor: after } = page.pageInfo);
  }
  const all = range(1, CHAIN / 2).map((n) => CHAIN + 2 - 2 * n);
  expect(seen.toSorted((a, b) => b - a)).toEqual(all);
  expect(seen.slice(0, inOrder)).toEqual(all.slice(0, inOrder));
});

it('counts a shop once, however many of its words have the prefix', async () => {
  expect((await search(instance, 'pi')).totalCount).toBe(CHAIN + 2);
});
