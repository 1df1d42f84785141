/** The log on mysql2. */
import type { Connection, ConnectionOptions, Pool } from 'mysql2/promise';
import { pooledMysql, retireConnections } from '../../../connections/mysql.ts';
import { KEEP_ALIVE_MS } from '../../../connections/pool.ts';
import { describe, invalid } from '../../api/check.ts';
import { runnerOf } from '../sql/caller.ts';
import type { SqlSession } from '../sql/connection.ts';
import type { Driver, RunSql } from '../sql/dialect.ts';

/** The settings that say where a server is and how to sign in, and none that shape results. */
const ADDRESS_OPTIONS = [
  'uri',
  'host',
  'port',
  'socketPath',
  'localAddress',
  'stream',
  'ssl',
  'user',
  'password',
  'password2',
  'password3',
  'passwordSha1',
  'authPlugins',
  'enableCleartextPlugin',
  'allowPublicKeyRetrieval',
  'serverPublicKey',
  'database',
];

/** The core of a pool, which has no public way to give its options. */
interface PoolCore {
  readonly config: { readonly connectionConfig: ConnectionOptions };
}

export function mysqlDriver(source: Pool | ConnectionOptions): Driver {
  const pool: PoolCore | undefined = Object(source).pool;
  const options = pool?.config?.connectionConfig ?? (source as ConnectionOptions);
  if (!pool?.config && !Object(source).database && !Object(source).uri) {
    throw invalid(
      `mysqlChangeLog takes a pool from mysql2/promise, or its options, but got ${describe(source)}.`,
    );
  }
  return {
    connect: (lockWaitSeconds, timeoutMs) => connect(options, lockWaitSeconds, timeoutMs),
    batchRunner(transaction): RunSql | undefined {
      // A connection of mysql2 has its own options. Drizzle is on the pool that we were given.
      const { config, session } = Object(transaction);
      if (!(session ? options : config)?.multipleStatements) return undefined;
      const run = runnerOf(transaction);
      return async (sql) => lastRows((await run(sql)) as [unknown, unknown]);
    },
    retirePool: () => pool && retireConnections(source as Pool),
  };
}

/** The rows of the last SELECT, as plain objects whatever the connection's options. */
export async function query<Row>(mysql: Pool | Connection, sql: string): Promise<Row[]> {
  const plain = { sql, rowsAsArray: false, nestTables: false, typeCast: true };
  return lastRows(await mysql.query(plain)) as Row[];
}

/** For several statements mysql2 gives a list of results, and a list of their fields. */
function lastRows([result, fields]: [unknown, unknown]): unknown[] {
  const isList = Array.isArray(fields) && (fields[0] === undefined || Array.isArray(fields[0]));
  return (isList ? (result as unknown[]) : [result]).findLast(Array.isArray) ?? [];
}

async function connect(
  options: ConnectionOptions,
  lockWaitSeconds: number,
  timeoutMs: number,
): Promise<SqlSession> {
  // Imported here, so that those who do not use MySQL need no driver for it.
  const { createConnection } = await import('mysql2/promise');
  const connection = await createConnection({
    ...Object.fromEntries(
      Object.entries(options).filter(([name]) => ADDRESS_OPTIONS.includes(name)),
    ),
    multipleStatements: true,
    connectTimeout: timeoutMs,
    enableKeepAlive: true,
    keepAliveInitialDelay: KEEP_ALIVE_MS,
    trace: false,
  });
  const setUp = `SET SESSION autocommit = 1, lock_wait_timeout = ${lockWaitSeconds},
    innodb_lock_wait_timeout = ${lockWaitSeconds}; SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ`;
  return {
    ...pooledMysql(connection, () => connection.query(setUp)),
    query: (sql) => query(connection, sql),
  };
}
