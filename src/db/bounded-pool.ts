/**
 * A pool on which nothing waits for ever. The driver's own has no limit on the wait for a
 * connection, fails a caller whose new connection is refused, and hands out dead ones.
 */
import type { ConnectionOptions } from 'mysql2/promise';
import { BoundedQueue, type QueueLimits } from './bounded-queue.ts';
import { type ConnectionLimits, Connections } from './connections.ts';
import { classify, isTooManyConnections, isUnavailable } from './errors.ts';
import type { Session } from './session.ts';

export interface PoolLimits extends QueueLimits, ConnectionLimits {
  readonly connections: number;
}

export interface PoolStats {
  readonly inUse: number;
  readonly limit: number;
  /** Statements sent through Drizzle so far. */
  readonly queries: number;
}

const CLOSE_GRACE_MS = 1_000;
/** How long the pool makes do with the connections that it has, after MySQL has refused one more. */
const SHRUNK_MS = 1_000;

export class BoundedPool {
  readonly #limit: number;
  readonly #queue: BoundedQueue;
  readonly #connections: Connections;
  #regrow: NodeJS.Timeout | undefined;

  constructor(options: ConnectionOptions, limits: PoolLimits) {
    this.#limit = limits.connections;
    this.#queue = new BoundedQueue('a connection', limits.connections, limits);
    this.#connections = new Connections(options, limits);
  }

  /**
   * Gives a connection to `work`, which must leave no transaction open on it. If one that has been
   * used before turns out to be lost, and `mayRepeat` agrees, `work` runs once more on a new one.
   */
  async use<T>(
    work: (session: Session) => Promise<T>,
    mayRepeat = (): boolean => true,
  ): Promise<T> {
    const queuedAt = performance.now();
    for (;;) {
      try {
        return await this.#queue.run(() => this.#attempt(work, mayRepeat), queuedAt);
      } catch (error) {
        if (!isTooManyConnections(error) || this.#connections.size === 0) throw error;
      }
    }
  }

  /** Makes sure that no connection which is open now is handed out again. */
  replaceConnections(): void {
    this.#connections.replaceAll();
  }

  stats(): PoolStats {
    const { queries } = this.#connections;
    return { inUse: this.#queue.slots.activeCount, limit: this.#limit, queries };
  }

  /** Closes the connections cleanly, or by force if the server has not answered within a second. */
  close(): Promise<void> {
    return this.#connections.close(CLOSE_GRACE_MS);
  }

  async #attempt<T>(work: (session: Session) => Promise<T>, mayRepeat: () => boolean): Promise<T> {
    const reused = await this.#connections.reuse();
    if (reused) {
      try {
        return await this.#lend(reused, work);
      } catch (error) {
        if (!isUnavailable(error) || !mayRepeat()) throw error;
      }
    }
    return this.#lend(await this.#connect(), work);
  }

  async #lend<T>(session: Session, work: (session: Session) => Promise<T>): Promise<T> {
    try {
      return await work(session);
    } catch (thrown) {
      const error = classify(thrown);
      // The connection may still be open, but to a server that is no longer the primary.
      if (isUnavailable(error)) this.#connections.discard(session);
      throw error;
    } finally {
      this.#connections.release(session);
    }
  }

  async #connect(): Promise<Session> {
    try {
      return await this.#connections.connect();
    } catch (error) {
      if (isTooManyConnections(error)) this.#shrink();
      throw error;
    }
  }

  #shrink(): void {
    const { slots } = this.#queue;
    slots.concurrency = Math.max(this.#connections.size, 1);
    clearTimeout(this.#regrow);
    this.#regrow = setTimeout(() => {
      slots.concurrency = this.#limit;
    }, SHRUNK_MS).unref();
  }
}
