import { type ConnectionOptions, createConnection } from 'mysql2/promise';
import { DatabaseError } from '../connections/error.ts';
import { forceClose } from '../connections/mysql.ts';
import { connectionOptions, type DatabaseSettings, replicaOptions } from './connection-options.ts';
import { cannotConnect, classify } from './errors.ts';
import { type PoolStats, SessionPool, type SessionPoolLimits } from './pool.ts';
import { type Proof, readProven } from './proof.ts';
import { Replica, type ReplicaStats } from './replica.ts';
import { configure, createSession, type Db, type Session } from './session.ts';
import { inTransaction, type Start, type Transaction } from './transaction.ts';

/** The server stops a read that runs for longer. */
export const READ_LIMIT_MS = 2_000;

const READS: SessionPoolLimits = {
  connections: 12,
  queueLength: 500,
  queueMs: 2_000,
  // The cache bounds how many loads run, so a wait this long means that MySQL is not answering.
  queueTimeoutCode: 'UNAVAILABLE',
  silenceMs: READ_LIMIT_MS + 500,
  idleMs: 60_000,
  statementMs: READ_LIMIT_MS,
  lockWaitSeconds: 2,
};

/** Writes take turns on the log's clock row, so more connections would only wait there. */
const WRITES: SessionPoolLimits = {
  connections: 6,
  queueLength: 500,
  queueMs: 2_000,
  queueTimeoutCode: 'BUSY',
  // Enough for two lock waits in one round trip, each of which may overrun by a second.
  silenceMs: 6_500,
  idleMs: 60_000,
  statementMs: 0,
  lockWaitSeconds: 2,
};
const WRITE_STALL_SECONDS = 3;

export interface DatabaseStats {
  readonly read: PoolStats;
  readonly write: PoolStats;
  readonly replica?: ReplicaStats;
}

/** MySQL, through two pools, so that writes that wait for locks cannot starve the cache's loads. */
export class Database {
  /** For those who open connections of their own, as `mysqlChangeLog` does. */
  readonly connectionOptions: ConnectionOptions;
  readonly replica: Replica | undefined;

  readonly #reads: SessionPool;
  readonly #writes: SessionPool;

  constructor(settings: DatabaseSettings) {
    this.connectionOptions = connectionOptions(settings);
    const replica = replicaOptions(settings);
    this.replica = replica && new Replica(replica, READS);
    this.#reads = new SessionPool(this.connectionOptions, READS);
    this.#writes = new SessionPool(this.connectionOptions, WRITES);
  }

  /** Runs SELECTs in autocommit. Fails with a `DatabaseError` rather than wait for long. */
  read<T>(query: (db: Db) => Promise<T>): Promise<T> {
    return this.#reads.use(({ db }) => query(db));
  }

  /**
   * A `read` whose result will be cached. The replica answers if `proof` accepts it, and otherwise
   * the primary, on a new connection if need be. If that is not accepted either: `UnprovenError`.
   */
  async load<T>(proof: Proof, query: (db: Db) => Promise<T>, { scans = false } = {}): Promise<T> {
    const answer = this.replica && (await this.replica.load(proof, query, scans));
    return answer ? answer.result : this.#reads.use((session) => readProven(session, proof, query));
  }

  /** A SELECT for housekeeping, which loads nothing into a cache and is not counted as a read. */
  inspect(statement: string): Promise<unknown> {
    return this.#reads.use(({ connection }) => connection.query(statement));
  }

  /**
   * A short transaction, retried after a deadlock. It is rolled back unless `work` commits it.
   */
  transaction<T>(
    work: (session: Session, transaction: Transaction) => Promise<T>,
    { first, lockWaitSeconds = WRITES.lockWaitSeconds }: Start = {},
  ): Promise<T> {
    let begun = false;
    const run = (session: Session) => (transaction: Transaction) => {
      begun = true;
      return work(session, transaction);
    };
    return this.#writes.use(
      (session) =>
        inTransaction(session, WRITE_STALL_SECONDS, run(session), { first, lockWaitSeconds }),
      () => !begun,
    );
  }

  /**
   * For long jobs: a connection outside the pools, in autocommit, whose statements have no time
   * limit. It is closed when `work` ends or `signal` aborts, which rolls back what is uncommitted.
   */
  async session<T>(work: (session: Session) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const connection = await createConnection(this.connectionOptions).catch(cannotConnect);
    // If the connection is lost between two statements, the next statement reports it.
    connection.on('error', () => {});
    const abort = (): void => forceClose(connection);
    signal?.addEventListener('abort', abort);
    try {
      signal?.throwIfAborted();
      const session = createSession(connection, () => {});
      await configure(session, { lockWaitSeconds: 50, statementMs: 0 });
      const result = await work(session);
      await connection.end().catch(() => {});
      return result;
    } catch (thrown) {
      const error = classify(thrown);
      // An abort closes the connection, so report the abort and not the lost connection.
      if (error instanceof DatabaseError) signal?.throwIfAborted();
      throw error;
    } finally {
      signal?.removeEventListener('abort', abort);
      forceClose(connection);
    }
  }

  /** For when the address may lead to another server than the open connections do. */
  replaceConnections(): void {
    this.#reads.replaceConnections();
    this.#writes.replaceConnections();
    this.replica?.replaceConnections();
  }

  stats(): DatabaseStats {
    const primary = { read: this.#reads.stats(), write: this.#writes.stats() };
    return this.replica ? { ...primary, replica: this.replica.stats() } : primary;
  }

  async close(): Promise<void> {
    await Promise.all([this.#reads.close(), this.#writes.close(), this.replica?.close()]);
  }
}

/** Checks the settings, and connects when it is first used. */
export function openDatabase(settings: DatabaseSettings): Database {
  return new Database(settings);
}
