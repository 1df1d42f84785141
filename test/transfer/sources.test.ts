import { describe, expect, it } from 'vitest';
import { read } from './reading.ts';

const readJson = (document: unknown) => read(JSON.stringify(document), { format: 'json' });

describe('Overpass', () => {
  it('gives ids as its GeoJSON does, and types from the tags', async () => {
    const bounds = { minlat: 1, minlon: 2, maxlat: 3, maxlon: 6 };
    const tags = { name: 'Fig', amenity: 'cafe', cuisine: 'cake;tea', 'contact:phone': '+1 555' };
    const { shops, problems, notes } = await readJson({
      version: 0.6,
      elements: [
        { type: 'node', id: 7, lat: 50, lon: 8, tags },
        { type: 'way', id: 7, center: { lat: 51, lon: 9 }, tags: { name: 'Oak', shop: 'bakery' } },
        { type: 'way', id: 8, bounds, geometry: [{ lat: 1, lon: 2 }], tags: { name: 'Elm' } },
        { type: 'relation', id: 7, tags: { name: 'Ash', type: 'multipolygon', area: 'yes' } },
        { type: 'node', id: 9, lat: 1, lon: 2 },
      ],
    });
    expect(shops).toMatchObject([
      { externalId: 'node/7', type: 'cafe', tags: ['cafe', 'cake', 'tea'], phone: '+1 555' },
      { externalId: 'way/7', type: 'bakery', latitude: 51, longitude: 9 },
      { externalId: 'way/8', latitude: 2, longitude: 4 },
      { externalId: 'relation/7', type: undefined },
    ]);
    expect(shops[3].area).toBeUndefined();
    expect(problems).toEqual([]);
    expect(notes).toEqual([
      expect.stringContaining('"out center"'),
      expect.stringContaining('an element without a name'),
    ]);
  });
});

describe('Google Places', () => {
  const expected = {
    externalId: 'a1',
    name: 'Fig Deli',
    type: 'cafe',
    tags: ['cafe', 'food'],
    address: '1 Elm St',
    city: 'Elmton',
    latitude: 50.1,
    longitude: 8.6,
    commentCount: 12,
    phone: '+49 69 555',
    website: 'https://fig.example/',
  };

  it('is read in its new shape', async () => {
    const place = {
      name: 'places/a1',
      id: 'a1',
      displayName: { text: 'Fig Deli', languageCode: 'en' },
      types: ['food', 'cafe'],
      primaryType: 'cafe',
      formattedAddress: '1 Elm St',
      addressComponents: [{ longText: 'Elmton', types: ['locality', 'political'] }],
      location: { latitude: 50.1, longitude: 8.6 },
      userRatingCount: 12,
      reviews: [{ rating: 5 }],
      photos: [{ name: 'places/a1/photos/x' }],
      internationalPhoneNumber: '+49 69 555',
      websiteUri: 'https://fig.example/',
      businessStatus: 'OPERATIONAL',
      currentOpeningHours: { openNow: false, weekdayDescriptions: ['Monday: Closed'] },
    };
    const { shops } = await readJson({ places: [place] });
    expect(shops).toMatchObject([{ ...expected, openHours: 'Monday: Closed', images: undefined }]);
  });

  it('is read in its legacy shape', async () => {
    const place = {
      place_id: 'a1',
      name: 'Fig Deli',
      types: ['cafe', 'food'],
      vicinity: '1 Elm St',
      address_components: [{ long_name: 'Elmton', types: ['locality'] }],
      geometry: { location: { lat: 50.1, lng: 8.6 } },
      user_ratings_total: 12,
      photos: [{ photo_reference: 'x' }],
      international_phone_number: '+49 69 555',
      url: 'https://maps.google.com/?cid=1',
      website: 'https://fig.example/',
      business_status: 'OPERATIONAL',
      opening_hours: { open_now: true },
    };
    const { shops, mapping } = await readJson({ results: [place], status: 'OK' });
    expect(shops).toMatchObject([{ ...expected, openHours: undefined, images: undefined }]);
    expect(mapping).toContain('Left out: "url"');
  });
});

it.each([
  ['name,amenity,tourism,stars', 'Fig,restaurant,hotel,3', undefined],
  ['name,type,Stars', 'Fig,Hotel,3', undefined],
  ['Hotel Name,Star Rating,Rating', 'Fig,3,4.5', 4.5],
  ['business_id,name,categories,stars', 'a,Fig,Hotels,3', 3],
])("tells a hotel's class from its score in %s", async (header, row, score) => {
  expect((await read(`${header}\n${row}`)).shops.map((shop) => shop.score)).toEqual([score]);
});

it("reads Overture's places", async () => {
  const properties = {
    type: 'place',
    names: { primary: 'Fig Deli', common: null },
    categories: { primary: 'cafe', alternate: ['bakery'] },
    addresses: [{ freeform: '1 Elm St', locality: 'Elmton' }],
    websites: ['https://fig.example'],
    phones: ['+4969555', '+4969556'],
  };
  const features = [{ type: 'Feature', id: 'a1', geometry: null, properties }];
  expect((await readJson({ type: 'FeatureCollection', features })).shops).toMatchObject([
    {
      name: 'Fig Deli',
      type: 'cafe',
      tags: ['cafe', 'bakery'],
      address: '1 Elm St',
      area: 'Elmton',
      city: 'Elmton',
      website: 'https://fig.example',
      phone: '+4969555',
    },
  ]);
});

it.each([
  ['', '51.51,-0.13', '14 Elm'],
  ['', '18.4,-66.06', '14 Elm'],
  ['', '52.52,13.4', 'Elm 14'],
  ['', ',', 'Elm 14'],
  ['US', ',', '14 Elm'],
  ['United Kingdom', ',', '14 Elm'],
  ['DE', '51.51,-0.13', 'Elm 14'],
  ['Großbritannien', '51.51,-0.13', '14 Elm'],
])('in the country "%s" at %s, writes %s', async (country, point, address) => {
  const header = 'name,addr:housenumber,addr:street,country,lat,lon';
  expect((await read(`${header}\nFig,14,Elm,${country},${point}`)).shops[0].address).toBe(address);
});

describe('a source that a script has saved again', () => {
  const fig = { name: 'Fig', latitude: 1.5, longitude: 2.5 };

  it.each([
    [
      'id,name,displayName,location',
      `a1,places/a1,"{'text': 'Fig', 'languageCode': 'en'}","{'latitude': 1.5, 'longitude': 2.5}"`,
      fig,
    ],
    ['place_id,name,geometry', `a1,Fig,"{'location': {'lat': 1.5, 'lng': 2.5}}"`, fig],
    [
      'names,categories,addresses',
      `"{'primary': 'Fig'}","{'primary': 'cafe'}","[{'freeform': '1 Elm St', 'locality': 'Ely'}]"`,
      { name: 'Fig', type: 'cafe', address: '1 Elm St', city: 'Ely' },
    ],
    [
      'displayName.text,regularOpeningHours.weekdayDescriptions',
      `Fig,"['Monday: 9:00 AM – 5:00 PM', 'Tuesday: Closed']"`,
      { name: 'Fig', openHours: 'Monday: 9:00 AM – 5:00 PM; Tuesday: Closed' },
    ],
  ])('is read from the columns %s', async (header, row, shop) => {
    expect(await read(`${header}\n${row}`)).toMatchObject({ shops: [shop], problems: [] });
  });

  it("is read from a list of Place Details' answers", async () => {
    const result = {
      place_id: 'a1',
      name: 'Fig',
      geometry: { location: { lat: 1.5, lng: 2.5 } },
      address_components: [{ long_name: 'Soho', types: ['political', 'sublocality'] }],
    };
    const { shops } = await readJson([{ html_attributions: [], result, status: 'OK' }]);
    expect(shops).toMatchObject([{ ...fig, externalId: 'a1', area: 'Soho' }]);
  });

  it.each([
    ['14', 'United States', '14 Elm'],
    ['14', 'Frankreich', '14 Elm'],
    ['14.0', 'GB', '14 Elm'],
    ['14.0', 'DE', 'Elm 14'],
  ])('has the house number %s placed as in %s', async (number, country, address) => {
    const { shops } = await read(`name,house_number,street,country\nFig,${number},Elm,${country}`);
    expect(shops).toMatchObject([{ address }]);
  });

  it('gets advice that names the likeliest column', async () => {
    await expect(readJson([{ x1: 1, item: { name: 'Fig' } }])).rejects.toThrow('name=item.name');
  });
});
