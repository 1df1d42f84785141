import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  codesOf,
  createFleet,
  createShop,
  type Data,
  type Fleet,
  type Instance,
  range,
  SHOP_FIELDS,
  USER_ERRORS,
  updateShop,
} from '../support/catalog.ts';

let fleet: Fleet;
let a: Instance;
let b: Instance;

beforeAll(async () => {
  fleet = await createFleet({ shops: 5 });
  [a, b] = await Promise.all([fleet.start(), fleet.start()]);
});
afterAll(() => fleet.close());

async function mutate(field: string, selection = ''): Promise<Data> {
  return (await a.data(`mutation { result: ${field} { ${selection} ${USER_ERRORS} } }`)).result;
}

const faults = ({ userErrors }: Data) =>
  userErrors.map(({ code, field }: Data) => `${code} ${field.join('.')}`);

const checksums = () => fleet.sql('CHECKSUM TABLE shops, shop_types, vouchers, cache_log');

describe('shops', () => {
  it('keeps every value as it was given, through every tier', async () => {
    const input = {
      name: `${'🍜'.repeat(240)} '"\\\0?<b>\n `,
      externalId: 'node/é 1 ',
      images: ['https://example.com/a,b.png?x="1"\\', '图.png'],
      area: '西湖区',
      address: '',
      location: { latitude: 38.58265966400006, longitude: -0.000001234567890123456 },
      avgPrice: '9999999999.99',
      sold: 2 ** 31 - 1,
      commentCount: 0,
      score: 4.1,
      openHours: '24/7',
      featured: false,
    };
    const { shop, userErrors } = await createShop(a, input);

    expect(userErrors).toEqual([]);
    expect(shop).toMatchObject({ ...input, version: 1, updatedAt: shop.createdAt });
    expect(shop.createdAt).toMatch(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/);
    expect(Math.abs(Date.parse(shop.createdAt) - Date.now())).toBeLessThan(600_000);
    const tiers = [];
    for (const instance of [a, b, b]) {
      const { data, scope } = await instance.ask(`{ shop(id: ${shop.id}) { ${SHOP_FIELDS} } }`);
      expect(data.shop).toEqual(shop);
      tiers.push(scope.tier);
    }
    expect(tiers).toEqual(['source', 'redis', 'lru']);
  });

  it('needs only a name', async () => {
    expect((await createShop(a, { name: 'Bare', sold: null, images: null })).shop).toMatchObject({
      images: [],
      sold: 0,
      commentCount: 0,
      featured: false,
      location: null,
      score: null,
    });
  });

  it('keeps what is left out, clears what is null, and counts only real changes', async () => {
    const values = {
      area: 'Old',
      score: 3,
      avgPrice: '8.50',
      location: { latitude: 0, longitude: 2 },
    };
    const { shop } = await createShop(a, { name: 'Kept', ...values });

    expect((await updateShop(a, shop.id, {})).shop).toEqual(shop);
    expect((await updateShop(a, shop.id, { ...values, avgPrice: 8.5 })).shop).toEqual(shop);
    expect(
      (await updateShop(a, shop.id, { name: 'KEPT', area: null, location: null })).shop,
    ).toEqual({
      ...shop,
      name: 'KEPT',
      area: null,
      location: null,
      version: 2,
      updatedAt: expect.any(String),
    });
  });

  it.each([
    ['0.1', '0.10'],
    ['"007"', '7.00'],
    ['"1.100"', '1.10'],
    ['1234567890.07', '1234567890.07'],
  ])('reads the amount %s as %s', async (literal, avgPrice) => {
    const { shop } = await mutate(
      `createShop(input: { name: "M", avgPrice: ${literal} })`,
      'shop { avgPrice }',
    );
    expect(shop).toEqual({ avgPrice });
  });

  it.each(['ten', '', '12,50', '€12', '1e3'])(
    'names the field and the form for the amount %j',
    async (avgPrice) => {
      const message =
        'avgPrice must be an amount such as "1200.50", with only digits and a decimal point.';
      expect((await updateShop(a, 1, { avgPrice })).userErrors).toEqual([
        { code: 'INVALID', field: ['input', 'avgPrice'], message },
      ]);
    },
  );

  it.each([true, [1]])('refuses %j as a Decimal', async (avgPrice) => {
    const query =
      'mutation ($avgPrice: Decimal) { updateShop(id: 1, input: { avgPrice: $avgPrice }) { shop { id } } }';
    expect(codesOf(await a.ask(query, { avgPrice }))).toEqual(['BAD_USER_INPUT']);
  });

  it.each([
    [{ name: '' }, 'INVALID input.name'],
    [{ name: ' \u3000' }, 'INVALID input.name'],
    [{ name: 'x'.repeat(256) }, 'INVALID input.name'],
    [{ name: 'half \ud83c' }, 'INVALID input.name'],
    [{ externalId: '' }, 'INVALID input.externalId'],
    [{ externalId: 'sample-2' }, 'TAKEN input.externalId'],
    [{ address: 'x'.repeat(513) }, 'INVALID input.address'],
    [{ images: range(1, 51).map(String) }, 'INVALID input.images'],
    [{ images: ['a', ''] }, 'INVALID input.images'],
    [{ score: 7 }, 'INVALID input.score'],
    [{ score: 4.25 }, 'INVALID input.score'],
    [{ sold: -1 }, 'INVALID input.sold'],
    [{ avgPrice: '-1' }, 'INVALID input.avgPrice'],
    [{ avgPrice: 1.005 }, 'INVALID input.avgPrice'],
    [{ avgPrice: 1e21 }, 'INVALID input.avgPrice'],
    [{ avgPrice: '10000000000' }, 'INVALID input.avgPrice'],
    [{ location: { latitude: 91, longitude: 0 } }, 'INVALID input.location.latitude'],
    [{ location: { latitude: 0, longitude: -181 } }, 'INVALID input.location.longitude'],
    [{ typeId: '999' }, 'NOT_FOUND input.typeId'],
    [{ typeId: '1abc' }, 'NOT_FOUND input.typeId'],
  ])('names the field of bad value %#, and changes nothing', async (input, fault) => {
    const before = await checksums();
    const results = [
      await createShop(a, { name: 'Fine', ...input }),
      await updateShop(a, 1, { openHours: 'Changed', ...input }),
    ];

    expect(results.map(faults)).toEqual([[fault], [fault]]);
    expect(results.map(({ shop }) => shop)).toEqual([null, null]);
    expect(await checksums()).toEqual(before);
  });

  it('reports all bad values at once, nulls where none may be among them', async () => {
    const { userErrors } = await updateShop(a, 1, { name: null, sold: null, score: 7 });
    expect(userErrors.map(({ message }: Data) => message)).toEqual([
      'name must not be null.',
      'sold must not be null.',
      'score must be from 0 to 5, but is 7.',
    ]);
  });

  it('lets one of several writers with the same expectedVersion win', async () => {
    const { id } = (await createShop(a, { name: 'Contested' })).shop;
    const results = await Promise.all(
      range(1, 6).map((n) => updateShop(n % 2 ? a : b, id, { sold: n }, 1)),
    );
    const [winner, ...others] = results.sort((x, y) => x.userErrors.length - y.userErrors.length);

    expect(winner).toMatchObject({ shop: { version: 2 }, userErrors: [] });
    for (const other of others) {
      expect(faults(other)).toEqual(['VERSION_CONFLICT expectedVersion']);
      expect(other.shop).toEqual(winner.shop);
    }
    expect(faults(await mutate(`deleteShop(id: ${id}, expectedVersion: 1)`))).toEqual([
      'VERSION_CONFLICT expectedVersion',
    ]);
    expect(await mutate(`deleteShop(id: ${id}, expectedVersion: 2)`, 'deletedId')).toEqual({
      deletedId: id,
      userErrors: [],
    });
  });

  it("shows a request's second mutation what its first did", async () => {
    const create = (title: string) =>
      `createVoucher(input: { shopId: 4, title: "${title}", price: 1, value: 2 }) {
        voucher { shop { vouchers { title } } }
      }`;
    const { one, two } = await a.data(`mutation { one: ${create('One')} two: ${create('Two')} }`);
    expect(two.voucher.shop.vouchers).toEqual([...one.voucher.shop.vouchers, { title: 'Two' }]);
  });
});

describe('shop types', () => {
  it('are created, sorted, changed, and deleted once no shop has them', async () => {
    const { shopType } = await mutate(
      'createShopType(input: { name: "Tea", sort: -1 })',
      'shopType { id name icon sort }',
    );
    const { id } = shopType;
    expect(shopType).toEqual({ id, name: 'Tea', icon: null, sort: -1 });
    expect((await b.data('{ shopTypes { id } }')).shopTypes[0]).toEqual({ id });

    const { shop } = await createShop(a, { name: 'Leaf', typeId: id });
    await mutate(`updateShopType(id: ${id}, input: { icon: "tea.svg" })`);
    expect(await b.data(`{ shop(id: ${shop.id}) { type { name icon } } }`)).toEqual({
      shop: { type: { name: 'Tea', icon: 'tea.svg' } },
    });

    expect(faults(await mutate(`deleteShopType(id: ${id})`))).toEqual(['IN_USE id']);
    await updateShop(a, shop.id, { typeId: null });
    expect(await mutate(`deleteShopType(id: ${id})`, 'deletedId')).toEqual({
      deletedId: id,
      userErrors: [],
    });
    expect(await b.data(`{ shopType(id: ${id}) { id } }`)).toEqual({ shopType: null });
  });
});

describe('vouchers', () => {
  it('are created, changed, and deleted with their shop', async () => {
    const { shop } = await createShop(a, { name: 'Short-lived' });
    const { voucher } = await mutate(
      `createVoucher(input: { shopId: ${shop.id}, title: "50 off", rules: "None", price: 47.5, value: "50" })`,
      'voucher { id }',
    );
    await mutate(`updateVoucher(id: ${voucher.id}, input: { rules: null, price: 45 })`);
    const lookup = `{ voucher(id: ${voucher.id}) { title rules price value active shop { name } } }`;
    expect((await b.data(lookup)).voucher).toEqual({
      title: '50 off',
      rules: null,
      price: '45.00',
      value: '50.00',
      active: true,
      shop: { name: 'Short-lived' },
    });

    await mutate(`deleteShop(id: ${shop.id})`);

    expect(await b.data(lookup)).toEqual({ voucher: null });
  });

  it('stop at 1,000 for a shop, all of which can be read at their longest', async () => {
    const { shop } = await createShop(a, { name: 'Generous' });
    await fleet.sql('INSERT INTO vouchers (shop_id, title, rules, price, value) VALUES ?', [
      range(1, 999).map(() => [shop.id, 'V', 'x'.repeat(2048), 1, 2]),
    ]);
    const create = `createVoucher(input: { shopId: ${shop.id}, title: "V", price: 1, value: 2 })`;
    const results = await Promise.all([mutate(create), mutate(create)]);

    expect(results.flatMap(faults)).toEqual(['INVALID input.shopId']);
    expect(
      (await b.data(`{ shop(id: ${shop.id}) { vouchers { id } } }`)).shop.vouchers,
    ).toHaveLength(1_000);
  });
});

it.each([
  ...['999', '"abc"'].flatMap((id) => [
    [`updateShop(id: ${id}, input: { sold: 1 })`, 'NOT_FOUND id'],
    [`deleteShop(id: ${id})`, 'NOT_FOUND id'],
    [`updateShopType(id: ${id}, input: { sort: 1 })`, 'NOT_FOUND id'],
    [`deleteShopType(id: ${id})`, 'NOT_FOUND id'],
    [
      `createVoucher(input: { shopId: ${id}, title: "V", price: 1, value: 2 })`,
      'NOT_FOUND input.shopId',
    ],
  ]),
  ['updateVoucher(id: 99999, input: { active: true })', 'NOT_FOUND id'],
  ['deleteVoucher(id: 99999)', 'NOT_FOUND id'],
  ['createShopType(input: { name: " " })', 'INVALID input.name'],
  ['createShopType(input: { name: "Bakery" })', 'TAKEN input.name'],
  ['updateShopType(id: 1, input: { name: "Bakery" })', 'TAKEN input.name'],
  ['updateShopType(id: 1, input: { sort: null })', 'INVALID input.sort'],
  ['createVoucher(input: { shopId: 1, title: "V", price: -1, value: 2 })', 'INVALID input.price'],
  ['updateVoucher(id: 1, input: { value: null })', 'INVALID input.value'],
])('%s is %s', async (field, fault) => {
  expect(faults(await mutate(field))).toEqual([fault]);
});

it('needs no more of an account than to read and write rows, and see triggers', async () => {
  const url = new URL(fleet.url);
  url.username = url.pathname.slice(1);
  await fleet.sql("CREATE USER ?@'%' IDENTIFIED BY ?", [url.username, url.password]);
  await fleet.sql("GRANT SELECT, INSERT, UPDATE, DELETE, TRIGGER ON ??.* TO ?@'%'", [
    url.username,
    url.username,
  ]);
  const limited = await fleet.start({ databaseUrl: url.href });

  expect(faults(await createShop(limited, { name: 'A', typeId: 1 }))).toEqual([]);
  expect(faults(await createShop(limited, { name: 'A', typeId: 999 }))).toEqual([
    'NOT_FOUND input.typeId',
  ]);
  const { deleteShopType } = await limited.data(
    `mutation { deleteShopType(id: 1) { ${USER_ERRORS} } }`,
  );
  expect(faults(deleteShopType)).toEqual(['IN_USE id']);
});
