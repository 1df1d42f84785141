/** `shopgraph/cache`. What is exported here is released, and keeps working. */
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
  PlainKey,
  ReadScope,
  Receipt,
  Strategy,
  Tier,
  TracedRead,
  WriteOptions,
} from './api.ts';
export { CacheClient } from './client.ts';
export type { ChangeLog, SqlTransaction } from './coherence/change-log.ts';
export { mysqlChangeLog, mysqlChangeLogDdl } from './coherence/mysql-log.ts';
export {
  CacheBusyError,
  CacheCommitUnknownError,
  CacheError,
  type CacheErrorCode,
  CacheUnavailableError,
  CacheUsageError,
} from './errors.ts';
export type { CacheEvents, CacheStats, CacheStatus, ClientStats } from './observe.ts';
export { createRedis } from './redis/connect.ts';
