import { sql } from 'drizzle-orm';
import { expect, it, onTestFinished } from 'vitest';
import { type Db, openDatabase, UnprovenError } from '../../src/db/index.ts';
import { createDatabase, sql as run } from '../support/servers.ts';
import { countStatements } from '../support/statements.ts';

async function setUp({ withReplica = false } = {}) {
  const url = await createDatabase();
  await run(url, 'CREATE TABLE cache_clock (id INT PRIMARY KEY)');
  const [primary, replica] = await Promise.all([countStatements(url), countStatements(url)]);
  const database = openDatabase({
    url: primary.url,
    replicaUrl: withReplica ? replica.url : undefined,
  });
  onTestFinished(async () => {
    await database.close();
    await Promise.all([primary.close(), replica.close()]);
  });
  const selects = ({ all }: typeof primary) => all.filter((text) => /^select/i.test(text));
  return { database, onPrimary: () => selects(primary), onReplica: () => selects(replica) };
}

/** Gives these verdicts in turn, and notes which connection each was about. */
function proofThat(...verdicts: boolean[]) {
  const connections: unknown[] = [];
  return {
    connections,
    sql: 'SELECT connection_id()',
    accepts(rows: unknown) {
      connections.push(Object.values((rows as object[])[0])[0]);
      return verdicts.shift() ?? expect.unreachable();
    },
  };
}

const selectId = async (db: Db) =>
  (await db.select({ id: sql`connection_id()` }).from(sql`dual`))[0].id;
const SELECT_ID = 'select connection_id() from dual';

it("sends the proof ahead of a load's first statement, in its round trip", async () => {
  const { database, onPrimary } = await setUp();
  const proof = proofThat(true);

  const ids = await database.load(proof, async (db) => [await selectId(db), await selectId(db)]);

  expect(onPrimary()).toEqual([`${proof.sql}; ${SELECT_ID}`, SELECT_ID]);
  expect(ids).toEqual([...proof.connections, ...proof.connections]);
});

it('proves a load that needs no statement', async () => {
  const { database } = await setUp();

  await expect(database.load(proofThat(false), async () => [])).rejects.toThrow(UnprovenError);
});

it('asks once more, on a new connection, when the proof is refused', async () => {
  const { database } = await setUp();
  const open = await Promise.all([database.read(selectId), database.read(selectId)]);

  expect(open).not.toContain(await database.load(proofThat(false, true), selectId));
  await expect(database.load(proofThat(false, false), selectId)).rejects.toThrow(UnprovenError);
});

it('keeps its connection to a replica that is behind', async () => {
  const { database } = await setUp({ withReplica: true });
  const proof = proofThat(false, true, true);

  await database.load(proof, selectId);

  expect(await database.load(proof, selectId)).toBe(proof.connections[0]);
  expect(database.stats().replica?.loads).toEqual({ answered: 1, behind: 1, failed: 0 });
});

it('spares a replica that is behind the work of a scan', async () => {
  const { database, onPrimary, onReplica } = await setUp({ withReplica: true });
  const proof = proofThat(false, true);

  await database.load(proof, selectId, { scans: true });

  expect(onReplica()).not.toContainEqual(expect.stringContaining(SELECT_ID));
  expect(onPrimary()).toHaveLength(1);
});

it('leaves a load that hangs on the replica to the primary, and ignores its late proof', async () => {
  const { database } = await setUp({ withReplica: true });
  const proof = proofThat(true);
  let open = () => {};
  const gate = new Promise<void>((resolve) => {
    open = resolve;
  });
  let first: Promise<unknown> | undefined;

  const id = await database.load(proof, (db) => {
    if (first) return selectId(db);
    first = gate.then(() => selectId(db));
    return first;
  });
  open();

  await expect(first).rejects.toThrow();
  expect(proof.connections).toEqual([id]);
});

it('names the replica when its URL is wrong', () => {
  expect(() => openDatabase({ url: 'mysql://a/b', replicaUrl: 'mysql://a/b?pool=1' })).toThrow(
    /^DATABASE_REPLICA_URL has the parameter "pool"/,
  );
});
