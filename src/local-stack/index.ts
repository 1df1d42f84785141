/** Private MySQL and Redis servers on loopback, for `dev`, the drills, tests and benchmarks. */
export { findOrInstall } from './install.ts';
export {
  type LocalMysql,
  type MysqlOptions,
  pingMysql,
  ROOMY_BUFFER_POOL_MIB,
  startMysql,
} from './mysql.ts';
export { freePort } from './ports.ts';
export type { Program } from './programs.ts';
export { type LocalRedis, type RedisOptions, startRedis } from './redis.ts';
export { allStarted, type LocalServer, randomSecret, type TlsFiles } from './server.ts';
export { waitUntil } from './wait-until.ts';
