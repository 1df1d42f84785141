import { sql } from 'drizzle-orm';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { migrate as applyMigrations } from 'drizzle-orm/mysql2/migrator';
import type { RowDataPacket } from 'mysql2/promise';
import { packagePath } from '../package-root.ts';
import type { Database } from './database.ts';
import { DatabaseError, ERRNO, errnoOf } from './errors.ts';
import type { Db } from './session.ts';

const CONFIG = { migrationsFolder: packagePath('src', 'db', 'migrations') };
const LOCK_WAIT_SECONDS = 3_600;

/** Applies the migrations that are missing, and says how many those were. Callers take turns. */
export function migrate(database: Database): Promise<number> {
  return database.session(async ({ db, connection }) => {
    // A lock's name is at most 64 characters, and counts for the whole server. It ends with the
    // connection, so a process that dies leaves nothing behind.
    const [[lock]] = await connection.query<RowDataPacket[]>(
      "SELECT GET_LOCK(CONCAT('shopgraph:', LEFT(DATABASE(), 54)), ?) AS taken",
      [LOCK_WAIT_SECONDS],
    );
    if (lock?.taken !== 1) throw new DatabaseError('BUSY', 'Another migration is still running.');
    const pending = await countPending(db);
    await applyMigrations(db, CONFIG);
    return pending;
  });
}

/** How many of this release's migrations the database lacks. */
export function pendingMigrations(database: Database): Promise<number> {
  return database.read(countPending);
}

async function countPending(db: Db): Promise<number> {
  const migrations = readMigrationFiles(CONFIG);
  try {
    const [applied] = await db
      .select({ latest: sql`coalesce(max(created_at), 0)`.mapWith(Number) })
      .from(sql`__drizzle_migrations`);
    return migrations.filter(({ folderMillis }) => folderMillis > (applied?.latest ?? 0)).length;
  } catch (error) {
    if (errnoOf(error) === ERRNO.noSuchTable) return migrations.length;
    throw error;
  }
}
