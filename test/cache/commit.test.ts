/** What `changes.commit` takes, and what it refuses. */
import { drizzle } from 'drizzle-orm/mysql2';
import { describe, expect, it } from 'vitest';
import { CacheClient } from '../../src/cache/index.ts';
import { startFleet } from './fleet.ts';

describe.each([true, false])('with multipleStatements %s', (multipleStatements) => {
  it('refuses what is not in a transaction, and still logs what that wrote', async () => {
    const fleet = await startFleet('mysql');
    const [a, b] = [await fleet.join({ multipleStatements }), await fleet.join()];
    const db = drizzle(a.pool);
    await b.items.get(7);
    const write = a.client.write(async (changes) => {
      await db.execute("UPDATE items SET name = 'autocommitted' WHERE id = 7");
      changes.keys(a.items, [7]);
      await changes.commit(db);
    });
    await expect(write).rejects.toThrow('must be given an open transaction');
    expect(await b.nameOf(7)).toBe('autocommitted');
  });

  it("refuses Drizzle's pool in place of its transaction, which then rolls back", async () => {
    const a = await (await startFleet('mysql')).join({ multipleStatements });
    const db = drizzle(a.pool);
    const write = a.client.write((changes) =>
      db.transaction(async (tx) => {
        await tx.execute("UPDATE items SET name = 'never' WHERE id = 7");
        changes.keys(a.items, [7]);
        await changes.commit(db);
      }),
    );
    await expect(write).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
    expect(await a.nameOf(7)).toBe('item 7');
  });
});

it('refuses a Redis client that is not from ioredis', async () => {
  const nodeRedis = { duplicate() {}, connect() {}, sendCommand() {} };
  await expect(CacheClient.connect({ redis: nodeRedis as never })).rejects.toThrow(
    'for node-redis, give its URL',
  );
});
