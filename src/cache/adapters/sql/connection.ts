/** A connection of a SQL log's own, beside the caller's pool, so that neither can starve the other. */
import { Pool, type Pooled } from '../../../connections/pool.ts';
import { closedError } from '../../api/errors.ts';

export interface SqlSession extends Pooled {
  /** The rows of the last SELECT. An error is `fatal` if the connection was lost. */
  query<Row>(sql: string): Promise<Row[]>;
}

export type Connect = (lockWaitSeconds: number, timeoutMs: number) => Promise<SqlSession>;

/** It connects when it is needed, and again after any failure. Statements run in the order of the calls. */
export class SqlConnection {
  readonly #connect: Connect;
  readonly #lockWaitSeconds: number;
  #pool: Pool<SqlSession> | undefined;

  constructor(connect: Connect, lockWaitSeconds: number) {
    this.#connect = connect;
    this.#lockWaitSeconds = lockWaitSeconds;
  }

  query<Row>(sql: string): Promise<Row[]> {
    return this.#run(sql, () => false);
  }

  /** For a statement that writes nothing: if a connection that was open is lost, asks again. */
  select<Row>(sql: string): Promise<Row[]> {
    return this.#run(sql, (error) => Object(error).fatal === true);
  }

  /** The next statement connects afresh, and so follows the address. A running one finishes. */
  replace(): void {
    this.#pool?.replaceConnections();
  }

  open(): void {
    // The server gives up on a lock before we do, so that we leave no blocked sessions behind.
    const timeoutMs = this.#lockWaitSeconds * 1_000 + 2_000;
    this.#pool ??= new Pool(
      // After any failure a session may be inside a transaction that holds the clock row.
      { connect: () => this.#connect(this.#lockWaitSeconds, timeoutMs), isBroken: () => true },
      {
        connections: 1,
        queueLength: Number.POSITIVE_INFINITY,
        queueMs: timeoutMs,
        queueTimeoutCode: 'UNAVAILABLE',
        silenceMs: timeoutMs,
        idleMs: timeoutMs,
      },
    );
  }

  close(): void {
    void this.#pool?.close();
    this.#pool = undefined;
  }

  async #run<Row>(sql: string, mayRepeat: (error: unknown) => boolean): Promise<Row[]> {
    if (!this.#pool) throw closedError();
    return await this.#pool.use((session) => session.query<Row>(sql), mayRepeat);
  }
}
