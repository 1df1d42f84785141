/** However a shop is written, searches come to show it. */
import { createConnection } from 'mysql2/promise';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { deriveAfterMigration } from '../../src/catalog/index.ts';
import { importFile } from '../../src/transfer/index.ts';
import {
  createFleet,
  createShop,
  type Fleet,
  type Instance,
  range,
  updateShop,
} from '../support/catalog.ts';
import { dump, restore } from '../support/dump.ts';
import { streamOf } from '../transfer/reading.ts';
import { find, search } from './helpers.ts';

let fleet: Fleet;
let writer: Instance;
let reader: Instance;

beforeAll(async () => {
  fleet = await createFleet();
  [writer, reader] = await Promise.all([fleet.start(), fleet.start()]);
});
afterAll(() => fleet.close());

const add = async (input: object): Promise<string> => (await createShop(writer, input)).shop.id;
const countStale = async () =>
  (await fleet.sql('SELECT COUNT(*) AS n FROM shops WHERE derive_state <> 0'))[0].n;

/** A transaction of someone else's, which holds a shop's lock. */
async function lock(id: string) {
  const connection = await createConnection(fleet.url);
  onTestFinished(() => connection.end());
  await connection.query('BEGIN');
  await connection.query('SELECT id FROM shops WHERE id = ? FOR UPDATE', [id]);
  return connection;
}

it('shows each mutation at once, on an instance that has cached the search', async () => {
  expect(await find(reader, 'anchovy')).toEqual([]);
  const id = await add({ name: 'Anchovy' });
  expect(await find(reader, 'anchovy')).toEqual(['Anchovy']);

  await updateShop(writer, id, { name: 'Plain' });
  expect(await find(reader, 'anchovy')).toEqual([]);
  for (const field of ['area', 'city', 'tags']) {
    await updateShop(writer, id, { [field]: 'Anchovy' });
    expect(await find(reader, 'anchovy')).toEqual(['Plain']);
    await updateShop(writer, id, { [field]: field === 'tags' ? [] : null });
    expect(await find(reader, 'anchovy')).toEqual([]);
  }

  expect((await search(reader, 'plain')).totalCount).toBe(1);
  await writer.data(`mutation { deleteShop(id: ${id}) { userErrors { code } } }`);
  expect((await search(reader, 'plain')).totalCount).toBe(0);
});

it('ranks anew when sales, comments, the score or the location change', async () => {
  const near = { latitude: 0, longitude: 1 };
  const one = await add({ name: 'Beet One', sold: 101, location: { latitude: 1, longitude: 1 } });
  const two = await add({ name: 'Beet Two', sold: 100, location: { latitude: 2, longitude: 1 } });
  const first = async (more?: object) => (await find(reader, 'beet', more))[0];
  expect([await first(), await first({ near })]).toEqual(['Beet One', 'Beet One']);

  await updateShop(writer, two, { location: near });
  expect(await first({ near })).toBe('Beet Two');
  await updateShop(writer, two, { sold: 102 });
  expect(await first()).toBe('Beet Two');
  await updateShop(writer, one, { commentCount: 1 });
  expect(await first()).toBe('Beet One');
  await updateShop(writer, two, { score: 4 });
  expect(await first()).toBe('Beet Two');
});

it('derives new hours within their UPDATE, and leaves text searches cached', async () => {
  const id = await add({ name: 'Dumpling', openHours: '09:00-12:00', timeZone: 'UTC' });
  const open = async () =>
    (await reader.data('{ shops(filter: { openAt: "2026-03-02T13:00Z" }) { nodes { id } } }')).shops
      .nodes;
  expect([await open(), await find(reader, 'dumpling')]).toEqual([[], ['Dumpling']]);

  for (const [input, nodes] of [
    [{ openHours: '12:00-14:00' }, [{ id }]],
    [{ timeZone: 'Asia/Tokyo' }, []],
    [{ openHours: '24/7', phone: '1' }, [{ id }]],
    [{ openHours: null }, []],
  ] as const) {
    fleet.mysql.reset();
    await updateShop(writer, id, input);
    await find(reader, 'dumpling');
    expect(fleet.mysql.all.join()).not.toContain('search_terms');
    expect([await countStale(), await open()]).toEqual([0, nodes]);
  }

  await fleet.sql(`UPDATE shops SET name = 'Gyoza' WHERE id = ${id}`);
  await updateShop(writer, id, { openHours: '10:00-11:00' });
  expect(await find(reader, 'gyoza')).toEqual(['Gyoza']);
});

it('leaves no shop stale, on either side of a level of popularity', async () => {
  const id = await add({ name: 'Level' });
  for (const sold of [3, 4, 15, 16, 2 ** 31 - 1, 0]) {
    await updateShop(writer, id, { sold });
    expect(await countStale()).toBe(0);
  }
});

it('finds shops by the new name of their type', async () => {
  const { createShopType } = await writer.data(
    'mutation { createShopType(input: { name: "Cobbler" }) { shopType { id } } }',
  );
  const typeId = createShopType.shopType.id;
  await add({ name: 'Heels', typeId });
  expect(await find(reader, 'shoemaker')).toEqual([]);

  await writer.data(
    `mutation { updateShopType(id: ${typeId}, input: { name: "Shoemaker" }) { shopType { id } } }`,
  );
  expect(await find(reader, 'shoemaker')).toEqual(['Heels']);
  expect(await find(reader, 'cobbler')).toEqual([]);
});

it('shows what an import adds and changes at once', async () => {
  expect(await find(reader, 'damson')).toEqual([]);
  await importFile(writer, streamOf('id,name\nd1,Damson Old\n'));
  expect(await find(reader, 'damson')).toEqual(['Damson Old']);
  await importFile(writer, streamOf('id,name\nd1,Quince\nd2,Damson New\n'));
  expect(await find(reader, 'damson')).toEqual(['Damson New']);
  expect(await find(reader, 'quinse')).toEqual(['Quince']);
});

it('writes the row of an imported or seeded shop once, as deriving it anew would', async () => {
  const shop = { name: 'Médlar "1"', type: 'Fruit', area: 'Soho', city: 'London', sold: 70 };
  const more = { tags: ['Jam', '果'], openHours: '9AM-5:30PM', latitude: 51.51, longitude: -1e-7 };
  const file = [{ ...shop, ...more }, { name: 'Medlar 2' }].map((each) => JSON.stringify(each));
  const own = await createFleet();
  onTestFinished(() => own.close());
  const instance = await own.start();
  own.mysql.reset();
  await importFile(instance, streamOf(file.join('\n')), { format: 'jsonl' });
  await instance.catalog.seed(300);
  expect(own.mysql.all.join()).not.toMatch(/UPDATE JSON_TABLE/);

  const derived = async () => [
    await own.sql('SELECT hours_zone, hours_step, hours_bits, derived_from FROM shops ORDER BY id'),
    await own.sql('SELECT shop_id, HEX(term), tier FROM search_terms ORDER BY shop_id, term'),
    await own.sql('SELECT shop_id, HEX(tag) FROM shop_tags ORDER BY shop_id, tag'),
  ];
  const asAdded = await derived();
  await own.sql('UPDATE shops SET derived_from = NULL');
  await instance.catalog.deriveStale();
  expect(own.mysql.all.join()).toMatch(/UPDATE JSON_TABLE/);
  expect(await derived()).toEqual(asAdded);
});

it('catches up with SQL, and leaves the version and the time of change alone', async () => {
  const id = await add({ name: 'Elder' });
  expect(await find(reader, 'elder')).toEqual(['Elder']);
  // Only its case tells the new name from the old one.
  await fleet.sql("UPDATE shops SET name = 'ELDER' WHERE id = ?", [id]);
  await fleet.sql("INSERT INTO shops (name) VALUES ('Elder Flower')");
  const stamps = () => fleet.sql('SELECT version, updated_at FROM shops ORDER BY id');
  const before = await stamps();

  await writer.catalog.deriveStale();
  expect(await find(reader, 'elder')).toEqual(['ELDER', 'Elder Flower']);
  expect(await stamps()).toEqual(before);
});

it('takes whatever SQL can store, from a client with any character set', async () => {
  const connection = await createConnection({ uri: fleet.url, charset: 'latin1' });
  onTestFinished(() => connection.end());
  await connection.query(`INSERT INTO shops (name, tags, sold, time_zone, open_hours) VALUES
    ('Fig Café', '{"a": 1}', -5, 'Nowhere', '24/7'), ('Fig', '[1, null, "Odd"]', 0, '', ''),
    ('', 'null', 0, NULL, NULL)`);
  await writer.catalog.deriveStale();
  await connection.query("UPDATE shops SET address = 'Here' WHERE name LIKE 'Fig%'");

  expect(await countStale()).toBe(0);
  expect((await search(reader, 'fig cafe')).totalCount).toBe(1);
  expect((await search(reader, 'fig odd')).totalCount).toBe(1);
});

it('goes past a shop that is locked, and comes back to it', async () => {
  const [locked, free] = [await add({ name: 'A' }), await add({ name: 'B' })];
  await fleet.sql("UPDATE shops SET area = 'Gooseberry' WHERE id IN (?)", [[locked, free]]);
  const other = await lock(locked);
  const errors: unknown[] = [];
  onTestFinished(writer.catalog.keepDerived((error) => errors.push(error)));

  const found = () => expect.poll(() => find(reader, 'gooseberry'), { timeout: 20_000 });
  await found().toEqual(['B']);
  await other.query('COMMIT');
  await found().toEqual(['A', 'B']);
  expect(errors).toEqual([]);
});

it('waits for a locked shop when asked to catch up, and derives what it has become', async () => {
  const id = await add({ name: 'C' });
  await fleet.sql("UPDATE shops SET name = 'Hazel' WHERE id = ?", [id]);
  const other = await lock(id);
  fleet.mysql.reset();
  const catchingUp = writer.catalog.deriveStale();
  await expect.poll(() => fleet.mysql.all.join(), { interval: 5 }).toMatch(/JSON_TABLE/);
  await other.query("UPDATE shops SET name = 'Juniper' WHERE id = ?", [id]);
  await other.query('COMMIT');
  await catchingUp;

  expect(await find(reader, 'juniper')).toEqual(['Juniper']);
  expect(await find(reader, 'hazel')).toEqual([]);
});

it('resumes a migration that was cut off, and tells running instances', async () => {
  await fleet.sql('INSERT INTO shops (name) VALUES ?', [range(1, 600).map(() => ['Kumquat'])]);
  const count = async () => (await search(reader, 'kumquat')).totalCount;
  expect(await count()).toBe(0);

  const stop = new AbortController();
  await expect(
    deriveAfterMigration(writer.database, { signal: stop.signal, onProgress: () => stop.abort() }),
  ).rejects.toThrow();
  expect(await countStale()).toBe(350);

  const progress: string[] = [];
  const onProgress = (done: number, total: number) => progress.push(`${done}/${total}`);
  expect(await deriveAfterMigration(writer.database, { onProgress })).toBe(350);
  expect(progress).toEqual(['250/350', '350/350']);
  await expect.poll(count, { timeout: 20_000 }).toBe(600);
});

/** As a dump has them: all but the generated columns. */
async function storedColumns(): Promise<string> {
  const columns = await fleet.sql('SHOW COLUMNS FROM shops');
  const stored = columns.filter(({ Extra }) => !/(VIRTUAL|STORED) GENERATED/.test(Extra));
  return stored.map(({ Field }) => Field).join();
}

const tagged = async (tag: string) => {
  const { shops } = await reader.data(`{ shops(filter: { tag: "${tag}" }) { nodes { name } } }`);
  return shops.nodes.map(({ name }: { name: string }) => name);
};

it('indexes a row that is copied or put back with its fingerprint', async () => {
  const id = await add({ name: 'Loquat', tags: ['Loquats'] });
  const columns = await storedColumns();
  const butId = columns.replace('id,', '');
  await writer.catalog.sync();
  await fleet.sql(`CREATE TABLE saved AS SELECT ${columns} FROM shops WHERE id = ${id}`);
  const after = async (statement: string) => {
    await fleet.sql(statement);
    await writer.catalog.sync();
    return [await find(reader, 'loquat'), await tagged('Loquats')].map(({ length }) => length);
  };

  expect(await after(`DELETE FROM shops WHERE id = ${id}`)).toEqual([0, 0]);
  expect(await fleet.sql(`SELECT tag FROM shop_tags WHERE shop_id = ${id}`)).toEqual([]);
  expect(await after(`INSERT INTO shops (${columns}) SELECT * FROM saved`)).toEqual([1, 1]);
  expect(await after(`INSERT INTO shops (${butId}) SELECT ${butId} FROM saved`)).toEqual([2, 2]);

  await updateShop(writer, id, { name: 'Other', tags: [] });
  const putBack = `UPDATE shops s JOIN saved USING (id)
    SET s.name = saved.name, s.tags = saved.tags, s.derived_from = saved.derived_from`;
  expect(await after(putBack)).toEqual([2, 2]);
});

it('follows a table of shops that is restored, with no step by anyone', async () => {
  const own = await createFleet();
  onTestFinished(() => own.close());
  const instance = await own.start();
  const { shop } = await createShop(instance, { name: 'Mulberry', tags: ['Old'] });
  const ofShops = (await dump(own.url)).filter((statement) =>
    /^(SET|(DROP TABLE IF EXISTS|CREATE TABLE|INSERT INTO) `?shops\b)/.test(statement),
  );
  await updateShop(instance, shop.id, { name: 'Nectarine', tags: ['New'] });
  await createShop(instance, { name: 'Nectarine', tags: ['New'] });
  await instance.catalog.sync();
  onTestFinished(instance.catalog.keepDerived(() => {}));

  await restore(own.url, ofShops);
  const found = async () => [
    await find(instance, 'mulberry'),
    await find(instance, 'nectarine'),
    (await instance.data('{ shops { facets { tags { value } } } }')).shops.facets.tags,
  ];
  await expect.poll(found, { timeout: 20_000 }).toEqual([['Mulberry'], [], [{ value: 'Old' }]]);
});

it('goes on indexing beside an uncommitted DELETE of the newest shop', async () => {
  const [older, newest] = [await add({ name: 'D' }), await add({ name: 'Olive', tags: ['Oil'] })];
  const other = await lock(newest);
  await other.query(`DELETE FROM shops WHERE id = ${newest}`);
  onTestFinished(writer.catalog.keepDerived(() => {}));

  await fleet.sql(`UPDATE shops SET name = 'Papaya Zz' WHERE id = ${older}`);
  await fleet.sql("INSERT INTO shops (name) VALUES ('Papaya Sql')");
  await add({ name: 'Papaya Mutation', tags: ['Oil'] });
  await expect.poll(() => find(reader, 'papaya'), { timeout: 20_000 }).toHaveLength(3);
  await other.query('ROLLBACK');
  expect(await find(reader, 'olive')).toEqual(['Olive']);
});

it('adds a word that an open transaction is adding too, without waiting for it', async () => {
  const other = await lock(await add({ name: 'E' }));
  await other.query("INSERT INTO search_words VALUES ('rambutan', 1, 'ra', 'bu', 'an', 8, 0)");
  await add({ name: 'Rambutan 𐌰𐌱𐌲𐌳𐌴𐌵' });
  await add({ name: 'Rambutan' });
  expect(await find(reader, 'rambotan')).toHaveLength(2);
  expect(await find(reader, '𐌰𐌱𐌲𐌳𐌵𐌴')).toHaveLength(1);
  expect(await fleet.sql("SELECT 1 FROM search_words WHERE word = 'rambutan'")).toHaveLength(1);
});
