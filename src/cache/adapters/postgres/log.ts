import type { ChangeLog } from '../../ports.ts';
import { type LogOptions, SqlLog } from '../sql/log.ts';
import { postgresDialect } from './dialect.ts';
import { type PostgresPool, postgresDriver } from './driver.ts';

/** The statements that create the tables of `postgresChangeLog`. They can be run more than once. */
export const postgresChangeLogDdl: readonly string[] = Object.freeze([
  `CREATE TABLE IF NOT EXISTS cache_clock (
  id smallint PRIMARY KEY,
  log_id text NOT NULL,
  seq bigint NOT NULL,
  nonce text NOT NULL,
  previous_nonce text NOT NULL
)`,
  `CREATE TABLE IF NOT EXISTS cache_log (
  seq bigint PRIMARY KEY,
  log_id text NOT NULL,
  nonce text NOT NULL,
  previous_nonce text NOT NULL,
  names text NOT NULL,
  created_at timestamptz NOT NULL
)`,
  `CREATE TABLE IF NOT EXISTS cache_members (
  id text PRIMARY KEY,
  label text NOT NULL,
  log_id text NOT NULL,
  cursor_seq bigint NOT NULL,
  expires_at timestamptz NOT NULL,
  port integer
)`,
  ...postgresDialect.triggers.ddl,
]);

/**
 * Logs changes in Postgres, inside the transactions that make them.
 *
 * @param pool A `Pool` of `pg` for the database that those transactions run in. The log opens four
 * connections of its own in the same way. When the database has moved to another server, it replaces
 * the pool's connections.
 */
export function postgresChangeLog(pool: PostgresPool, options?: LogOptions): ChangeLog {
  return new SqlLog(postgresDialect, postgresDriver(pool), options);
}
