export { DatabaseError } from '../connections/error.ts';
export { retireConnections } from '../connections/mysql.ts';
export { maxLengthOf } from './columns.ts';
export type { DatabaseSettings } from './connection-options.ts';
export { type Database, type DatabaseStats, openDatabase, READ_LIMIT_MS } from './database.ts';
export { classify, ERRNO, errnoOf } from './errors.ts';
export { insertStatement } from './insert-statement.ts';
export { takeLock } from './lock.ts';
export { type Migrations, migrate, pendingMigrations, requireMigrations } from './migrate.ts';
export { openPlainPool } from './plain-pool.ts';
export type { PoolStats } from './pool.ts';
export { UnprovenError } from './proof.ts';
export { type Db, OWN_CONNECTION, type Read, type Session } from './session.ts';
export { setupWarnings } from './setup-warnings.ts';
export {
  type Attribute,
  BANDS_PER_DEGREE,
  DERIVE_STATE,
  derivedShops,
  fingerprint,
  NO_PRICE_RANK,
  POPULARITY_LEVEL,
  ROWS_FINGERPRINT,
  searchTerms,
  searchWords,
  shops,
  shopTags,
  shopTypes,
  vouchers,
} from './tables.ts';
export { inTransaction, type RawRow } from './transaction.ts';
