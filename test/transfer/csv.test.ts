import { describe, expect, it } from 'vitest';
import { read } from './reading.ts';

const LINES = ['name,address,sold', 'Café Olé,"1 High St, Leeds",12', 'Noodle Bar,2 Low Rd,7'];
const CLEAN = `${LINES.join('\n')}\n`;
const SHOPS = [
  { name: 'Café Olé', address: '1 High St, Leeds', sold: 12 },
  { name: 'Noodle Bar', address: '2 Low Rd', sold: 7 },
];
const separatedBy = (delimiter: string) => CLEAN.replace(/,(?! )/g, delimiter);

describe('a table gives the same shops', () => {
  it.each(
    Object.entries({
      'when clean': CLEAN,
      'with semicolons': separatedBy(';'),
      'with tabs': separatedBy('\t'),
      'with bars': separatedBy('|'),
      'with spaces around every value, quoted or not': separatedBy(' , '),
      "with Excel's sep line": `sep=;\n${separatedBy(';')}`,
      'with a byte order mark': `\ufeff${CLEAN}`,
      'with CRLF': LINES.join('\r\n'),
      'with CR': LINES.join('\r'),
      'with mixed line ends': `${LINES[0]}\r\n${LINES[1]}\n${LINES[2]}\r`,
      'with empty rows': `\n${LINES.join('\n \n,,\n')}\n,,\n\n`,
      'under a title': `Shops, spring 2025\n\n${CLEAN}`,
      'under a title padded by a spreadsheet': `Our shops,,\r\n"Made\r\ntoday",,\r\n${CLEAN}`,
      'under details that look like a header': `Name:,Shop list\nDate:,2025-01-01\n${CLEAN}`,
      'under a row of group names': `Who,Where,How many\n${CLEAN}`,
      'with headers in another case and spacing': CLEAN.replace(
        LINES[0],
        ' Store_NAME , ADDRESS,Sold ',
      ),
      'with a separator ending each line': CLEAN.replaceAll('\n', ',\n'),
      'with a separator ending each row but the header': CLEAN.replace(/(\d)\n/g, '$1,\n'),
      'with the header repeated': [LINES[0], LINES[1], LINES[0], LINES[2]].join('\n'),
      'with accents as separate characters': CLEAN.normalize('NFD'),
      'with no-break spaces and NUL padding': CLEAN.replace('Noodle Bar', 'Noodle\u00a0Bar\0\0'),
    }),
  )('%s', async (_, text) => {
    const { shops, problems } = await read(text);
    expect(problems).toEqual([]);
    expect(shops).toEqual(SHOPS);
  });

  it('however its bytes are cut up, past the first batch too', async () => {
    const bytes = Buffer.from(`name,address\r\n${'面馆 🍜,"a\r\nb"\r\n'.repeat(25_000)}last,x,y`);
    const chunks = Array.from({ length: Math.ceil(bytes.length / 4099) }, (_, i) =>
      bytes.subarray(i * 4099, (i + 1) * 4099),
    );
    const { shops, problems } = await read(chunks);
    expect(shops).toHaveLength(25_000);
    expect(new Set(shops.map((shop) => `${shop.name}|${shop.address}`))).toEqual(
      new Set(['面馆 🍜|a\nb']),
    );
    expect(problems).toEqual([expect.stringMatching(/^50002: it has 3 values/)]);
  });
});

describe('quotes', () => {
  it('keeps those inside a value', async () => {
    const { shops } = await read(
      'id,name\n="007",Joe\'s "Best" Deli\n8,"The ""Ark"""\n9,"Ark" Bar',
    );
    expect(shops).toMatchObject([
      { externalId: '007', name: 'Joe\'s "Best" Deli' },
      { externalId: '8', name: 'The "Ark"' },
      { externalId: '9', name: '"Ark" Bar' },
    ]);
  });

  it('reads those that MySQL escapes with a backslash', async () => {
    const { shops } = await read('name,area\n"The \\"Ark\\" Bar",x\n"The \\"Ark\\"",y');
    expect(shops.map((shop) => shop.name)).toEqual(['The "Ark" Bar', 'The "Ark"']);
  });

  it('names the line of one that is never closed', async () => {
    await expect(read('name,area\nA,x\n"B,y\nC,z\n')).rejects.toThrow(/^Line 3: a quote is opened/);
  });

  it('notices one that swallows the rows below it', async () => {
    const { shops, problems } = await read('name,area\n"A,x\nB,y\n"C",z\nD,w\n');
    expect(shops).toEqual([{ name: 'D', area: 'w' }]);
    expect(problems).toEqual(['2: a quote is left open, and runs on for 3 lines']);
  });
});

describe('rows that are no shops', () => {
  it('refuses one whose values have slipped, even into an empty last column', async () => {
    const { problems } = await read('name,address,hours\nA,1 High St, Leeds,\nB,x,\nC,y,\nD,z');
    expect(problems).toEqual([
      '2: it has 4 values, but the header names 3; quote any value that contains ","',
      '5: it has 2 values, but the header names 3',
    ]);
  });

  it('tells a row of totals from a petrol station', async () => {
    const { shops, problems } = await read('name,address,sold\nTotal,1 High St,5\nTotal,,5\n');
    expect(shops).toHaveLength(1);
    expect(problems).toEqual([expect.stringMatching(/^3: .*row of totals/)]);
  });

  it('knows a row of totals by its sums, where there is nothing else to go by', async () => {
    const { shops, problems } = await read('name,lat,lon\nAda,1.1,2\nTotal,2.2,3\nTotal,3.3,5\n');
    expect(shops).toHaveLength(2);
    expect(problems).toEqual([expect.stringMatching(/^4: .*row of totals/)]);
  });

  it('refuses an empty file, and takes a header alone', async () => {
    await expect(read('\ufeff\r\n')).rejects.toThrow('The file is empty.');
    expect(await read('name,address')).toMatchObject({ shops: [], problems: [] });
  });
});

describe('encodings', () => {
  const utf16 = Buffer.from('\ufeffname\t地址\r\n面馆\t一号\r\n', 'utf16le');

  it.each([
    ['latin1', Buffer.from('name\nCaf\xe9 \x80 Joe\x92s \x81', 'latin1'), 'Café € Joe’s \x81'],
    ['gbk', Buffer.from('c3fbb3c60ac3e6b9dd', 'hex'), '面馆'],
    ['euc-kr', Buffer.from('6e616d650a8c63bee7', 'hex'), '똠양'],
    ['CP949', Buffer.from('6e616d650a8c63bee7', 'hex'), '똠양'],
    ['cp932', Buffer.from('6e616d650a874090488190', 'hex'), '①食＄'],
    ['utf-16', utf16.subarray(2), '面馆'],
    [undefined, utf16, '面馆'],
    ['latin1', utf16, '面馆'],
    ['gbk', Buffer.from('\ufeffname\nCafé'), 'Café'],
    ['utf-16be', Buffer.from(utf16).swap16(), '面馆'],
  ])('reads %s', async (encoding, bytes, name) => {
    expect((await read(bytes, { encoding })).shops).toMatchObject([{ name }]);
  });

  it.each([
    [undefined, Buffer.from('name\nA\nCaf\xe9\n', 'latin1'), /^Line 3 .* not UTF-8.*--encoding/],
    [undefined, Buffer.from('name\nCafé').subarray(0, -1), /^Line 2 .*--encoding/],
    [undefined, Buffer.from('name\nA\n', 'utf16le'), /looks like UTF-16/],
    ['klingon', Buffer.from('name'), /--encoding klingon is not known/],
  ])('refuses to misread with --encoding %s (%#)', async (encoding, bytes, message) => {
    await expect(read(bytes, { encoding })).rejects.toThrow(message);
  });
});

it.each([
  ['csv', 'name,area\nA,x\nB,"', 'x'],
  ['csv', 'name,area\nA,x\nB', ','],
  ['jsonl', '{"name":"A"}\n\n{"name":"', 'x'],
  ['geojson', '{"features":[\n{"name":"A"},\n{"name":"', 'x'],
] as const)(
  'refuses an endless %s record without reading on (%#)',
  async (format, start, filler) => {
    function* endless() {
      yield Buffer.from(start);
      for (;;) yield Buffer.alloc(65_536, filler);
    }
    await expect(read(endless(), { format })).rejects.toThrow(/^Line 3: .* limit of 1,048,576/);
  },
);

it.each([
  ['csv', 'name,notes\nA,', '\n'],
  ['jsonl', '\n{"name":"A","notes":"', '"}\n'],
  ['geojson', '{"features":[\n{"name":"A","notes":"', '"}]}'],
] as const)('holds a %s record to the limit exactly', async (format, start, end) => {
  const withNotes = (length: number) => read(start + 'x'.repeat(length) + end, { format });
  expect((await withNotes(2 ** 20 - 50)).shops).toEqual([{ name: 'A' }]);
  await expect(withNotes(2 ** 20)).rejects.toThrow(/^Line 2: .* limit/);
});
