import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'drizzle-orm';
import { describe, it, type TestContext, vi } from 'vitest';
import { connectionOptions } from '../../src/db/connection-options.ts';
import { type Database, openDatabase } from '../../src/db/index.ts';
import { SessionPool } from '../../src/db/pool.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { createDatabase, sql as run } from '../support/servers.ts';

async function setUp({ onTestFinished }: TestContext, url?: string) {
  url ??= await createDatabase();
  const proxy = await startFaultProxy(url);
  const database = openDatabase({ url: proxy.url });
  onTestFinished(() => database.close().then(() => proxy.close()));
  return { url, proxy, database };
}

/** The id of the connection that answers. */
async function read(database: Database) {
  const [{ id }] = await database.read((db) =>
    db.select({ id: sql<number>`connection_id()` }).from(sql`dual`),
  );
  return id;
}
const write = (database: Database) => database.transaction(async () => 'done');
const times = <T>(length: number, job: () => Promise<T>) =>
  Promise.all(Array.from({ length }, job));

async function accountWith(limit: number) {
  const url = new URL(await createDatabase());
  const user = randomUUID().slice(0, 8);
  await run(url.href, `CREATE USER '${user}'@'127.0.0.1' WITH MAX_USER_CONNECTIONS ${limit}`);
  await run(url.href, `GRANT ALL ON ${url.pathname.slice(1)}.* TO '${user}'@'127.0.0.1'`);
  return Object.assign(url, { username: user, password: '' }).href;
}

describe.concurrent('connections', () => {
  it('that were forgotten while idle are found out before any statement is sent', async (context) => {
    const { database, proxy } = await setUp(context);
    await Promise.all([times(8, () => read(database)), times(3, () => write(database))]);
    await sleep(1_100); // Long enough to count as idle.
    proxy.forgetConnections();
    const sent = database.stats().read.queries;

    for (let i = 0; i < 8; i++) await read(database);

    context.expect(database.stats().read.queries).toBe(sent + 8);
    context.expect(await write(database)).toBe('done');
  });

  it('that fall silent cost a read one retry, on a new one', async (context) => {
    const { database, proxy } = await setUp(context);
    const before = await times(8, () => read(database));
    proxy.forgetConnections();

    context.expect(before).not.toContain(await read(database));
  });

  it('that are lost let a read run again, but not a write that has begun', async (context) => {
    const { expect } = context;
    const { database, proxy } = await setUp(context);
    await Promise.all([read(database), write(database)]);
    const runs = { read: 0, write: 0 };

    const writing = database.transaction(({ db }) => {
      runs.write++;
      proxy.dropConnections();
      return db.execute(sql`select 1`);
    });
    await expect(writing).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    await read(database);
    const reading = database.read((db) => {
      runs.read++;
      proxy.dropConnections();
      return db.execute(sql`select 1`);
    });
    await expect(reading).rejects.toMatchObject({ code: 'UNAVAILABLE' });

    expect(runs).toEqual({ read: 2, write: 1 });
  });

  it('are waited for when MySQL admits no more', async (context) => {
    const { database } = await setUp(context, await accountWith(2));

    const ids = await times(100, () => read(database));

    context.expect(new Set(ids).size).toBeLessThanOrEqual(2);
  });

  it('are not waited for when the pool has none', async (context) => {
    const { url, database } = await setUp(context, await accountWith(1));
    await read((await setUp(context, url)).database);

    const failures = await times(20, () => read(database).catch((error) => error.message));

    for (const message of failures) context.expect(message).toMatch(/max_user_connections/);
  });

  it('are all replaced on request, those in use once they are released', async (context) => {
    const { database } = await setUp(context);
    const before = await times(4, () => read(database));

    await database.read(async (db) => {
      database.replaceConnections();
      await db.execute(sql`select 1`);
    });

    const after = await times(4, () => read(database));
    context.expect(after.filter((id) => before.includes(id))).toEqual([]);
  });

  it('are closed when idle, but for the last', async ({ expect, onTestFinished }) => {
    const url = await createDatabase();
    const pool = new SessionPool(connectionOptions({ url }), {
      connections: 4,
      queueLength: 4,
      queueMs: 10_000,
      queueTimeoutCode: 'BUSY',
      silenceMs: 10_000,
      idleMs: 20,
      statementMs: 0,
      lockWaitSeconds: 1,
    });
    onTestFinished(() => pool.close());
    const ids = await times(4, () => pool.use(async ({ connection }) => connection.threadId));

    const open = () =>
      run(url, 'SELECT id FROM information_schema.processlist WHERE id IN (?)', [ids]);
    await vi.waitFor(async () => expect(await open()).toHaveLength(1), 10_000);
    expect(ids).toContain(await pool.use(async ({ connection }) => connection.threadId));
  });
});

it('runs a write again that met a row newer than its snapshot', async (context) => {
  const { database } = await setUp(context);
  let runs = 0;
  // Only MariaDB raises this by itself, with innodb_snapshot_isolation.
  const conflict = sql`signal sqlstate 'HY000' set mysql_errno = 1020`;

  await database.transaction(async ({ db }) => ++runs < 3 && db.execute(conflict));

  context.expect(runs).toBe(3);
  await context
    .expect(database.transaction(({ db }) => db.execute(conflict)))
    .rejects.toMatchObject({ code: 'BUSY' });
});
