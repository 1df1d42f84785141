import { createConnection } from 'mysql2/promise';
import { describe, expect, it } from 'vitest';
import { firstNameOf } from '../../chaos/history.ts';
import { catalogTriggers } from '../../src/catalog/index.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { sql } from '../support/servers.ts';
import {
  eventually,
  expectWriteToShow,
  LONG,
  lockShops,
  metric,
  newDeployment,
  readShop,
  rename,
  serve,
} from './fleet.ts';

describe.concurrent('MySQL', LONG, () => {
  it.for(['refuse', 'silence'] as const)(
    'out of reach (%s): cached shops are flagged, and the rest is UNAVAILABLE until it is back',
    async (fault, context) => {
      const env = await newDeployment();
      const proxy = await startFaultProxy(env.DATABASE_URL);
      context.onTestFinished(proxy.close);
      const instance = await serve(context, { ...env, DATABASE_URL: proxy.url });
      await eventually(async () => expect((await readShop(instance, 1)).tier).toBe('memo'));

      proxy[fault]();
      await eventually(async () =>
        expect(await readShop(instance, 1)).toMatchObject({
          data: { shop: { name: firstNameOf(1) } },
          extensions: { stale: true },
        }),
      );
      const failed = await Promise.all([readShop(instance, 2), rename(instance, 3, 'Refused')]);
      for (const { errors } of failed)
        expect(errors?.[0].extensions).toEqual({ code: 'UNAVAILABLE' });
      expect(await instance.isReady()).toBe(true);

      await proxy.restore();
      await eventually(async () => expect((await readShop(instance, 1)).tier).toBe('memo'));
      expect((await readShop(instance, 1)).extensions?.stale).toBeUndefined();
      expect((await readShop(instance, 2)).data.shop).toEqual({ name: firstNameOf(2) });
      expect((await readShop(instance, 3)).data.shop).toEqual({ name: firstNameOf(3) });
      await expectWriteToShow(instance, [instance], 1);
      expect(instance.output).toMatch(/MySQL is unreachable.*MySQL is back/s);
    },
  );

  it('in an avalanche gets a bounded number of loads, and the rest get BUSY at once', async (context) => {
    const env = await newDeployment();
    const ids = Array.from({ length: 1_000 }, (_, i) => 1_001 + i);
    const rows = ids.map((id) => [id, `shop ${id}`, `first ${id}`]);
    await sql(env.DATABASE_URL, 'INSERT INTO shops (id, name, phone) VALUES ?', [rows]);
    // With triggers, the lock below would hold the inbox too, and so be an outage of the log.
    const admin = await createConnection(env.DATABASE_URL);
    await catalogTriggers()
      .remove(admin)
      .finally(() => admin.end());
    const instance = await serve(context, { ...env, SOLE_WRITER: 'true' });
    await eventually(async () =>
      expect(await metric(instance, 'cache_bloom_ready{cache="shop"}')).toBe(1),
    );

    // No load ends before the first refusal, so that one cannot have waited for MySQL.
    const unlock = await lockShops(context, env);
    const reads: ReturnType<typeof readShop>[] = [];
    for (const id of ids) {
      // Lets it accept the connections so far. The kernel would drop those past its backlog.
      if (reads.push(readShop(instance, id)) % 250 === 0) await instance.isReady();
    }
    await Promise.any(
      reads.map(async (read) => expect((await read).errors?.[0].message).toMatch(/^Too much/)),
    );
    const [{ waiting }] = await sql<{ waiting: number }>(
      env.DATABASE_URL,
      `SELECT COUNT(*) waiting FROM information_schema.processlist
       WHERE db = DATABASE() AND state LIKE 'Waiting for table%'`,
    );
    expect(waiting).toBeLessThanOrEqual(12);
    await unlock();

    const answers = await Promise.all(reads);
    const refused = ids.filter((id, i) => answers[i].data.shop?.name !== `shop ${id}`);
    expect(refused.length).toBeLessThan(ids.length);
    for (const { errors, headers } of refused.map((id) => answers[ids.indexOf(id)])) {
      // A load that was let in can run out of time on a busy machine.
      if (errors?.[0].extensions.code === 'UNAVAILABLE') continue;
      expect(errors?.[0].extensions).toEqual({ code: 'BUSY', retryAfterMs: expect.any(Number) });
      expect(Number(headers.get('retry-after'))).toBeGreaterThan(0);
    }
    expect((await readShop(instance, refused[0])).data.shop).toEqual({
      name: `shop ${refused[0]}`,
    });
  });
});
