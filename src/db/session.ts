/** One connection, with the settings that the code relies on whatever the server's defaults are. */
import { drizzle, type MySql2Database } from 'drizzle-orm/mysql2';
import type { Connection } from 'mysql2/promise';

export type Db = MySql2Database;

/** Lends a connection to `query`, which only reads, and may be called again with another. */
export type Read = <T>(query: (db: Db) => Promise<T>) => Promise<T>;

/** Drizzle and the driver, on the same connection. */
export interface Session {
  readonly db: Db;
  readonly connection: Connection;
  /** Like `db`, but its statements go through `client`, which stands in for the connection. */
  dbOver(client: Connection): Db;
}

export interface SessionLimits {
  /** How long a statement waits for a row or a table. */
  readonly lockWaitSeconds: number;
  /** How long a SELECT may run; 0 for no limit. */
  readonly statementMs: number;
}

/** How long the server keeps a connection that is idle outside a transaction. */
export const IDLE_SECONDS = 8 * 60 * 60;

/** Triggers skip a connection that has set this variable: our writes name their changes themselves. */
export const OWN_CONNECTION = 'shopgraph_connection';

export function createSession(connection: Connection, onQuery: () => void): Session {
  const dbOver = (client: Connection): Db => drizzle({ client, logger: { logQuery: onQuery } });
  return { db: dbOver(connection), connection, dbOver };
}

/**
 * - Autocommit: a load inside a transaction could read a snapshot older than its stamp.
 * - READ COMMITTED: a write sees what others committed while it waited, and locks no gaps.
 * - The SQL mode: a value that does not fit is refused, and backslashes escape.
 * - MariaDB would turn a long IN list into a subquery, which cannot use a range of two columns.
 *
 * MySQL and MariaDB each run only the versioned comment that is meant for them.
 */
export function sessionSettings({ lockWaitSeconds, statementMs }: SessionLimits): string {
  return `SESSION autocommit = 1, time_zone = '+00:00', wait_timeout = ${IDLE_SECONDS},
      sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION',
      innodb_lock_wait_timeout = ${lockWaitSeconds}, lock_wait_timeout = ${lockWaitSeconds}
      /*!80003 , transaction_isolation = 'READ-COMMITTED', max_execution_time = ${statementMs} */
      /*M! , tx_isolation = 'READ-COMMITTED', max_statement_time = ${statementMs / 1000},
        in_predicate_conversion_threshold = 0 */`;
}

export async function configure({ connection }: Session, limits: SessionLimits): Promise<void> {
  await connection.query(`SET @${OWN_CONNECTION} = 1, ${sessionSettings(limits)}`);
}
