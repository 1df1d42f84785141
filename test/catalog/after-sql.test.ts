/** A change in SQL may still be in the inbox when a mutation repeats it. */
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createFleet, type Fleet, type Instance } from '../support/catalog.ts';

let fleet: Fleet;
let writer: Instance;
let reader: Instance;
beforeAll(async () => {
  fleet = await createFleet({ shops: 30 });
  await fleet.sql('DELETE FROM vouchers');
  await fleet.sql(`INSERT INTO vouchers (id, shop_id, title, price, value)
    VALUES (901, 1, 'a', 1, 2), (902, 2, 'b', 1, 2), (903, 3, 'c', 1, 2), (904, 13, 'd', 1, 2)`);
  await fleet.sql("INSERT INTO shop_types (id, name) VALUES (901, 'Spare'), (902, 'Other')");
  [writer, reader] = await Promise.all([fleet.start(), fleet.start()]);
});
afterAll(() => fleet.close());

const ids = (args: string) => `shops(first: 50, ${args}) { totalCount nodes { id } }`;
const voucherOf = (id: number, shop: number) =>
  `voucher(id: ${id}) { title } shop(id: ${shop}) { vouchers { title } }`;

describe('a mutation that finds its work done', () => {
  it.each([
    {
      sql: 'UPDATE shops SET score = 5 WHERE id = 7',
      mutation: 'updateShop(id: 7, input: { score: 5 })',
      reads: ['shop(id: 7) { score }', ids('orderBy: SCORE_DESC')],
    },
    {
      sql: "UPDATE shops SET area = 'Soho' WHERE id = 8",
      mutation: 'updateShop(id: 8, input: { area: "Soho", sold: 123456 })',
      reads: [ids('filter: { area: "Soho" }')],
    },
    {
      sql: "UPDATE shops SET name = 'Quokka' WHERE id = 14",
      mutation: 'updateShop(id: 14, input: { name: "Quokka", avgPrice: "1.23" })',
      reads: ['searchShops(text: "quokka") { nodes { id } }'],
    },
    {
      sql: "UPDATE shops SET external_id = 'new' WHERE id = 9",
      mutation: 'updateShop(id: 9, input: { externalId: "new" })',
      reads: ['shopByExternalId(externalId: "new") { id }'],
    },
    {
      sql: 'UPDATE shops SET type_id = 902 WHERE id = 1',
      mutation: 'updateShop(id: 1, input: { typeId: 902 })',
      reads: [ids('filter: { typeId: 902 }'), ids('filter: { typeId: 6 }')],
    },
    {
      sql: 'UPDATE shops SET version = 9 WHERE id = 10',
      mutation: 'updateShop(id: 10, expectedVersion: 1, input: { sold: 1 })',
      reads: ['shop(id: 10) { version }'],
    },
    {
      sql: 'UPDATE shops SET version = 9 WHERE id = 11',
      mutation: 'deleteShop(id: 11, expectedVersion: 1)',
      reads: ['shop(id: 11) { version }'],
    },
    {
      sql: 'DELETE FROM shops WHERE id = 12',
      mutation: 'updateShop(id: 12, input: { sold: 1 })',
      reads: ['shop(id: 12) { id }'],
    },
    {
      sql: 'DELETE FROM shops WHERE id = 13',
      mutation: 'deleteShop(id: 13)',
      reads: ['shop(id: 13) { id }', 'shops { totalCount }', 'voucher(id: 904) { id }'],
    },
    {
      sql: "UPDATE vouchers SET title = 'Half price' WHERE id = 901",
      mutation: 'updateVoucher(id: 901, input: { title: "Half price" })',
      reads: [voucherOf(901, 1)],
    },
    {
      sql: 'DELETE FROM vouchers WHERE id = 902',
      mutation: 'deleteVoucher(id: 902)',
      reads: [voucherOf(902, 2), ids('filter: { hasVouchers: true }')],
    },
    {
      sql: 'DELETE FROM vouchers WHERE id = 903',
      mutation: 'updateVoucher(id: 903, input: { title: "x" })',
      reads: [voucherOf(903, 3)],
    },
    {
      sql: "UPDATE shop_types SET name = 'Renamed' WHERE id = 901",
      mutation: 'updateShopType(id: 901, input: { name: "Renamed" })',
      reads: ['shopTypes { name }'],
    },
    {
      sql: 'DELETE FROM shop_types WHERE id = 901',
      mutation: 'deleteShopType(id: 901)',
      reads: ['shopTypes { name }'],
    },
  ])('still makes it show: $mutation', async ({ sql, mutation, reads }) => {
    const read = () => Promise.all(reads.map((fields) => reader.data(`{ ${fields} }`)));
    const before = await read();

    await fleet.sql(sql);
    await writer.data(`mutation { ${mutation} { __typename } }`);
    const after = await read();

    await writer.catalog.invalidateAll();
    expect(after).toEqual(await read());
    for (const [index, data] of after.entries()) expect(data).not.toEqual(before[index]);
  });
});
