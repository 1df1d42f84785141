/** The log's own connections. They are made by the caller's copy of `pg`, so we import none. */
import { describe, invalid } from '../../api/check.ts';
import { KEEP_ALIVE_MS, type Session, type SessionLimits } from '../sql-lane.ts';

/** A `Pool` or a `Client` of `pg`. */
export interface PostgresQueryable {
  query(sql: string): Promise<unknown>;
}

/** A `Pool` of `pg`. */
export interface PostgresPool extends PostgresQueryable {
  readonly totalCount: number;
}

interface Client extends PostgresQueryable {
  connect(): Promise<unknown>;
  end(): Promise<void>;
  on(event: 'error', listener: () => void): void;
  readonly connection?: { readonly stream: { destroy(): void } };
}

/** What a pool makes its connections from. */
interface PoolInternals {
  readonly Client: new (options: object) => Client;
  readonly options: { readonly password?: unknown; onConnect?(client: Client): unknown };
  listeners(event: 'connect'): ((client: Client) => unknown)[];
}

export function internalsOf(pool: PostgresPool): PoolInternals {
  const { Client, options } = Object(pool);
  if (typeof Client !== 'function' || !options) {
    throw invalid(`postgresChangeLog takes a Pool from pg, but got ${describe(pool)}.`);
  }
  return pool as unknown as PoolInternals;
}

/** The column `result` of the last statement's first row, parsed. Our SELECTs give JSON as text. */
export function resultOf<Result>(results: unknown): Result {
  const last = [results].flat().at(-1) as { rows: { result?: string | null }[] };
  return JSON.parse(last.rows[0]?.result ?? 'null');
}

/**
 * Each call of the session's `query` is one transaction, and gives `resultOf` it. Nothing is set for
 * longer than that, since a pooler in between may hand the server's session to someone else.
 */
export async function openSession(
  pool: PoolInternals,
  { lockWaitSeconds, timeoutMs }: SessionLimits,
  onLost: () => void,
): Promise<Session> {
  const client = new pool.Client({
    ...pool.options,
    // The pool hides it from a spread.
    password: pool.options.password,
    connectionTimeoutMillis: timeoutMs,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
    types: { getTypeParser: () => String },
  });
  client.on('error', onLost);
  const close = (): void => {
    client.end().catch(() => {});
    client.connection?.stream.destroy();
  };
  await client.connect().catch((error: unknown) => {
    close();
    throw error;
  });

  // The pool's hooks may choose the schema or the role, which must be ours too. Statements wait for
  // them, and we do not: a server that fell silent now would leave a connection that nobody can close.
  const setUp = (async () => {
    await pool.options.onConnect?.(client);
    for (const listener of pool.listeners('connect')) await listener.call(pool, client);
  })();
  let last: Promise<unknown> = setUp.catch(() => {});
  const begin = `SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    SET LOCAL lock_timeout = '${lockWaitSeconds}s'; SET LOCAL statement_timeout = ${timeoutMs}`;

  return {
    close,
    query(sql): Promise<unknown> {
      const results = last.then(() => setUp).then(() => client.query(`${begin}; ${sql}`));
      last = results.catch(() => {});
      return results.then(resultOf, (error: Error & { severity?: string; code?: string }) => {
        const fatal = !error.severity || /^(?:08|57P)/.test(error.code ?? '');
        throw Object.assign(error, { fatal });
      });
    },
  };
}
