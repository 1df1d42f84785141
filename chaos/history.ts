/**
 * What MySQL says happened. A client cannot know: a write that timed out may commit late, or never.
 * So triggers copy each state of each shop into a table, inside the transaction that made it.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { createPool, type Pool } from 'mysql2/promise';
import { deriveWritten } from '../src/catalog/derived/derive.ts';
import { migrate, openDatabase } from '../src/db/index.ts';

export const FIRST_SHOPS = 96;
export const TYPES = 8;

const WATCH_EVERY_MS = 50;
/** Rows are numbered before they commit, so one can appear below the highest that was seen. */
const WATCH_OVERLAP_ROWS = 30;

/** One state of one shop. A deletion is a last state, without a type. */
export interface Commit {
  readonly id: number;
  readonly version: number;
  /** Every write gives a name that no other does, so this says which write made the state. */
  readonly name: string;
  readonly typeId: number | null;
  readonly sold: number;
}

export const deletionName = (id: number): string => `deleted ${id}`;

const COLUMNS = 'id, version, name, type_id typeId, sold';
const RECORD = 'INSERT INTO history (id, version, name, type_id, sold) VALUES';
const NEW_STATE = `${RECORD} (NEW.id, NEW.version, NEW.name, NEW.type_id, NEW.sold)`;
const DDL = [
  `CREATE TABLE history (n INT AUTO_INCREMENT PRIMARY KEY, id INT NOT NULL, version INT NOT NULL,
     name VARCHAR(255) NOT NULL, type_id INT, sold INT NOT NULL)`,
  `CREATE TRIGGER shop_created AFTER INSERT ON shops FOR EACH ROW ${NEW_STATE}`,
  // Deriving a shop updates its row, but makes no new state.
  `CREATE TRIGGER shop_updated AFTER UPDATE ON shops FOR EACH ROW
     IF NEW.derived_from <=> OLD.derived_from THEN ${NEW_STATE}; END IF`,
  `CREATE TRIGGER shop_deleted AFTER DELETE ON shops FOR EACH ROW
     ${RECORD} (OLD.id, OLD.version + 1, CONCAT('deleted ', OLD.id), NULL, 0)`,
];

export function connectTo(databaseUrl: string): Pool {
  return createPool({ uri: databaseUrl, allowPublicKeyRetrieval: true });
}

/** Migrates an empty database, and gives it the history table and the first shops. */
export async function prepareShops(databaseUrl: string): Promise<void> {
  const database = openDatabase({ url: databaseUrl });
  await migrate(database);
  await database.session(async ({ connection }) => {
    const types = Array.from({ length: TYPES }, (_, i) => [`type ${i + 1}`]);
    const shops = Array.from({ length: FIRST_SHOPS }, (_, i) => [
      `shop ${i + 1}`,
      1 + (i % TYPES),
      i,
      i % 10 === 9,
    ]);
    await connection.query('INSERT INTO shop_types (name) VALUES ?', [types]);
    await connection.query('INSERT INTO shops (name, type_id, sold, featured) VALUES ?', [shops]);
    // Otherwise the first instance would, and log a write that no client made.
    await deriveWritten(connection);
    for (const statement of DDL) await connection.query(statement);
    await connection.query(`INSERT INTO history (id, version, name, type_id, sold)
      SELECT id, version, name, type_id, sold FROM shops ORDER BY id`);
  });
  await database.close();
}

export async function readCommits(pool: Pool): Promise<Commit[]> {
  const [rows] = await pool.query(`SELECT ${COLUMNS} FROM history ORDER BY id, version`);
  return rows as Commit[];
}

/** Resolves, after `signal`, to a time by which each write had committed, for those that it saw. */
export async function watchCommits(pool: Pool, signal: AbortSignal): Promise<Map<string, number>> {
  const seenAt = new Map<string, number>();
  let highest = 0;
  while (!signal.aborted) {
    const [rows] = await pool
      .query('SELECT n, name FROM history WHERE n > ?', [highest - WATCH_OVERLAP_ROWS])
      .catch(() => [[]]); // MySQL is being restarted.
    for (const { n, name } of rows as { n: number; name: string }[]) {
      if (!seenAt.has(name)) seenAt.set(name, performance.now());
      highest = Math.max(highest, n);
    }
    await sleep(WATCH_EVERY_MS);
  }
  return seenAt;
}
