/** Two real servers. The tests run in order, since a promotion that loses commits parts them. */
import { afterAll, beforeAll, describe, expect, it, type TestContext } from 'vitest';
import { range } from '../support/catalog.ts';
import { dump, restore } from '../support/dump.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { type ReplicatedMysql, startMysqlReplicaSet } from '../support/mysql-replicas.ts';
import { startTestServer } from '../support/server.ts';
import { sql, uniquePrefix } from '../support/servers.ts';
import { eventually } from './fleet.ts';
import { freshNameOn, nameOn, rename, type Server, start, untilStale } from './servers.ts';

let primary: ReplicatedMysql;
let other: ReplicatedMysql;
let stop: () => Promise<void>;

beforeAll(async () => {
  ({
    servers: [primary, other],
    stop,
  } = await startMysqlReplicaSet({ durable: false }));
  const seeder = await startTestServer({ databaseUrl: primary.applicationUrl, shops: 60 });
  await sql(primary.url, "UPDATE shops SET name = CONCAT('Shop ', id)");
  await seeder.services.catalog.deriveStale().finally(seeder.close);
  await other.catchUpWith(primary);
});
afterAll(() => stop?.());

/** An instance whose address can move as a name in DNS does: only new connections follow it. */
async function instance(context: TestContext, prefix: string, env = {}) {
  const address = await startFaultProxy(primary.applicationUrl);
  context.onTestFinished(address.close);
  const server = await start(context, { databaseUrl: address.url, prefix, env });
  return { ...server, moveTo: ({ url }: ReplicatedMysql) => address.redirect(url) };
}

function swapRoles() {
  [primary, other] = [other, primary];
}

const renameOnceItCan = (server: Server, id: number, name: string) =>
  eventually(async () => expect(await rename(server, id, name)).toBe('done'));

describe('a replica', () => {
  it('answers the misses that it has all the writes for, at any lag', async (context) => {
    const env = { DATABASE_REPLICA_URL: other.applicationUrl };
    const prefix = uniquePrefix();
    const [a, b] = await Promise.all([
      instance(context, prefix, env),
      instance(context, prefix, env),
    ]);
    const loads = () => b.services.database.stats().replica?.loads ?? expect.unreachable();
    await eventually(() => expect(b.services.cache.stats().caches.shop.bloomReady).toBe(true));
    const lists = `{
      shops(orderBy: SOLD_DESC, first: 1) { totalCount nodes { name } }
      named: shops(filter: { name: "Newest" }) { totalCount }
      searchShops(text: "newest") { nodes { name } }
    }`;
    await other.holdBack();
    context.onTestFinished(() => other.resume());

    await rename(a, 1, 'Renamed');
    const create =
      'mutation { createShop(input: { name: "Newest", sold: 9999999 }) { shop { id } } }';
    const { id } = (await a.graphql(create, {}, { token: true })).data.createShop.shop;

    expect([await nameOn(b, 1), await nameOn(b, id)]).toEqual(['Renamed', 'Newest']);
    expect((await b.graphql(lists)).data).toEqual({
      shops: { totalCount: 61, nodes: [{ name: 'Newest' }] },
      named: { totalCount: 1 },
      searchShops: { nodes: [{ name: 'Newest' }] },
    });
    expect(loads().behind).toBeGreaterThan(0);
    const { answered } = loads();
    for (const id of range(51, 60)) expect(await nameOn(b, id)).toBe(`Shop ${id}`);
    expect(loads().answered).toBeGreaterThan(answered);

    await rename(a, 2, 'Replicated');
    await other.resume();
    await other.catchUpWith(primary);
    const { behind } = loads();
    expect(await nameOn(b, 2)).toBe('Replicated');
    expect(loads().behind).toBe(behind);
  });
});

describe('no answer is stale without saying so', () => {
  it('after a switchover, even on an instance whose address moves late', async (context) => {
    const prefix = uniquePrefix();
    const [early, late] = await Promise.all([instance(context, prefix), instance(context, prefix)]);
    const ids = range(11, 20);
    // Fills the read pools with connections to the old primary, which stays up.
    await Promise.all(ids.flatMap((id) => [nameOn(early, id), nameOn(late, id)]));

    await primary.demote();
    await other.catchUpWith(primary);
    await other.promote();
    swapRoles();
    context.onTestFinished(() => other.follow(primary));
    early.moveTo(primary);

    for (const id of ids) {
      await renameOnceItCan(early, id, `Moved ${id}`);
      expect(['stale', `Moved ${id}`]).toContain(await nameOn(early, id));
      expect(await nameOn(late, id)).toBe('stale');
    }
    expect(await rename(late, 11, 'Lost')).toBe('UNAVAILABLE');
    const counted = await sql<{ n: number }>(primary.url, 'SELECT COUNT(*) n FROM shops');
    await sql(primary.url, 'DELETE FROM shops WHERE id = 60');
    // Even a read that proves nothing has left the old primary.
    expect(await early.services.catalog.countShops()).toBe(counted[0].n - 1);

    late.moveTo(primary);
    for (const id of ids) expect(await freshNameOn(late, id)).toBe(`Moved ${id}`);
    expect(await rename(late, 11, 'Again')).toBe('done');
    expect(await freshNameOn(early, 11)).toBe('Again');
  });

  it('after a promotion that lost commits, which are still in Redis', async (context) => {
    const prefix = uniquePrefix();
    await other.catchUpWith(primary);
    await other.holdBack();
    // It leaves no record, so the promoted server's log is not even shorter.
    await sql(primary.url, "UPDATE shops SET name = 'Lost' WHERE id = 21");
    const survivor = await instance(context, prefix);
    expect(await nameOn(survivor, 21)).toBe('Lost');

    await primary.kill();
    await other.promote();
    swapRoles();
    context.onTestFinished(() => other.restart());
    const newcomer = await instance(context, prefix);

    expect(await freshNameOn(newcomer, 21)).toBe('Shop 21');
    await untilStale(survivor, 21);
    survivor.moveTo(primary);
    expect(await freshNameOn(survivor, 21)).toBe('Shop 21');
  });

  it('after a restore onto another server', async (context) => {
    const server = await instance(context, uniquePrefix());
    const backup = await dump(primary.url);
    await sql(primary.url, "UPDATE shops SET name = 'After the backup' WHERE id = 31");
    await rename(server, 32, 'After the backup');
    for (const id of [31, 32]) expect(await nameOn(server, id)).toBe('After the backup');

    await restore(other.url, backup);
    await primary.demote();
    await other.promote();
    swapRoles();
    await untilStale(server, 31);
    server.moveTo(primary);

    for (const id of [31, 32]) expect(await freshNameOn(server, id)).toBe(`Shop ${id}`);
    expect(await rename(server, 31, 'Restored')).toBe('done');
  });

  it('after a restore in place while no instance ran', async (context) => {
    const prefix = uniquePrefix();
    const before = await instance(context, prefix);
    const backup = await dump(primary.url);
    await rename(before, 33, 'After the backup');
    expect(await nameOn(before, 33)).toBe('After the backup');
    await before.close();

    await restore(primary.url, backup);

    expect(await nameOn(await instance(context, prefix), 33)).toBe('Shop 33');
  });

  it('during and after the restore in place that the manual describes', async (context) => {
    const server = await instance(context, uniquePrefix());
    const backup = await dump(primary.url);
    expect(backup.join()).toContain('INSERT INTO cache_members');
    await rename(server, 41, 'After the backup');
    expect(await nameOn(server, 41)).toBe('After the backup');

    await sql(primary.url, 'SET GLOBAL read_only = ON');
    await untilStale(server, 41);
    await restore(primary.url, backup, async (statement) => {
      if (!/^INSERT INTO (cache_\w+|shops) /.test(statement)) return;
      // The table is empty, and the instance reads the log, and a shop that it has not cached.
      await server.services.cache.sync().catch(() => {});
      expect(['stale', 'UNAVAILABLE']).toContain(await nameOn(server, 42));
    });
    await sql(primary.url, 'SET GLOBAL read_only = OFF');

    for (const id of [41, 42]) expect(await freshNameOn(server, id)).toBe(`Shop ${id}`);
    expect(await rename(server, 41, 'Restored')).toBe('done');
  });
});
