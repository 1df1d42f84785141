/**
 * A change in SQL must name what the same change by a mutation does. Columns, caches and foreign
 * keys are found here and not listed, so one that is added without its triggers fails a test.
 */
import { isDeepStrictEqual } from 'node:util';
import { type Column, eq, getTableColumns } from 'drizzle-orm';
import { drizzle } from 'drizzle-orm/mysql2';
import fc from 'fast-check';
import { type Connection, createConnection } from 'mysql2/promise';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { namesOfInbox } from '../../src/cache/adapters/inbox.ts';
import { CacheClient, type Changes } from '../../src/cache/index.ts';
import { keyName, keyToString, wholeName } from '../../src/cache/protocol/names.ts';
import { ADMIN, triggers } from '../../src/catalog/index.ts';
import { invalidateShop } from '../../src/catalog/shops/caches.ts';
import { SHOP_FIELDS } from '../../src/catalog/shops/fields.ts';
import { columnsOf, selectShops } from '../../src/catalog/shops/model.ts';
import type { Caches } from '../../src/catalog/store/store.ts';
import { invalidateVoucher } from '../../src/catalog/vouchers/caches.ts';
import { shops, shopTypes, vouchers } from '../../src/db/index.ts';
import { createFleet, type Data } from '../support/catalog.ts';

let mysql: Connection;
let caches: Caches;
let cachesWithoutTags: string[];

// The instance is closed first, so nothing drains the inbox.
beforeAll(async () => {
  const fleet = await createFleet();
  const define = vi.spyOn(CacheClient.prototype, 'define');
  const { catalog, cache } = await fleet.start();
  ({ caches } = catalog.context(cache.scope(), () => ADMIN).store);
  cachesWithoutTags = define.mock.calls.flatMap(([{ name, tags }]) => (tags ? [] : name));
  define.mockRestore();
  await fleet.close();

  mysql = await createConnection({
    uri: fleet.url,
    multipleStatements: true,
    allowPublicKeyRetrieval: true,
  });
  await mysql.query(`INSERT INTO shop_types (id, name) VALUES (1, 'Tea'), (2, 'Rice');
    INSERT INTO shops (id, name, type_id) VALUES (1, 'One', 1), (2, 'Two', 2);
    INSERT INTO vouchers (id, shop_id, title, price, value) VALUES (1, 1, 'Half', 1, 2)`);
  await triggers.install(mysql);
});
afterAll(() => mysql.end());

async function namedBy(statement: string, values: unknown[] = []) {
  const [results]: Data = await mysql.query(
    `DELETE FROM cache_inbox; ${statement}; SELECT changes FROM cache_inbox`,
    values,
  );
  const names = namesOfInbox(results.at(-1).map(({ changes }: Data) => changes));
  return essential(names ?? ['everything']);
}

function namedByMutation(invalidate: (changes: Changes) => void) {
  const names: string[] = [];
  invalidate({
    keys: ({ name }, keys) => names.push(...keys.map((k) => keyName(name, keyToString(name, k)))),
    tags: (tags) => names.push(...tags),
    all: ({ name }) => names.push(wholeName(name)),
  } as Changes);
  return essential(names);
}

/** A list that depends on a field of a group depends on the group too. */
function essential(names: string[]) {
  const groupOf = (name: string) => /^(shops(?::type:\d+)?):[a-z]\w*$/i.exec(name)?.[1] ?? '';
  return [...new Set(names)].filter((name) => !names.includes(groupOf(name))).sort();
}

/** Few values, so that many updates change nothing, or nothing that a collation sees. */
function valuesOf(column: Column): fc.Arbitrary<unknown> {
  const type = column.getSQLType();
  let values: unknown[] = [1, 2];
  if (/char|binary|text/.test(type)) values = ['cafe', 'Café', 'cafe ', '店 "7" \\:%*'];
  if (type === 'json') values = ['[]', '["cafe"]', '["Café"]'];
  if (type === 'boolean') values = [0, 1];
  if (/date|time/.test(type)) values = ['2001-01-01', '2002-02-02'];
  return fc.constantFrom(...values, ...(column.notNull ? [] : [null]));
}

/** Calls `check` with assignments to each field: some alone, and some with others. */
async function forEachField(fields: Column[][], check: (set: object) => Promise<void>) {
  const assignments = fields.map((columns) =>
    valuesOf(columns[0]).map((value) => columns.map(({ name }) => [name, value])),
  );
  const others = fc.array(fc.oneof(...assignments), { maxLength: 3 });
  for (const assignment of assignments) {
    await fc.assert(
      fc.asyncProperty(assignment, others, async (alone, together) => {
        await check(Object.fromEntries(alone));
        if (together.length > 0) await check(Object.fromEntries(together.flat()));
      }),
      { seed: 20_261_226 + assignments.indexOf(assignment), numRuns: 8, endOnFailure: true },
    );
  }
}

const SHOP_COLUMNS = SHOP_FIELDS.map((field) => columnsOf(field).map((key) => shops[key]));
const shop = async (id: number) => (await selectShops(drizzle(mysql), eq(shops.id, id)))[0];
const vouchersOf = (id: number) =>
  drizzle(mysql).select().from(vouchers).where(eq(vouchers.shopId, id));

it('names what a mutation names for any update of a shop, and raises its version by one', async () => {
  await forEachField(SHOP_COLUMNS, async (set) => {
    const before = await shop(1);
    const named = await namedBy('UPDATE shops SET ? WHERE id = 1', [set]);
    const after = await shop(1);

    const { version, updatedAt } = before;
    if (isDeepStrictEqual(before, { ...after, version, updatedAt })) {
      expect({ named, after }).toEqual({ named: [], after: before });
    } else {
      expect(named).toEqual(namedByMutation((to) => invalidateShop(to, caches, before, after)));
      expect(after.version).toBe(version + 1);
    }
  });
});

it('names what a mutation names for an insert, and for a delete with its vouchers', async () => {
  const fields = [[shops.externalId], [shops.typeId], [shops.featured]];
  await mysql.query('UPDATE shops SET external_id = NULL');
  await forEachField(fields, async (set) => {
    const inserted = await namedBy('INSERT INTO shops SET ?', [{ ...set, id: 9, name: 'New' }]);
    await mysql.query(`INSERT INTO vouchers (shop_id, title, price, value)
      VALUES (9, 'a', 1, 2), (9, 'b', 1, 2)`);
    const [row, itsVouchers] = [await shop(9), await vouchersOf(9)];
    const deleted = await namedBy('DELETE FROM shops WHERE id = 9');

    expect(inserted).toEqual(namedByMutation((to) => invalidateShop(to, caches, undefined, row)));
    expect(deleted).toEqual(
      namedByMutation((to) => {
        invalidateShop(to, caches, row, undefined);
        for (const voucher of itsVouchers) invalidateVoucher(to, caches, voucher);
      }),
    );
  });
});

function settable(table: typeof vouchers | typeof shopTypes) {
  const columns: Column[] = Object.values(getTableColumns(table));
  return columns.filter(({ primary, generated }) => !primary && !generated).map((one) => [one]);
}

it('names what a mutation names for any update of a voucher, in both shops if it moves', async () => {
  const voucher = async () => [...(await vouchersOf(1)), ...(await vouchersOf(2))][0];
  await forEachField(settable(vouchers), async (set) => {
    const before = await voucher();
    const named = await namedBy('UPDATE vouchers SET ? WHERE id = 1', [set]);
    const after = await voucher();

    const rows = isDeepStrictEqual(before, after) ? [] : [before, after];
    expect(named).toEqual(
      namedByMutation((to) => {
        for (const row of rows) invalidateVoucher(to, caches, row);
      }),
    );
  });
});

it('names the types for any update of one', async () => {
  const types = () => drizzle(mysql).select().from(shopTypes).orderBy(shopTypes.id);
  await forEachField(settable(shopTypes), async (set) => {
    const before = await types();
    const named = await namedBy('UPDATE shop_types SET ? WHERE id = 1', [set]);

    expect(named).toEqual(isDeepStrictEqual(before, await types()) ? [] : ['shop-types:*']);
  });
});

it('names every list of a shop whose time of creation changes', async () => {
  expect(await namedBy("UPDATE shops SET created_at = '2001-01-01' WHERE id = 2")).toEqual([
    'shop:2',
    'shops',
    'shops:type:2',
  ]);
});

it('names every cache that has no tags', async () => {
  const named = await namedBy(`INSERT INTO shop_types (name) VALUES ('New');
    INSERT INTO shops (name, external_id) VALUES ('New', 'new');
    INSERT INTO vouchers (shop_id, title, price, value) VALUES (2, 'New', 1, 2)`);

  expect(cachesWithoutTags).toContain('shop');
  expect(named.map((name) => name.split(':')[0])).toEqual(
    expect.arrayContaining(cachesWithoutTags),
  );
});

it('knows every foreign key that changes cached rows without a trigger', async () => {
  const [keys] = await mysql.query(
    `SELECT table_name child, referenced_table_name parent
    FROM information_schema.referential_constraints
    WHERE constraint_schema = DATABASE() AND table_name IN ('shops', 'shop_types', 'vouchers')
      AND CONCAT(update_rule, delete_rule) REGEXP 'CASCADE|SET'`,
  );

  // Another one needs an entry under `cascades` in src/catalog/store/triggers.ts.
  expect(keys).toEqual([{ child: 'vouchers', parent: 'shops' }]);
});
