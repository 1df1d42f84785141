/** These tests wait for real time limits, so they run side by side. */
import { sql } from 'drizzle-orm';
import { describe, it, type TestContext } from 'vitest';
import { openDatabase } from '../../src/db/index.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { createDatabase, sql as run } from '../support/servers.ts';

async function setUp({ onTestFinished }: TestContext) {
  const url = await createDatabase();
  await run(url, 'CREATE TABLE counters (id INT PRIMARY KEY, n INT)');
  await run(url, 'INSERT INTO counters VALUES (1, 0)');
  const proxy = await startFaultProxy(url);
  const database = openDatabase({ url: proxy.url });
  onTestFinished(() => database.close().then(() => proxy.close()));
  return { url, proxy, database };
}

const ONE = sql`select 1`;

describe.concurrent('the pools', () => {
  it('have the server cut off a writer that stalls, which frees its rows', async (context) => {
    const { url, proxy, database } = await setUp(context);
    const [locked, resumed] = [gate(), gate()];
    const stalled = database.transaction(async ({ connection }) => {
      await connection.query('UPDATE counters SET n = 100');
      locked.open();
      await resumed.opened;
      await connection.commit();
    });
    await locked.opened;
    // From here on, nothing that the stalled process does reaches the server.
    proxy.silence();

    await run(url, 'UPDATE counters SET n = n + 1');
    resumed.open();

    await context.expect(stalled).rejects.toMatchObject({ code: 'UNAVAILABLE' });
    context.expect(await run(url, 'SELECT n FROM counters')).toEqual([{ n: 1 }]);
  });

  it('serve loads while every write connection is taken', async (context) => {
    const { database } = await setUp(context);
    const released = gate();
    const writes = Array.from({ length: 20 }, () => database.transaction(() => released.opened));
    const settled = Promise.allSettled(writes);

    await database.read((db) => db.execute(ONE));

    const { inUse, limit } = database.stats().write;
    context.expect(inUse).toBe(limit);
    released.open();
    await settled;
  });

  it('roll back what is not committed, and lift the stall limit afterwards', async (context) => {
    const { url, database } = await setUp(context);

    const used = await database.transaction(async ({ connection }) => {
      await connection.query('UPDATE counters SET n = 100');
      return connection;
    });

    const [rows] = await used.query('SELECT n, @@wait_timeout AS seconds FROM counters');
    context.expect(rows).toEqual([{ n: 0, seconds: 28_800 }]);
    context.expect(await run(url, 'SELECT n FROM counters FOR UPDATE')).toEqual([{ n: 0 }]);
  });

  it('lift the stall limit after a commit too, once no write follows', async (context) => {
    const { database } = await setUp(context);

    const used = await database.transaction(async ({ connection }, { committed }) => {
      await connection.commit().then(committed);
      return connection;
    });

    const limit = async () => (await used.query('SELECT @@wait_timeout AS seconds'))[0];
    await context.expect.poll(limit, { timeout: 2_500 }).toEqual([{ seconds: 28_800 }]);
  });

  it('have the server stop a read that takes too long', async (context) => {
    const { database } = await setUp(context);

    // The session's own limit is cut to a fortieth, so that the pool's deadline cannot come first.
    const slow = database.read(async (db) => {
      await db.execute(sql`set /*!80003 max_execution_time = @@max_execution_time div 40 */
        /*M! max_statement_time = @@max_statement_time / 40 */`);
      return db.execute(sql`select n from counters where sleep(10) = 0`);
    });

    await context.expect(slow).rejects.toMatchObject({ code: 'TOO_SLOW' });
  });

  it('refuse at once when the queue is full, and recover from a silent server', async (context) => {
    const { expect } = context;
    const { database, proxy } = await setUp(context);
    await database.read((db) => db.execute(ONE));
    proxy.silence();

    const codes: string[] = [];
    await Promise.all(
      Array.from({ length: 600 }, () =>
        database.read((db) => db.execute(ONE)).catch(({ code }) => codes.push(code)),
      ),
    );

    const refused = codes.lastIndexOf('BUSY') + 1;
    expect(refused).toBeGreaterThan(50);
    expect(codes).toEqual([
      ...Array(refused).fill('BUSY'),
      ...Array(600 - refused).fill('UNAVAILABLE'),
    ]);
    await proxy.restore();
    await expect(database.read((db) => db.execute(ONE))).resolves.toBeDefined();
  });

  it('close while a statement waits for a silent server', async (context) => {
    const { database, proxy } = await setUp(context);
    await database.read((db) => db.execute(ONE));
    proxy.silence();
    const sent = gate();
    const waiting = database.read((db) => {
      sent.open();
      return db.execute(ONE);
    });
    await sent.opened;

    await Promise.all([
      database.close(),
      context.expect(waiting).rejects.toThrow('The pool is closed'),
    ]);
  });

  it('keep values out of the errors that they pass on', async (context) => {
    const { database } = await setUp(context);

    const failure = database.read((db) => db.execute(sql`select ${'s3cret'} from missing`));

    await context.expect(failure).rejects.toThrow("doesn't exist");
    await context.expect(failure).rejects.not.toThrow('s3cret');
  });
});

function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}
