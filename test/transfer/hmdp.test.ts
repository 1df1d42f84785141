import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { importHmdp } from '../../src/transfer/index.ts';
import { createDatabase, scratchDirectory, sql } from '../support/servers.ts';
import { openTestCatalog } from './importing.ts';

async function createSource() {
  const url = await createDatabase();
  for (const statement of [
    'CREATE TABLE tb_shop_type (id BIGINT PRIMARY KEY, name TEXT, icon TEXT, sort INT)',
    `CREATE TABLE tb_shop (id BIGINT PRIMARY KEY, name TEXT, type_id BIGINT, images TEXT, area TEXT,
      address TEXT, x DOUBLE, y DOUBLE, avg_price BIGINT, sold INT(10) ZEROFILL, comments INT(10) ZEROFILL,
      score INT, open_hours TEXT, create_time TIMESTAMP NULL, update_time TIMESTAMP NULL)`,
    `CREATE TABLE tb_voucher (id BIGINT PRIMARY KEY, shop_id BIGINT, title TEXT, sub_title TEXT, rules TEXT,
      pay_value BIGINT, actual_value BIGINT, type TINYINT(1), status TINYINT(1))`,
    "INSERT INTO tb_shop_type VALUES (3, '茶馆', '/tea.png', 2), (8, '书店', NULL, 1)",
    `INSERT INTO tb_shop VALUES
      (5, '竹里茶馆', 3, 'https://a.test/1.jpg,https://a.test/2.jpg,', '湖边', '柳巷8号', 120.5, 30.25, 66, 41, 7,
        43, ' 10:00-02:00', FROM_UNIXTIME(1700000000), NULL),
      (9, '无名小店', 77, '', NULL, '', 0, 0, NULL, 0, 0, 0, NULL, NULL, NULL)`,
    `INSERT INTO tb_voucher VALUES
      (4, 5, '茶券', '平日', '堂食', 1805, 2000, 0, 1), (6, 5, '茶券', NULL, NULL, 5, 100, 1, 1)`,
  ]) {
    await sql(url, statement);
  }
  return url;
}

const SHOP = `id name type { id } images location { latitude longitude } avgPrice sold commentCount score
  openHours createdAt vouchers(includeInactive: true) { id title price value active version }`;

it("copies all three tables in the catalog's units, with their ids", async () => {
  const [source, { instance }] = await Promise.all([createSource(), openTestCatalog()]);
  const { notes } = await importHmdp(instance, source);
  const data = await instance.data(
    `{ shopTypes { id name icon sort } shops { nodes { ${SHOP} } } }`,
  );

  expect(data.shopTypes).toEqual([
    { id: '8', name: '书店', icon: null, sort: 1 },
    { id: '3', name: '茶馆', icon: '/tea.png', sort: 2 },
  ]);
  expect(data.shops.nodes).toMatchObject([
    {
      id: '5',
      name: '竹里茶馆',
      type: { id: '3' },
      images: ['https://a.test/1.jpg', 'https://a.test/2.jpg'],
      location: { latitude: 30.25, longitude: 120.5 },
      avgPrice: '66.00',
      sold: 41,
      commentCount: 7,
      score: 4.3,
      openHours: '10:00-02:00',
      createdAt: '2023-11-14T22:13:20.000Z',
      vouchers: [
        { id: '4', title: '茶券', price: '18.05', value: '20.00', active: true },
        { id: '6', title: '茶券', price: '0.05', value: '1.00', active: false },
      ],
    },
    { id: '9', type: null, images: [], location: null, avgPrice: null },
  ]);
  expect(notes.map((note) => note.first)).toEqual(['tb_shop 9', 'tb_shop 9', 'tb_voucher 6']);
});

it('joins a catalog that has shops, and adds nothing the second time', async () => {
  const [source, catalog] = await Promise.all([createSource(), openTestCatalog()]);
  await catalog.import('id,name,type\n5,Ada,茶馆');
  const dryRun = await importHmdp(catalog.instance, source, { dryRun: true });
  expect(dryRun).toMatchObject({ shops: { added: 2 }, typesAdded: 1, vouchers: { added: 2 } });
  expect(await importHmdp(catalog.instance, source)).toEqual(dryRun);

  await sql(source, 'UPDATE tb_voucher SET type = 0 WHERE id = 6');
  expect(await importHmdp(catalog.instance, source)).toMatchObject({
    shops: { added: 0, changed: 0, unchanged: 2 },
    vouchers: { added: 0, changed: 1, unchanged: 1 },
  });
  expect((await catalog.instance.data(`{ shop(id: 2) { ${SHOP} } }`)).shop).toMatchObject({
    name: '竹里茶馆',
    type: { id: '1' },
    vouchers: [
      { price: '18.05', version: 1 },
      { price: '0.05', active: true, version: 2 },
    ],
  });
});

it('treats a voucher without a shop as a bad record', async () => {
  const [source, catalog] = await Promise.all([createSource(), openTestCatalog()]);
  await sql(source, 'UPDATE tb_voucher SET shop_id = 404 WHERE id = 4');
  await sql(source, 'UPDATE tb_shop SET score = 99 WHERE id = 5');
  await expect(importHmdp(catalog.instance, source)).rejects.toThrow(
    /tb_shop 5: column "score": "99".*\n.*tb_voucher 4: column "shop_id": "404".*\n.*tb_voucher 6/,
  );
  expect(await catalog.count('shop_types')).toBe(0);

  const rejects = join(await scratchDirectory(), 'rejects.jsonl');
  await importHmdp(catalog.instance, source, { skipInvalid: true, rejects });
  expect(await catalog.shops('id')).toEqual([{ id: 9 }]);
  expect((await readFile(rejects, 'utf8')).match(/rejectedBecause/g)).toHaveLength(3);
});

it('says what is wrong with the source, without its password', async () => {
  const { instance } = await openTestCatalog();
  const url = new URL(await createDatabase());
  await expect(importHmdp(instance, url.href)).rejects.toThrow(
    /hm-dianping .*tb_shop.* doesn't exist/,
  );
  url.password = 'hunter2';
  const { message } = await importHmdp(instance, url.href).catch((error) => error);
  expect(message).toMatch(/hm-dianping .*Access denied/);
  expect(message).not.toContain('hunter2');
  await expect(importHmdp(instance, 'hmdp.sql')).rejects.toThrow(/^--hmdp must look like mysql:/);
});
