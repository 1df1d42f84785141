/** The log on pg. Its connections are made by the caller's copy of `pg`, so we import none. */
import type { Duplex } from 'node:stream';
import { KEEP_ALIVE_MS } from '../../../connections/pool.ts';
import { describe, invalid } from '../../api/check.ts';
import type { SqlSession } from '../sql/connection.ts';
import type { Driver } from '../sql/dialect.ts';

/** A `Pool` or a `Client` of `pg`. */
export interface PostgresQueryable {
  query(sql: string): Promise<unknown>;
}

/** A `Pool` of `pg`. */
export interface PostgresPool extends PostgresQueryable {
  readonly totalCount: number;
}

interface Client {
  query(statement: string | { text: string; types: object }): Promise<unknown>;
  connect(): Promise<unknown>;
  end(): Promise<void>;
  on(event: 'error', listener: () => void): void;
  readonly connection: { readonly stream: Duplex };
}

/** What a pool makes its connections from, and where it keeps them. */
interface PoolCore {
  readonly Client: new (options: object) => Client;
  readonly options: { readonly password?: unknown; onConnect?(client: Client): unknown };
  listeners(event: 'connect'): ((client: Client) => unknown)[];
  readonly _clients: readonly Client[];
  readonly _idle: readonly { readonly client: Client }[];
  /** Those that it closes when they are released. */
  readonly _expired?: WeakSet<Client>;
  _remove(client: Client): void;
}

/** By the OID of a type: `bool`, the three integers, `json` and `numeric`. Others stay text. */
const PARSERS: Readonly<Record<number, (text: string) => unknown>> = {
  16: (text) => text === 't',
  20: Number,
  21: Number,
  23: Number,
  114: JSON.parse,
  1700: Number,
};
const TYPES = { getTypeParser: (oid: number) => PARSERS[oid] ?? String };

export function postgresDriver(given: PostgresPool): Driver {
  const pool: PoolCore = Object(given);
  if (typeof pool.Client !== 'function' || !pool.options) {
    throw invalid(`postgresChangeLog takes a Pool from pg, but got ${describe(given)}.`);
  }
  return {
    connect: (lockWaitSeconds, timeoutMs) => connect(pool, lockWaitSeconds, timeoutMs),
    // An ORM may refuse several statements, or drop their results.
    batchRunner: (transaction) =>
      transaction instanceof pool.Client ? (sql) => query(transaction, sql) : undefined,
    retirePool(): void {
      for (const client of pool._clients) pool._expired?.add(client);
      for (const { client } of [...pool._idle]) pool._remove(client);
    },
  };
}

/** Runs the statements as one transaction. Gives the rows of the last SELECT, whatever the client's parsers. */
export async function query<Row>(postgres: PostgresQueryable, text: string): Promise<Row[]> {
  const answer = await (postgres as Client).query({ text, types: TYPES });
  const results = [answer].flat() as { fields: unknown[]; rows: Row[] }[];
  return results.findLast(({ fields }) => fields.length > 0)?.rows ?? [];
}

/** Nothing is set for longer than a transaction, since a pooler may hand the session to someone else. */
async function connect(
  pool: PoolCore,
  lockWaitSeconds: number,
  timeoutMs: number,
): Promise<SqlSession> {
  const client = new pool.Client({
    ...pool.options,
    // The pool hides it from a spread.
    password: pool.options.password,
    connectionTimeoutMillis: timeoutMs,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
  });
  const quit = (): void => {
    client.end().catch(() => {});
    client.connection.stream.destroy();
  };
  client.on('error', quit);
  await client.connect().catch((error: unknown) => {
    quit();
    throw error;
  });
  const begin = `SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
    SET LOCAL lock_timeout = '${lockWaitSeconds}s'; SET LOCAL statement_timeout = ${timeoutMs}`;

  return {
    socket: client.connection.stream,
    quit,
    ping: () => client.query(';'),
    // The pool's hooks may choose the schema or the role, which must be ours too.
    async setUp(): Promise<void> {
      await pool.options.onConnect?.(client);
      for (const listener of pool.listeners('connect')) await listener.call(pool, client);
    },
    query: <Row>(sql: string) =>
      query<Row>(client, `${begin}; ${sql}`).catch(
        (error: Error & { severity?: string; code?: string }) => {
          const fatal = !error.severity || /^(?:08|57P)/.test(error.code ?? '');
          throw Object.assign(error, { fatal });
        },
      ),
  };
}
