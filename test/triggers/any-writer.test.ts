/** What anyone commits in SQL shows through the whole server. */
import { setTimeout as sleep } from 'node:timers/promises';
import { type Connection, createConnection } from 'mysql2/promise';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { migratedDatabase } from '../support/catalog.ts';
import { startTestServer, type TestServer } from '../support/server.ts';

let url: string;
let sql: Connection;
let writer: TestServer;
let reader: TestServer;

const connect = () =>
  createConnection({ uri: url, multipleStatements: true, allowPublicKeyRetrieval: true });

beforeAll(async () => {
  url = await migratedDatabase();
  sql = await connect();
  writer = await startTestServer({ databaseUrl: url, shops: 1_200 });
  await sql.query(`INSERT INTO vouchers (id, shop_id, title, price, value)
    VALUES (9001, 1, 'a', 1, 2), (9002, 2, 'b', 1, 2), (9003, 3, 'c', 1, 2), (9004, 4, 'd', 1, 2)`);
  await mutate('syncCache');
  reader = await writer.another();
  await vi.waitUntil(() => reader.services.cache.stats().caches.shop.bloomReady, 20_000);
});
afterAll(() => Promise.all([writer.close(), reader.close(), sql.end()]));

async function mutate(field: string) {
  const { data, errors } = await writer.graphql(`mutation { it: ${field} }`, {}, { token: true });
  expect(errors).toBeUndefined();
  return data.it;
}

async function read(fields: string) {
  const { data, errors, extensions, tier } = await reader.graphql(`{ it: ${fields} }`);
  expect({ errors, stale: extensions?.stale }).toEqual({});
  return { it: data.it, tier };
}

const readAll = (reads: string[]) => Promise.all(reads.map(async (one) => (await read(one)).it));

/** Reads until the memo answers, so that every tier holds the old values. */
async function cacheAll(reads: string[]) {
  for (const fields of reads) {
    await expect.poll(async () => (await read(fields)).tier, { interval: 1 }).toBe('memo');
  }
  return readAll(reads);
}

async function expectAllChanged(reads: string[], before: unknown[]) {
  const after = await readAll(reads);
  await mutate('invalidateAll');
  expect(after).toEqual(await readAll(reads));
  for (const [index, fields] of reads.entries()) {
    expect(after[index], fields).not.toEqual(before[index]);
  }
}

const top = (args: string) => `shops(first: 3, ${args}) { nodes { id } }`;
const vouchersOf = (id: number) => `shop(id: ${id}) { vouchers { title } }`;
const version = async (id: number) => (await read(`shop(id: ${id}) { version }`)).it.version;

it('shows lookups, nulls, lists, counts and memoised responses a second after the commit', async () => {
  const reads = [
    'shop(id: 7) { sold }',
    'shop(id: 8) { id }',
    'shop(id: 5000) { name }',
    'shopByExternalId(externalId: "by hand") { id }',
    top('orderBy: SOLD_DESC'),
    'shops(filter: { area: "Atlantis" }) { totalCount nodes { name } }',
    'shops(filter: { typeId: 1 }) { totalCount }',
    'shopTypes { name }',
    vouchersOf(1),
  ];
  const before = await cacheAll(reads);

  await sql.query(`UPDATE shops SET sold = 99999999 WHERE id = 7;
    DELETE FROM shops WHERE id = 8;
    INSERT INTO shops (id, name, external_id, area, type_id)
      VALUES (5000, 'New', 'by hand', 'Atlantis', 1), (5001, 'Newer', NULL, NULL, 1);
    UPDATE shop_types SET name = 'Renamed' WHERE id = 2;
    UPDATE vouchers SET title = 'Half price' WHERE id = 9001`);
  await sleep(1_000);

  await expectAllChanged(reads, before);
});

it('shows a REPLACE, and whatever it did to the vouchers, which differs by server', async () => {
  const reads = ['shop(id: 4) { name }', 'voucher(id: 9004) { id }'];
  await cacheAll(reads);

  await sql.query("REPLACE INTO shops (id, name) VALUES (4, 'Z')");
  await mutate('syncCache');

  const [left] = await sql.query('SELECT CONCAT(id) AS id FROM vouchers WHERE id = 9004');
  expect(await readAll(reads)).toEqual([{ name: 'Z' }, left[0] ?? null]);
});

it.each([
  ['DELETE FROM shops WHERE id = 2', 'voucher(id: 9002) { id }', 'shops { totalCount }'],
  ['UPDATE vouchers SET shop_id = 10 WHERE id = 9003', vouchersOf(3), vouchersOf(10)],
  [
    "INSERT INTO shops (id, name) VALUES (11, 'Upserted') ON DUPLICATE KEY UPDATE name = 'Upserted'",
    'shops(filter: { name: "Upserted" }) { totalCount }',
  ],
  ['UPDATE shops SET name = UPPER(name) WHERE id = 11', 'shop(id: 11) { name version }'],
  ["UPDATE shops SET created_at = '2099-01-01' WHERE id = 12", top('orderBy: NEWEST')],
  [
    "UPDATE shops SET name = 'Quokka' WHERE id = 13",
    'searchShops(text: "quokka") { nodes { id } }',
  ],
  // More rows than one drain takes.
  [
    'UPDATE shops SET comment_count = id',
    'shop(id: 1200) { commentCount }',
    top('orderBy: COMMENTS_DESC'),
  ],
])('shows it as soon as syncCache answers: %s', async (statement, ...reads) => {
  const before = await cacheAll(reads);

  await sql.query(statement);
  expect(await mutate('syncCache')).toBe(true);

  await expectAllChanged(reads, before);
});

it('keeps all that does not depend on the changed row', async () => {
  await expect.poll(async () => (await sql.query('SELECT 1 FROM cache_inbox'))[0]).toEqual([]);
  const others = [
    'shop(id: 21) { name type { name } vouchers { title } }',
    top('orderBy: SOLD_DESC'),
    'shops { totalCount }',
  ];
  await cacheAll(others);

  await sql.query('UPDATE shops SET avg_price = 1.23 WHERE id = 20; UPDATE shops SET name = name');
  await mutate('syncCache');

  for (const fields of others) expect((await read(fields)).tier, fields).toBe('memo');
});

it('lets expectedVersion see a change in SQL, and counts each change once', async () => {
  const update = (expected: number) =>
    mutate(`updateShop(id: 30, expectedVersion: ${expected}, input: { phone: "${expected}" }) {
      userErrors { code } shop { version updatedAt } }`);
  const { it: first } = await read('shop(id: 30) { version updatedAt }');

  await sql.query("UPDATE shops SET address = 'Moved' WHERE id = 30");

  const refused = await update(first.version);
  expect(refused.userErrors).toEqual([{ code: 'VERSION_CONFLICT' }]);
  expect(refused.shop.updatedAt > first.updatedAt).toBe(true);
  expect((await update(first.version + 1)).shop.version).toBe(first.version + 2);

  // A writer that raises the version itself.
  await sql.query("UPDATE shops SET address = 'Back', version = version + 1 WHERE id = 30");
  await mutate('syncCache');
  expect(await version(30)).toBe(first.version + 3);
});

it('puts nothing into the inbox for its own writes', async () => {
  const nextId = async () => {
    const [{ insertId }] = (await sql.query("INSERT INTO cache_inbox (changes) VALUES ('{}')")) as [
      { insertId: number },
      unknown,
    ];
    return insertId;
  };
  const first = await nextId();

  await mutate('updateShop(id: 31, input: { name: "Ours" }) { __typename }');
  await mutate('deleteShop(id: 1) { __typename }');
  await writer.services.catalog.seed(2);

  expect(await nextId()).toBe(first + 1);
});

it('writes and syncs beside an open transaction, and shows that only once it commits', async () => {
  const open = await connect();
  onTestFinished(() => open.destroy());
  const name = async (id: number) => (await read(`shop(id: ${id}) { name }`)).it.name;
  const old = await name(40);
  await open.query(`BEGIN; UPDATE shops SET name = 'Late' WHERE id = 40;
    DELETE FROM shops WHERE id = 41; INSERT INTO shops (name) VALUES ('Pending')`);

  await sql.query("UPDATE shops SET name = 'Early' WHERE id = 42");
  await mutate('updateShop(id: 39, input: { name: "Ours" }) { __typename }');
  await mutate('createShop(input: { name: "Ours too" }) { __typename }');
  await mutate('deleteShop(id: 43) { __typename }');
  await mutate(
    'createVoucher(input: { shopId: 42, title: "t", price: "1", value: "2" }) { __typename }',
  );
  await mutate('syncCache');
  expect([await name(39), await name(40), await name(42)]).toEqual(['Ours', old, 'Early']);

  await open.query('COMMIT');
  await mutate('syncCache');
  expect(await name(40)).toBe('Late');
});

it('shows what was committed while no instance ran, though Redis holds the old values', async () => {
  const reads = ['shop(id: 50) { score }', 'shop(id: 7000) { id }', 'shops { totalCount }'];
  const before = await cacheAll([...reads, 'shop(id: 51) { id }']);
  await Promise.all([writer.close(), reader.close()]);

  await sql.query(`UPDATE shops SET score = 0.1 WHERE id = 50;
    INSERT INTO shops (id, name) VALUES (7000, 'Overnight')`);
  writer = reader = await writer.another();

  expect((await read('shop(id: 51) { id }')).tier).toBe('redis');
  await expectAllChanged(reads, before);
});
