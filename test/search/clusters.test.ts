import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import {
  createFleet,
  createShop,
  type Data,
  type Fleet,
  type Instance,
  range,
  updateShop,
} from '../support/catalog.ts';

let fleet: Fleet;
let instance: Instance;

beforeAll(async () => {
  fleet = await createFleet();
  instance = await fleet.start();
  // A shop every 4 degrees, on the poles and on both sides of the 180th meridian too.
  const rows = range(0, 45).flatMap((y) =>
    range(0, 90).map((x) => [x % 2 ? 'Tea' : 'Soup', 4 * y - 90, 4 * x - 180]),
  );
  await fleet.sql('INSERT INTO shops (name, latitude, longitude) VALUES ?', [rows]);
  await instance.catalog.deriveStale();
});
afterAll(() => fleet.close());

const box = (south: number, west: number, north: number, east: number) => ({
  southWest: { latitude: south, longitude: west },
  northEast: { latitude: north, longitude: east },
});

async function clusters(within: object, more: object = {}): Promise<Data[]> {
  const { shopClusters } = await instance.data(
    `query ($within: BoundsInput!, $text: String, $filter: ShopFilter) {
      shopClusters(within: $within, text: $text, filter: $filter) {
        center { latitude longitude } count shop { id }
      }
    }`,
    { within, ...more },
  );
  return shopClusters;
}

const total = (found: Data[]): number => found.reduce((sum, { count }) => sum + count, 0);

it('draws any viewport with at most 256 markers, which add up to its shops', async () => {
  const upTo = (max: number) => fc.integer({ min: -max, max });
  const viewport = fc
    .tuple(upTo(90), upTo(90), upTo(180), upTo(180))
    .map(([a, b, west, east]) => box(Math.min(a, b), west, Math.max(a, b), east));
  await fc.assert(
    fc.asyncProperty(viewport, async (within) => {
      const found = await clusters(within);
      const { shops } = await instance.data(
        'query ($within: BoundsInput) { shops(filter: { within: $within }) { totalCount } }',
        { within },
      );
      expect(found.length).toBeLessThanOrEqual(256);
      expect(total(found)).toBe(shops.totalCount);
      for (const { count, shop } of found) expect(shop !== null).toBe(count === 1);
    }),
    {
      seed: 1,
      numRuns: 30,
      examples: [[box(-90, -180, 90, 180)], [box(2, 0, 2, 0)], [box(-82, 100, 86, -92)]],
    },
  );
});

it('keeps the clusters that a pan leaves in view', async () => {
  const inView = (found: Data[]) =>
    found.filter(({ center }) => Math.abs(center.latitude) < 23 && Math.abs(center.longitude) < 23);
  const before = inView(await clusters(box(-50, -50, 50, 50)));
  expect(before.length).toBeGreaterThan(9);
  expect(inView(await clusters(box(-42.7, -56.1, 57.3, 43.9)))).toEqual(before);
});

it('applies the text and the filter, a second rectangle included', async () => {
  const world = box(-90, -180, 90, 180);
  expect(total(await clusters(world, { text: 'te' }))).toBe(46 * 45);
  expect(total(await clusters(world, { text: ' ' }))).toBe(46 * 91);
  expect(total(await clusters(box(0, 0, 8, 8), { filter: { within: box(5, 5, 20, 20) } }))).toBe(1);
  expect(await clusters(world, { text: 'qqxz' })).toEqual([]);
});

it('shows a lone shop exactly where it is, and follows it when it moves', async () => {
  const location = { latitude: 0.123456789, longitude: 1.000000001 };
  const within = box(0, 1, 1, 2);
  expect(await clusters(within)).toEqual([]);
  const { shop } = await createShop(instance, { name: 'Lone', location });
  expect(await clusters(within)).toEqual([{ center: location, count: 1, shop: { id: shop.id } }]);
  await updateShop(instance, shop.id, { location: null });
  expect(await clusters(within)).toEqual([]);
});
