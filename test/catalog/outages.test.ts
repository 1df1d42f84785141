/** These tests wait for real time limits, so they run side by side, each on a database of its own. */
import { createConnection } from 'mysql2/promise';
import pLimit from 'p-limit';
import { describe, it, type TestContext, vi } from 'vitest';
import { type Answer, codesOf, createFleet, type Fleet, range } from '../support/catalog.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';

const rename = (id: number) =>
  `mutation { updateShop(id: ${id}, input: { name: "New" }) { shop { version } } }`;

/** Migrating many databases at once could stall a slow server past the limits under test. */
const inTurn = pLimit(1);

function setUp({ onTestFinished }: TestContext) {
  return inTurn(async () => {
    const fleet = await createFleet({ shops: 30 });
    onTestFinished(() => fleet.close());
    return { fleet, api: await fleet.start() };
  });
}

/** Another client's transaction, which holds its locks until the test ends or it is rolled back. */
async function otherClient(fleet: Fleet, { onTestFinished }: TestContext, statement: string) {
  const connection = await createConnection(fleet.url);
  onTestFinished(() => connection.end());
  await connection.query('START TRANSACTION');
  await connection.query(statement);
  return connection;
}

const shown = ({ errors }: Answer) => JSON.stringify(errors);

describe.concurrent('with MySQL', { timeout: 90_000 }, () => {
  it.for(['refuse', 'silence'] as const)(
    'gone (%s), a miss or a write is UNAVAILABLE, and neither sticks',
    async (fault, context) => {
      const { expect } = context;
      const { fleet, api } = await setUp(context);
      const cached = await api.data('{ shop(id: 1) { name } }');

      fleet.mysql[fault]();
      const failures = await Promise.all([
        ...range(2, 30).map((id) => api.ask(`{ shop(id: ${id}) { id } }`)),
        api.ask('{ shops { totalCount } }'),
        api.ask('{ shops(filter: { name: "a" }) { nodes { id } } }'),
        api.ask(rename(1)),
      ]);

      for (const answer of failures) {
        expect(answer.errors?.map(({ extensions }) => extensions)).toEqual([
          { code: 'UNAVAILABLE' },
        ]);
        expect(shown(answer)).not.toMatch(/127\.0\.0\.1|select/i);
      }
      await expect
        .poll(async () => (await api.ask('{ shop(id: 1) { name } }')).scope.stale)
        .toBe(true);
      const mixed = await api.ask('{ shop(id: 1) { name } }');
      expect(mixed.data).toEqual(cached);
      // Connections that hang are given up, not kept.
      await expect
        .poll(() => api.database.stats())
        .toMatchObject({ read: { inUse: 0 }, write: { inUse: 0 } });

      await fleet.mysql.restore();
      await expect
        .poll(async () => (await api.ask('{ shop(id: 2) { id } }')).data)
        .toEqual({ shop: { id: '2' } });
      expect(await api.data(rename(1))).toEqual({ updateShop: { shop: { version: 2 } } });
    },
  );

  it.for(['dropConnections', 'silence'] as const)(
    'lost during a commit (%s), the error says so',
    async (fault, context) => {
      const { expect, onTestFinished } = context;
      const { fleet } = await setUp(context);
      const proxy = await startFaultProxy(fleet.url, () => {
        let committing = false;
        return {
          fromClient: (chunk) => {
            committing = /INSERT INTO cache_log.*COMMIT/s.test(chunk.toString());
          },
          fromServer: () => committing && proxy[fault](),
        };
      });
      onTestFinished(() => proxy.close());
      const api = await inTurn(() => fleet.start({ databaseUrl: proxy.url }));

      const { errors } = await api.ask(rename(1));
      await proxy.restore();

      expect(errors).toMatchObject([
        {
          message: expect.stringContaining('may or may not'),
          extensions: { code: 'UNAVAILABLE', commitUnknown: true },
        },
      ]);
      expect(await fleet.sql('SELECT name FROM shops WHERE id = 1')).toEqual([{ name: 'New' }]);
    },
  );

  it.for([
    ['a row', 'UPDATE shops SET sold = 0 WHERE id = 1'],
    ["the log's clock", 'SELECT * FROM cache_clock FOR UPDATE'],
  ] as const)(
    'busy with %s, writes are BUSY and change nothing',
    async ([, statement], context) => {
      const { expect } = context;
      const { fleet, api } = await setUp(context);
      const other = await otherClient(fleet, context, statement);

      const writes = range(1, 20).map(() => api.ask(rename(1)));

      for (const { errors } of await Promise.all(writes)) {
        expect(errors).toMatchObject([
          { extensions: { code: 'BUSY', retryAfterMs: expect.any(Number) } },
        ]);
      }
      await other.rollback();
      expect(await api.data(rename(1))).toEqual({ updateShop: { shop: { version: 2 } } });
    },
  );

  it.for([
    ['one row', () => 1],
    ['many rows', (n: number) => n],
  ] as const)(
    'busy with %s, a write to another goes ahead of the crowd',
    async ([, idOf], context) => {
      const { expect } = context;
      const { fleet, api } = await setUp(context);
      const other = await otherClient(
        fleet,
        context,
        'SELECT id FROM shops WHERE id = 1 FOR UPDATE',
      );
      for (const id of range(2, 20))
        await other.query(`UPDATE shops SET sold = 0 WHERE id = ${id}`);
      let answered = 0;
      const crowd = range(1, 20).map((n) => api.ask(rename(idOf(n))).finally(() => answered++));
      await vi.waitUntil(() => api.database.stats().write.inUse >= (idOf(2) === 1 ? 1 : 3), {
        interval: 2,
        timeout: 10_000,
      });

      expect(await api.data(rename(30))).toEqual({ updateShop: { shop: { version: 2 } } });

      expect(answered).toBe(0);
      await other.rollback();
      expect((await Promise.all(crowd)).flatMap((answer) => codesOf(answer) ?? [])).toEqual([]);
    },
  );

  it('slow to search, searches keep to half of the pool past their deadlines', async (context) => {
    const { fleet, api } = await setUp(context);
    await otherClient(fleet, context, 'LOCK TABLES shops WRITE');
    const search = (n: number) =>
      api.ask(`{ shops(filter: { name: "none ${n}" }) { totalCount nodes { id } } }`);
    // The second round's statements begin late, and are still running when its callers give up.
    await Promise.all(range(1, 12).map(search));

    const more = range(13, 24).map(search);
    await vi.waitUntil(() => api.cache.stats().caches['shop-filtered-list'].lruMisses >= 24);
    await api.data('{ shopTypes { id } }');

    context.expect(api.database.stats().read.inUse).toBeLessThanOrEqual(6);
    await Promise.all(more);
  });

  it('in a deadlock, the write is tried again', async (context) => {
    const { expect } = context;
    const { fleet, api } = await setUp(context);
    // InnoDB gives up on the transaction that has done less, so this one does plenty.
    const other = await otherClient(
      fleet,
      context,
      `INSERT INTO shops (name) VALUES ${range(1, 50).map((n) => `('${n}')`)}`,
    );
    await other.query('SELECT * FROM cache_clock FOR UPDATE');
    const commits = () =>
      fleet.mysql.all.filter((text) => /INSERT INTO cache_log.*COMMIT/s.test(text)).length;

    const write = api.ask(rename(1));
    await vi.waitUntil(() => commits() === 1, { timeout: 10_000, interval: 2 });
    await other.query('SELECT id FROM shops WHERE id = 1 FOR UPDATE');
    await other.rollback();

    const answer = await write;
    expect([codesOf(answer), answer.data]).toEqual([
      undefined,
      { updateShop: { shop: { version: 2 } } },
    ]);
    expect(commits()).toBe(2);
  });
});
