import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { expect, it } from 'vitest';
import writeWorkbook, { type SheetData } from 'write-excel-file/node';
import { scratchDirectory } from '../support/servers.ts';
import { openTestCatalog } from './importing.ts';
import { read } from './reading.ts';

const xlsx = { format: 'xlsx' } as const;

const workbook = (sheets: Record<string, SheetData>) =>
  writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();

async function withSheetXml(change: (xml: string) => string) {
  const parts = unzipSync(await workbook({ Shops: [['name'], ['Ada']] }));
  const path = 'xl/worksheets/sheet1.xml';
  return zipSync({ ...parts, [path]: strToU8(change(Buffer.from(parts[path]).toString())) });
}

it("does not take a formula's error for an empty cell", async () => {
  const row = '<row r="3"><c r="A3" t="e"><f>B9</f><v>#REF!</v></c></row>';
  const file = await withSheetXml((xml) => xml.replace('</sheetData>', `${row}</sheetData>`));
  const { shops, problems } = await read(file, xlsx);
  expect(shops).toEqual([{ name: 'Ada' }]);
  expect(problems).toEqual(['3: column "name": "#REF!" is the error of a formula']);
});

it('reads a sheet under a title, with empty rows, and never doubts its numbers', async () => {
  const header = ['ID', 'Name', 'Price', 'Rating', 'Featured'];
  const file = await workbook({
    Shops: [
      ['Our shops, spring'],
      [],
      header,
      [7, ' Café Olé ', 1.234, 4.5, true],
      [null, ' '],
      header,
      ['007', 1908, '12,50 €', null, false],
      [8, 'Bo', null, 9],
      [1.2345678901234568e22, 'Cy'],
    ],
  });
  const { shops, problems, mapping } = await read(file, xlsx);
  expect(shops).toMatchObject([
    { externalId: '7', name: 'Café Olé', avgPrice: '1.23', score: 4.5, featured: true },
    { externalId: '007', name: '1908', avgPrice: '12.50', score: null, featured: false },
  ]);
  expect(problems).toEqual([
    expect.stringMatching(/^8: column "Rating"/),
    expect.stringMatching(/^9: column "ID".*lost digits/),
  ]);
  expect(mapping).toMatch(/^Columns, from the header in line 3/);
});

it('reads dates and times as a spreadsheet shows them', async () => {
  const at = (time: string, format: string) => ({ value: new Date(time), format });
  const file = await workbook({
    Shops: [['name'], [at('2025-03-04', 'yyyy-mm-dd')], [at('1899-12-30T09:30Z', 'hh:mm')]],
  });
  expect((await read(file, xlsx)).shops).toEqual([{ name: '2025-03-04' }, { name: '09:30' }]);
});

it('reads the first sheet, or the one that --sheet names', async () => {
  const file = await workbook({ North: [['name'], ['Ada']], South: [['name'], ['Bo']], Blank: [] });
  expect(await read(file, xlsx)).toMatchObject({
    shops: [{ name: 'Ada' }],
    mapping: expect.stringMatching(/^Sheet "North".*--sheet: "South", "Blank"/),
  });
  for (const sheet of ['south', '2']) {
    expect((await read(file, { ...xlsx, sheet })).shops).toEqual([{ name: 'Bo' }]);
  }
  await expect(read(file, { ...xlsx, sheet: 'East' })).rejects.toThrow('"North", "South"');
  await expect(read(file, { ...xlsx, sheet: 'Blank' })).rejects.toThrow('has no header row');
});

it('writes its rejects as CSV', async () => {
  const catalog = await openTestCatalog();
  const rejects = join(await scratchDirectory(), 'rejects.csv');
  const file = await workbook({
    Shops: [
      ['name', 'score'],
      ['Ada', 4],
      ['Bo', 7],
    ],
  });
  await catalog.import(file, { ...xlsx, skipInvalid: true, rejects });
  await catalog.import((await readFile(rejects, 'utf8')).replace(/7\n$/, '5'));
  expect(await catalog.shops()).toEqual([{ name: 'Ada' }, { name: 'Bo' }]);
});

it('refuses a workbook that unpacks past the limit, or has a value far out', async () => {
  const padded = await withSheetXml((xml) => xml + ' '.repeat(40e6));
  await expect(read(padded, xlsx)).rejects.toThrow(/unpacks to more .* 40 MB. Save .* as CSV/);
  const far = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>';
  const sparse = await withSheetXml((xml) => xml.replace('</sheetData>', far));
  await expect(read(sparse, xlsx)).rejects.toThrow(/5,000,000 cells.*row 1048576 and column 16384/);
});

it('says what is wrong with a file that is no workbook, or not called one', async () => {
  const file = await workbook({ Shops: [['name'], ['Ada']] });
  await expect(read(file.subarray(0, 500), xlsx)).rejects.toThrow('damaged');
  await expect(read(zipSync({ 'a.csv': strToU8('name') }), xlsx)).rejects.toThrow('not an Excel');
  await expect(read('name\nAda', xlsx)).rejects.toThrow('add --format csv');
  await expect(read(file)).rejects.toThrow('add --format xlsx');
});

it('points to the other sheets when the first holds no shops', async () => {
  const file = await workbook({ Cover: [['Spring list']], Shops: [['name'], ['Ada']] });
  await expect(read(file, xlsx)).rejects.toThrow('another sheet with --sheet: "Shops"');
});
