import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { packagePath } from '../../src/package-root.ts';
import { fields } from '../../src/transfer/choices.ts';
import { meaningsOf } from '../../src/transfer/interpret/headers.ts';
import { read } from './reading.ts';

it.each([
  'Store Name,Category,Street Address,lat,lng,Rating',
  'BUSINESS_NAME,kind,address1,Y,X,stars',
  '名称,类型,地址,纬度,经度,评分',
  '店铺名称,分类,详细地址,緯度,經度,星级',
  'Nombre,Categoria,DIRECCIÓN,Latitud,Longitud,Rating (0-5)',
])('needs no --map for %s', async (header) => {
  const { shops } = await read(`${header}\nAda,Cafe,1 High St,51.5,-0.12,4.5`);
  expect(shops).toEqual([
    {
      name: 'Ada',
      type: 'Cafe',
      tags: ['Cafe'],
      address: '1 High St',
      latitude: 51.5,
      longitude: -0.12,
      score: 4.5,
    },
  ]);
});

it.each([
  ['name,ratings,Number_of_Ratings', 'Fig,4.6,29', { score: 4.6, commentCount: 29 }],
  [
    'Restaurante,Bairro,Horários',
    'Fig,Centro,10:00-22:00',
    { area: 'Centro', openHours: '10:00-22:00' },
  ],
  [
    'FID,Ouvert,pharmacie_nom,type_de_commerce,site_internet',
    '1,FALSE,Fig,Pharmacie,https://fig.example',
    { type: 'Pharmacie', website: 'https://fig.example' },
  ],
  ["Nom du magasin,Note moyenne,Nombre d'avis", 'Fig,4,29', { score: 4, commentCount: 29 }],
  [
    'Geschäftsname,Telefonnummer,Anzahl Bewertungen',
    'Fig,555,29',
    { phone: '555', commentCount: 29 },
  ],
  [
    'Nombre del negocio,Horario de atención,Página web',
    'Fig,24/7,fig.example',
    { openHours: '24/7', website: 'https://fig.example' },
  ],
  [
    'Название заведения,Часы работы,Количество отзывов',
    'Fig,24/7,29',
    { openHours: '24/7', commentCount: 29 },
  ],
  ['اسم المطعم,التقييم,عدد التقييم', 'Fig,4,29', { score: 4, commentCount: 29 }],
  ['门店名,平均评分,评价数量', 'Fig,4,29', { score: 4, commentCount: 29 }],
  ['name,No. of reviews,Телефоны', 'Fig,29,555', { commentCount: 29, phone: '555' }],
  ['kioskName,kioskPhone,ownerPhone', 'Fig,555,666', { phone: '555' }],
])('recognises %s by its words', async (header, row, shop) => {
  expect((await read(`${header}\n${row}`)).shops).toMatchObject([{ name: 'Fig', ...shop }]);
});

it('takes no column by its words if its values or another word speak against it', async () => {
  const header =
    'name,Ratings,Rating color,Price range,Inspection type,Bad review number,Websites no,Notes';
  expect((await read(`${header}\nFig,120,Green,3,Routine,4,1,`)).shops).toEqual([{ name: 'Fig' }]);
  await expect(read('Owner name,phone\nAda,555')).rejects.toThrow('No column seems');
});

it('suggests a column that holds names', async () => {
  const table = 'FID,Ouvert,Code,Genre,Libellé\n1,FALSE,A-101,Bar,Fig\n2,FALSE,A-102,Bar,Oak';
  await expect(read(table)).rejects.toThrow('--map name=Libellé');
  await expect(read('FID,Ouvert\n1,FALSE')).rejects.toThrow('--map name=COLUMN');
});

it('says which column went to which field, and which were left out', async () => {
  const { mapping } = await read('Our shops\nTitle,Name,City,District,Price (cents)\nDr,Ada,x,y,5');
  expect(mapping?.split('\n')).toEqual([
    'Columns, from the header in line 2:',
    '  name  <-  "Name"',
    '  city  <-  "City"',
    '  area  <-  "District"',
    'Left out: "Title", "Price (cents)"',
    'To store one as an attribute, add --keep COLUMN.',
  ]);
});

it('lists the columns and shows the --map to add when none is the name', async () => {
  const table = 'Liste\nTitulo du lieu;Genre;Ville\nAda;Restaurant;Paris\n';
  await expect(read(table)).rejects.toThrow(
    /"Titulo du lieu", "Genre", "Ville".*\n.*--map 'name=Titulo du lieu'/,
  );
  const { shops } = await read(table, { map: { name: 'titulo du lieu', type: '2', area: '' } });
  expect(shops).toEqual([{ name: 'Ada', type: 'Restaurant', tags: ['Restaurant'], city: 'Paris' }]);
});

it('lets the names serve as ids too', async () => {
  const { shops } = await read('name\nAda', { map: { externalId: 'name' } });
  expect(shops).toEqual([{ name: 'Ada', externalId: 'Ada' }]);
});

it('refuses a --map to a column that is not there', async () => {
  await expect(read('name,zone\nA,x', { map: { area: 'Zoen' } })).rejects.toThrow(
    /--map area: there is no column "Zoen".*"name", "zone"/,
  );
});

it('does not count the reason in a file of rejects as a column', async () => {
  const table = 'rejectedBecause,Titulo,Ville,Ville\nline 2: bad,Ada,Paris,Lyon';
  const { shops } = await read(table, { map: { name: '1', area: '3' } });
  expect(shops).toEqual([{ name: 'Ada', area: 'Lyon', city: 'Paris' }]);
  await expect(read(table, { map: { name: '1', area: 'Ville' } })).rejects.toThrow(
    /Columns 2 and 3 .* --map area=2/,
  );
  await expect(read(table, { map: { area: '3' } })).rejects.toThrow('--map name=Titulo');
});

it('asks which of two columns of one name is meant', async () => {
  await expect(read('name,Name\nA,B')).rejects.toThrow(/Columns 1 and 2 .* --map name=1/);
  expect((await read('name,Name\nA,B', { map: { name: '2' } })).shops).toEqual([{ name: 'B' }]);
});

it('takes "shop" for the name only where nothing else is', async () => {
  expect((await read('Shop,City\nAda,x')).shops).toEqual([{ name: 'Ada', area: 'x', city: 'x' }]);
  const { shops } = await read('@id\tname\tshop\tamenity\t@lat\t@lon\n1\tAda\t\tcafe\t1\t2');
  expect(shops).toMatchObject([
    { externalId: '1', name: 'Ada', type: 'cafe', latitude: 1, longitude: 2 },
  ]);
});

it('takes a location column of street addresses for the address', async () => {
  const { shops } = await read('name,location\nAda,"12 High St, Leeds"\nBo,\n');
  expect(shops).toEqual([
    { name: 'Ada', address: '12 High St, Leeds' },
    { name: 'Bo', address: null },
  ]);
});

it('is not misled by names that only look familiar', async () => {
  const header = 'Business Name,Store Name,Company ID,Address Type,Position';
  expect((await read(`${header}\nChain,Ada,7,Postal,1`)).shops).toEqual([{ name: 'Ada' }]);
});

it('never takes a row far down for the header', async () => {
  const table = `Titulo,Genre\n${'Ada,Bar\n'.repeat(9)}Title,Category\nBo,Bar`;
  await expect(read(table)).rejects.toThrow('"Titulo", "Genre"');
});

it('refuses a latitude without a longitude', async () => {
  await expect(read('name,lat,east\nA,1,2')).rejects.toThrow('--map longitude=east');
});

it('documents every field, with headers that give it', () => {
  const page = readFileSync(packagePath('docs', 'importing.md'), 'utf8');
  for (const field of fields) {
    const examples = new RegExp(`^\\| \`${field}\` \\| (.*?) \\|$`, 'm')
      .exec(page)?.[1]
      .split(', ');
    expect(examples, field).toBeDefined();
    for (const name of examples ?? [])
      expect(
        meaningsOf(name).map((each) => each.field),
        name,
      ).toContain(field);
  }
});
