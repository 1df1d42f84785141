import { setTimeout as sleep } from 'node:timers/promises';
import type { Pool, PoolConnection, RowDataPacket } from 'mysql2/promise';
import { shopCount } from './drills.ts';

export interface Row {
  readonly id: number;
  readonly version: number;
}

/** The source behind both caches. Every query that either sends for shops is counted here. */
export class ShopTable {
  /** When each query was sent, by `performance.now()`. */
  readonly queryTimes: number[] = [];
  readonly pool: Pool;
  readonly #queryMs: number;
  readonly #pausesMs = new Map<number, number>();

  constructor(pool: Pool, queryMs: number) {
    this.pool = pool;
    this.#queryMs = queryMs;
  }

  async create(): Promise<void> {
    await this.pool.query('CREATE TABLE shops (id INT PRIMARY KEY, version INT NOT NULL)');
    const rows = Array.from({ length: shopCount }, (_, i) => [i + 1, 1]);
    await this.pool.query('INSERT INTO shops VALUES ?', [rows]);
  }

  async load(ids: readonly number[]): Promise<Map<number, Row>> {
    this.queryTimes.push(performance.now());
    const pauseMs = Math.max(...ids.map((id) => this.#pausesMs.get(id) ?? 0));
    for (const id of ids) this.#pausesMs.delete(id);

    // The outer join makes the query sleep once, however many rows it finds.
    const [rows] = await this.pool.query<(Row & RowDataPacket)[]>(
      'SELECT id, version FROM (SELECT SLEEP(?)) AS work LEFT JOIN shops ON id IN (?)',
      [this.#queryMs / 1000, ids],
    );
    if (pauseMs > 0) await sleep(pauseMs);
    return new Map(
      rows.filter(({ id }) => id !== null).map(({ id, version }) => [id, { id, version }]),
    );
  }

  /** Makes the next load of `id` stall after its query, as in a long garbage collection. */
  pauseNextLoad(id: number, pauseMs: number): void {
    this.#pausesMs.set(id, pauseMs);
  }

  async ids(): Promise<number[]> {
    const [rows] = await this.pool.query<(Row & RowDataPacket)[]>('SELECT id FROM shops');
    return rows.map(({ id }) => id);
  }

  /** Adds one to a shop's version, in a transaction that `commit` ends. */
  async update(id: number, commit: (connection: PoolConnection) => Promise<void>): Promise<void> {
    const connection = await this.pool.getConnection();
    try {
      await connection.beginTransaction();
      await connection.query('UPDATE shops SET version = version + 1 WHERE id = ?', [id]);
      await commit(connection);
    } finally {
      connection.release();
    }
  }
}
