/** `shopgraph/cache`. What is exported here is released, and keeps working. */

export { installTriggers } from './adapters/install-triggers.ts';
export { mysqlChangeLog, mysqlChangeLogDdl } from './adapters/mysql/log.ts';
export {
  type MysqlTriggers,
  mysqlTriggers,
  type TriggerOptions,
} from './adapters/mysql/triggers.ts';
export { postgresChangeLog, postgresChangeLogDdl } from './adapters/postgres/log.ts';
export { type PostgresTriggers, postgresTriggers } from './adapters/postgres/triggers.ts';
export { createRedis } from './adapters/redis/connect.ts';
export type { LogOptions } from './adapters/sql/log.ts';
export type { TriggerTable, TriggerTables } from './adapters/tables/declaration.ts';
export type { TriggerStatus } from './adapters/tables/install.ts';
export {
  CacheBusyError,
  CacheCommitUnknownError,
  CacheError,
  type CacheErrorCode,
  CacheUnavailableError,
  CacheUsageError,
} from './api/errors.ts';
export type {
  BloomOptions,
  Cache,
  CacheOptions,
  Changes,
  Codec,
  ConnectOptions,
  GetOrSetOptions,
  InspectedCopy,
  Inspection,
  InvalidateTarget,
  LoadContext,
  PlainKey,
  Proof,
  ReadScope,
  Receipt,
  Strategy,
  Tier,
  TracedRead,
  UsedPart,
  WatchOptions,
  WriteOptions,
} from './api/types.ts';
export { apolloResponseCache, type ResponseCacheOptions } from './client/apollo.ts';
export { CacheClient } from './client/client.ts';
export type { CacheEvents, CacheStats, CacheStatus, ClientStats } from './observe/stats.ts';
export {
  type CachePool,
  type CachePoolOptions,
  cachePool,
  type Explanation,
} from './pool/cache-pool.ts';
export type { ShapeStats } from './pool/queries.ts';
export type { ChangeLog, SqlTransaction } from './ports.ts';
export type {
  Change,
  Condition,
  Dependency,
  Row,
  RowChange,
  Schemas,
  TableSchema,
  Window,
} from './rows/types.ts';
