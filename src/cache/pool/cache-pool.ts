/** A pool of mysql2 or pg that answers SELECTs from the cache, and works out what each depends on. */
import { checkOptions, describe, invalid, rule } from '../api/check.ts';
import { CACHE_RULES, CONNECT_RULES } from '../api/options.ts';
import type { ConnectOptions, Inspection, ReadScope } from '../api/types.ts';
import { CacheClient } from '../client/client.ts';
import type { Dependency } from '../rows/types.ts';
import type { Driver, Settings } from './driver.ts';
import { isMysqlPool, mysqlPoolDriver } from './mysql.ts';
import { isPostgresPool, postgresPoolDriver } from './postgres.ts';
import { Queries, type ResultOptions, type ShapeStats } from './queries.ts';
import { Session } from './session.ts';
import { loadParser } from './sql/tree.ts';

/** The options of `CacheClient.connect`, or as `cache` a client that has a log in the same database. */
export type CachePoolOptions = ResultOptions &
  (Omit<ConnectOptions, 'log'> | { cache: CacheClient });

export type Explanation =
  | { readonly cached: true; readonly dependencies: readonly Dependency[] }
  | { readonly cached: false; readonly reason: string };

export interface CachePoolMembers {
  /** Ending the pool closes it, unless it was given as an option. */
  readonly cache: CacheClient;
  /** Whether a statement would be cached, and what it would depend on. It is not run. */
  explain(sql: string, values?: unknown): Promise<Explanation>;
  /** This instance's busiest shapes of query. Default: 20 of them. */
  stats(most?: number): ShapeStats[];
  /** What each tier holds under a key that a trace has shown lately. Undefined for any other. */
  inspect(name: string): Promise<Inspection<unknown>> | undefined;
  /** The same pool, whose queries count in the scope. */
  withScope(scope: ReadScope): this;
  /** Caches the queries of a connection to the same database that another pool has made. */
  attach(connection: object): void;
}

export type CachePool<Pool> = Pool & CachePoolMembers;

/** A connection has one, however many caching pools share it. */
const sessions = new WeakMap<object, Session>();

/**
 * Gives a pool with the same interface, whose queries give what the pool's own would. A write through
 * it shows on every instance once it resolves, and anyone else's within a second. The pool that it
 * was given stays uncached. Call `installTriggers` first.
 */
export async function cachePool<Pool extends object>(
  pool: Pool,
  options: CachePoolOptions,
): Promise<CachePool<Pool>> {
  const driver = driverOf(pool);
  const {
    cache: given,
    ttlMs,
    maxValueBytes,
    loadConcurrency,
    ...connectOptions
  } = checkPoolOptions(options);
  const sessionOf = (connection: object): Session => {
    if (!sessions.has(connection)) {
      driver.instrument(connection, (instrumented) => {
        const session = new Session(instrumented);
        sessions.set(connection, session);
        return session;
      });
    }
    return sessions.get(connection) as Session;
  };
  const readSettings = (tables: string[]): Promise<Settings> =>
    driver.borrow(async (connection) => sessionOf(connection).connection.readSettings(tables));

  const [parse, home] = await Promise.all([loadParser(), readSettings([])]);
  const cache =
    given ?? (await CacheClient.connect({ ...connectOptions, log: driver.changeLog() }));
  const queries = new Queries(cache, driver.dialect, parse, home, {
    ttlMs,
    maxValueBytes,
    loadConcurrency,
  });

  async function explain(sql: string, values?: unknown): Promise<Explanation> {
    if (typeof sql !== 'string') {
      throw invalid(`explain takes the text of a statement, but got ${describe(sql)}.`);
    }
    const query = queries.read(driver.format(sql, values));
    const reason =
      query.refusal ?? queries.refusalIn(await readSettings([...query.plan.tables]), query);
    return reason
      ? { cached: false, reason }
      : { cached: true, dependencies: queries.dependenciesOf(query) };
  }

  function wrap(scope?: ReadScope): CachePool<Pool> {
    const lend = (connection: object): void => sessionOf(connection).lend(queries, scope);
    const members = {
      cache,
      explain,
      stats: (most = 20) => queries.stats(most),
      inspect(name: string): Promise<Inspection<unknown>> | undefined {
        const query = queries.traced.get(name);
        return query && queries.results.inspect(query);
      },
      withScope: wrap,
      attach: lend,
    };
    const close = async (): Promise<void> => (given ? undefined : cache.close());
    return driver.wrap(members, { lend, close }) as CachePool<Pool>;
  }
  return wrap();
}

function driverOf(pool: unknown): Driver {
  if (isMysqlPool(Object(pool))) return mysqlPoolDriver(pool as object);
  if (isPostgresPool(Object(pool))) return postgresPoolDriver(pool as object);
  throw invalid(`cachePool takes a pool from mysql2 or pg, but got ${describe(pool)}.`);
}

function checkPoolOptions(
  options: CachePoolOptions,
): ResultOptions & ConnectOptions & { cache?: CacheClient } {
  const { log: _, ...connectRules } = CONNECT_RULES;
  const { ttlMs, maxValueBytes, loadConcurrency } = CACHE_RULES;
  const clientRules = Object(options).cache
    ? { cache: rule('a CacheClient', (value) => value instanceof CacheClient) }
    : connectRules;
  checkOptions<object>('cachePool', options, {
    ...clientRules,
    ttlMs,
    maxValueBytes,
    loadConcurrency,
  });
  return Object(options);
}
