/**
 * Applies drizzle-kit's migrations, and records them in a journal of the form that Drizzle uses.
 *
 * MySQL commits each DDL statement by itself, so after an interruption Drizzle's migrator would start
 * again at a table that exists, and fail for good. Here a migration under way has a row with no
 * `created_at`, whose `hash` says how far it has come.
 */
import { type MigrationMeta, readMigrationFiles } from 'drizzle-orm/migrator';
import { type Connection, escapeId, type RowDataPacket } from 'mysql2/promise';
import { packagePath } from '../package-root.ts';
import type { Database } from './database.ts';
import { ERRNO, errnoOf } from './errors.ts';
import { createAndHoldLock } from './lock.ts';

export interface Migrations {
  /** What drizzle-kit wrote. */
  readonly folder: string;
  /** The table that records which of them have been applied. */
  readonly journal: string;
}

const OURS: Migrations = {
  folder: packagePath('src/db/migrations'),
  journal: 'shopgraph_migrations',
};
/** Where releases before 0.3.0 kept it. They refuse to serve once it is empty. */
const FORMER_JOURNAL = '__drizzle_migrations';

/** What a DDL statement gets when it is run twice: "already exists", or "no such thing to drop". */
const ALREADY_DONE: readonly unknown[] = [1005, 1050, 1051, 1060, 1061, 1091, 1826];

type Query = (sql: string) => Promise<unknown>;

/** Applies what is missing of our migrations and then of `more`, and says how many those were. */
export async function migrate(
  database: Database,
  more: readonly Migrations[] = [],
): Promise<number> {
  if ((await pendingMigrations(database, more)) === 0) return 0;
  return database.session(async ({ connection: holder }) => {
    const lost = new AbortController();
    holder.on('error', (error) => lost.abort(error));
    await createAndHoldLock(holder);
    return database.session(async ({ connection }) => {
      await connection.query('SET SESSION default_storage_engine = InnoDB');
      let applied = 0;
      for (const migrations of [OURS, ...more]) {
        const journal = escapeId(migrations.journal);
        await connection.query(`CREATE TABLE IF NOT EXISTS ${journal}
          (id SERIAL PRIMARY KEY, hash TEXT NOT NULL, created_at BIGINT)`);
        if (migrations === OURS) await takeOverJournal(connection);
        const pending = await findPending((sql) => connection.query(sql), migrations);
        for (const migration of pending) await apply(connection, journal, migration);
        applied += pending.length;
      }
      return applied;
    }, lost.signal);
  });
}

/** How many migrations the database lacks. */
export async function pendingMigrations(
  database: Database,
  more: readonly Migrations[] = [],
): Promise<number> {
  const query: Query = (sql) => database.inspect(sql);
  await refuseMixedReleases(query);
  const pending = await Promise.all([OURS, ...more].map((each) => findPending(query, each)));
  return pending.flat().length;
}

export async function requireMigrations(
  database: Database,
  more: readonly Migrations[] = [],
): Promise<void> {
  if ((await pendingMigrations(database, more)) > 0) {
    throw new Error('The database lacks tables that this release needs. Run `shopgraph migrate`.');
  }
}

/** A dump of a release before 0.3.0 replaces the tables, and leaves our journal saying otherwise. */
async function refuseMixedReleases(query: Query): Promise<void> {
  const both = await rowsOf(
    query,
    `SELECT 1 FROM ${FORMER_JOURNAL} WHERE ${isOurFirst()} AND EXISTS (SELECT 1 FROM ${OURS.journal})`,
  );
  if (both.length > 0) {
    throw new Error(
      'A backup of an earlier release was loaded over the tables of a later one. ' +
        'Load it into an empty database instead, and run `shopgraph migrate` on that.',
    );
  }
}

/** Tells our former journal from that of another program on Drizzle. */
function isOurFirst(): string {
  const [first] = readMigrationFiles({ migrationsFolder: OURS.folder });
  return `created_at = ${first?.folderMillis}`;
}

/**
 * Releases before 0.3.0 give their changes other names, so neither they nor we would see the other's
 * writes. None of them may be running, and none can start once we have moved their journal.
 */
async function takeOverJournal(connection: Connection): Promise<void> {
  const query: Query = (sql) => connection.query(sql);
  const former = await rowsOf(
    query,
    `SELECT id FROM ${FORMER_JOURNAL} WHERE (${isOurFirst()} OR created_at IS NULL)
     AND NOT EXISTS (SELECT 1 FROM ${OURS.journal})`,
  );
  if (former.length === 0) return;
  const members = await rowsOf(
    query,
    'SELECT label FROM cache_members WHERE expires_at > UTC_TIMESTAMP(6)',
  );
  if (members.length > 0) {
    throw new Error(
      `An earlier release is still running, as ${members.map(({ label }) => label).join(', ')}. ` +
        'It cannot run beside this one: stop every instance, migrate, and then start the new ones.',
    );
  }
  await query(`START TRANSACTION; INSERT INTO ${OURS.journal} SELECT * FROM ${FORMER_JOURNAL};
    DELETE FROM ${FORMER_JOURNAL}; COMMIT`);
}

async function findPending(
  query: Query,
  { folder, journal }: Migrations,
): Promise<MigrationMeta[]> {
  const [applied] = await rowsOf(query, `SELECT MAX(created_at) latest FROM ${escapeId(journal)}`);
  return readMigrationFiles({ migrationsFolder: folder }).filter(
    ({ folderMillis }) => folderMillis > (applied?.latest ?? 0),
  );
}

/** A table that does not exist has none. */
async function rowsOf(query: Query, sql: string): Promise<RowDataPacket[]> {
  try {
    return ((await query(sql)) as [RowDataPacket[]])[0];
  } catch (error) {
    if (errnoOf(error) === ERRNO.noSuchTable) return [];
    throw error;
  }
}

async function apply(
  connection: Connection,
  journal: string,
  migration: MigrationMeta,
): Promise<void> {
  const record = (hash: string, createdAt: number | null = null): Promise<unknown> =>
    connection.query(`UPDATE ${journal} SET hash = ?, created_at = ? WHERE created_at IS NULL`, [
      hash,
      createdAt,
    ]);
  const [[unfinished]] = await connection.query<RowDataPacket[]>(
    `SELECT hash FROM ${journal} WHERE created_at IS NULL`,
  );
  if (!unfinished) await connection.query(`INSERT INTO ${journal} (hash) VALUES ('before 0')`);
  const [state, at] = String(unfinished?.hash ?? 'before 0').split(' ');

  for (const [index, statement] of migration.sql.entries()) {
    if (index < Number(at)) continue;
    await record(`during ${index}`);
    try {
      await connection.query(statement);
    } catch (error) {
      // Only the statement that was interrupted may have run already, or may still be running. For
      // any other one, "already exists" means that somebody else made the table or column.
      const wasInterrupted = state === 'during' && index === Number(at);
      if (wasInterrupted && ALREADY_DONE.includes(errnoOf(error))) continue;
      if (!wasInterrupted) await record(`before ${index}`).catch(() => {});
      throw error;
    }
  }
  await record(migration.hash, migration.folderMillis);
}
