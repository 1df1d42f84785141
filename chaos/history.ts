/**
 * What MySQL says happened. A client cannot know: a write that timed out may commit late, or never.
 * So triggers copy each state of each shop into a table, inside the transaction that made it.
 */
import { createPool, type Pool } from 'mysql2/promise';
import { deriveWritten } from '../src/catalog/derived/derive.ts';
import { migrate, openDatabase } from '../src/db/index.ts';
import { ID_BASES } from './trace.ts';

export const FIRST_SHOPS = 96;
export const TYPES = 8;
/** The voucher with each id is of the shop with that id. */
export const VOUCHERS = 8;
/** One begins each name. None is a typo of another. */
export const WORDS: readonly string[] = ['amber', 'birch', 'coral', 'dunes'];

export function firstNameOf(id: number): string {
  return `${WORDS[((id - 1) >> 3) % WORDS.length]} shop`;
}

export const WATCHED_ROWS = 50;

/** One state of one shop. A deletion is a last state, without a type. */
export interface Commit {
  readonly id: number;
  readonly version: number;
  /**
   * Its `phone`, which every write sets to a text of its own. Nothing is derived from that column,
   * so no later job logs the shop again and hides a missed change.
   */
  readonly mark: string;
  readonly typeId: number | null;
  readonly sold: number;
  readonly name?: string | null;
  /** Set if no write made it: a promotion lost the commits before it, and this state came back. */
  readonly undoing?: Undoing;
}

export interface Undoing {
  readonly possibleAt: number;
  readonly dueAt: number;
}

/** A shop's state before it is made. */
export const UNBORN: Omit<Commit, 'id'> = { version: 0, mark: '', typeId: null, sold: 0 };

/** Each shop's states in order, across every server that has been the primary. */
export class History {
  readonly commits: Commit[] = [];
  readonly #versions = new Map<number, number>();

  /** Takes what is new among a primary's commits. */
  add(commits: readonly Commit[]): void {
    for (const commit of commits) {
      if (commit.version > (this.#versions.get(commit.id) ?? 0)) this.#push(commit);
    }
  }

  /** A server with the commits `kept` has replaced one that had `all`. */
  undo(all: readonly Commit[], kept: readonly Commit[], undoing: Undoing): void {
    this.add(all);
    const latest = new Map(kept.map((commit) => [commit.id, commit]));
    for (const [id, version] of this.#versions) {
      const state = latest.get(id) ?? { id, ...UNBORN };
      if (state.version < version) this.#push({ ...state, undoing });
    }
  }

  #push(commit: Commit): void {
    this.commits.push(commit);
    this.#versions.set(commit.id, commit.version);
  }
}

export const deletionMark = (id: number): string => `deleted ${id}`;

/** Vouchers and types take the history's own number for their version. */
const COLUMNS = 'id, COALESCE(version, n) version, mark, type_id typeId, sold, name';
const RECORD = 'INSERT INTO history (id, version, mark, type_id, sold, name) VALUES';
const NEW_STATE = `${RECORD} (NEW.id, NEW.version, NEW.phone, NEW.type_id, NEW.sold, NEW.name)`;

function recording(table: string, mark: string, idBase: number): string[] {
  return ['INSERT', 'UPDATE'].map(
    (event) => `CREATE TRIGGER ${table}_${event} AFTER ${event} ON ${table} FOR EACH ROW
      ${RECORD} (${idBase} + NEW.id, NULL, NEW.${mark}, 0, 0, NULL)`,
  );
}

const DDL = [
  `CREATE TABLE history (n INT AUTO_INCREMENT PRIMARY KEY, id INT NOT NULL, version INT,
     mark VARCHAR(255) NOT NULL, type_id INT, sold INT NOT NULL, name VARCHAR(255))`,
  ...recording('vouchers', 'title', ID_BASES.voucher),
  ...recording('shop_types', 'name', ID_BASES.type),
  `CREATE TRIGGER shop_created AFTER INSERT ON shops FOR EACH ROW ${NEW_STATE}`,
  `CREATE TRIGGER shop_updated AFTER UPDATE ON shops FOR EACH ROW
     IF NEW.phone <> OLD.phone THEN ${NEW_STATE}; END IF`,
  `CREATE TRIGGER shop_deleted AFTER DELETE ON shops FOR EACH ROW
     ${RECORD} (OLD.id, OLD.version + 1, CONCAT('deleted ', OLD.id), NULL, 0, NULL)`,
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
      firstNameOf(i + 1),
      `first ${i + 1}`,
      1 + (i % TYPES),
      i,
      i % 10 === 9,
    ]);
    for (const statement of DDL) await connection.query(statement);
    await connection.query('INSERT INTO shop_types (name) VALUES ?', [types]);
    await connection.query('INSERT INTO shops (name, phone, type_id, sold, featured) VALUES ?', [
      shops,
    ]);
    const vouchers = Array.from({ length: VOUCHERS }, (_, i) => [i + 1, `voucher ${i + 1}`, 1, 2]);
    await connection.query('INSERT INTO vouchers (shop_id, title, price, value) VALUES ?', [
      vouchers,
    ]);
    // Otherwise the first instance would, and log a write that no client made.
    await deriveWritten(connection);
  });
  await database.close();
}

export async function readCommits(pool: Pool): Promise<Commit[]> {
  const [rows] = await pool.query(`SELECT ${COLUMNS} FROM history ORDER BY id, version`);
  return rows as Commit[];
}

export async function readLatestMarks(pool: Pool): Promise<string[]> {
  const [rows] = await pool.query(`SELECT mark FROM history ORDER BY n DESC LIMIT ${WATCHED_ROWS}`);
  return (rows as { mark: string }[]).map(({ mark }) => mark);
}
