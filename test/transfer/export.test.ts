import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { shopColumns } from '../../src/catalog/index.ts';
import { formats } from '../../src/transfer/choices.ts';
import { exportShops, importFile } from '../../src/transfer/index.ts';
import { createShop } from '../support/catalog.ts';
import { scratchDirectory } from '../support/servers.ts';
import { openTestCatalog, rows } from './importing.ts';

const awkward = [
  '=',
  '+',
  '-',
  '@',
  "'",
  '"',
  ',',
  ';',
  '|',
  '\t',
  '\r',
  '\n',
  ' ',
  '\u00a0',
  '\\',
  '\0',
];
const words = ['N/A', 'Total', '1,000', '1.5E+10', 'e\u0301', '🍜', '[]', 'name', 'A1'];
const text = fc.string({ unit: fc.constantFrom(...awkward, ...words), maxLength: 5 });
const filled = text.filter((value) => value.trim() !== '');
const optional = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { freq: 3 });
const degrees = (max: number) =>
  fc.double({ min: -max, max, noNaN: true }).map((value) => value + 0);
const shopRow = fc.tuple(
  filled,
  optional(fc.constantFrom(4, 9)),
  fc.array(filled, { maxLength: 2 }).map((images) => JSON.stringify(images)),
  optional(text),
  optional(text),
  optional(text),
  optional(fc.constantFrom('0.00', '1.20', '1200.00', '9999999999.99')),
  optional(fc.integer({ min: 0, max: 50 }).map((tenths) => tenths / 10)),
  fc.nat(),
  fc.boolean(),
  fc.integer({ min: 1, max: 9 }),
  optional(filled),
  optional(fc.constant('https://example.com/?a=1,2')),
  optional(filled),
  fc.uniqueArray(filled, { maxLength: 3 }).map((tags) => JSON.stringify(tags)),
  fc
    .uniqueArray(fc.tuple(filled, text), { maxLength: 2, selector: ([key]) => key })
    .map((pairs) => JSON.stringify(pairs.map(([key, value]) => ({ key, value })))),
  optional(fc.constant('Asia/Kolkata')),
  fc.oneof(fc.constantFrom([null, null], [0, 0]), fc.tuple(degrees(90), degrees(180))),
);

it.each(formats)(
  'gives an empty catalog the same shops with the same ids, through %s',
  async (format) => {
    const [from, to] = await Promise.all([openTestCatalog(), openTestCatalog()]);
    const samples = fc.sample(shopRow, { seed: 6, numRuns: 400 }).map((row) => row.flat());
    const externalIds = [...new Set(fc.sample(filled, { seed: 7, numRuns: 200 }))];
    await from.fleet.sql(
      "INSERT INTO shop_types (id, name) VALUES (4, '=Bar, Grill'), (9, ' N/A')",
    );
    await from.fleet.sql(
      `INSERT INTO shops (id, external_id, name, type_id, images, area, address, open_hours, avg_price,
      score, sold, featured, version, phone, website, city, tags, attributes, time_zone,
      latitude, longitude) VALUES ?`,
      // The last two are alike in everything but their ids.
      [
        [...samples, samples.at(-1)].map((row, index) => [
          3 * index + 2,
          externalIds[index],
          ...row,
        ]),
      ],
    );

    const file = join(await scratchDirectory(), `shops.${format}`);
    expect((await exportShops(from.instance.database, file)).shops).toBe(401);
    await importFile(to.instance, file);
    const columns = Object.values(shopColumns)
      .map(({ name }) => name)
      .join();
    expect(await to.shops(columns)).toEqual(await from.shops(columns));
    expect(await to.fleet.sql('SELECT * FROM shop_types')).toEqual(
      await from.fleet.sql('SELECT * FROM shop_types'),
    );
    expect((await importFile(from.instance, file)).shops).toEqual({
      added: 0,
      changed: 0,
      unchanged: 401,
    });
  },
);

it('writes no text that a spreadsheet would run, and numbers as numbers', async () => {
  const { instance } = await openTestCatalog();
  const location = { latitude: -1.5, longitude: 2 };
  await createShop(instance, {
    name: '=1+1',
    area: '@A1',
    address: ' +2',
    externalId: '-3',
    location,
  });
  const file = join(await scratchDirectory(), 'shops.csv');
  await exportShops(instance.database, file);
  expect(parse(await readFile(file), { columns: true })).toMatchObject([
    { name: "'=1+1", area: "'@A1", address: "' +2", externalId: "'-3", latitude: '-1.5' },
  ]);
});

it('gives new ids in a catalog that has shops, and refuses one id for two', async () => {
  const catalog = await openTestCatalog();
  const header = 'id,externalId,name,typeId,version\n';
  await expect(catalog.import(`${header}7,A,Ada,,1\n7,B,Bo,,1`)).rejects.toThrow(
    'Lines 2 and 3 give the id 7',
  );
  await catalog.import(`${header},B,Bo,,\n1,A,Ada,,1`);
  await catalog.import(`${header}1,C,Cy,,5`);
  expect(await catalog.shops('name, version')).toEqual([
    { name: 'Ada', version: 1 },
    { name: 'Bo', version: 1 },
    { name: 'Cy', version: 1 },
  ]);
});

it('writes one snapshot, whatever changes meanwhile', async () => {
  const catalog = await openTestCatalog();
  await catalog.import(`name,type\n${rows(2_100, (n) => `Shop ${n},Bar`)}`);
  let written = '';
  const output = new Writable({
    async write(chunk, _encoding, done) {
      written += chunk;
      await catalog.fleet.sql('UPDATE shop_types SET name = ?', [`Changed ${written.length}`]);
      await catalog.fleet.sql('DELETE FROM shops ORDER BY id DESC LIMIT 1');
      done();
    },
  });
  await exportShops(catalog.instance.database, output);
  const shops = parse(written, { columns: true });
  expect(shops).toHaveLength(2_100);
  expect(shops.at(-1)).toMatchObject({ name: 'Shop 2100', type: 'Bar' });
});

it('leaves what was under the name, and nothing else, when it fails', async () => {
  const { instance, fleet } = await openTestCatalog({ shops: 3 });
  const directory = await scratchDirectory();
  const file = join(directory, 'shops.csv');
  await writeFile(file, 'older');
  const onProgress = () => fleet.mysql.dropConnections();
  await expect(exportShops(instance.database, file, { onProgress })).rejects.toThrow(/^MySQL: /);
  expect(await readdir(directory)).toEqual(['shops.csv']);
  expect(await readFile(file, 'utf8')).toBe('older');
});
