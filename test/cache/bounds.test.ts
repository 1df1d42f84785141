/** What one write, one key or one long log can cost the rest. */
import { describe, expect, it } from 'vitest';
import { mysqlChangeLog } from '../../src/cache/index.ts';
import { bytesOf, RECORD_BYTES } from '../../src/cache/ports.ts';
import { gate, range, startFleet, untilPast } from './fleet.ts';

describe('a write', () => {
  it('names the whole cache if its keys would not fit in a record', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join();
    const texts = a.client.define({ name: 'text', load: async () => new Map() });
    await texts.invalidate(range(1, 5_000).map((i) => `${i}`.padEnd(100, 'x')));
    const [rows] = await fleet.db.query('SELECT names FROM cache_log');
    expect(rows).toEqual([{ names: '["text:*"]' }]);
  });

  it('is not logged when it is refused for its tags', async () => {
    const fleet = await startFleet('mysql');
    const a = await fleet.join();
    await expect(a.client.invalidate({ tags: range(0, 10_000).map(String) })).rejects.toThrow(
      'at most 10000 tags',
    );
    expect((await a.client.status()).log.records).toBe(0);
  });

  it('that is running is finished by close', async () => {
    const fleet = await startFleet('mysql');
    const [a, b] = [await fleet.join(), await fleet.join()];
    await b.items.get(7);
    const held = gate();
    const written = a.client.write(async (changes) => {
      await held.pass();
      await fleet.renameBehindItsBack(7, 'last words');
      changes.keys(a.items, [7]);
    });
    await held.reached;
    const closed = a.client.close();
    await expect(a.items.invalidate([8])).rejects.toMatchObject({ code: 'CLOSED' });
    held.open();
    await closed;
    expect(await b.nameOf(7)).toBe('last words');
    await written;
  });
});

it('a starting instance replays only the newest few megabytes of the log', async () => {
  const fleet = await startFleet('mysql');
  const a = await fleet.join({ client: { member: false } });
  await a.items.get(7);
  await a.rename(7, 'before the flood');
  const tags = range(1, 1_000).map((i) => `${i}`.padEnd(190, 't'));
  for (const _ of range(1, 60)) await a.client.invalidate({ tags }, { wait: false });
  await a.items.get(8);

  const log = mysqlChangeLog(fleet.db);
  const read = log.read.bind(log);
  let bytes = 0;
  log.read = async (afterSeq, lane) => {
    const page = await read(afterSeq, lane);
    for (const { names } of page.records) bytes += bytesOf(names);
    return page;
  };
  const b = await fleet.join({ client: { log } });
  expect(bytes).toBeLessThan(4 * 2 ** 20 + RECORD_BYTES);
  const scope = b.client.scope();
  await b.items.get(8, scope);
  expect([await b.nameOf(7), scope.tier]).toEqual(['before the flood', 'redis']);
});

it('a tags function that throws for one key leaves the others of its rebuild alone', async () => {
  const fleet = await startFleet('mysql');
  let broken = false;
  const tags = (id: number) => {
    if (broken && id === 8) throw new Error('no tags for 8');
    return [];
  };
  const a = await fleet.join({ strategy: 'logical', ttlMs: 50, jitterMs: 0, tags });
  await a.items.getMany([7, 8, 9]);
  await untilPast((await a.items.inspect(9)).local?.refreshAt);
  broken = true;
  await a.items.getMany([7, 8, 9]);
  await expect.poll(() => fleet.loads[1]).toEqual([7, 9]);
});

it('getExisting trusts neither the Bloom filter nor a cached null', async () => {
  const fleet = await startFleet('mysql');
  const bloom = {
    count: async () => 200,
    async *keys() {
      yield [...range(1, 200), 901];
    },
  };
  const a = await fleet.join({ bloom });
  await expect.poll(() => a.counts().bloomReady).toBe(true);
  expect(await a.items.getMany([900, 901])).toEqual([null, null]);
  for (const id of [900, 901]) await fleet.renameBehindItsBack(id, 'unannounced');
  const items = [900, 901].map((id) => ({ id, name: 'unannounced' }));
  expect(await a.items.getExisting([900, 901, 902])).toEqual([...items, null]);
  expect(await a.items.getMany([900, 901])).toEqual(items);
});

it('writes under snapshot isolation succeed, or are refused as safe to retry', async (test) => {
  const fleet = await startFleet('mysql');
  const a = await fleet.join();
  const [known] = await fleet.db.query("SHOW VARIABLES LIKE 'innodb_snapshot_isolation'");
  if (Object(known).length === 0) test.skip('Only MariaDB has it.');
  const renameAfterAnotherCommit = (id: number) =>
    a.client.write(async (changes) => {
      const connection = await a.pool.getConnection();
      try {
        await connection.query('SET innodb_snapshot_isolation = ON; BEGIN; SELECT * FROM items');
        await a.rename(100, `before ${id}`);
        await connection.query("UPDATE items SET name = 'isolated' WHERE id = ?", [id]);
        changes.keys(a.items, [id]);
        await changes.commit(connection);
      } finally {
        connection.destroy();
      }
    });
  await expect(renameAfterAnotherCommit(7)).rejects.toMatchObject({ code: 'BUSY' });
  expect(await a.nameOf(7)).toBe('item 7');
  for (const id of [7, 8]) await renameAfterAnotherCommit(id);
  expect([await a.nameOf(7), await a.nameOf(8)]).toEqual(['isolated', 'isolated']);
});
