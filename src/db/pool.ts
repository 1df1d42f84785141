/** A pool of configured sessions, whose failures are `DatabaseError`s. */
import { type ConnectionOptions, createConnection } from 'mysql2/promise';
import { pooledMysql } from '../connections/mysql.ts';
import { Pool, type Pooled, type PoolLimits } from '../connections/pool.ts';
import { cannotConnect, classify, isTooManyConnections, isUnavailable } from './errors.ts';
import { configure, createSession, type Session, type SessionLimits } from './session.ts';

export interface SessionPoolLimits extends PoolLimits, SessionLimits {}

export interface PoolStats {
  readonly inUse: number;
  readonly limit: number;
  /** Statements sent through Drizzle so far. */
  readonly queries: number;
}

export class SessionPool extends Pool<Session & Pooled> {
  readonly #counts: { readonly limit: number; queries: number };

  constructor(options: ConnectionOptions, limits: SessionPoolLimits) {
    const counts = { limit: limits.connections, queries: 0 };
    async function connect(): Promise<Session & Pooled> {
      const connection = await createConnection(options).catch(cannotConnect);
      const session = createSession(connection, () => counts.queries++);
      const setUp = (): Promise<void> => configure(session, limits).catch(cannotConnect);
      return { ...session, ...pooledMysql(connection, setUp) };
    }
    // `UNAVAILABLE` also covers an open connection to a server that is no longer the primary.
    super({ connect, isBroken: isUnavailable, isFull: isTooManyConnections }, limits);
    this.#counts = counts;
  }

  override use<T>(
    work: (session: Session & Pooled) => Promise<T>,
    mayRepeat?: (error: unknown) => boolean,
  ): Promise<T> {
    return super.use(async (session) => {
      try {
        return await work(session);
      } catch (error) {
        throw classify(error);
      }
    }, mayRepeat);
  }

  stats(): PoolStats {
    return { inUse: this.inUse, ...this.#counts };
  }
}
