import { describe, expect, it } from 'vitest';
import { jsonLines, read } from './reading.ts';

const feature = (properties: object, geometry: object | null = null, id?: string) => ({
  type: 'Feature',
  id,
  properties,
  geometry,
});
const collection = (...features: object[]) =>
  JSON.stringify({ type: 'FeatureCollection', features }, null, 1);
const geojson = { format: 'geojson' } as const;
const jsonl = { format: 'jsonl' } as const;
const box = (west: number, south: number, east: number, north: number) => [
  [west, south],
  [east, south],
  [east, north],
  [west, north],
  [west, south],
];

describe('GeoJSON', () => {
  it("reads OpenStreetMap's tags", async () => {
    const tags = { 'addr:street': 'Carrer Nou', 'addr:housenumber': '7', 'addr:city': 'Reus' };
    const { shops, problems } = await read(
      collection(
        feature(
          { name: 'Forn', shop: 'bakery', opening_hours: '24/7', ...tags },
          { type: 'Point', coordinates: [1.1, 41.2] },
          'node/1',
        ),
        feature({ name: 'Bar', amenity: 'pub', area: 'yes', type: 'multipolygon' }, null, 'way/2'),
        feature({ shop: 'kiosk' }),
      ),
      geojson,
    );
    expect(shops).toMatchObject([
      { externalId: 'node/1', name: 'Forn', type: 'bakery', address: 'Carrer Nou 7', area: 'Reus' },
      { externalId: 'way/2', name: 'Bar', type: 'pub', area: undefined, latitude: null },
    ]);
    expect(shops[0]).toMatchObject({ openHours: '24/7', latitude: 41.2, longitude: 1.1 });
    expect(problems).toEqual([expect.stringMatching(/^34: column "name": "" is empty/)]);
  });

  it.each([
    [
      'many corners on one side',
      'Polygon',
      [
        [
          [0, 10],
          [1, 10],
          [2, 10],
          [4, 10],
          [4, 12],
          [0, 12],
          [0, 10],
        ],
      ],
      [2, 11],
    ],
    ['a hole', 'Polygon', [box(0, 0, 4, 2), box(2, 0, 4, 2)], [1, 1]],
    [
      'parts of two sizes',
      'MultiPolygon',
      [[box(0, 0, 3, 2)], [box(5, 0, 6, 2).reverse()]],
      [2.5, 1],
    ],
    ['the 180th meridian', 'Polygon', [box(179, -17, -177, -15)], [-179, -16]],
    [
      'a few metres across',
      'Polygon',
      [box(151.20001, -33.80003, 151.20003, -33.80001)],
      [151.20002, -33.80002],
    ],
    [
      'no area',
      'LineString',
      [
        [1, 1],
        [2, 1],
        [5, 3],
      ],
      [3, 2],
    ],
  ])('finds the centre of a shape with %s', async (_, type, coordinates, [longitude, latitude]) => {
    const { shops } = await read(
      collection(feature({ name: 'A' }, { type, coordinates })),
      geojson,
    );
    expect(shops).toMatchObject([{ longitude, latitude }]);
  });

  it('prefers the geometry to coordinates among the properties, and refuses metres', async () => {
    const { shops, problems } = await read(
      collection(
        feature(
          { name: 'A', X: 725_000, Y: 4_370_000 },
          { type: 'Point', coordinates: [-0.4, 39.5] },
        ),
        feature({ name: 'B' }, { type: 'Point', coordinates: [725_000, 4_370_000] }),
      ),
      geojson,
    );
    expect(shops).toMatchObject([{ name: 'A', latitude: 39.5, longitude: -0.4 }]);
    expect(problems).toEqual([expect.stringContaining('WGS 84')]);
  });

  it.each([
    ['{"features":[\r\n{"name":"A"},\r\n]}', /^Line 3 is not valid JSON/],
    ['{"features":[\n{"name":"A"}', /cut short/],
    ['{\n"shops":[{"name":"A"}]}', /no list of "features".* --records shops\./],
  ])('refuses %j', async (text, message) => {
    await expect(read(text, geojson)).rejects.toThrow(message);
  });
});

describe('JSON Lines', () => {
  it("reads Yelp's businesses, though its file is called .json", async () => {
    const business = {
      business_id: '-aB3',
      name: 'Lantern',
      address: '9 Pine St',
      city: 'Reno',
      state: 'NV',
      latitude: 39.5,
      longitude: -119.8,
      stars: 4.5,
      review_count: 80,
      is_open: 1,
      type: 'business',
      attributes: { RestaurantsPriceRange2: '2' },
      categories: 'Tea Rooms, Food',
      hours: { Sunday: '9:0-14:0', Monday: '8:0-18:30', Tuesday: '8:0-18:30' },
    };
    const bare = { ...business, categories: null, hours: null, attributes: null, address: '' };
    const { shops } = await read(jsonLines(business, bare), geojson);
    expect(shops[0]).toEqual({
      externalId: '-aB3',
      name: 'Lantern',
      type: 'Tea Rooms',
      tags: ['Tea Rooms', 'Food'],
      attributes: [{ key: 'RestaurantsPriceRange2', value: '2' }],
      city: 'Reno',
      area: 'Reno',
      address: '9 Pine St',
      latitude: 39.5,
      longitude: -119.8,
      score: 4.5,
      commentCount: 80,
      openHours: 'Mo-Tu 08:00-18:30; Su 09:00-14:00',
    });
    expect(shops[1]).toMatchObject({ type: null, openHours: null, address: null });
  });

  it('reads nested objects', async () => {
    const record = {
      name: 'Lantern',
      price: '$$',
      categories: [{ alias: 'tea', title: 'Tea Rooms' }],
      coordinates: { latitude: 39.5, longitude: -119.8 },
      location: { address1: '9 Pine St', city: 'Reno' },
      owner: { name: 'Not the shop' },
    };
    expect((await read(jsonLines(record), jsonl)).shops).toEqual([
      {
        name: 'Lantern',
        type: 'Tea Rooms',
        latitude: 39.5,
        longitude: -119.8,
        address: '9 Pine St',
        area: 'Reno',
        city: 'Reno',
        tags: ['Tea Rooms'],
      },
    ]);
  });

  it('finds a key that only a late record has', async () => {
    const text =
      jsonLines({ name: 'A'.repeat(100) }).repeat(3_000) + jsonLines({ name: 'Z', rating: 3 });
    expect((await read(text, jsonl)).shops.at(-1)).toEqual({ name: 'Z', score: 3 });
  });

  it('never doubts a JSON number, and keeps every digit of a long id', async () => {
    const record = '{"id": 12345678901234567891, "name": "At: 1234567890123456,", "price": 1.25e1}';
    const shop = {
      externalId: '12345678901234567891',
      name: 'At: 1234567890123456,',
      avgPrice: '12.50',
    };
    expect((await read(record, jsonl)).shops).toMatchObject([shop]);
    expect((await read(`[${record}]`, jsonl)).shops).toMatchObject([shop]);
  });

  it("takes Python's NaN for a missing number", async () => {
    const { shops } = await read('{"name": "a: NaN,", "rating": NaN}', jsonl);
    expect(shops).toEqual([{ name: 'a: NaN,', score: null }]);
  });

  it('spoils only the lines that are bad', async () => {
    const { shops, problems } = await read(
      '{"name":\r\n\r\n7\r{"name":["A"]}\n{"name":"B"}',
      jsonl,
    );
    expect(shops).toEqual([{ name: 'B' }]);
    expect(problems).toEqual([
      expect.stringMatching(/^1: it is not JSON/),
      '3: it is not a JSON object',
      '4: column "name": "["A"]" is not text',
    ]);
  });
});

describe('a list inside a document', () => {
  const shops = [{ name: 'Ada' }, { name: 'Bo' }];

  it.each(['elements', 'places', 'results', 'businesses'])('is found under %s', async (key) => {
    const document = { name: 'Our list', notes: [{ name: 'No shop' }], [key]: shops, status: 'OK' };
    for (const text of [JSON.stringify(document), JSON.stringify(document, null, 1)]) {
      expect((await read(text, geojson)).shops).toEqual(shops);
    }
  });

  it('is read from every page of an answer', async () => {
    const pages = jsonLines(...shops.map((shop) => ({ results: [shop], next_page_token: 'x' })));
    expect((await read(pages, jsonl)).shops).toEqual(shops);
  });

  it('is not looked for in a record', async () => {
    const records = shops.map((shop) => ({ ...shop, results: [{ name: 'Inspection' }] }));
    expect((await read(jsonLines(...records), geojson)).shops).toEqual(shops);
  });

  it.each([
    ['data.shops', { results: [{ name: 'No shop' }], data: { shops } }],
    ['$.data.shops[*]', { data: { shops } }],
    ['towns.*.shops', { towns: shops.map((shop) => ({ shops: [shop] })) }],
    ['byId', { byId: { a: shops[0], b: shops[1] } }],
    ['shops', { users: Array(150_000).fill('someone else'), shops }],
  ])('is named by --records %s', async (records, document) => {
    expect((await read(JSON.stringify(document), { ...geojson, records })).shops).toEqual(shops);
  });

  it('is suggested when it is elsewhere', async () => {
    const text = JSON.stringify({ data: { count: 2, shops } });
    await expect(read(text, geojson)).rejects.toThrow('--records data.shops.');
    await expect(read(text, { ...geojson, records: 'data.shop' })).rejects.toThrow(
      /no list at "data.shop".*--records data.shops/,
    );
    await expect(read('name\nAda', { records: 'data' })).rejects.toThrow('--records is for JSON');
  });
});
