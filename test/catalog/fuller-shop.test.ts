import { afterAll, beforeAll, expect, it } from 'vitest';
import {
  createFleet,
  createShop,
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
});
afterAll(() => fleet.close());

const read = async (id: string) =>
  (
    await instance.data(
      'query ($id: ID!) { shop(id: $id) { phone website city tags attributes { key value } timeZone } }',
      { id },
    )
  ).shop;

const details = {
  phone: '+34 963 00 00 00',
  website: 'https://例え.jp/menú?a=1',
  city: 'València',
  tags: ['Tapas', '火锅'],
  attributes: [
    { key: 'wifi', value: 'free' },
    { key: '__proto__', value: '' },
  ],
  timeZone: 'Asia/Kolkata',
};
const empty = { phone: null, website: null, city: null, tags: [], attributes: [], timeZone: null };

it('keeps the details as given, finds no change in the same ones, and empties them', async () => {
  const { shop } = await createShop(instance, { name: 'Casa', ...details });
  expect(await read(shop.id)).toEqual(details);

  const repeated = { ...details, tags: ['Tapas', '火锅', 'Tapas'] };
  expect((await updateShop(instance, shop.id, repeated)).shop.version).toBe(1);

  await updateShop(instance, shop.id, empty);
  expect(await read(shop.id)).toEqual(empty);
});

it('has the zone of its location, unless one is set', async () => {
  const { shop } = await createShop(instance, {
    name: 'Mobile',
    location: { latitude: 39.47, longitude: -0.38 },
  });
  const zoneAfter = async (input: object) => {
    await updateShop(instance, shop.id, input);
    return (await read(shop.id)).timeZone;
  };
  expect(await zoneAfter({})).toBe('Europe/Madrid');
  expect(await zoneAfter({ location: { latitude: 25.03, longitude: 121.56 } })).toBe('Asia/Taipei');
  expect(await zoneAfter({ timeZone: 'UTC' })).toBe('UTC');
  expect(await zoneAfter({ timeZone: null })).toBe('Asia/Taipei');
});

it.each([
  ['website', 'javascript:alert(1)//https://', 'starts with http'],
  ['website', 'example.com', 'starts with http'],
  ['website', 'https:example.com', 'starts with http'],
  ['website', 'https://', 'starts with http'],
  ['website', 'https://example.com/a\nb', 'without spaces'],
  ['phone', '1'.repeat(65), 'at most 64 characters'],
  ['city', ' ', 'must not be blank'],
  ['tags', range(0, 50).map(String), 'at most 50'],
  ['tags', ['a', 'x'.repeat(101)], 'item 2 must be at most 100'],
  ['tags', null, 'must not be null'],
  ['attributes', [{ key: '', value: 'x' }], 'item 1 has a key that must not be blank'],
  ['attributes', [{ key: 'a', value: 'x'.repeat(1001) }], 'has a value that must be at most 1000'],
  ['attributes', ['1', '2'].map((value) => ({ key: 'a', value })), 'item 2 has the key of'],
  ['timeZone', 'Europe/Valencia', 'IANA'],
  ['timeZone', '+01:00', 'IANA'],
  ['timeZone', 'CST', 'IANA'],
])('refuses a bad %s (%#)', async (field, value, message) => {
  expect((await updateShop(instance, 1, { [field]: value })).userErrors).toEqual([
    { code: 'INVALID', field: ['input', field], message: expect.stringContaining(message) },
  ]);
});

it('caches a shop with every list at its limit', async () => {
  const long = (index: number, length: number) => `${index}`.padEnd(length, '\u0001');
  const { shop } = await createShop(instance, {
    name: 'Full',
    images: range(1, 50).map((index) => long(index, 2048)),
    tags: range(1, 50).map((index) => long(index, 100)),
    attributes: range(1, 100).map((at) => ({ key: long(at, 100), value: long(at, 1000) })),
  });
  expect((await read(shop.id)).attributes).toHaveLength(100);
  expect((await instance.ask(`{ shop(id: ${shop.id}) { id } }`)).scope.tier).toBe('lru');
});
