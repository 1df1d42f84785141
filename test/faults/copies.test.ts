/** A second copy of the database, or a second way to it, that is not what it should be. */
import { describe, expect, it, type TestContext } from 'vitest';
import { range } from '../support/catalog.ts';
import { dump, restore } from '../support/dump.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { createDatabase, sql } from '../support/servers.ts';
import { eventually, metric } from './fleet.ts';
import { nameOn, rename, start } from './servers.ts';

async function namesIn(url: string) {
  return (await sql(url, 'SELECT name FROM shops ORDER BY id')).map(({ name }) => name);
}

async function editedCopyOf(url: string) {
  const copy = await createDatabase();
  await restore(copy, await dump(url));
  await sql(copy, "UPDATE shops SET name = 'Staging'");
  return copy;
}

/** Its replica is the primary again, behind a proxy that can fail. */
async function withReplica(context: TestContext) {
  const databaseUrl = await createDatabase();
  const replica = await startFaultProxy(databaseUrl);
  context.onTestFinished(replica.close);
  const env = { DATABASE_REPLICA_URL: replica.url };
  return { replica, server: await start(context, { databaseUrl, env, shops: 60 }) };
}

describe.concurrent('a copy of the database', () => {
  it("that is served with production's prefix leaves both right, and both warn", async (context) => {
    const production = await start(context, { shops: 60 });
    const { DATABASE_URL, CACHE_PREFIX: prefix } = production.env;
    const staging = await start(context, { databaseUrl: await editedCopyOf(DATABASE_URL), prefix });
    const namesOn = (server: typeof staging) =>
      Promise.all(range(1, 60).map((id) => nameOn(server, id)));

    expect(new Set(await namesOn(staging))).toEqual(new Set(['Staging']));
    expect(await namesOn(production)).toEqual(await namesIn(DATABASE_URL));

    await Promise.all([rename(staging, 1, 'Theirs'), rename(production, 1, 'Ours')]);
    expect([await nameOn(staging, 1), await nameOn(production, 1)]).toEqual(['Theirs', 'Ours']);
    for (const { logged } of [production, staging]) {
      await eventually(() => expect(logged()).toMatch(/"warn".*same Redis and key prefix/));
    }
  });

  it('that another deployment serves is not taken for a replica', async (context) => {
    const { env } = await start(context, { shops: 5 });
    const copy = await editedCopyOf(env.DATABASE_URL);
    await start(context, { databaseUrl: copy });

    const server = await start(context, {
      databaseUrl: env.DATABASE_URL,
      env: { DATABASE_REPLICA_URL: copy },
    });

    expect(await nameOn(server, 1)).toBe((await namesIn(env.DATABASE_URL))[0]);
    expect(server.services.database.stats().replica?.loads.answered).toBe(0);
  });
});

describe.concurrent('a replica', () => {
  it.for(['refuse', 'silence'] as const)(
    'that is gone (%s) fails no request, and is used again once it is back',
    async (fault, context) => {
      const { server, replica } = await withReplica(context);
      const names = await namesIn(server.env.DATABASE_URL);
      const monitored = { origin: server.url, token: server.token };
      let searches = 0;
      const search = () =>
        server.graphql(`{ shops(filter: { name: "none ${searches++}" }) { totalCount } }`);

      replica[fault]();
      const [found, ...read] = await Promise.all([
        search(),
        ...range(1, 60).map((id) => nameOn(server, id)),
      ]);

      expect(read).toEqual(names);
      expect(found.data).toEqual({ shops: { totalCount: 0 } });
      await eventually(async () => expect(await metric(monitored, 'replica_up')).toBe(0));
      expect(await metric(monitored, 'replica_loads_total{outcome="failed"}')).toBeGreaterThan(0);

      await replica.restore();
      const answered = () => metric(monitored, 'replica_loads_total{outcome="answered"}');
      const before = await answered();
      await eventually(async () => {
        await search();
        expect(await answered()).toBeGreaterThan(before);
      });
      expect(server.logged()).toMatch(/The replica is unreachable.*The replica is back/s);
    },
  );
});
