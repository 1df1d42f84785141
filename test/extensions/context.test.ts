/** `rows` and `db`, on tables of their own. */
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { eq } from 'drizzle-orm';
import { bigint, boolean, datetime, mysqlTable } from 'drizzle-orm/mysql-core';
import { describe, expect, it } from 'vitest';
import { type Extension, tablesOf } from '../../src/extensions/index.ts';
import { type Context, looseText, shops } from '../../src/extensions/public.ts';
import { forTest, repeat, sharedServer } from '../server/helpers.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { scratchDirectory, sql } from '../support/servers.ts';

async function migrationsOf(...files: string[]) {
  const folder = await scratchDirectory();
  await mkdir(join(folder, 'meta'));
  const entries = files.map((_, at) => ({ tag: `${at}`, when: at + 1, breakpoints: true }));
  await writeFile(join(folder, 'meta/_journal.json'), JSON.stringify({ entries }));
  for (const [at, text] of files.entries()) await writeFile(join(folder, `${at}.sql`), text);
  return folder;
}

const notes = mysqlTable('notes', {
  id: bigint('id', { mode: 'bigint' }).primaryKey(),
  topic: looseText('topic', { length: 20 }),
  done: boolean('done'),
  at: datetime('at'),
});

/** What the next `{ run }` or `mutation { run }` does. */
let work: (context: Context) => unknown;
const resolve = async (_: unknown, __: unknown, context: Context) => String(await work(context));
const extension: Extension = {
  typeDefs: 'extend type Query { run: String } extend type Mutation { run: String @public }',
  resolvers: { Query: { run: resolve }, Mutation: { run: resolve } },
  migrations: await migrationsOf(
    `CREATE TABLE notes (id BIGINT PRIMARY KEY, done BOOL, at DATETIME, INDEX (topic),
      topic VARCHAR(20) CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_520_ci)`,
    `INSERT INTO notes (id, topic, done, at) VALUES
      (7, 'Café', 1, '2026-01-01'), (2, 'cafe', 0, NULL), (9007199254740993, 'tea', 0, NULL)`,
  ),
};
const server = sharedServer({ shops: 5, extensions: [extension] });

async function run(given: typeof work, on = server, operation = 'query') {
  work = given;
  const { data, errors } = await on.graphql(`${operation} { run }`);
  return errors?.[0].extensions.code ?? data.run;
}

const idsBy = (column, ...values: unknown[]) =>
  run(async ({ rows }) => {
    const found = await Promise.all(values.map((value) => rows(column, value)));
    return found.map((each) => each.map(({ id }) => id).join()).join(' | ');
  });

describe('rows', () => {
  it('finds what SQL would, by primary key, when loaded and when cached', async () => {
    for (const _ of [1, 2]) {
      expect(await idsBy(notes.topic, 'CAFE', 'café', 'tea', 'none', null)).toBe(
        '2,7 | 2,7 | 9007199254740993 |  | ',
      );
      expect(await idsBy(notes.id, '007', 7, '7up', '9007199254740993', 9007199254740992n)).toBe(
        '7 | 7 |  | 9007199254740993 | ',
      );
      expect(await idsBy(notes.done, true, false)).toBe('7 | 2,9007199254740993');
      expect(await idsBy(notes.at, new Date('2026-01-01Z'))).toBe('7');
    }
  });

  it('follows a write under any spelling, and in a column without an index', async () => {
    const row = { id: 3n, topic: 'CAFÉ', done: true };
    await run(({ db }) => db.insert(notes).values(row), server, 'mutation');
    expect([await idsBy(notes.topic, 'CAFE', 'café'), await idsBy(notes.done, true)]).toEqual([
      '2,3,7 | 2,3,7',
      '3,7',
    ]);
  });
});

it('a write to a shop shows in search on another instance by the time that it is answered', async () => {
  const other = await forTest(server.another());
  const search = async () =>
    (await other.graphql('{ searchShops(text: "wombat") { nodes { id } } }')).data.searchShops
      .nodes;
  expect(await repeat(search)).toEqual([]);
  await run(
    ({ db }) => db.update(shops).set({ name: 'Wombat' }).where(eq(shops.id, 2)),
    server,
    'mutation',
  );
  expect(await search()).toEqual([{ id: '2' }]);
});

it('in an outage, rows says stale and db is unavailable', async () => {
  const mysql = await forTest(startFaultProxy(server.env.DATABASE_URL));
  const cutOff = await forTest(server.another({ DATABASE_URL: mysql.url }));
  const read = async ({ rows }: Context) => (await rows(notes.id, 7)).length;
  const select = async ({ db }: Context) =>
    (await db.select().from(notes).where(eq(notes.id, 7n))).length;
  expect([await run(select, cutOff), await run(read, cutOff)]).toEqual(['1', '1']);
  mysql.refuse();
  await expect
    .poll(() => cutOff.graphql('{ run }'))
    .toMatchObject({ data: { run: '1' }, extensions: { stale: true } });
  expect(await run(select, cutOff)).toBe('UNAVAILABLE');
  expect(await run(({ db }) => db.delete(notes), cutOff, 'mutation')).toBe('UNAVAILABLE');
  await mysql.restore();
  await expect.poll(() => run(select, cutOff)).toBe('1');
});

it('db connects afresh once the log has a new id', async () => {
  const connectionId = async ({ db }: Context) =>
    (await db.execute('SELECT CONNECTION_ID() AS id'))[0][0].id;
  const before = Number(await run(connectionId));
  await server.services.cache.reset();
  const alive = `SELECT id FROM information_schema.processlist WHERE id = ${before}`;
  await expect.poll(() => sql(server.env.DATABASE_URL, alive)).toEqual([]);
  expect(Number(await run(connectionId))).toBeGreaterThan(before);
});

it('SOLE_WRITER stops the start', async () => {
  await expect(server.another({ SOLE_WRITER: 'true' })).rejects.toThrow(
    'cannot be used with an extension',
  );
});

it('the tables of an extension are those that its migrations leave', async () => {
  const migrations = await migrationsOf(
    'CREATE TABLE `a` (x int);--> statement-breakpoint\ncreate table if not exists\n b(x int)',
    '-- CREATE TABLE e\nCREATE TABLE c (x int)',
    'RENAME TABLE `a` TO `d`;--> statement-breakpoint\nDROP TABLE `c`;',
  );
  expect(tablesOf([{ typeDefs: '', migrations }])).toEqual(['b', 'd']);
});
