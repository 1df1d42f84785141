import { createPool } from 'mysql2/promise';
import { describe, expect, it, onTestFinished } from 'vitest';
import { MemoryLog } from '../../src/cache/adapters/memory/log.ts';
import { RedisLog } from '../../src/cache/adapters/redis/log.ts';
import { FORMER_MEMBERS } from '../../src/cache/adapters/sql/log.ts';
import { systemClock } from '../../src/cache/adapters/system-clock.ts';
import {
  mysqlChangeLog,
  mysqlChangeLogDdl,
  postgresChangeLog,
  postgresChangeLogDdl,
} from '../../src/cache/index.ts';
import {
  type ChangeLog,
  MEMBER_TTL_MS,
  PAGE_RECORDS,
  RECORD_BYTES,
} from '../../src/cache/ports.ts';
import { createPostgresDatabase, openPool } from '../support/postgres.ts';
import { createDatabase, uniquePrefix } from '../support/servers.ts';
import { linkToRedis } from './redis.ts';

/** Each makes an empty log, and a function that makes its server lose it. */
const ADAPTERS: Record<
  string,
  () => Promise<{ log: ChangeLog; wipe(): unknown; run?(sql: string): unknown }>
> = {
  async memory() {
    const log = new MemoryLog(systemClock);
    return { log, wipe: () => log.wipe() };
  },
  async redis() {
    const [link, prefix] = [await linkToRedis(), uniquePrefix()];
    const keys = [`${prefix}{log}:clock`, `${prefix}{log}:records`];
    return {
      log: new RedisLog(link, prefix),
      wipe: () => link.require((redis) => redis.del(keys)),
    };
  },
  async mysql() {
    const pool = createPool({ uri: await createDatabase(), multipleStatements: true });
    await pool.query(mysqlChangeLogDdl.join(';'));
    const log = mysqlChangeLog(pool);
    log.open?.();
    onTestFinished(async () => {
      log.close?.();
      await pool.end();
    });
    const tables = ['cache_clock', 'cache_log', 'cache_members'];
    return {
      log,
      run: (sql) => pool.query(sql),
      wipe: () => pool.query(tables.map((name) => `DELETE FROM ${name}`).join(';')),
    };
  },
  async postgres() {
    const pool = openPool(await createPostgresDatabase());
    await pool.query(postgresChangeLogDdl.join(';'));
    const log = postgresChangeLog(pool);
    log.open?.();
    onTestFinished(() => log.close?.());
    return {
      log,
      run: (sql) => pool.query(sql),
      wipe: () => pool.query('TRUNCATE cache_clock, cache_log, cache_members'),
    };
  },
};

const member = (id: string, seq = 0) => ({
  id,
  label: `höst:${id}`,
  port: 4000,
  cursor: { logId: 'L', seq },
});

describe.each(Object.entries(ADAPTERS))('the %s log', (name, create) => {
  async function start() {
    const made = await create();
    return { ...made, first: (await made.log.read(0, 'reader')).head };
  }

  it('numbers records without gaps, chains their nonces, and keeps their names', async () => {
    const { log, first } = await start();
    const records = [await log.append(['shop:7', 'é "\\ 😀']), await log.append([])];
    expect(records).toMatchObject([
      { logId: first.logId, seq: first.seq + 1, previousNonce: first.nonce },
      { logId: first.logId, seq: first.seq + 2, previousNonce: records[0].nonce },
    ]);
    const { logId, seq, nonce } = records[1];
    expect(await log.read(first.seq, 'reader')).toMatchObject({
      head: { logId, seq, nonce },
      records,
    });
    expect((await log.read(first.seq + 1, 'heartbeat')).records).toEqual([records[1]]);
    expect((await log.read(seq, 'reader')).records).toEqual([]);
    expect(await log.countRecords()).toBe(2);
  });

  it('gives concurrent appends one order, and reads them a page at a time', async () => {
    const { log } = await start();
    const count = PAGE_RECORDS + 2;
    await Promise.all(Array.from({ length: count }, (_, i) => log.append([`n${i}`])));
    const page = await log.read(0, 'reader');
    const rest = await log.read(PAGE_RECORDS, 'reader');
    expect([page.head.seq, page.records.length]).toEqual([count, PAGE_RECORDS]);
    expect([...page.records, ...rest.records].map(({ seq }) => seq)).toEqual(
      Array.from({ length: count }, (_, i) => i + 1),
    );
  });

  it('bounds a page in bytes, and leaves out a record that no page could hold', async () => {
    const { log } = await start();
    const half = [`a`.repeat(RECORD_BYTES / 2 - 100)];
    for (const names of [half, ['b'.repeat(RECORD_BYTES)], half, half]) await log.append(names);
    const seqsAfter = async (seq: number) =>
      (await log.read(seq, 'reader')).records.map((record) => record.seq);
    expect([await seqsAfter(0), await seqsAfter(3)]).toEqual([[1, 3], [4]]);
  });

  it('rotates only the present logId, and then hides the records of the old one', async () => {
    const { log, first } = await start();
    await log.append(['old']);
    await log.rotateLogId('long gone');
    expect((await log.read(0, 'reader')).head.logId).toBe(first.logId);
    await log.rotateLogId(first.logId);
    const { head, records } = await log.read(0, 'reader');
    expect(head.logId).not.toBe(first.logId);
    expect(records).toEqual([]);
    expect(await log.append(['new'])).toMatchObject({ logId: head.logId, seq: head.seq + 1 });
  });

  it('lists each member with its last cursor, until it leaves or expires', async () => {
    const { log } = await start();
    for (const each of [member('a'), member('b'), member('a', 5)]) await log.renew(each);
    await log.leave('b');
    const { members } = await log.roster();
    expect(members).toEqual([{ ...member('a', 5), expiresInMs: expect.any(Number) }]);
    expect(members[0].expiresInMs).toBeLessThanOrEqual(MEMBER_TTL_MS);
    await expect.poll(() => log.roster()).toMatchObject({ members: [], complete: true });
  });

  it.runIf(['mysql', 'postgres'].includes(name))('remembers who fell silent', async () => {
    const { log } = await start();
    for (const each of [FORMER_MEMBERS, member('a'), member('b')]) await log.renew(each);
    await log.leave('b');
    expect(await log.lostMembers?.()).toEqual([]);
    await expect.poll(() => log.roster()).toMatchObject({ members: [], complete: true });
    await log.prune();
    const lost = await log.lostMembers?.();
    expect(lost).toEqual([{ id: 'a', label: 'höst:a', port: 4000, silentMs: expect.any(Number) }]);
    expect(lost?.[0].silentMs).toBeGreaterThanOrEqual(MEMBER_TTL_MS);
  });

  it.runIf(['mysql', 'postgres'].includes(name))('works on the tables of 0.2.0', async () => {
    const { log, run } = await start();
    await run?.('ALTER TABLE cache_members DROP COLUMN port');
    await log.renew(member('a', 5));
    expect((await log.roster()).members).toMatchObject([{ label: 'höst:a', cursor: { seq: 5 } }]);
  });

  it('prunes nothing recent', async () => {
    const { log } = await start();
    const records = [await log.append(['a']), await log.append(['b'])];
    await log.prune();
    expect((await log.read(0, 'reader')).records).toEqual(records);
  });

  it('comes back under a new logId when its server has lost it', async () => {
    const { log, first, wipe } = await start();
    await log.append(['lost']);
    await wipe();
    const { head, records } = await log.read(0, 'reader');
    expect(head.logId).not.toBe(first.logId);
    expect(records).toEqual([]);
  });
});
