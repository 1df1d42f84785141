/** Which writes make a search run again: all that can change it, and few others. */
import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import {
  createFleet,
  createShop,
  type Fleet,
  type Instance,
  range,
  updateShop,
} from '../support/catalog.ts';
import { find, search } from './helpers.ts';

let fleet: Fleet;
let instance: Instance;
let bakery: string;

const at = (latitude: number) => ({ latitude, longitude: 0 });
const add = async (input: object): Promise<string> => (await createShop(instance, input)).shop.id;
const remove = (id: string) =>
  instance.data(`mutation { deleteShop(id: ${id}) { userErrors { code } } }`);

/** Shop n of the chain lies n hundredths of a degree north. Their ids are 1 to 300. */
beforeAll(async () => {
  fleet = await createFleet();
  instance = await fleet.start();
  const created = await instance.data(
    'mutation { createShopType(input: { name: "Bakery" }) { shopType { id } } }',
  );
  bakery = created.createShopType.shopType.id;
  const chain = range(1, 300).map((n) => [
    n,
    'Chain Store',
    n % 2 ? 'Odd' : 'Even',
    100,
    n / 100,
    0,
  ]);
  await fleet.sql('INSERT INTO shops (id, name, area, sold, latitude, longitude) VALUES ?', [
    chain,
  ]);
  await instance.catalog.sync();
});
afterAll(() => fleet.close());

it('follows the words that correct it', async () => {
  await add({ name: 'Crumbs', typeId: bakery });
  const jansen = await add({ name: 'Bakkerij Jansen' });
  const filter = { typeId: bakery };
  expect(await find(instance, 'bakke', { filter })).toEqual([]);
  await remove(jansen);
  expect(await find(instance, 'bakke', { filter })).toEqual(['Crumbs']);
});

it('matches no text again after a sale, a move, new hours or a voucher', async () => {
  const id = await add({ name: 'Copper Kettle', sold: 3, location: at(50) });
  const searches = [
    ['copper kettle'],
    ['copper kettle', { near: at(0), filter: { minScore: 0 } }],
    ['copper kettle', { orderBy: 'SOLD_DESC' }],
    ['copper zzzzz'],
    ['chain store'],
    ['chain', { near: at(0) }],
    ['chain', { filter: { area: 'Odd' } }],
  ] as const;
  const searchAll = () => Promise.all(searches.map(([text, more]) => search(instance, text, more)));
  const voucher = `mutation { createVoucher(input: { shopId: ${id}, title: "Tea", price: "1", value: "2" }) {
    userErrors { code } } }`;

  await searchAll();
  for (const write of [
    () => updateShop(instance, id, { sold: 5_000 }),
    () => updateShop(instance, 7, { sold: 101 }),
    () => updateShop(instance, id, { location: at(51) }),
    () => updateShop(instance, 7, { openHours: '24/7' }),
    () => fleet.sql(`UPDATE shops SET sold = 6000, latitude = 52 WHERE id = ${id}`),
    () => instance.data(voucher),
  ]) {
    await write();
    await instance.catalog.sync();
    const reads = await fleet.mysql.readsDuring(searchAll);
    expect(reads.join(), String(write)).not.toContain('search_terms');
  }
});

it('reads nothing after a new shop that has only some of its words', async () => {
  expect(await find(instance, 'copper kettle')).toEqual(['Copper Kettle']);
  await add({ name: 'Kettle Corner' });
  expect(await fleet.mysql.readsDuring(() => find(instance, 'copper kettle'))).toEqual([]);
});

it('puts its matches in order again from the shop cache', async () => {
  await find(instance, 'chain store');
  await updateShop(instance, 150, { sold: 200 });
  await instance.data('{ shop(id: 150) { id } }');
  const reads = await fleet.mysql.readsDuring(async () => {
    expect((await search(instance, 'chain store')).nodes[0].id).toBe('150');
  });
  expect(reads).toEqual([]);
});

it('reads nothing after a sale or a move of a shop that it does not list', async () => {
  const id = await add({ name: 'Elsewhere', location: at(70) });
  const searchAll = async () => [
    await search(instance, 'chain', { near: at(0) }),
    await search(instance, 'chain store'),
  ];
  await searchAll();
  await updateShop(instance, id, { sold: 9_999, location: at(71) });
  expect(await fleet.mysql.readsDuring(searchAll)).toEqual([]);
});

it('gives what a fresh search does, after any writes', async () => {
  const words = ['red', 'rod', 'fox', 'foxes', 'garden', 'gardin', 'beergarden', 'chain', 'bakery'];
  const name = fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 3 });
  const values = fc.record(
    {
      name: name.map((parts) => parts.join(' ')),
      area: fc.constantFrom('Odd', 'Garden', null),
      typeId: fc.constantFrom(bakery, null),
      sold: fc.constantFrom(0, 90, 110, 5_000),
      location: fc.constantFrom(at(0), at(2.9), at(40)),
    },
    { requiredKeys: [] },
  );
  const write = fc.tuple(fc.constantFrom('add', 'update', 'update', 'delete'), fc.nat(), values);
  const texts = [
    'red fox',
    'garden',
    'garde',
    'gardon',
    'beerk',
    'fox bakery',
    'rid chain',
    'chain',
  ];
  const mores = [{}, { near: at(0) }, { filter: { area: 'Odd' } }, { orderBy: 'SOLD_DESC' }];
  const searchAll = () =>
    Promise.all(texts.flatMap((text) => mores.map((more) => search(instance, text, more))));

  const ids = ['1', '299'];
  await searchAll();
  for (const [kind, pick, input] of fc.sample(write, { seed: 1, numRuns: 50 })) {
    const index = pick % ids.length;
    if (kind === 'add' || ids.length === 0) ids.push(await add({ name: 'red', ...input }));
    else if (kind === 'update') await updateShop(instance, ids[index], input);
    else await remove(ids.splice(index, 1)[0]);

    const cached = await searchAll();
    await instance.catalog.invalidateAll();
    expect(cached, JSON.stringify([kind, input])).toEqual(await searchAll());
  }
});
