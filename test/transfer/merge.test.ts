import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { describeSummary, importFile } from '../../src/transfer/index.ts';
import { createShop } from '../support/catalog.ts';
import { scratchDirectory } from '../support/servers.ts';
import { openTestCatalog, rows } from './importing.ts';
import { jsonLines } from './reading.ts';

describe('matching', () => {
  it('adds nothing the second time, and numbers shops in the order of the file', async () => {
    const catalog = await openTestCatalog();
    const file = `id,name,category,lat,lon\n${rows(2_500, (n) => `${n % 2 ? n : ''},Shop ${n},Type ${n % 3},${n / 1e4},1`)}`;
    expect(await catalog.import(file)).toMatchObject({ shops: { added: 2_500 }, typesAdded: 3 });
    expect(await catalog.import(file)).toMatchObject({
      shops: { added: 0, changed: 0, unchanged: 2_500 },
      typesAdded: 0,
    });
    expect((await catalog.shops('id, name, version')).at(-1)).toEqual({
      id: 2_500,
      name: 'Shop 2500',
      version: 1,
    });
  });

  it('changes the columns that the file has, clears empty ones, and keeps the rest', async () => {
    const catalog = await openTestCatalog();
    await catalog.import(
      'id,name,type,area,sold,score\nA,ada,Bar,North,5,4\nB,Bo,Bar,South,6,3\nC,Cy,Bar,,0,1',
    );
    const { shops } = await catalog.import(
      'id,name,area,sold\nA,Ada,North,5\nB,Bo,,\nC,Cy,,\na,Other,,',
    );
    expect(shops).toEqual({ added: 1, changed: 2, unchanged: 1 });
    expect(await catalog.shops('name, type_id, area, sold, score, version')).toEqual([
      { name: 'Ada', type_id: 1, area: 'North', sold: 5, score: '4.0', version: 2 },
      { name: 'Bo', type_id: 1, area: null, sold: 0, score: '3.0', version: 2 },
      { name: 'Cy', type_id: 1, area: null, sold: 0, score: '1.0', version: 1 },
      { name: 'Other', type_id: null, area: null, sold: 0, score: null, version: 1 },
    ]);
  });

  it('keeps a field whose key a JSON record lacks, and clears one that is null', async () => {
    const catalog = await openTestCatalog();
    await catalog.import('id,name,area\nA,Ada,North\nB,Bo,South');
    await catalog.import(jsonLines({ id: 'A', name: 'Ada' }, { id: 'B', name: 'Bo', area: null }), {
      format: 'jsonl',
    });
    expect(await catalog.shops('area')).toEqual([{ area: 'North' }, { area: null }]);
  });

  it('matches a record without an id by name, address and location together', async () => {
    const catalog = await openTestCatalog();
    await catalog.import('id,name,address,lat,lon\nA,Ada,1 High St,38.58265966400006,2');
    const { shops } = await catalog.import(
      'name,address,lat,lon,sold\nAda,1 High St,38.58265966,2,9\nAda,2 High St,38.58265966,2,1\nAda,1 High St,38.6,2,1\nAda,1 High St,,,1',
    );
    expect(shops).toEqual({ added: 3, changed: 1, unchanged: 0 });
    expect(
      (await catalog.shops('CAST(external_id AS CHAR) AS externalId, latitude, sold'))[0],
    ).toEqual({
      externalId: 'A',
      latitude: 38.58265966400006,
      sold: 9,
    });
  });

  it('takes the id 7.0 for 7', async () => {
    const catalog = await openTestCatalog();
    await catalog.import('id,name\n7,Fig');
    const { shops } = await catalog.import('id,name\n7.0,Fig Deli\n7.5,Oak\n07,Elm');
    expect(shops).toEqual({ added: 2, changed: 1, unchanged: 0 });
  });

  it('keeps a stored value where the cell cannot be read', async () => {
    const catalog = await openTestCatalog();
    await catalog.import(
      'id,name,price,phone,category,website,lat,lon\n1,Fig,12,555,Bar,fig.example,1,2',
    );
    const { shops } = await catalog.import(
      "id,name,price,phone,mobile,category,website,lat,lon\n1,Fig,$$,ask us,,[{'id': 1}],#REF!,0,0",
    );
    expect(shops).toEqual({ added: 0, changed: 0, unchanged: 1 });
  });

  it.each(['city', 'district', 'zip', 'state', 'country'])(
    'tells branches apart by their %s',
    async (column) => {
      const catalog = await openTestCatalog();
      const file = (...places: string[]) =>
        `name,${column},phone\n${places.map((place) => `Stop,${place}`).join('\n')}`;
      expect((await catalog.import(file('Aa,1', 'Bb,2', 'Cc,3'))).shops.added).toBe(3);
      await catalog.import(file('Dd,4'));
      await catalog.import(file('Bb,5'));
      await catalog.import('name,phone\nStop,6');
      expect((await catalog.shops('phone')).map(({ phone }) => phone).join()).toBe('1,5,3,4,6');
    },
  );

  it('finds a shop whose file gains or loses a column that places it', async () => {
    const catalog = await openTestCatalog();
    await catalog.import('name,address\nFig,1 Elm');
    for (const file of [
      'name,address,city,zip\nFig,1 Elm,Ely,CB7',
      'name,address,sold\nFig,1 Elm,2',
    ]) {
      expect((await catalog.import(file)).shops).toEqual({ added: 0, changed: 1, unchanged: 0 });
    }
  });

  it("finds an element stored under its number alone, but not another file's shop", async () => {
    const catalog = await openTestCatalog();
    await catalog.import('id,name,lat,lon\n7,Fig,1,1\n8,Old name,2,2\n9,Unrelated,3,3');
    const elements = ['way,7,Oak,4,4', 'node,7,Fig,1,1', 'node,8,Elm,2,2', 'node,9,Ash,5,5'];
    await catalog.import(['@type,@id,name,@lat,@lon', ...elements].join('\n'));
    expect((await catalog.shops()).map(({ name }) => name).join()).toBe(
      'Fig,Elm,Unrelated,Oak,Ash',
    );
  });

  it('keeps the ids of two files apart with a prefix', async () => {
    const catalog = await openTestCatalog();
    await catalog.import('id,name\n7,Fig Deli');
    for (const id of ['7', '7.0']) await catalog.import(`id,name\n${id},Oak`, { idPrefix: 'b:' });
    expect(await catalog.shops('CAST(external_id AS CHAR) AS id, name')).toEqual([
      { id: '7', name: 'Fig Deli' },
      { id: 'b:7', name: 'Oak' },
    ]);
  });

  it('finds a shop stored with its house number on the other side, and turns it round', async () => {
    const catalog = await openTestCatalog();
    await catalog.import('name,address,lat,lon\nFig,Elm Street 14,51.51,-0.13');
    const file = 'name,addr:housenumber,addr:street,lat,lon\nFig,14,Elm Street,51.51,-0.13';
    expect((await catalog.import(file)).shops).toEqual({ added: 0, changed: 1, unchanged: 0 });
    expect((await catalog.import(file)).shops).toEqual({ added: 0, changed: 0, unchanged: 1 });
    expect(await catalog.shops('address')).toEqual([{ address: '14 Elm Street' }]);
  });

  it('never gives one shop to two records', async () => {
    const catalog = await openTestCatalog();
    await catalog.import('id,name,sold\nA,Ada,1');
    const file = 'id,name,sold\n,Ada,2\nA,Ada,1';
    expect((await catalog.import(file)).shops).toEqual({ added: 1, changed: 0, unchanged: 1 });
    expect((await catalog.import(file)).shops).toEqual({ added: 0, changed: 0, unchanged: 2 });
  });

  it('uses the last of repeated records, and says so', async () => {
    const catalog = await openTestCatalog();
    const summary = await catalog.import(
      'id,name,type,sold\nA,Ada,Old,1\n,Bo,,2\nA,Ada,New,3\n,Bo,,4',
    );
    expect(await catalog.shops('sold')).toEqual([{ sold: 3 }, { sold: 4 }]);
    expect(await catalog.fleet.sql('SELECT name FROM shop_types')).toEqual([{ name: 'New' }]);
    expect(describeSummary(summary, false)).toMatch(
      /2 records .* last .*\n {2}line 2: replaced by line 4\n {2}line 3: replaced by line 5/,
    );
  });

  it('keeps text that looks like SQL as text', async () => {
    const catalog = await openTestCatalog();
    const name = "?'); DROP TABLE shops; -- \\";
    await catalog.import(`id,name,type\n${name},${name},${name}`);
    const query =
      'query ($id: String!) { shopByExternalId(externalId: $id) { name type { name } } }';
    expect(await catalog.instance.data(query, { id: name })).toEqual({
      shopByExternalId: { name, type: { name } },
    });
  });
});

describe('bad records', () => {
  const FILE = 'name;type;score\nAda;Bar;4\n=Bo;Pub;7\nCy;Bar;3;extra\n';

  it('stop the import, wherever they are, with the first 20 shown', async () => {
    const catalog = await openTestCatalog();
    const file = `name,type,score\n${rows(9_000, (n) => `Shop ${n},Bar,4`)}${rows(25, () => 'Bad,Bar,7')}`;
    const { message } = await catalog.import(file).catch((error) => error);
    expect(message).toMatch(
      /^More than 20 records.*\n {2}line 9002: column "score": "7" is not a score/,
    );
    expect(message.match(/^ {2}line/gm)).toHaveLength(20);
    expect(message).toMatch(/--skip-invalid.\nThe catalog is unchanged.$/);
    expect([await catalog.count(), await catalog.count('shop_types')]).toEqual([0, 0]);
  });

  it('can be skipped, into a file that can be mended and imported', async () => {
    const catalog = await openTestCatalog();
    const rejects = join(await scratchDirectory(), 'rejects.csv');
    const summary = await catalog.import(FILE, { skipInvalid: true, rejects });
    expect(summary).toMatchObject({ shops: { added: 1 }, skipped: { count: 2, file: rejects } });
    const text = await readFile(rejects, 'utf8');
    expect(text).toMatch(
      /^\ufeffrejectedBecause;name;type;score\n"line 3: .*";'=Bo;Pub;7\n"line 4: .*;extra\n$/,
    );

    await catalog.import(text.replace(';7', ';5').replace(';extra', ''));
    expect(await catalog.shops()).toEqual([{ name: 'Ada' }, { name: '=Bo' }, { name: 'Cy' }]);
  });

  it.each([
    ['csv', 'name,score\nCafé,many'],
    ['jsonl', '{"name":"Café","score":"many"}'],
  ] as const)(
    'are not garbled when their %s is read in the first encoding',
    async (format, text) => {
      const catalog = await openTestCatalog();
      const rejects = join(await scratchDirectory(), 'rejects');
      const encoding = 'latin1';
      const options = { format, encoding };
      await catalog.import(Buffer.from(text, encoding), { ...options, skipInvalid: true, rejects });

      const mended = (await readFile(rejects, 'utf8')).replaceAll('many', '4');
      await catalog.import(mended, options);
      expect(await catalog.shops()).toEqual([{ name: 'Café' }]);
    },
  );

  it('keep their own apostrophes, however often they are rejected', async () => {
    const catalog = await openTestCatalog();
    const rejects = join(await scratchDirectory(), 'rejects.csv');
    const names = ["'=Ada", "''-Bo", "'", "'Cy", '+Di'];
    let file = ['name,score', ...names.map((name) => `${name},many`)].join('\n');
    for (let round = 0; round < 2; round++) {
      await catalog.import(file, { skipInvalid: true, rejects });
      file = await readFile(rejects, 'utf8');
    }

    await catalog.import(file.replace(/many$/gm, '4'));
    expect(await catalog.shops()).toEqual(names.map((name) => ({ name })));
  });

  it("keep an id in Excel's notation through the file of rejects", async () => {
    const catalog = await openTestCatalog();
    const rejects = join(await scratchDirectory(), 'rejects.csv');
    await catalog.import('id,name,score\n="007",Ada,many', { skipInvalid: true, rejects });

    await catalog.import((await readFile(rejects, 'utf8')).replace(/many\n$/, '4'));
    expect(await catalog.shops('CAST(external_id AS CHAR) AS id')).toEqual([{ id: '007' }]);
  });

  it('start no formula in a spreadsheet that splits at other delimiters too', async () => {
    const catalog = await openTestCatalog();
    const rejects = join(await scratchDirectory(), 'rejects.csv');
    const file = 'name,address,area,score\nAda;=1+1,Mill Lane\t=2+2,="a"&"b",many';
    await catalog.import(file, { skipInvalid: true, rejects });
    expect(await readFile(rejects, 'utf8')).toContain(
      `,"Ada;=1+1","Mill Lane\t=2+2","'=""a""&""b""",many\n`,
    );
  });

  it('are not skipped if they cannot be kept', async () => {
    const catalog = await openTestCatalog();
    const rejects = join(await scratchDirectory(), 'missing', 'rejects.csv');
    await expect(catalog.import(FILE, { skipInvalid: true, rejects })).rejects.toThrow(
      /Cannot write .*no such file/,
    );
    expect(await catalog.count()).toBe(0);
    await expect(
      importFile(catalog.instance, import.meta.filename, { rejects: import.meta.filename }),
    ).rejects.toThrow('--rejects names the file that is being imported');
  });
});

it('reports in a dry run what the real one does, and changes nothing', async () => {
  const catalog = await openTestCatalog();
  await createShop(catalog.instance, { externalId: 'A', name: 'Ada' });
  await createShop(catalog.instance, { name: 'Bo' });
  const directory = await scratchDirectory();
  const file = 'id,name,type\nA,Ada,New\n,Bo,\nC,Cy,New\nD,,';
  const options = { skipInvalid: true, rejects: join(directory, 'rejects.csv') };
  const expected = {
    shops: { added: 1, changed: 1, unchanged: 1 },
    typesAdded: 1,
    skipped: { count: 1 },
  };

  expect(await catalog.import(file, { ...options, dryRun: true })).toMatchObject(expected);
  expect(await catalog.shops('version')).toEqual([{ version: 1 }, { version: 1 }]);
  expect([await catalog.count('shop_types'), await readdir(directory)]).toEqual([0, []]);
  expect(await catalog.import(file, options)).toMatchObject(expected);
});

describe('a record with the id of a stored shop', () => {
  const STORED =
    'id,name,address,lat,lon\n1,Heron Coffee,1 High St,1,1\n2,Dragon Restaurant,2 High St,2,2';

  it('is refused if it has another name and another place, unless that is allowed', async () => {
    const catalog = await openTestCatalog();
    await catalog.import(STORED);
    for (const file of [
      'id,name,address\n2,Roma Restaurant,3 Via Appia\n3,New,',
      'id,name,lat,lon\n2,Roma Restaurant,41,12',
      'id,name\n1,Oak\n2,Roma Restaurant',
    ]) {
      await expect(catalog.import(file)).rejects.toThrow(
        /"Dragon Restaurant" to "Roma Restaurant".*--id-prefix.*--allow-replace.*is unchanged/s,
      );
    }
    expect(await catalog.shops('version')).toEqual([{ version: 1 }, { version: 1 }]);
    const replaced = await catalog.import('id,name,address\n2,Roma,3 Via Appia', {
      allowReplace: true,
    });
    expect(describeSummary(replaced, false)).toContain('from "Dragon Restaurant" to "Roma"');
  });

  it('may rename it, or move it', async () => {
    const catalog = await openTestCatalog();
    await catalog.import(STORED);
    for (const file of [
      'id,name,address\n1,Oak,1 high st',
      'id,name,address,lat,lon\n1,Elm,1 High Street,1.0001,1',
      'id,name,address,lat,lon\n1,ELM!,9 Low Rd,5,5',
      'id,name\n1,Ash',
    ]) {
      expect((await catalog.import(file)).shops.changed).toBe(1);
    }
  });
});

it('closes a stored shop that has closed, and adds none that has for good', async () => {
  const catalog = await openTestCatalog();
  await catalog.import('id,name,hours,sold\n1,Fig,24/7,1');
  const { shops, typesAdded } = await catalog.import(
    [
      'id,name,type,hours,sold,business status',
      '1,Fig,Bar,24/7,2,CLOSED_PERMANENTLY',
      '2,Oak,Bar,24/7,2,CLOSED_PERMANENTLY',
      '3,Elm,,24/7,2,CLOSED_TEMPORARILY',
      '4,Ash,,24/7,2,OPERATIONAL',
      '4,Old Ash,,24/7,2,CLOSED_PERMANENTLY',
    ].join('\n'),
  );
  expect({ ...shops, typesAdded }).toEqual({ added: 2, changed: 1, unchanged: 0, typesAdded: 0 });
  expect(await catalog.shops('name, open_hours AS hours, sold')).toEqual([
    { name: 'Fig', hours: 'closed', sold: 1 },
    { name: 'Elm', hours: 'closed "temporarily"', sold: 2 },
    { name: 'Ash', hours: '24/7', sold: 2 },
  ]);
});

it('reports closed businesses, and hours that are not understood with examples', async () => {
  const catalog = await openTestCatalog();
  const file = 'name,hours,is_open\nA,9AM-5PM,1\nB,ask us,1\nC,ask us,1\nD,at dusk,1\nE,,0';
  expect(describeSummary(await catalog.import(file), false)).toBe(
    [
      '3 records (first: line 3): hours that are not understood, kept as text.',
      '  line 3: "ask us"',
      '  line 5: "at dusk"',
      '1 record (first: line 6): marked as closed for good: closed if it is stored, else left out (see --keep-closed).',
      'Shops: 4 added, 0 changed, 0 unchanged, 0 skipped.',
    ].join('\n'),
  );
});
