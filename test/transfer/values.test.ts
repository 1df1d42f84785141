import { describe, expect, it } from 'vitest';
import { read, readColumn } from './reading.ts';

const valuesOf = async (field: string, cells: string[], options = {}) => {
  const { shops, problems } = await readColumn(field, cells, options);
  expect(problems).toEqual([]);
  return shops.map((shop) => shop[field]);
};

describe('numbers', () => {
  it.each(
    [
      [
        '1234.5',
        '1,234.50',
        '1.234,5',
        '1 234,50',
        '1\u202f234,5',
        "1'234.50",
        '1.2345E+3',
        '１２３４．５',
      ],
      [
        '$1,234.50',
        '1.234,50 €',
        'R$ 1.234,50',
        'CHF 1’234.50',
        '¥1234.5/人',
        'Rs. 1234.5',
        '1234.5元',
      ],
    ].flat(),
  )('reads the price %s', async (cell) => {
    expect(await valuesOf('avgPrice', [cell])).toEqual(['1234.50']);
  });

  it('keeps every digit of a price, and says when it rounds', async () => {
    const { shops, notes } = await readColumn('price', [
      '9999999999.99',
      '1,23,456',
      '1.0050',
      '12,-',
    ]);
    expect(shops.map((shop) => shop.avgPrice)).toEqual([
      '9999999999.99',
      '123456.00',
      '1.01',
      '12.00',
    ]);
    expect(notes).toEqual(['avgPrice rounded to two decimal places']);
  });

  it.each([
    '12k',
    '10-20',
    '$10-$20',
    '1,2,3',
    '12 34',
    'about 5',
    '-5',
    '(5)',
    '0x10',
    '1e999',
    '#REF!',
  ])('refuses the price %s', async (cell) => {
    expect((await readColumn('price', [cell])).problems).toEqual([
      expect.stringContaining(`"${cell}"`),
    ]);
  });

  it('asks about a number that could be read two ways', async () => {
    await expect(readColumn('price', ['5', '1,200'])).rejects.toThrow(
      /^Line 3: column "price": "1,200" could be 1200 or 1.200. Add --decimal point/,
    );
    await expect(readColumn('sold', ['2.000'])).rejects.toThrow('--decimal');
    expect(await valuesOf('avgPrice', ['1,200'], { decimal: 'point' })).toEqual(['1200.00']);
    expect(await valuesOf('avgPrice', ['1,200'], { decimal: 'comma' })).toEqual(['1.20']);
  });

  it('follows the rest of the column, unless that disagrees', async () => {
    expect(await valuesOf('avgPrice', ['1.200', '3,50'])).toEqual(['1200.00', '3.50']);
    expect(await valuesOf('sold', ['2,000', '4,215', '12.0'])).toEqual([2000, 4215, 12]);
    await expect(readColumn('price', ['3.50', '1.200', '3,50'])).rejects.toThrow('--decimal');
  });

  it('stops if a value far below shows that the column was misjudged', async () => {
    const cells = ['3.50', '1.200', ...Array(20_000).fill('1000'), '3,50'];
    await expect(readColumn('price', cells)).rejects.toThrow(/^Line 20004: .*--decimal/);
  });

  it('does not judge prices by how the coordinates are written', async () => {
    await expect(read('name,lat,lon,price\nA,-33.45,-70.66,12.500')).rejects.toThrow('--decimal');
  });

  it('reads scores, on any stated scale', async () => {
    expect(await valuesOf('score', ['4,5', '4.500', '4.5 stars', '9/10', '4.45'])).toEqual(
      Array(5).fill(4.5),
    );
    expect(await valuesOf('score', ['37'], { scoreOutOf: 50 })).toEqual([3.7]);
    expect((await readColumn('score', ['7'])).problems).toEqual([
      '2: column "score": "7" is not a score from 0 to 5',
    ]);
  });

  it('takes placeholders as empty and says so, and a 0 only when told to', async () => {
    const { shops, notes } = await readColumn('score', ['N/A', '0.0']);
    expect(shops.map((shop) => shop.score)).toEqual([null, 0]);
    expect(notes).toEqual(['score is "N/A", taken as empty', expect.stringContaining('--unknown')]);
    expect(await valuesOf('score', ['0.0', '3'], { unknown: { score: ['0'] } })).toEqual([null, 3]);
  });
});

describe('points', () => {
  const pointsOf = async (header: string, cells: string[], options = {}) => {
    const { shops, problems } = await readColumn(header, cells, options);
    expect(problems).toEqual([]);
    return shops.map((shop) => [shop.latitude, shop.longitude]);
  };

  it.each([
    'POINT(120.5 -30.25)',
    'SRID=4326;point z (120.5 -30.25 7)',
    'MULTIPOINT ((120 -30), (121 -30.5))',
    'POLYGON ((120 -30, 121 -30, 121 -30.5, 120 -30.5, 120 -30))',
    '-30.25,120.5',
    '(120.5, -30.25)',
    '[120.5 −30.25]',
    '-30,25; 120,5',
    '-30,25, 120,5',
    '30.25° S, 120.5° E',
    `30°15'0"S 120°30'0"E`,
    '{"type":"Point","coordinates":[120.5,-30.25]}',
    '{"lng":120.5,"lat":-30.25}',
  ])('reads %s', async (cell) => {
    expect(await pointsOf('location', [cell])).toEqual([[-30.25, 120.5]]);
  });

  it('asks about a pair whose order is unclear', async () => {
    await expect(readColumn('location', ['48.85, 2.35'])).rejects.toThrow(
      /^Line 2: .*latitude 48.85 or latitude 2.35.*--point-order lat,lon/,
    );
    expect(await pointsOf('location', ['48.85, 2.35'], { pointOrder: 'lon,lat' })).toEqual([
      [2.35, 48.85],
    ]);
  });

  it('takes the order from the header, or from a pair that has only one', async () => {
    expect(await pointsOf('Lat/Lng', ['48.85, 2.35'])).toEqual([[48.85, 2.35]]);
    expect(await pointsOf('coordinates', ['2.35,48.85', '0,0', '120,30'])).toEqual([
      [48.85, 2.35],
      [undefined, undefined],
      [30, 120],
    ]);
  });

  it('lets separate columns win over a pair', async () => {
    const { shops } = await read('name;location;lon;lat\nA;1, 2;-58,510;34,576 S');
    expect(shops).toEqual([{ name: 'A', latitude: -34.576, longitude: -58.51 }]);
  });

  it('takes 0, 0 for no location, but not one zero, and refuses half a location', async () => {
    const { shops, notes, problems } = await read(
      'name,lat,lon\nA,0,0.0\nB,0,5\nC,5,\nD,91,5\nE,5 E,5',
    );
    expect(shops.map((shop) => shop.longitude)).toEqual([undefined, 5]);
    expect(notes).toEqual(['a location of 0, 0, taken as no location']);
    expect(problems).toEqual([
      '4: column "lon": "" is missing beside a latitude',
      expect.stringMatching(/^5: column "lat": "91" must be from -90 to 90/),
      '6: column "lat": "5 E" is not a latitude',
    ]);
  });
});

describe('lists and text', () => {
  it('takes the first of several categories, but all of a type', async () => {
    const { shops } = await readColumn('Cuisines', [
      'Thai, Lao',
      'Latin (Cuban, Dominican); Bar',
      "['Pub', 'Bar']",
      '',
    ]);
    expect(shops.map((shop) => shop.type)).toEqual([
      'Thai',
      'Latin (Cuban, Dominican)',
      'Pub',
      null,
    ]);
    expect(await valuesOf('type', ['Bar, Grill'])).toEqual(['Bar, Grill']);
  });

  it('splits images, but not at a comma inside a URL', async () => {
    const [a, b] = ['https://a.test/w_9,h_9/1', 'https://a.test/2.jpg'];
    expect(
      await valuesOf('images', [`${a},${b},`, `${a} | ${b}`, `${a}, ${b}`, JSON.stringify([a, b])]),
    ).toEqual(Array(4).fill([a, b]));
    expect(await valuesOf('images', ['my shop.png;b.png'])).toEqual([['my shop.png', 'b.png']]);
  });

  it('reads flags', async () => {
    expect(await valuesOf('featured', ['TRUE', 'yes', '0', 'No'])).toEqual([
      true,
      true,
      false,
      false,
    ]);
    expect((await readColumn('featured', ['maybe'])).problems).toHaveLength(1);
  });

  it('does not let ids that were lost make different shops one', async () => {
    const { shops, problems } = await readColumn('id', ['N/A', '1.23457E+15']);
    expect(shops).toEqual([{ name: 'Shop', externalId: null }]);
    expect(problems).toEqual([expect.stringContaining('lost digits in a spreadsheet')]);
  });

  it('shows control characters in a message rather than printing them', async () => {
    const { problems } = await readColumn('sold', ['\x1b[2J']);
    expect(problems).toEqual(['2: column "sold": "\\x1b[2J" is not a whole number']);
  });
});
