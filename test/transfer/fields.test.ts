import { describe, expect, it } from 'vitest';
import { rows } from './importing.ts';
import { jsonLines, read, readColumn } from './reading.ts';

it.each([
  ['phone_number', '555-0100', { phone: '555-0100' }],
  ['Tel', '5550100.0', { phone: '5550100' }],
  ['contact:website', 'fig.example/menu', { website: 'https://fig.example/menu' }],
  ['City', 'Leeds', { city: 'Leeds', area: 'Leeds' }],
  ['Cuisines', 'Thai, Lao, Thai', { type: 'Thai', tags: ['Thai', 'Lao'] }],
  ['categories', "['Pub', None, {'title': 'Bar'}]", { type: 'Pub', tags: ['Pub', 'Bar'] }],
  ['primary_type', 'cafe', { type: 'cafe' }],
  ['working_hours', '9AM-5PM', { openHours: '9AM-5PM' }],
  ['open_time', '9AM-5PM', { openHours: '9AM-5PM' }],
  ['google_rating', '4.5', { score: 4.5 }],
  ['price_per_person', '12', { avgPrice: '12.00' }],
  ['timezone', 'Asia/Taipei', { timeZone: 'Asia/Taipei' }],
  ['attributes', "{'WiFi': True}", { attributes: [{ key: 'WiFi', value: 'true' }] }],
])('reads %s', async (header, cell, expected) => {
  expect((await readColumn(header, [cell])).shops).toMatchObject([expected]);
});

it('finds a Japanese header below a title', async () => {
  const { shops } = await read('一覧,2025,春\n店舗名,カテゴリー,営業時間\n架空,食堂,11:00～20:00');
  expect(shops).toEqual([
    { name: '架空', type: '食堂', tags: ['食堂'], openHours: '11:00～20:00' },
  ]);
});

it('gathers tags from the categories and the tags, unless their column is chosen', async () => {
  const table = 'name,cuisines,tags\nFig,"Thai, Lao",cosy';
  expect((await read(table)).shops[0].tags).toEqual(['Thai', 'Lao', 'cosy']);
  expect((await read(table, { map: { tags: 'tags' } })).shops[0].tags).toEqual(['cosy']);
});

describe('a loose column refuses nothing:', () => {
  it.each([
    ['phone', 'ask us', 'phone'],
    ['phone', '4.4207E+11', 'phone'],
    ['website', 'javascript:alert(1)', 'website'],
    ['timezone', 'Mars', 'timeZone'],
    ['tags', Array.from({ length: 51 }, (_, n) => n).join(';'), 'tags'],
    ['attributes', 'cosy', 'attributes'],
    ['google_rating', '9', 'score'],
    ['price_per_person', '1,200', 'avgPrice'],
    ['working_hours', 'x'.repeat(513), 'openHours'],
  ])('a bad %s is reported, unless the column was chosen (%#)', async (header, cell, field) => {
    const { shops, notes } = await readColumn(header, [cell]);
    expect(shops).toEqual([{ name: 'Shop' }]);
    expect(notes).toEqual([expect.stringContaining(`"${header}" that cannot be the ${field}`)]);
    const chosen = await readColumn(header, [cell], { map: { [field]: header } }).catch(() => {});
    expect(chosen?.shops ?? []).toEqual([]);
  });

  it('not by having a twin, by making a row of totals, or by looking like a header', async () => {
    const { shops } = await read(
      'name,phone,Phone,types\nTotal,,555,\nShop Name,Mobile,Web,Closed',
    );
    expect(shops).toMatchObject([{ name: 'Total', phone: '555' }, { name: 'Shop Name' }]);
  });

  it('not by its number of types', async () => {
    const { shops, notes } = await read(`name,types\n${rows(5_001, (n) => `Shop,Type ${n}`)}`);
    expect(shops.slice(-2).map(({ type }) => type)).toEqual(['Type 5000', undefined]);
    expect(notes).toEqual([expect.stringContaining('one type too many')]);
  });

  it('not by its number of attributes', async () => {
    const attributes = Object.fromEntries(Array.from({ length: 101 }, (_, n) => [`k${n}`, n]));
    const { shops, notes } = await read(jsonLines({ name: 'Fig', attributes }), {
      format: 'jsonl',
    });
    expect(shops).toEqual([{ name: 'Fig' }]);
    expect(notes).toEqual([expect.stringContaining('cannot be the attributes')]);
  });
});

it('takes objects without a URL or a name in a cell for nothing, and says so', async () => {
  const { shops, notes } = await read("name,photos,category\nFig,[{'ref': 1}],[{'id': 1}]");
  expect(shops).toEqual([{ name: 'Fig' }]);
  expect(notes.sort()).toEqual([
    'a category without a name: left out',
    'a photo without a URL: left out',
  ]);
});

describe('--keep', () => {
  it('stores columns by name or number, without the empty ones', async () => {
    const { shops } = await read('name,WiFi,Seats\nFig,free,12\nOak,,3', { keep: ['wifi', '3'] });
    expect(shops.map(({ attributes }) => attributes)).toEqual([
      [
        { key: 'WiFi', value: 'free' },
        { key: 'Seats', value: '12' },
      ],
      [{ key: 'Seats', value: '3' }],
    ]);
  });

  it('stores each key of an object', async () => {
    const record = jsonLines({ name: 'Fig', parking: { free: true } });
    const { shops } = await read(record, { format: 'jsonl', keep: ['parking'] });
    expect(shops[0].attributes).toEqual([{ key: 'parking.free', value: 'true' }]);
  });

  it('refuses a column that is not there', async () => {
    await expect(read('name\nFig', { keep: ['wifi'] })).rejects.toThrow('no column "wifi"');
  });
});

it.each([
  ['is_open', '0', '1'],
  ['is_closed', 'true', 'false'],
  ['business_status', 'CLOSED_PERMANENTLY', 'OPERATIONAL'],
  ['is_deleted', 'true', 'false'],
  ['Active', 'no', 'yes'],
  ['deleted_at', '2020-03-01 10:00', '0000-00-00'],
  ['Status', 'Out of Business', 'Closed'],
  ['date_closed', '2020-03-01', ''],
])('tells a business that has closed for good by %s', async (header, closed, open) => {
  const { shops, notes } = await readColumn(header, [closed, open]);
  expect(shops).toHaveLength(1);
  expect(notes).toContainEqual(expect.stringContaining('--keep-closed'));
  const kept = await readColumn(header, [closed, open], { keepClosed: true });
  expect(kept.shops.map(({ openHours }) => openHours)).toEqual(['closed', undefined]);
});

it.each([
  ['rating', '٤٫٤', { score: 4.4 }],
  ['review_count', '(٥٤٦)', { commentCount: 546 }],
  ['review_count', '\u200f۱٬۲۳۴', { commentCount: 1234 }],
  ['review_count', '29 reviews', { commentCount: 29 }],
  ['price', '१२.५', { avgPrice: '12.50' }],
])('reads the %s %s', async (header, cell, expected) => {
  expect((await readColumn(header, [cell])).shops).toMatchObject([expected]);
});

it.each(['json', 'jsonl'] as const)(
  "reads Python's NaN in %s, wherever it falls",
  async (format) => {
    const records = Array.from(
      { length: 9_000 },
      (_, n) => `{"name": "\\" NaN, ${n}", "rating": NaN}`,
    );
    const text = format === 'json' ? `[${records}]` : records.join('\n');
    const { shops } = await read(text, { format });
    expect(shops).toEqual(records.map((_, n) => ({ name: `" NaN, ${n}`, score: null })));
  },
);
