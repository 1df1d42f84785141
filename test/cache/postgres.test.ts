/** The library on Postgres: what its contract suite cannot see. */
import { randomBytes } from 'node:crypto';
import type pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { INBOX_ROWS } from '../../src/cache/adapters/tables/inbox.ts';
import {
  CacheClient,
  postgresChangeLog,
  postgresChangeLogDdl,
  postgresTriggers,
  type SqlTransaction,
} from '../../src/cache/index.ts';
import { LEASE_MS } from '../../src/cache/ports.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { createPostgresDatabase, openClient, openPool } from '../support/postgres.ts';
import { startPostgres } from '../support/postgres-server.ts';
import { redisUrl, uniquePrefix } from '../support/servers.ts';
import { gate, untilPast } from './fleet.ts';

const SCHEMA = `${postgresChangeLogDdl.join(';')};
  CREATE TABLE items (id int PRIMARY KEY, name text UNIQUE DEFERRABLE INITIALLY DEFERRED);
  INSERT INTO items SELECT id, 'item ' || id FROM generate_series(1, 2000) id`;
const triggers = postgresTriggers({ items: { keys: { item: 'id' } } });

async function start({ url = '', withTriggers = false, schema = SCHEMA } = {}) {
  url ||= await createPostgresDatabase();
  const db = openPool(url);
  await db.query(schema);
  if (withTriggers) await triggers.install(db);
  const prefix = uniquePrefix();
  const loads: number[][] = [];

  /** Its loader asks `firstChoice`, and then its own pool if that fails the proof. */
  async function join(pool = openPool(url), firstChoice = pool) {
    const log = postgresChangeLog(pool);
    const options = { redis: redisUrl(), prefix, log, redisTimeoutMs: 10_000 };
    const client = await CacheClient.connect(options);
    onTestFinished(() => client.close());
    const items = client.define<number, string>({
      name: 'item',
      proven: true,
      async load(ids, { proof }) {
        loads.push(ids);
        for (const server of [firstChoice, pool]) {
          const sql = `${proof.sql}; SELECT * FROM items WHERE id IN (${ids})`;
          const [position, { rows }] = (await server.query(sql)) as never as pg.QueryResult[];
          if (proof.accepts(position)) return new Map(rows.map(({ id, name }) => [id, name]));
        }
        throw new Error('No server has caught up.');
      },
    });
    const commit = (transaction: SqlTransaction, id = 7) =>
      client.write(async (changes) => {
        changes.keys(items, [id]);
        await changes.commit(transaction);
      });
    return { client, items, commit };
  }

  /** An open transaction that has renamed an item. */
  async function renaming(name: string, id = 7, through = url) {
    const connection = await openClient(through);
    await connection.query('BEGIN');
    await connection.query('UPDATE items SET name = $1 WHERE id = $2', [name, id]);
    return connection;
  }

  const count = async (from: string) =>
    Number((await db.query(`SELECT count(*) FROM ${from}`)).rows[0].count);
  const untilBlocked = () =>
    expect
      .poll(() =>
        count("pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"),
      )
      .toBe(1);
  return { url, db, loads, join, renaming, count, untilBlocked };
}

describe.each([
  ['in one round trip', (client: pg.Client): SqlTransaction => client],
  [
    'in steps',
    (client: pg.Client): SqlTransaction =>
      (sql) =>
        client.query(sql),
  ],
])('a commit %s', (_, through) => {
  it('shows on every instance, and is refused without a sound transaction', async () => {
    const { url, join, renaming } = await start();
    const [a, b] = [await join(), await join()];
    await b.items.get(7);
    await a.commit(through(await renaming('renamed')));
    expect([await b.items.get(7), a.client.stats().log.cursor]).toEqual(['renamed', 1]);

    const failed = await renaming('never');
    await expect(failed.query('SELECT 1 / 0')).rejects.toThrow();
    await expect(a.commit(through(failed))).rejects.toMatchObject({ code: '25P02' });

    const outside = await openClient(url);
    await outside.query("UPDATE items SET name = 'autocommitted' WHERE id = 7");
    await expect(a.commit(through(outside))).rejects.toThrow('must be given an open transaction');
    expect(await b.items.get(7)).toBe('autocommitted');
  });

  it('waits for a deferred constraint without holding up other writers', async () => {
    const { join, renaming, untilBlocked } = await start();
    const a = await join();
    const [first, second] = [await renaming('same', 7), await renaming('same', 8)];
    const waiting = a.commit(through(second), 8);
    await untilBlocked();
    await a.items.invalidate([9]);
    await first.query('ROLLBACK');
    await waiting;
    expect(await a.items.getMany([7, 8])).toEqual(['item 7', 'same']);
  });
});

describe('a commit', () => {
  it('is unknown if its answer is lost, and shows all the same', async () => {
    const { url, join, renaming, untilBlocked } = await start();
    const a = await join();
    await a.items.get(7);
    const proxy = await startFaultProxy(url);
    onTestFinished(() => proxy.close());
    const blocker = await openClient(url);
    await blocker.query('BEGIN; SELECT FROM cache_clock FOR UPDATE');
    const write = a.commit(await renaming('unheard', 7, proxy.url));
    await untilBlocked();
    proxy.dropConnections();
    await expect(write).rejects.toMatchObject({ code: 'COMMIT_UNKNOWN' });
    await blocker.query('ROLLBACK');
    await expect.poll(() => a.items.get(7)).toBe('unheard');
  });

  it('is cut off if it stalls while it holds the clock row', async () => {
    const { join, renaming } = await start();
    const a = await join();
    const [stalled, held] = [await renaming('never'), gate()];
    const write = a.commit(async (sql) => {
      if (sql === 'COMMIT') await held.pass();
      return stalled.query(sql);
    });
    await held.reached;
    await a.commit(await renaming('next', 8), 8);
    held.open();
    await expect(write).rejects.toThrow();
    expect(await a.items.getMany([7, 8])).toEqual(['item 7', 'next']);
  });

  it("fails with the server's own code if its snapshot is older than the clock", async () => {
    const { url, join } = await start();
    const [a, old] = [await join(), await openClient(url)];
    await old.query('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM items');
    await a.items.invalidate([8]);
    await expect(a.commit(old)).rejects.toMatchObject({ code: '40001' });
  });
});

describe('with triggers', () => {
  it('plain SQL shows a lease later, and costs only what it names', async () => {
    const { db, join, loads, count } = await start({ withTriggers: true });
    const [a, b] = [await join(), await join()];
    for (const node of [a, b]) await node.items.getMany([7, 8, 9999]);
    await db.query('UPDATE items SET id = 9999 WHERE id = 7');
    await untilPast(new Date(Date.now() + LEASE_MS));
    for (const node of [a, b]) {
      expect(await node.items.getMany([7, 8, 9999])).toEqual([null, 'item 8', 'item 7']);
    }
    expect([loads.at(-1), loads.length, await count('cache_inbox')]).toEqual([[7, 9999], 2, 0]);
  });

  it('sync covers a transaction that commits after a later one, a backlog and TRUNCATE', async () => {
    const { db, join, renaming, count } = await start({ withTriggers: true });
    const [a, b] = [await join(), await join()];
    const synced = () => b.client.sync().then(() => a.items.getMany([7, 8, 2000]));
    await synced();
    const late = await renaming('late');
    await db.query("UPDATE items SET name = 'early' WHERE id = 8");
    expect(await synced()).toEqual(['item 7', 'early', 'item 2000']);
    await late.query('COMMIT');
    expect(await synced()).toEqual(['late', 'early', 'item 2000']);

    const { rowCount } = await db.query("UPDATE items SET name = name || '!'");
    expect(rowCount).toBeGreaterThan(INBOX_ROWS);
    expect(await synced()).toEqual(['late!', 'early!', 'item 2000!']);
    await expect.poll(() => count('cache_inbox')).toBe(0);
    await db.query('TRUNCATE items');
    expect(await synced()).toEqual([null, null, null]);
  });
});

describe('the log', () => {
  it('signs in as the pool does, with few rights, and takes its schema but not its parsers', async () => {
    const role = `role_${randomBytes(6).toString('hex')}`;
    const { url, join } = await start({
      schema: `CREATE SCHEMA shop; SET LOCAL search_path = shop; ${SCHEMA};
        CREATE ROLE ${role} LOGIN PASSWORD 'secret'; GRANT USAGE ON SCHEMA shop TO ${role};
        ALTER ROLE ${role} SET default_transaction_isolation = serializable;
        GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA shop TO ${role}`,
    });
    const { hostname: host, port, pathname } = new URL(url);
    const account = {
      host,
      port: +port,
      database: pathname.slice(1),
      user: role,
      password: 'secret',
    };
    const setSchema = (client: pg.ClientBase) => client.query('SET search_path = shop');
    const types = { getTypeParser: () => () => 'misread' } as never;
    const a = await join(openPool(undefined, { ...account, types, onConnect: setSchema }));
    const b = await join(openPool(undefined, account).on('connect', setSchema));
    await Promise.all([1, 2, 3, 4].flatMap((id) => [a, b].map((n) => n.items.invalidate([id]))));
    const { log, members } = await a.client.status();
    expect([log.seq, members.length]).toEqual([8, 2]);
  });

  it("replaces the pool's connections under a new logId, and needs no position in the WAL", async () => {
    const role = `role_${randomBytes(6).toString('hex')}`;
    const { url, join } = await start({
      schema: `${SCHEMA}; CREATE ROLE ${role} LOGIN PASSWORD 'secret';
        GRANT ALL ON ALL TABLES IN SCHEMA public TO ${role};
        REVOKE EXECUTE ON FUNCTION pg_current_wal_lsn, pg_walfile_name FROM PUBLIC`,
    });
    const pool = openPool(Object.assign(new URL(url), { username: role, password: 'secret' }).href);
    const { client } = await join(pool);
    const pid = async (from: pg.Pool | pg.PoolClient) =>
      (await from.query('SELECT pg_backend_pid() AS pid')).rows[0].pid;
    const busy = await pool.connect();
    const before = [await pid(pool), await pid(busy)];

    await client.reset();
    await client.sync();
    expect(await pid(busy)).toBe(before[1]);
    busy.release();

    for (const after of await Promise.all([pid(pool), pid(pool)]))
      expect(before).not.toContain(after);
  });

  it('says what is wrong with a client in place of a pool, or without its tables', async () => {
    const url = await createPostgresDatabase();
    const client = await openClient(url);
    expect(() => postgresChangeLog(client as never)).toThrow('takes a Pool from pg');
    const log = postgresChangeLog(openPool(url));
    await expect(CacheClient.connect({ redis: redisUrl(), log })).rejects.toThrow(
      'Its tables are in postgresChangeLogDdl',
    );
  });

  it('prunes old records but the newest, and takes a new logId in a copy', async () => {
    const { url, db, count } = await start();
    const log = postgresChangeLog(db);
    log.open?.();
    const { head } = await log.read(0, 'reader');
    for (const name of ['a', 'b', 'c']) await log.append([name]);
    await db.query("UPDATE cache_log SET created_at = now() - interval '2 hours'");
    await log.prune();
    expect([await count('cache_log'), await count('cache_log WHERE seq = 3')]).toEqual([1, 1]);
    log.close?.();
    await db.end();

    const copy = postgresChangeLog(
      openPool(await createPostgresDatabase(new URL(url).pathname.slice(1))),
    );
    copy.open?.();
    onTestFinished(() => copy.close?.());
    expect((await copy.roster()).complete).toBe(false);
    expect((await copy.read(0, 'reader')).head.logId).not.toBe(head.logId);
    expect(await copy.roster()).toMatchObject({ members: [], complete: false });
  });
});

it('reads past a lagging standby, distrusts a fenced primary, and follows the promotion', async () => {
  const primary = await startPostgres({ durable: false });
  onTestFinished(() => primary.stop());
  const { db, join, renaming } = await start({ url: primary.url });
  const address = await startFaultProxy(primary.url);
  onTestFinished(() => address.close());
  await (await join()).client.close();
  const standby = await startPostgres({ durable: false, standbyOf: primary });
  onTestFinished(() => standby.stop());
  const onStandby = openPool(standby.url);
  await onStandby.query("ALTER SYSTEM SET primary_conninfo = ''");
  await onStandby.query('SELECT pg_reload_conf()');
  const receivers = async () => (await onStandby.query('TABLE pg_stat_wal_receiver')).rowCount;
  await expect.poll(receivers).toBe(0);

  const a = await join(openPool(address.url), onStandby);
  const read = async () => {
    const scope = a.client.scope();
    return [await a.items.get(7, scope), scope.stale];
  };
  await a.commit(await renaming('lost in the failover'));
  expect(await read()).toEqual(['lost in the failover', false]);
  const { logId } = a.client.stats().log;

  const underWay = await renaming('too late', 8);
  await db.query('ALTER SYSTEM SET default_transaction_read_only = on');
  await db.query('SELECT pg_reload_conf()');
  await expect.poll(async () => (await read())[1]).toBe(true);
  await expect(a.commit(underWay, 8)).rejects.toMatchObject({ code: '25006' });

  await onStandby.query('SELECT pg_promote()');
  address.redirect(standby.url);
  await expect.poll(read).toEqual(['item 7', false]);
  expect(a.client.stats().log.logId.slice(0, 8)).not.toBe(logId.slice(0, 8));
  await a.commit(await renaming('on the new primary', 7, standby.url));
  expect(await read()).toEqual(['on the new primary', false]);
});
