/**
 * Applies drizzle-kit's migrations, and records them in Drizzle's own table.
 *
 * MySQL commits each DDL statement by itself, so after an interruption Drizzle's migrator would start
 * again at a table that exists, and fail for good. Here a migration under way has a row with no
 * `created_at`, whose `hash` says how far it has come.
 */
import { sql } from 'drizzle-orm';
import { type MigrationMeta, readMigrationFiles } from 'drizzle-orm/migrator';
import type { Connection, RowDataPacket } from 'mysql2/promise';
import { DatabaseError } from '../connections/error.ts';
import { packagePath } from '../package-root.ts';
import type { Database } from './database.ts';
import { ERRNO, errnoOf } from './errors.ts';
import type { Db } from './session.ts';

const LOCK_WAIT_SECONDS = 3_600;

/** What a DDL statement gets when it is run twice: "already exists", or "no such thing to drop". */
const ALREADY_DONE: readonly unknown[] = [1005, 1050, 1051, 1060, 1061, 1091, 1826];

/** Applies the migrations that are missing, and says how many those were. One runs at a time. */
export function migrate(database: Database): Promise<number> {
  return database.session(async ({ db, connection }) => {
    // A lock's name is at most 64 characters, and is global to the server. It ends with the
    // connection, so a process that dies leaves nothing behind.
    const [[lock]] = await connection.query<RowDataPacket[]>(
      "SELECT GET_LOCK(CONCAT('shopgraph:', LEFT(DATABASE(), 54)), ?) AS taken",
      [LOCK_WAIT_SECONDS],
    );
    if (lock?.taken !== 1) throw new DatabaseError('BUSY', 'Another migration is still running.');

    const pending = await findPending(db);
    if (pending.length > 0) {
      await connection.query(`SET SESSION default_storage_engine = InnoDB;
        CREATE TABLE IF NOT EXISTS __drizzle_migrations
          (id SERIAL PRIMARY KEY, hash TEXT NOT NULL, created_at BIGINT)`);
    }
    for (const migration of pending) await apply(connection, migration);
    return pending.length;
  });
}

/** How many of this release's migrations the database lacks. */
export async function pendingMigrations(database: Database): Promise<number> {
  return (await database.read(findPending)).length;
}

export async function requireMigrations(database: Database): Promise<void> {
  if ((await pendingMigrations(database)) > 0) {
    throw new Error('The database lacks tables that this release needs. Run `shopgraph migrate`.');
  }
}

async function findPending(db: Db): Promise<MigrationMeta[]> {
  const migrations = readMigrationFiles({ migrationsFolder: packagePath('src/db/migrations') });
  try {
    const [applied] = await db
      .select({ latest: sql`coalesce(max(created_at), 0)`.mapWith(Number) })
      .from(sql`__drizzle_migrations`);
    return migrations.filter(({ folderMillis }) => folderMillis > (applied?.latest ?? 0));
  } catch (error) {
    if (errnoOf(error) === ERRNO.noSuchTable) return migrations;
    throw error;
  }
}

async function apply(connection: Connection, migration: MigrationMeta): Promise<void> {
  const record = (hash: string, createdAt: number | null = null): Promise<unknown> =>
    connection.query(
      'UPDATE __drizzle_migrations SET hash = ?, created_at = ? WHERE created_at IS NULL',
      [hash, createdAt],
    );
  const [[unfinished]] = await connection.query<RowDataPacket[]>(
    'SELECT hash FROM __drizzle_migrations WHERE created_at IS NULL',
  );
  if (!unfinished)
    await connection.query("INSERT INTO __drizzle_migrations (hash) VALUES ('before 0')");
  const [state, at] = String(unfinished?.hash ?? 'before 0').split(' ');

  for (const [index, statement] of migration.sql.entries()) {
    if (index < Number(at)) continue;
    await record(`during ${index}`);
    try {
      await connection.query(statement);
    } catch (error) {
      // Only the statement that was interrupted may have run already. For any other one, "already
      // exists" means that somebody else made the table or column.
      const wasInterrupted = state === 'during' && index === Number(at);
      if (wasInterrupted && ALREADY_DONE.includes(errnoOf(error))) continue;
      await record(`before ${index}`).catch(() => {});
      throw error;
    }
  }
  await record(migration.hash, migration.folderMillis);
}
