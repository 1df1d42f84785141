/** The database moves, is cloned, or is read through a replica. */
import { createPool, type Pool } from 'mysql2/promise';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import {
  CacheClient,
  type CacheEvents,
  mysqlChangeLog,
  mysqlChangeLogDdl,
  type Proof,
} from '../../src/cache/index.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { type MysqlReplicaSet, startMysqlReplicaSet } from '../support/mysql-replicas.ts';
import { redisUrl, sql, uniquePrefix } from '../support/servers.ts';
import { startFleet } from './fleet.ts';

describe('with a primary and a replica', () => {
  let set: MysqlReplicaSet;
  let databases = 0;
  beforeAll(async () => {
    set = await startMysqlReplicaSet({ durable: false });
  });
  afterAll(() => set.stop());

  function openPool(uri: string) {
    const pool = createPool({ uri, multipleStatements: true, allowPublicKeyRetrieval: true });
    onTestFinished(() => pool.end().catch(() => {}));
    return pool;
  }

  /** A database with item 7. The replica has it too, and is a replica again when the test ends. */
  async function start() {
    const [primary, replica] = set.servers;
    const name = `shopgraph_${++databases}`;
    const urlOf = (server: typeof primary) => new URL(`/${name}`, server.applicationUrl).href;
    await sql(primary.url, `CREATE DATABASE ${name}`);
    await openPool(urlOf(primary)).query(
      `${mysqlChangeLogDdl.join(';')};
       CREATE TABLE items (id INT PRIMARY KEY, name TEXT); INSERT INTO items VALUES (7, 'first')`,
    );
    await replica.catchUpWith(primary);
    const prefix = uniquePrefix();

    /** Its loader asks `firstChoice`, and keeps to the primary's address if that fails the proof. */
    async function join(firstChoice?: Pool, allowStale = false) {
      const address = await startFaultProxy(urlOf(primary));
      onTestFinished(() => address.close());
      const pool = openPool(address.url);
      const log = mysqlChangeLog(pool);
      const client = await CacheClient.connect({ redis: redisUrl(), prefix, log });
      onTestFinished(() => client.close());
      const answeredBy: string[] = [];
      const ask = async (from: Pool, proof: Proof) => {
        const [[position, rows]] = await from.query<never>(`${proof.sql}; SELECT * FROM items`);
        return proof.accepts(position) ? new Map([[7, rows[0].name]]) : undefined;
      };
      const names = client.define<number, string>({
        name: 'name',
        proven: true,
        allowStale,
        async load(_, { proof }) {
          const first = await ask(firstChoice ?? pool, proof);
          answeredBy.push(first ? 'first choice' : 'new connection');
          return first ?? (await ask(openPool(address.url), proof)) ?? new Map();
        },
      });
      return {
        client,
        answeredBy,
        moveToReplica: () => address.redirect(urlOf(replica)),
        async read() {
          const scope = client.scope();
          return { name: await names.get(7, scope), stale: scope.stale };
        },
        rename: (to: string, through = pool) =>
          client.write(async (changes) => {
            const connection = await through.getConnection();
            try {
              await connection.query('BEGIN; UPDATE items SET name = ?', [to]);
              changes.keys(names, [7]);
              await changes.commit(connection);
            } finally {
              connection.destroy();
            }
          }),
      };
    }

    async function switchOver() {
      await primary.demote();
      await replica.catchUpWith(primary);
      await replica.promote();
      onTestFinished(async () => {
        await primary.follow(replica);
        set = { ...set, servers: [replica, primary] };
      });
    }
    return { primary, replica, urlOf, join, switchOver };
  }

  it('a load uses the replica only while it has what the read needs', async () => {
    const { primary, replica, urlOf, join } = await start();
    const a = await join(openPool(urlOf(replica)));
    await replica.catchUpWith(primary);
    expect(await a.read()).toEqual({ name: 'first', stale: false });
    await replica.holdBack();
    await a.rename('second');
    expect(await a.read()).toEqual({ name: 'second', stale: false });
    await replica.resume();
    await a.rename('third');
    await replica.catchUpWith(primary);
    expect(await a.read()).toEqual({ name: 'third', stale: false });
    expect(a.answeredBy).toEqual(['first choice', 'new connection', 'first choice']);
  });

  it('after a switchover, neither an old pool nor a late address hides a write', async () => {
    const { replica, urlOf, join, switchOver } = await start();
    const [a, late, lenient] = [await join(), await join(), await join(undefined, true)];
    for (const node of [a, late, lenient]) await node.read();
    const resets: unknown[] = [];
    a.client.on('reset', (event) => resets.push(event));

    await switchOver();
    a.moveToReplica();
    await a.rename('moved', openPool(urlOf(replica)));
    await expect.poll(() => resets).toHaveLength(1);
    expect(await a.read()).toEqual({ name: 'moved', stale: false });
    // Its pool has left the old primary, so a loader without a proof would be right too.
    expect(a.answeredBy.at(-1)).toBe('first choice');
    for (const node of [late, lenient]) {
      expect(await node.read()).toEqual({ name: 'first', stale: true });
    }

    late.moveToReplica();
    await expect.poll(() => late.read()).toEqual({ name: 'moved', stale: false });
  });

  it('an account that may write to a demoted primary is refused there', async () => {
    const { primary, urlOf, join, switchOver } = await start();
    const a = await join();
    await switchOver();
    const root = openPool(new URL(new URL(urlOf(primary)).pathname, primary.url).href);
    await expect(a.rename('unseen', root)).rejects.toThrow('read-only');
    expect((await root.query('SELECT name FROM items'))[0]).toEqual([{ name: 'first' }]);
  });
});

it("a new logId replaces the pool's connections, those in use once they are released", async () => {
  const { client, pool } = await (await startFleet('mysql')).join();
  const idOf = async (from: Pick<Pool, 'query'>) =>
    (await from.query<never>('SELECT CONNECTION_ID() id'))[0][0].id;
  const busy = await pool.getConnection();
  const before = [await idOf(pool), await idOf(busy)];

  await client.reset();
  await client.sync();
  expect(await idOf(busy)).toBe(before[1]);
  busy.release();

  for (const after of await Promise.all([idOf(pool), idOf(pool)]))
    expect(before).not.toContain(after);
});

describe('a copy of the database', () => {
  it("that shares Redis and the prefix never gets the original's values, and both warn", async () => {
    const [production, staging] = [await startFleet('mysql'), await startFleet('mysql')];
    const a = await production.join();
    await a.rename(7, 'production');
    for (const table of ['cache_clock', 'cache_log']) {
      const original = `${new URL(production.url).pathname.slice(1)}.${table}`;
      await staging.db.query(`INSERT INTO ${table} SELECT * FROM ${original}`);
    }
    await staging.renameBehindItsBack(7, 'staging');
    const warnings: CacheEvents['warning'][] = [];
    a.client.on('warning', (warning) => warnings.push(warning));
    const b = await staging.join({ client: { prefix: production.prefix } });
    b.client.on('warning', (warning) => warnings.push(warning));

    expect([await b.nameOf(7), await a.nameOf(7)]).toEqual(['staging', 'production']);
    await expect
      .poll(() => warnings.map(({ code }) => code))
      .toEqual(['SHARED_PREFIX', 'SHARED_PREFIX']);
  });

  it('behind the same address is reported as a second writable server', async () => {
    const [one, other] = [await startFleet('mysql'), await startFleet('mysql')];
    const logs = [mysqlChangeLog(one.db), mysqlChangeLog(other.db)];
    let reads = 0;
    const log = mysqlChangeLog(one.db);
    log.read = (afterSeq, through) => logs[reads++ % 2].read(afterSeq, through);
    for (const each of logs) each.open?.();
    onTestFinished(() => logs.forEach((each) => void each.close?.()));
    const a = await one.join({ client: { log } });
    const warning = await new Promise((resolve) => a.client.on('warning', resolve));
    expect(warning).toMatchObject({ code: 'TWO_WRITABLE_SERVERS' });
  });
});

describe('a proven cache', () => {
  it('fails if its loader ignores the proof', async () => {
    const a = await (await startFleet('mysql')).join();
    const cache = a.client.define({ name: 'lazy', proven: true, load: async () => new Map() });
    await expect(cache.get(1)).rejects.toThrow('must pass the rows of proof.sql to proof.accepts');
  });

  it('needs a SQL log', async () => {
    const a = await (await startFleet('redis')).join();
    const define = () => a.client.define({ name: 'x', proven: true, load: async () => new Map() });
    expect(define).toThrow('proven needs a SQL log');
  });
});
