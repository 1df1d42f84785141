import { sql } from 'drizzle-orm';
import { drizzle } from 'drizzle-orm/mysql2';
import { describe, expect, it } from 'vitest';
import { LOGS, range, startFleet } from './fleet.ts';

const STRATEGIES = ['pass-through', 'mutex', 'logical', 'pinned', 'auto'] as const;

describe.each(LOGS)('the promise, with the %s log', (log) => {
  it.each(STRATEGIES)('ignores an old row that a slow reader stores under %s', async (strategy) => {
    const fleet = await startFleet(log);
    const [a, b] = [await fleet.join({ strategy }), await fleet.join({ strategy })];
    const held = a.holdNextLoad();
    const slowRead = a.nameOf(7);
    await held.reached; // A has the old row in hand.

    await b.rename(7, 'Noodle Bar');
    held.open();
    await slowRead; // It overlapped the write, so either value is allowed.

    const late = await fleet.join({ strategy });
    expect(await Promise.all([a, b, late].map((node) => node.nameOf(7)))).toEqual(
      Array(3).fill('Noodle Bar'),
    );
  });

  it('lets nobody join, or wait for, a load that began before a write they must see', async () => {
    const fleet = await startFleet(log);
    const [a, b] = [await fleet.join(), await fleet.join()];
    const held = a.holdNextLoad();
    const slowRead = a.nameOf(7);
    await held.reached;
    await b.rename(7, 'Noodle Bar');

    expect(await Promise.all([a.nameOf(7), b.nameOf(7)])).toEqual(['Noodle Bar', 'Noodle Bar']);
    held.open();
    expect(await slowRead).toBe('item 7');
    // The slow reader's store came last, and replaced nothing in either tier.
    expect(await fleet.stored(7)).toMatchObject({ seq: 1, value: { name: 'Noodle Bar' } });
    expect((await a.items.inspect(7)).local).toMatchObject({ valid: true });
  });

  it('answers a reader however often its key is written meanwhile', async () => {
    const fleet = await startFleet(log);
    const [a, b] = [await fleet.join(), await fleet.join()];
    const held = a.holdNextLoad();
    const read = a.nameOf(7);
    await held.reached;
    for (const n of range(1, 5)) await b.rename(7, `name ${n}`);
    held.open();
    expect(await read).toBe('item 7');
    expect(fleet.loads).toHaveLength(1);
  });

  it('ignores an old entry that comes back to Redis, even on an instance that starts later', async () => {
    const fleet = await startFleet(log);
    const a = await fleet.join();
    await a.items.getMany([7, 8]);
    const old = JSON.stringify(await fleet.stored(7));
    await a.rename(7, 'Noodle Bar');
    expect(await fleet.stored(7)).toBeNull();
    await fleet.redis.set(`${fleet.prefix}item:7`, old);

    const late = await fleet.join();
    expect((await late.items.inspect(7)).redis).toMatchObject({ valid: false });
    expect(await late.items.getMany([7, 8])).toMatchObject([{ name: 'Noodle Bar' }, { id: 8 }]);
    expect(fleet.loads.at(-1)).toEqual([7]);
  });

  it('invalidates by key, by tag and for a whole cache, and nothing else', async () => {
    const fleet = await startFleet(log);
    const tags = (id: number) => [id % 2 ? 'odd' : 'even'];
    const [a, b] = [await fleet.join({ tags }), await fleet.join({ tags })];
    const reloadedAfter = async (invalidation: Promise<void>) => {
      await invalidation;
      await b.items.getMany([1, 2, 3, 4]);
      return fleet.loads.splice(0).flat();
    };
    await reloadedAfter(Promise.resolve());
    expect(await reloadedAfter(a.items.invalidate([2]))).toEqual([2]);
    expect(await reloadedAfter(a.client.invalidate({ tags: ['odd'] }))).toEqual([1, 3]);
    expect(await reloadedAfter(a.client.invalidate({ caches: ['other'] }))).toEqual([]);
    expect(await reloadedAfter(a.client.invalidate({ caches: ['item'] }))).toEqual([1, 2, 3, 4]);
    expect(await reloadedAfter(a.items.invalidate(range(5, 10_005)))).toEqual([1, 2, 3, 4]);
  });

  it('holds for a client that is not a member, and no writer waits for that one', async () => {
    const fleet = await startFleet(log);
    const [a, command] = [await fleet.join(), await fleet.join({ client: { member: false } })];
    await Promise.all([a.items.get(7), command.items.get(7)]);
    await a.rename(7, 'first');
    expect(await command.nameOf(7)).toBe('first');
    await command.rename(7, 'second');
    expect(await a.nameOf(7)).toBe('second');
    expect((await a.client.status()).members).toHaveLength(1);
  });

  it('holds for concurrent writers, whose messages cross', async () => {
    const fleet = await startFleet(log);
    const nodes = [await fleet.join(), await fleet.join(), await fleet.join()];
    await Promise.all(
      range(1, 9).map(async (id) => {
        for (const round of range(1, 10)) {
          await nodes[(id + round) % 3]?.rename(id, `round ${round}`);
          const seen = await Promise.all(nodes.map((node) => node.nameOf(id)));
          expect(seen).toEqual(Array(3).fill(`round ${round}`));
        }
      }),
    );
  });

  it('with wait: false, passes no barrier, and still shows everywhere', async () => {
    const fleet = await startFleet(log);
    const [a, b] = [await fleet.join(), await fleet.join()];
    await b.items.get(7);
    await a.rename(7, 'Noodle Bar', { wait: false });
    await expect.poll(() => b.nameOf(7)).toBe('Noodle Bar');
    expect(a.client.stats().log.barriers).toBe(0);
  });

  it('with repeatAfterMs, drops what a lagging replica gave, even if the writer closes', async () => {
    const fleet = await startFleet(log);
    const [a, b] = [await fleet.join(), await fleet.join()];
    await a.items.invalidate([7], { repeatAfterMs: 1_000 });
    const held = b.holdNextLoad();
    const fromReplica = b.nameOf(7);
    await held.reached;
    await fleet.renameBehindItsBack(7, 'replicated at last');
    held.open();
    expect(await fromReplica).toBe('item 7');

    await a.client.close();
    await expect.poll(() => b.nameOf(7)).toBe('replicated at last');
  });

  it('invalidates what a write named before it threw, since that may stand', async () => {
    const fleet = await startFleet(log);
    const a = await fleet.join();
    await a.items.get(7);
    const write = a.client.write(async (changes) => {
      changes.keys(a.items, [7]);
      await fleet.renameBehindItsBack(7, 'half done');
      throw new Error('and then it failed');
    });
    await expect(write).rejects.toThrow('and then it failed');
    expect(await a.nameOf(7)).toBe('half done');
  });

  it('voids everything, everywhere, on reset', async () => {
    const fleet = await startFleet(log);
    const [a, b] = [await fleet.join(), await fleet.join()];
    await b.items.get(7);
    const resets: unknown[] = [];
    b.client.on('reset', (event) => resets.push(event));
    await fleet.renameBehindItsBack(7, 'restored');
    await a.client.reset();
    expect(await b.nameOf(7)).toBe('restored');
    expect(resets).toEqual([{ logId: (await a.client.status()).log.logId }]);
  });
});

describe.each([true, false])('a SQL write, with multipleStatements %s', (multipleStatements) => {
  it('logs its record inside a Drizzle transaction', async () => {
    const fleet = await startFleet('mysql');
    const [a, b] = [await fleet.join({ multipleStatements }), await fleet.join()];
    await b.items.get(7);
    const result = await a.client.write((changes) =>
      drizzle(a.pool).transaction(async (tx) => {
        await tx.execute(sql`UPDATE items SET name = 'Noodle Bar' WHERE id = 7`);
        changes.keys(a.items, [7]);
        changes.tags(["it's 100% ?", '面']);
        await changes.commit(tx);
        return 'done';
      }),
    );
    expect([result, await b.nameOf(7)]).toEqual(['done', 'Noodle Bar']);
    const [[record]] = await fleet.db.query<never>('SELECT seq, names FROM cache_log');
    expect(JSON.parse(record.names)).toEqual(['item:7', "it's%20100%25%20?", '面']);
  });

  it('can be retried after the clock row could not be had, and logs nothing before that', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({ multipleStatements });
    const holder = await fleet.db.getConnection();
    await holder.query('BEGIN; SELECT * FROM cache_clock FOR UPDATE');
    await a.client.write(async (changes) => {
      const connection = await a.pool.getConnection();
      changes.keys(a.items, [7]);
      await connection.query(
        'SET SESSION innodb_lock_wait_timeout = 1, SESSION wait_timeout = 777',
      );
      await connection.beginTransaction();
      await expect(changes.commit(connection)).rejects.toMatchObject({
        code: 'ER_LOCK_WAIT_TIMEOUT',
      });
      await holder.rollback();
      await changes.commit(connection);
      expect((await connection.query('SELECT @@wait_timeout t'))[0]).toEqual([{ t: 777 }]);
      connection.release();
    });
    expect((await a.client.status()).log).toMatchObject({ seq: 1, records: 1 });
  });

  it('says so when its commit may or may not have happened', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join({ multipleStatements });
    const b = await fleet.join();
    await b.items.get(7);
    const write = a.client.write(async (changes) => {
      const connection = await a.pool.getConnection();
      await connection.beginTransaction();
      await connection.query("UPDATE items SET name = 'Noodle Bar' WHERE id = 7");
      changes.keys(a.items, [7]);
      const losesTheAnswer = async (statement: string) => {
        const result = await connection.query(statement);
        if (!statement.endsWith('COMMIT')) return result;
        throw Object.assign(new Error('read ECONNRESET'), { fatal: true });
      };
      // Like Drizzle, whose failed rollback hides the first error.
      await changes.commit({ query: losesTheAnswer }).catch(() => {
        connection.release();
        throw new Error('Failed query: rollback');
      });
    });
    await expect(write).rejects.toMatchObject({ code: 'COMMIT_UNKNOWN' });
    await expect.poll(() => b.nameOf(7)).toBe('Noodle Bar');
  });
});
