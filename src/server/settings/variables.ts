/** Every environment variable, with its default. A test compares docs/settings.md with it. */
import { z } from 'zod';
import {
  certificateFile,
  integer,
  keyServerUrl,
  matching,
  mysqlUrl,
  oneOf,
  onOff,
  origins,
  proxies,
  rate,
  redisUrl,
  tokens,
  workers,
} from './values.ts';

const MIB = 1024 * 1024;
/** Node fires a longer timer at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export const databaseVariables = z.object({
  DATABASE_URL: mysqlUrl,
  DATABASE_SSL: oneOf('off', 'required', 'verify').optional(),
  DATABASE_CA_FILE: certificateFile.optional(),
});

export const variables = databaseVariables.extend({
  DATABASE_REPLICA_URL: mysqlUrl.optional(),
  REDIS_URL: redisUrl,
  REDIS_CA_FILE: certificateFile.optional(),

  HOST: matching(/^[\w.:%-]+$/, 'an IP address or a host name').prefault('127.0.0.1'),
  PORT: integer(0, 65_535).prefault('4000'),
  WORKERS: workers.prefault('1'),
  LOG_LEVEL: oneOf('trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent').prefault('info'),
  CORS_ORIGINS: origins.prefault('*'),
  COMPRESSION: onOff.prefault('on'),
  INTROSPECTION: onOff.prefault('on'),
  FEDERATION: onOff.prefault('off'),
  SHUTDOWN_DELAY_MS: integer(0, MAX_TIMER_MS).prefault('0'),

  ADMIN_TOKEN: tokens.optional(),
  METRICS_TOKEN: tokens.optional(),
  JWKS_URL: keyServerUrl.optional(),
  JWT_ISSUER: z.string().optional(),
  JWT_AUDIENCE: z.string().optional(),

  CACHE_STRATEGY: oneOf('auto', 'pass-through', 'mutex', 'logical', 'pinned').prefault('auto'),
  // Braces would choose the slot of every key in a Redis Cluster.
  CACHE_PREFIX: matching(/^[^\s{}]+$/, 'text without spaces or braces').prefault('cache:'),
  CACHE_TTL_MS: integer(1).prefault('1800000'),
  CACHE_JITTER_MS: integer(0).optional(),
  CACHE_NULL_TTL_MS: integer(0).prefault('120000'),
  CACHE_SLIDING: onOff.prefault('off'),
  CACHE_LRU_MAX_BYTES: integer(1024).prefault(`${128 * MIB}`),
  RESPONSE_MEMO: onOff.prefault('on'),
  RESPONSE_MEMO_MAX_BYTES: integer(1).prefault(`${16 * MIB}`),

  MAX_BODY_BYTES: integer(1).prefault(`${100 * 1024}`),
  MAX_TOKENS: integer(1).prefault('3000'),
  MAX_DEPTH: integer(1, 500).prefault('30'),
  MAX_ALIASES: integer(0).prefault('100'),
  MAX_FIELDS: integer(1).prefault('2000'),
  MAX_MERGE_COST: integer(0).prefault('20000'),
  MAX_COST: integer(1).prefault('50000'),
  REQUEST_TIMEOUT_MS: integer(1, MAX_TIMER_MS).prefault('10000'),
  RATE_LIMIT: rate.prefault('off'),
  TRUST_PROXY: proxies.prefault('off'),

  MAX_SUBSCRIPTIONS: integer(0).prefault('20000'),
  MAX_SUBSCRIPTIONS_PER_CONNECTION: integer(1).prefault('100'),
  MAX_SUBSCRIPTION_BYTES: integer(1).prefault(`${256 * MIB}`),
  SUBSCRIPTION_PING_MS: integer(1, MAX_TIMER_MS).prefault('15000'),
});
