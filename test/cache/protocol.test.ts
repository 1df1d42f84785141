/** The ways in which the protocol would break the promise if a step were forgotten. */
import { describe, expect, it } from 'vitest';
import { mysqlChangeLog } from '../../src/cache/index.ts';
import { LEASE_MS } from '../../src/cache/ports.ts';
import { redisUrl, uniquePrefix } from '../support/servers.ts';
import { type Fleet, gate, type Node, startFleet } from './fleet.ts';

/** An instance whose view of the SQL log can be held up, and which hears nothing through Redis. */
async function joinIsolated(fleet: Fleet, options: { client?: object } = {}) {
  const real = mysqlChangeLog(fleet.db);
  const holds: Record<string, ReturnType<typeof gate> | undefined> = {};
  const log = new Proxy(real, {
    get(target, name: keyof typeof real) {
      const member = target[name];
      if (name !== 'renew' && name !== 'read') {
        return typeof member === 'function' ? member.bind(target) : member;
      }
      return async (...args: unknown[]) => {
        await holds[name]?.pass();
        const result = await Reflect.apply(target[name], target, args);
        await holds[`${name} result`]?.pass();
        return result;
      };
    },
  });
  const redis = await fleet.proxy(redisUrl());
  redis.refuse();
  const node = await fleet.join({
    ...options,
    client: { ...options.client, log, redis: redis.url },
  });
  const hold = (step: 'renew' | 'read' | 'read result') => {
    const held = gate();
    holds[step] = held;
    return {
      reached: held.reached,
      open() {
        holds[step] = undefined;
        held.open();
      },
    };
  };
  return { ...node, hold };
}

const logOf = (node: Node) => node.client.stats().log;

describe('applying records', () => {
  it('takes only the next record from a message, and reads the log for any other', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join();
    const unheard = await joinIsolated(fleet);
    await a.items.getMany([7, 8]);
    await unheard.rename(7, 'missed', { wait: false });
    await (await fleet.join()).rename(8, 'announced');
    expect([await a.nameOf(7), await a.nameOf(8)]).toEqual(['missed', 'announced']);
  });

  it('is not moved by a message that does not continue its log', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join();
    const { logId } = logOf(a);
    for (const position of [
      { logId: 'another', seq: 1, nonce: 'n', previousNonce: 'p', names: [] },
      { logId, seq: 1, nonce: 'n', previousNonce: 'a lost commit', names: [] },
      { logId, seq: 1, names: 7 },
      null,
    ]) {
      const message = JSON.stringify({ type: 'announce', from: 'x', position });
      await fleet.redis.publish(`${fleet.prefix}changes`, message);
    }
    await a.items.get(7);
    await (await fleet.join()).rename(7, 'real');
    expect([await a.nameOf(7), logOf(a).logId]).toEqual(['real', logId]);
  });

  it.each([
    ['is behind the cursor', 0],
    ['has reused the seq at the cursor', 1],
    ['has gone past the cursor', 2],
  ])('rotates the logId when MySQL lost a commit and %s', async (_, laterWrites) => {
    const fleet = await startFleet('mysql');
    const a = await joinIsolated(fleet);
    const [[before]] = await fleet.db.query<never>('SELECT nonce FROM cache_clock');
    await a.rename(7, 'lost');
    expect(await a.nameOf(7)).toBe('lost');
    const { logId } = logOf(a);

    const asleep = a.hold('read');
    await asleep.reached;
    await fleet.db.query(
      "UPDATE items SET name = 'item 7' WHERE id = 7; DELETE FROM cache_log; UPDATE cache_clock SET seq = 0, nonce = ?",
      [before.nonce],
    );
    const b = await fleet.join({ client: { member: false } });
    for (let i = 0; i < laterWrites; i++) await b.rename(8, 'later', { wait: false });
    asleep.open();

    await expect.poll(() => a.nameOf(7)).toBe('item 7');
    expect(logOf(a).logId).not.toBe(logId);
  });

  it.each([
    ['all but the newest', 'WHERE seq < 3'],
    ['all', ''],
  ])('takes %s records being pruned for a gap, not for a fork or for silence', async (_, which) => {
    const fleet = await startFleet('mysql');
    const [a, b] = [await joinIsolated(fleet), await fleet.join()];
    await a.items.get(7);
    const { logId } = logOf(a);
    const asleep = a.hold('read');
    await asleep.reached;
    for (const id of [7, 8, 9]) await b.rename(id, 'new', { wait: false });
    await fleet.db.query(`DELETE FROM cache_log ${which}`);
    asleep.open();

    await expect.poll(() => logOf(a).cursor).toBe(3);
    expect([await a.nameOf(7), logOf(a).logId]).toEqual(['new', logId]);
  });

  it('replays a log of several pages before it joins', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join();
    await a.items.getMany([7, 8]);
    const { logId } = logOf(a);
    await a.client.close();
    const records = Array.from({ length: 4_500 }, (_, i) => {
      const names = JSON.stringify([i === 4_400 ? 'item:7' : `other:${i}`]);
      return [i + 1, logId, `n${i + 1}`, `n${i}`, names, new Date()];
    });
    await fleet.db.query(
      "INSERT INTO cache_log VALUES ?; UPDATE cache_clock SET seq = 4500, nonce = 'n4500'",
      [records],
    );
    const b = await fleet.join();
    await b.items.getMany([7, 8]);
    expect([logOf(b).cursor, fleet.loads.at(-1)]).toEqual([4_500, [7]]);
  });
});

describe('a restore while no instance runs', () => {
  /** Redis is left with item 7 as a commit that the log no longer has made it. */
  async function restore(laterWrites: number) {
    const fleet = await startFleet('mysql');
    const a = await fleet.join();
    const [[before]] = await fleet.db.query<never>('SELECT nonce FROM cache_clock');
    await a.rename(7, 'lost');
    await a.items.get(7);
    await a.client.close();
    await fleet.db.query(
      "UPDATE items SET name = 'item 7' WHERE id = 7; DELETE FROM cache_log; UPDATE cache_clock SET seq = 0, nonce = ?",
      [before.nonce],
    );
    const elsewhere = await fleet.join({ client: { member: false, prefix: uniquePrefix() } });
    for (let i = 0; i < laterWrites; i++) await elsewhere.rename(8, 'later');
    expect(JSON.stringify(await fleet.stored(7))).toContain('lost');
    return fleet;
  }

  it.each([0, 1, 2])('is noticed by all who start, after %i more writes', async (laterWrites) => {
    const fleet = await restore(laterWrites);
    const nodes = await Promise.all([fleet.join(), fleet.join({ client: { member: false } })]);
    expect(await Promise.all(nodes.map((node) => node.nameOf(7)))).toEqual(['item 7', 'item 7']);
  });

  it('is noticed by an instance that started without Redis, when that is back', async () => {
    const fleet = await restore(0);
    const redis = await fleet.proxy(redisUrl());
    redis.refuse();
    const a = await fleet.join({ client: { redis: redis.url } });
    const { logId } = logOf(a);
    await redis.restore();
    await expect.poll(() => logOf(a).logId).not.toBe(logId);
    expect(await a.nameOf(7)).toBe('item 7');
  });
});

describe('the barrier', () => {
  it('waits for a member that Redis does not reach, until its row confirms', async () => {
    const fleet = await startFleet('mysql');
    const [a, b] = [await fleet.join(), await joinIsolated(fleet)];
    for (const name of ['one', 'two', 'three', 'four']) {
      await b.items.get(7);
      await a.rename(7, name);
      expect(await b.nameOf(7)).toBe(name);
    }
    expect(logOf(a).barrierTimeouts).toBeLessThan(4);
  });

  it('outwaits the lease of a member that confirms nothing', async () => {
    const fleet = await startFleet('mysql');
    const [a, b] = [await fleet.join(), await joinIsolated(fleet)];
    await b.items.get(7);
    const stalled = b.hold('read');
    await stalled.reached;
    const barriers: { durationMs: number }[] = [];
    a.client.on('barrier', (event) => barriers.push(event));

    await a.rename(7, 'Noodle Bar');
    expect(b.items.peek(7)).toBeUndefined();
    expect(barriers).toMatchObject([{ seq: 1, timedOut: true }]);
    expect(barriers[0]?.durationMs).toBeGreaterThanOrEqual(LEASE_MS);
    stalled.open();
  });

  it('is run by a write that changed nothing, for the write that it may be a retry of', async () => {
    const fleet = await startFleet('mysql');
    const [a, b] = [await joinIsolated(fleet), await joinIsolated(fleet)];
    await b.items.get(7);
    const stalled = b.hold('read');
    await stalled.reached;
    await a.rename(7, 'committed, never acknowledged', { wait: false });

    await a.client.write(async () => 'found nothing to do');
    expect(b.items.peek(7)).toBeUndefined();
    expect((await a.client.status()).log.seq).toBe(1);
    stalled.open();
  });

  it('does not wait for a member that has closed', async () => {
    const fleet = await startFleet('mysql');
    const [a, b] = [await fleet.join(), await fleet.join()];
    await b.client.close();
    expect((await a.client.status()).members).toHaveLength(1);
    await a.rename(7, 'Noodle Bar');
    expect(logOf(a)).toMatchObject({ barriers: 1, barrierTimeouts: 0 });
  });
});

describe('the lease', () => {
  it('when it is not held, lets no read share a log read that began before it', async () => {
    const fleet = await startFleet('mysql');
    const [a, b] = [await fleet.join(), await joinIsolated(fleet, { client: { member: false } })];
    await b.items.get(7);

    const answerOnItsWay = b.hold('read result');
    const early = b.nameOf(7).catch(() => 'gave up');
    await answerOnItsWay.reached;
    await a.rename(7, 'Noodle Bar');
    const late = b.nameOf(7);
    answerOnItsWay.open();
    expect(await late).toBe('Noodle Bar');
    await early;
  });

  it('lapses while heartbeats cannot commit, and answers then say so', async () => {
    const fleet = await startFleet('mysql');
    const [lenient, strict] = [await fleet.join({ allowStale: true }), await fleet.join()];
    const read = async ({ client, items }: Node) => {
      const scope = client.scope();
      return [(await items.get(7, scope))?.name, scope.stale];
    };
    for (const node of [lenient, strict]) await read(node);
    // Like a primary without its majority, the server answers reads and is not read-only.
    const blocker = await fleet.db.getConnection();
    await blocker.query('LOCK TABLES cache_members READ, cache_log READ, cache_clock READ');
    await fleet.renameBehindItsBack(7, 'on the new primary');
    for (const node of [lenient, strict]) await node.untilLease(false);

    expect(await Promise.all([read(lenient), read(strict)])).toEqual([
      ['item 7', true],
      ['on the new primary', true],
    ]);
    await expect(strict.client.sync()).rejects.toThrow('commits no heartbeat');
    blocker.destroy();
    await expect.poll(async () => (await read(lenient))[1]).toBe(false);
  });
});

describe('the clock row', () => {
  it('is taken from a writer that stalls while it holds it', async () => {
    const fleet = await startFleet('mysql');
    const [a, b] = [await fleet.join({ multipleStatements: false }), await fleet.join()];
    const stall = gate();
    const stalledWrite = a.client.write(async (changes) => {
      const connection = await a.pool.getConnection();
      await connection.beginTransaction();
      await connection.query("UPDATE items SET name = 'stalled' WHERE id = 7");
      changes.keys(a.items, [7]);
      await changes.commit({
        async query(statement: string) {
          if (statement === 'COMMIT') await stall.pass();
          return connection.query(statement);
        },
      });
    });
    await stall.reached;

    await b.rename(8, 'not held up for long');
    stall.open();
    await expect(stalledWrite).rejects.toMatchObject({ code: 'COMMIT_UNKNOWN' });
    expect([await b.nameOf(7), await b.nameOf(8)]).toEqual(['item 7', 'not held up for long']);
  });

  it('is made anew, with a new logId, if somebody empties its table', async () => {
    const fleet = await startFleet('mysql');
    const [a, b] = [await fleet.join(), await fleet.join()];
    await a.rename(8, 'logged');
    await b.items.get(7);
    await fleet.db.query('DELETE FROM cache_clock');
    await a.rename(7, 'Noodle Bar');
    expect(await b.nameOf(7)).toBe('Noodle Bar');
    const { logId } = logOf(b);
    expect(logOf(await fleet.join()).logId).toBe(logId);
  });
});

describe('pruning', () => {
  it('keeps the last hour, at most 200,000 records and always the newest, and sweeps members', async () => {
    const fleet = await startFleet('mysql');
    const log = mysqlChangeLog(fleet.db);
    log.open?.();
    const keptOf = async (records: [seq: number, minutesAgo: number][]) => {
      await fleet.db.query('DELETE FROM cache_log');
      for (const [seq, minutesAgo] of records) {
        await fleet.db.query(
          "INSERT INTO cache_log VALUES (?, '', '', '', '[]', UTC_TIMESTAMP() - INTERVAL ? MINUTE)",
          [seq, minutesAgo],
        );
      }
      await log.prune();
      const [rows] = await fleet.db.query('SELECT seq FROM cache_log ORDER BY seq');
      return (rows as { seq: number }[]).map(({ seq }) => seq);
    };
    await fleet.db.query(
      "INSERT INTO cache_members VALUES ('dead', '', '', 0, '2020-01-01', NULL), ('alive', '', '', 0, '2999-01-01', NULL)",
    );

    expect(
      await keptOf([
        [1, 62],
        [2, 61],
        [3, 59],
        [4, 0],
      ]),
    ).toEqual([3, 4]);
    expect(
      await keptOf([
        [1, 90],
        [2, 80],
      ]),
    ).toEqual([2]);
    expect(
      await keptOf([
        [1, 0],
        [2, 0],
        [200_001, 0],
      ]),
    ).toEqual([2, 200_001]);
    expect((await fleet.db.query('SELECT id FROM cache_members'))[0]).toEqual([{ id: 'alive' }]);
    log.close?.();
  });
});
