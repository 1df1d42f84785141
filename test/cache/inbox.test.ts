/** Changes in `cache_inbox`, beside only the log's first three tables. The rows are as release 0.2's triggers write them. */
import { describe, expect, it, onTestFinished } from 'vitest';
import { INBOX_ROWS } from '../../src/cache/adapters/tables/inbox.ts';
import { Report } from '../../src/cache/adapters/tables/report.ts';
import { NO_VIEW } from '../../src/cache/adapters/tables/watch.ts';
import { LEASE_MS } from '../../src/cache/ports.ts';
import { type Fleet, range, startFleet, untilPast } from './fleet.ts';

const CREATE_INBOX = `CREATE TABLE cache_inbox (
  id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY, changes LONGTEXT CHARACTER SET utf8mb4 NOT NULL)`;
const RENAME = 'REPLACE INTO items VALUES (?, ?); INSERT INTO cache_inbox (changes) VALUES (?)';
const naming = (id: number) => JSON.stringify({ keys: { item: [`${id}`] } });

async function startWithInbox() {
  const fleet = await startFleet('mysql');
  await fleet.db.query(CREATE_INBOX);
  return fleet;
}

const renameInSql = (db: Pick<Fleet['db'], 'query'>, id: number, name: string, row = naming(id)) =>
  db.query(RENAME, [id, name, row]);

const inboxSize = async ({ db }: Fleet) =>
  (await db.query<never>('SELECT COUNT(*) size FROM cache_inbox'))[0][0].size;

describe('a change in the inbox', () => {
  it('shows on every instance a lease later, and costs only what it names', async () => {
    const fleet = await startWithInbox();
    const [a, b] = [await fleet.join(), await fleet.join()];
    for (const node of [a, b]) await node.items.getMany([7, 8, 999]);
    await renameInSql(fleet.db, 7, 'by hand');
    await renameInSql(fleet.db, 999, 'new');
    await untilPast(new Date(Date.now() + LEASE_MS));
    for (const node of [a, b]) {
      const items = await node.items.getMany([7, 8, 999]);
      expect(items.map((item) => item?.name)).toEqual(['by hand', 'item 8', 'new']);
    }
    expect(fleet.loads).toEqual([
      [7, 8, 999],
      [7, 999],
    ]);
    expect(await inboxSize(fleet)).toBe(0);
  });

  it('shows everywhere once sync has answered, even if a command calls it', async () => {
    const fleet = await startWithInbox();
    const [a, command] = [await fleet.join(), await fleet.join({ client: { member: false } })];
    for (const round of range(1, 10)) {
      await renameInSql(fleet.db, 7, `round ${round}`);
      await command.client.sync();
      expect(await a.nameOf(7)).toBe(`round ${round}`);
    }
  });

  it('shows everywhere once a write that found it already made is acknowledged', async () => {
    const fleet = await startWithInbox();
    const [a, b] = [await fleet.join(), await fleet.join()];
    const connection = await a.pool.getConnection();
    onTestFinished(() => connection.destroy());
    for (const round of range(1, 10)) {
      await renameInSql(fleet.db, 7, `round ${round}`);
      await connection.beginTransaction();
      await a.client.write((changes) => changes.commit(connection));
      expect(await b.nameOf(7)).toBe(`round ${round}`);
    }
  });

  it('shows although no instance was running when it was made', async () => {
    const fleet = await startWithInbox();
    const before = await fleet.join();
    await before.items.get(7);
    await before.client.close();
    await renameInSql(fleet.db, 7, 'meanwhile');
    expect(await (await fleet.join()).nameOf(7)).toBe('meanwhile');
  });

  it('is found when it commits after a later id, and holds nobody up until then', async () => {
    const fleet = await startWithInbox();
    const a = await fleet.join();
    await a.items.getMany([7, 8]);
    const open = await fleet.db.getConnection();
    onTestFinished(() => open.destroy());
    await open.beginTransaction();
    await renameInSql(open, 7, 'late');
    await renameInSql(fleet.db, 8, 'early');
    await a.client.sync();
    await a.rename(9, 'ours');
    expect([await a.nameOf(7), await a.nameOf(8)]).toEqual(['item 7', 'early']);
    await open.commit();
    await a.client.sync();
    expect(await a.nameOf(7)).toBe('late');
  });

  it('makes answers stale for as long as it cannot be logged', async () => {
    const fleet = await startWithInbox();
    const a = await fleet.join({ allowStale: true });
    await a.items.get(7);
    const blocker = await fleet.db.getConnection();
    onTestFinished(() => blocker.destroy());
    await blocker.query('BEGIN; SELECT * FROM cache_clock FOR UPDATE');
    await renameInSql(fleet.db, 7, 'waiting');
    await a.untilLease(false);
    const scope = a.client.scope();
    expect([(await a.items.get(7, scope))?.name, scope.stale]).toEqual(['item 7', true]);
    await blocker.rollback();
    await a.untilLease();
    expect(await a.nameOf(7)).toBe('waiting');
  });

  it.each([
    ['does not parse', '{"keys":'],
    ['is too long to read', JSON.stringify({ tags: range(1, 20_000).map(String) })],
  ])('invalidates everything if it %s', async (_, row) => {
    const fleet = await startWithInbox();
    const a = await fleet.join();
    await a.items.get(7);
    await renameInSql(fleet.db, 7, 'unnamed', row);
    await a.client.sync();
    expect([await a.nameOf(7), await inboxSize(fleet)]).toEqual(['unnamed', 0]);
  });

  it('invalidates everything when there is a backlog, which is then cleared', async () => {
    const fleet = await startWithInbox();
    const [a, b] = [await fleet.join(), await fleet.join()];
    await a.items.get(7);
    const backlog = range(1, 12 * INBOX_ROWS).map(() => [naming(8)]);
    await fleet.db.query(`BEGIN; INSERT INTO cache_inbox (changes) VALUES ?; ${RENAME}; COMMIT`, [
      backlog,
      7,
      'last of many',
      naming(7),
    ]);
    await b.client.sync();
    expect(await a.nameOf(7)).toBe('last of many');
    await expect.poll(() => inboxSize(fleet)).toBe(0);
  });
});

it('the inbox may come and go under a running instance', async () => {
  const fleet = await startFleet('mysql');
  const a = await fleet.join();
  await a.items.get(7);
  await fleet.db.query(CREATE_INBOX);
  await renameInSql(fleet.db, 7, 'noticed');
  await a.client.sync();
  expect(await a.nameOf(7)).toBe('noticed');
  await fleet.db.query('DROP TABLE cache_inbox');
  await a.client.sync();
  await a.rename(7, 'without it');
  expect(await a.nameOf(7)).toBe('without it');
});

describe('the names of rows', () => {
  function namesOfInbox(rows: (string | null)[]) {
    const report = new Report(NO_VIEW);
    for (const row of rows) report.addRow(row);
    return report.names();
  }

  it('are escaped as those of a write are', () => {
    const row = { keys: { user: ['a b', 7, null] }, tags: ['{t}'], caches: ['list'] };
    expect(namesOfInbox([JSON.stringify(row), '{"tags":null}'])).toEqual([
      'user:a%20b',
      'user:7',
      'list:*',
      '%7Bt%7D',
    ]);
  });

  it.each(['[]', '{"rows":[]}', '{"tags":"a"}', '{"keys":{"a":[9007199254740993]}}', null])(
    'are everything for %s',
    (row) => expect(namesOfInbox([naming(7), row])).toBeUndefined(),
  );
});
