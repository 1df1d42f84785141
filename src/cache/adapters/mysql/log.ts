import type { ConnectionOptions, Pool } from 'mysql2/promise';
import type { ChangeLog } from '../../ports.ts';
import { type LogOptions, SqlLog } from '../sql/log.ts';
import { mysqlDialect } from './dialect.ts';
import { mysqlDriver } from './driver.ts';

/** The statements that create the tables of `mysqlChangeLog`. They can be run more than once. */
export const mysqlChangeLogDdl: readonly string[] = Object.freeze([
  `CREATE TABLE IF NOT EXISTS cache_clock (
  id TINYINT UNSIGNED NOT NULL PRIMARY KEY,
  log_id CHAR(16) NOT NULL,
  seq BIGINT UNSIGNED NOT NULL,
  nonce CHAR(16) NOT NULL,
  previous_nonce CHAR(16) NOT NULL
) ENGINE = InnoDB`,
  `CREATE TABLE IF NOT EXISTS cache_log (
  seq BIGINT UNSIGNED NOT NULL PRIMARY KEY,
  log_id CHAR(16) NOT NULL,
  nonce CHAR(16) NOT NULL,
  previous_nonce CHAR(16) NOT NULL,
  names MEDIUMTEXT NOT NULL,
  created_at DATETIME(6) NOT NULL
) ENGINE = InnoDB`,
  `CREATE TABLE IF NOT EXISTS cache_members (
  id CHAR(16) NOT NULL PRIMARY KEY,
  label VARCHAR(255) NOT NULL,
  log_id CHAR(16) NOT NULL,
  cursor_seq BIGINT UNSIGNED NOT NULL,
  expires_at DATETIME(6) NOT NULL,
  port INT
) ENGINE = InnoDB`,
]);

/**
 * Logs changes in MySQL or MariaDB, inside the transactions that make them.
 *
 * @param pool The pool that those transactions come from, or else the options of their connections.
 * The log opens four connections of its own with the same address. When the database has moved to
 * another server, it replaces the pool's connections.
 */
export function mysqlChangeLog(pool: Pool | ConnectionOptions, options?: LogOptions): ChangeLog {
  return new SqlLog(mysqlDialect(), mysqlDriver(pool), options);
}
