/**
 * Does for writes what DataLoader does for reads: those that arrive while a transaction is in flight
 * share the next one, and its record. A lone write waits for nobody. What always holds:
 *
 * - Writes to one row wait in one line, and run in the order in which they came.
 * - A shared transaction waits for no row. One that somebody else holds is set aside, and waited for
 *   in a transaction of its own, or polled if too many wait already.
 * - A write is run again, alone, only after MySQL has certainly rolled it back.
 */
import { getTableName } from 'drizzle-orm';
import type { CacheClient, Changes } from '../../cache/index.ts';
import { type Database, DatabaseError } from '../../db/index.ts';
import type { UserError } from '../generated/graphql.ts';
import { Batch, type Later, type WritableModel } from './batch.ts';

/** The most lines in one transaction, and the most writes that it takes from each. */
const MAX_LINES = 100;
const MAX_WRITES_PER_LINE = 100;
const MAX_WRITES = 2_000;
/** A write that has not begun by then is refused. */
const GIVE_UP_MS = 3_000;
/** The next transaction waits no longer for the one in flight, which may be waiting for a lock. */
const SLOW_MS = 50;
/** Half of the write pool. */
const MAX_LOCK_WAITERS = 3;
const POLL_MS = 20;
/** For a unique key or the log's clock, which cannot be skipped. MySQL allows no less. */
const SHARED_LOCK_WAIT_SECONDS = 1;

export interface Refusal {
  readonly userErrors: readonly UserError[];
}

interface Row<T = unknown> {
  readonly model: WritableModel<T>;
  readonly id: number;
}

interface QueuedWrite<Result> {
  /** The row to lock first. */
  readonly row?: Row;
  /** May be called again, with another batch. If the result throws, the write is rolled back. */
  plan(batch: Batch): Later<Result>;
  /**
   * The client's answer to an error, if it has one. MySQL's constraints find a missing or duplicate
   * key, because a check of our own could race with another writer.
   */
  explain?(error: unknown): UserError | undefined;
}

interface RowWrite<T, Result> extends Row<T>, Pick<QueuedWrite<Result>, 'explain'> {
  /** The answer if the row does not exist. */
  readonly missing: UserError;
  plan(batch: Batch, row: T): Later<Result>;
}

interface Job {
  readonly write: QueuedWrite<unknown>;
  readonly giveUpAt: number;
  /** Set once a transaction that it shared has failed. */
  runsAlone: boolean;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** A write that locks no row has a line to itself. */
interface Line {
  readonly row: Row | undefined;
  readonly key: string | undefined;
  readonly waiting: Job[];
  /** Those in its current transaction. */
  running: Job[];
  /** Its last transaction skipped the row, which is locked or does not exist. */
  isSetAside: boolean;
}

type Step = 'writing' | 'deriving' | 'committing';

/** Ends a transaction that has nothing to do, without the wait that a write ends with. */
const ALL_SET_ASIDE = Symbol('all set aside');

export class WriteQueue {
  readonly #cache: CacheClient;
  readonly #database: Database;
  readonly #lineOfRow = new Map<string | undefined, Line>();
  /** The lines that wait for the next shared transaction. */
  readonly #ready: Line[] = [];
  #isInFlight = false;
  #lockWaiters = 0;
  #writes = 0;

  constructor(cache: CacheClient, database: Database) {
    this.#cache = cache;
    this.#database = database;
  }

  /** Resolves once every instance shows the write, and all that was committed before it. */
  async run<Result>(write: QueuedWrite<Result>): Promise<Result | Refusal> {
    if (this.#writes >= MAX_WRITES) throw busy(`${MAX_WRITES} writes are under way.`);
    this.#writes++;
    try {
      return await new Promise<Result>((resolve, reject) => {
        const giveUpAt = performance.now() + GIVE_UP_MS;
        this.#add({ write, giveUpAt, runsAlone: false, resolve, reject } as Job);
      });
    } finally {
      this.#writes--;
    }
  }

  /** `run`, for a write that begins by locking a row. */
  runOnRow<T, Result>(write: RowWrite<T, Result>): Promise<Result | Refusal> {
    const { model, id, missing } = write;
    return this.run<Result | Refusal>({
      ...write,
      row: { model, id },
      plan(batch) {
        const row = batch.find(model, id);
        return row ? write.plan(batch, row) : () => ({ userErrors: [missing] });
      },
    });
  }

  #add(job: Job): void {
    const { row } = job.write;
    const key = row && `${getTableName(row.model.table)} ${row.id}`;
    if (this.#lineOfRow.get(key)?.waiting.push(job)) return;
    const line = { row, key, waiting: [job], running: [], isSetAside: false };
    if (row) this.#lineOfRow.set(key, line);
    this.#schedule([line]);
  }

  /** Sends lines that are in no transaction on their way. */
  #schedule(lines: readonly Line[]): void {
    for (const line of lines) {
      const { waiting } = line;
      while (waiting[0] && waiting[0].giveUpAt < performance.now()) {
        waiting.shift()?.reject(busy(`A write waited ${GIVE_UP_MS} ms for a locked row.`));
      }
      if (!waiting[0]) this.#lineOfRow.delete(line.key);
      else if (line.isSetAside && !this.#mayWait()) setTimeout(() => this.#retry(line), POLL_MS);
      else if (line.isSetAside || waiting[0].runsAlone) void this.#transact([line], () => {});
      else this.#ready.push(line);
    }
    if (!this.#isInFlight) void this.#runReady();
  }

  #retry(line: Line): void {
    line.isSetAside = false;
    this.#schedule([line]);
  }

  #mayWait(): boolean {
    return this.#lockWaiters < MAX_LOCK_WAITERS;
  }

  async #runReady(): Promise<void> {
    this.#isInFlight = true;
    while (this.#ready.length > 0) {
      let slow: NodeJS.Timeout | undefined;
      await new Promise<void>((next) => {
        slow = setTimeout(next, SLOW_MS);
        void this.#transact(this.#ready.splice(0, MAX_LINES), next);
      });
      clearTimeout(slow);
    }
    this.#isInFlight = false;
  }

  /** Calls `onEnd` at the commit or rollback, before the wait for the other instances. */
  async #transact(lines: readonly Line[], onEnd: () => void): Promise<void> {
    for (const line of lines) {
      const count = line.waiting[0]?.runsAlone ? 1 : MAX_WRITES_PER_LINE;
      line.running = line.waiting.splice(0, count);
      line.isSetAside = false;
    }
    const waits = lines.length === 1 && lines[0]?.row !== undefined && this.#mayWait();
    if (waits) this.#lockWaiters++;
    let ended: Job[] | undefined;
    const end = (): Job[] => {
      if (ended) return ended;
      ended = lines.flatMap((line) => line.running.splice(0));
      if (waits) this.#lockWaiters--;
      this.#schedule(lines);
      onEnd();
      return ended;
    };

    try {
      const results = await this.#cache.write(async (changes) => {
        const committed = await this.#commit(lines, waits, changes);
        end();
        return committed;
      });
      for (const [index, job] of end().entries()) job.resolve(results[index]);
    } catch (error) {
      for (const job of end()) job.reject(error);
    }
  }

  /** Resolves to the results of the jobs that it has left running. */
  async #commit(lines: readonly Line[], waits: boolean, changes: Changes): Promise<unknown[]> {
    const models = [...new Set(lines.flatMap(({ row }) => row?.model ?? []))];
    const locks = models.map((model) => {
      const ids = lines.flatMap(({ row }) => (row?.model === model ? row.id : []));
      return `${model.select} where id in (${ids}) for update${waits ? '' : ' skip locked'}`;
    });
    const start = {
      first: locks.join('; '),
      lockWaitSeconds: lines.length > 1 ? SHARED_LOCK_WAIT_SECONDS : undefined,
    };
    let jobs: Job[] = [];
    let step = 'writing' as Step;
    try {
      return await this.#database.transaction(async ({ connection }, { first, committed }) => {
        step = 'writing';
        const batch = new Batch();
        for (const [index, model] of models.entries()) batch.addLocked(model, first[index] ?? []);
        for (const line of lines) {
          if (waits || !line.row || batch.find(line.row.model, line.row.id)) continue;
          line.isSetAside = true;
          putBack(line);
        }
        jobs = lines.flatMap(({ running }) => running);
        if (jobs.length === 0) throw ALL_SET_ASIDE;

        const planned = jobs.map(({ write }) => write.plan(batch));
        await batch.run(connection);
        const results = planned.map((result) => result());
        step = 'deriving';
        await batch.report(connection, changes);
        step = 'committing';
        await changes.commit(connection).then(committed);
        return results;
      }, start);
    } catch (error) {
      // A refusal is an answer, so it too waits until every instance shows what it was based on.
      const userError = step === 'writing' && jobs.length === 1 && jobs[0]?.write.explain?.(error);
      if (userError) return [{ userErrors: [userError] }];
      if (jobs.length > 1 && mayRunAgain(error, step)) {
        for (const job of jobs) job.runsAlone = true;
        for (const line of lines) putBack(line);
      }
      throw error;
    }
  }
}

function putBack(line: Line): void {
  line.waiting.unshift(...line.running.splice(0));
}

/** Whether the transaction was certainly rolled back, and some of its writes may succeed alone. */
function mayRunAgain(error: unknown, step: Step): boolean {
  return error instanceof DatabaseError ? error.code === 'BUSY' : step !== 'committing';
}

function busy(message: string): DatabaseError {
  return new DatabaseError('BUSY', message);
}
