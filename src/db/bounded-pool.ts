/**
 * A pool on which nothing waits for ever. The driver's own has no limit on the wait for a
 * connection, and its statement timeout leaves the connection busy.
 */
import { type ConnectionOptions, createPool, type Pool, type PoolConnection } from 'mysql2/promise';
import pLimit, { type LimitFunction } from 'p-limit';
import { cannotConnect, classify, DatabaseError, type DatabaseErrorCode } from './errors.ts';
import { configure, createSession, type Session, type SessionLimits } from './session.ts';
import { forceClose, socketOf } from './socket.ts';

export interface PoolLimits extends SessionLimits {
  readonly connections: number;
  /** How many callers may wait for a connection. More get `BUSY`. */
  readonly queueLength: number;
  readonly queueMs: number;
  /** What a caller gets after `queueMs`. */
  readonly queueTimeoutCode: DatabaseErrorCode;
  /** How long a caller may keep a connection before it is assumed dead, and closed. */
  readonly workMs: number;
}

export interface PoolStats {
  readonly inUse: number;
  readonly limit: number;
  /** Statements sent through Drizzle so far. */
  readonly queries: number;
}

const CLOSE_GRACE_MS = 1_000;

export class BoundedPool {
  readonly pool: Pool;
  readonly #limits: PoolLimits;
  readonly #slots: LimitFunction;
  /** Keyed by the driver's inner connection, since the pool makes a new wrapper for each use. */
  readonly #sessions = new Map<object, Session>();
  #queries = 0;

  constructor(options: ConnectionOptions, limits: PoolLimits) {
    this.pool = createPool({ ...options, connectionLimit: limits.connections });
    this.#limits = limits;
    this.#slots = pLimit(limits.connections);
  }

  /** Gives a connection to `work`, which must leave no transaction open on it. */
  use<T>(work: (session: Session) => Promise<T>): Promise<T> {
    const { queueLength, queueMs, queueTimeoutCode } = this.#limits;
    if (this.#slots.pendingCount >= queueLength) {
      return Promise.reject(
        new DatabaseError('BUSY', 'Too many statements are waiting for MySQL.'),
      );
    }
    return new Promise((resolve, reject) => {
      let abandoned = false;
      const timer = setTimeout(() => {
        abandoned = true;
        reject(new DatabaseError(queueTimeoutCode, `No connection came free in ${queueMs} ms.`));
      }, queueMs);
      void this.#slots(async () => {
        clearTimeout(timer);
        if (!abandoned) await this.#run(work).then(resolve, reject);
      });
    });
  }

  stats(): PoolStats {
    const limit = this.#limits.connections;
    return { inUse: this.#slots.activeCount, limit, queries: this.#queries };
  }

  /** Closes the connections cleanly, or by force if the server has not answered within a second. */
  async close(): Promise<void> {
    const closeAll = (): void => {
      for (const { connection } of this.#sessions.values()) forceClose(connection);
    };
    const timer = setTimeout(closeAll, CLOSE_GRACE_MS);
    await this.pool.end().catch(() => {});
    clearTimeout(timer);
    closeAll();
  }

  async #run<T>(work: (session: Session) => Promise<T>): Promise<T> {
    const { workMs } = this.#limits;
    const startedAt = performance.now();
    const connection = await this.pool.getConnection().catch((error: unknown) => {
      throw cannotConnect(error);
    });
    const timer = setTimeout(
      () => forceClose(connection, `No answer in ${workMs} ms.`),
      startedAt + workMs - performance.now(),
    );
    try {
      return await work(
        this.#sessions.get(connection.connection) ?? (await this.#setUp(connection)),
      );
    } catch (thrown) {
      const error = classify(thrown);
      // The connection may still be open, but to a server that is no longer the primary.
      if (error instanceof DatabaseError && error.code === 'UNAVAILABLE') forceClose(connection);
      throw error;
    } finally {
      clearTimeout(timer);
      connection.release();
    }
  }

  async #setUp(connection: PoolConnection): Promise<Session> {
    const session = createSession(connection, () => this.#queries++);
    await configure(session, this.#limits);
    this.#sessions.set(connection.connection, session);
    socketOf(connection).once('close', () => this.#sessions.delete(connection.connection));
    return session;
  }
}
