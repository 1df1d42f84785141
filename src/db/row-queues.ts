/**
 * Keeps writes that wait for locked rows from filling the pool, and so from holding up the others.
 *
 * Writes to one row queue here, without a connection. In case many rows are locked, only some
 * writes at a time may wait inside MySQL. The rest ask for their lock with NOWAIT, and poll.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { getTableName, type Table } from 'drizzle-orm';
import { escapeId } from 'mysql2';
import { BoundedQueue, type QueueLimits } from '../connections/queue.ts';
import { ERRNO, errnoOf } from './errors.ts';

export interface Row {
  /** Its primary key is `id`. */
  readonly table: Table;
  readonly id: number;
  /** A list in SQL. If it is given, the row is locked and read as the transaction starts. */
  readonly columns?: string;
}

/** Two, so that on a hot row the next write has begun by the time that the first commits. */
const WRITES_PER_ROW = 2;
const POLL_MS = 20;

export class RowQueues {
  readonly #limits: QueueLimits;
  readonly #queues = new Map<string, { readonly queue: BoundedQueue; writes: number }>();
  /** How many more writes may wait inside MySQL. */
  #mayWait: number;

  constructor(mayWait: number, limits: QueueLimits) {
    this.#mayWait = mayWait;
    this.#limits = limits;
  }

  /** If `transact` is given a `lock` statement, it must run that first in its transaction. */
  async run<T>({ table, id, columns }: Row, transact: (lock?: string) => Promise<T>): Promise<T> {
    const row = `${escapeId(getTableName(table))} WHERE id = ${id}`;
    const entry = this.#queues.get(row) ?? {
      queue: new BoundedQueue('a locked row', WRITES_PER_ROW, this.#limits),
      writes: 0,
    };
    this.#queues.set(row, entry);
    entry.writes++;
    const giveUpAt = performance.now() + this.#limits.queueMs;
    try {
      return await entry.queue.run(() => this.#whenUnlocked(row, columns, giveUpAt, transact));
    } finally {
      if (--entry.writes === 0) this.#queues.delete(row);
    }
  }

  async #whenUnlocked<T>(
    row: string,
    columns: string | undefined,
    giveUpAt: number,
    transact: (lock?: string) => Promise<T>,
  ): Promise<T> {
    const lock = `SELECT ${columns ?? 1} FROM ${row} FOR UPDATE`;
    while (this.#mayWait === 0) {
      try {
        return await transact(`${lock} NOWAIT`);
      } catch (error) {
        const locked = errnoOf(error) === ERRNO.lockWaitTimeout;
        if (!locked || performance.now() >= giveUpAt) throw error;
      }
      await sleep(POLL_MS);
    }
    this.#mayWait--;
    return transact(columns && lock).finally(() => this.#mayWait++);
  }
}
