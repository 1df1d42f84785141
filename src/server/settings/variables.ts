/** Every setting, with its variable and its default. A test compares docs/settings.md with it. */
import * as is from './values.ts';

const MIB = 1024 * 1024;
/** Node fires a longer timer at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

export interface Variable<T> {
  readonly name: string;
  readonly value: is.Value<T>;
  /** The default, as a user would write it. */
  readonly fallback?: string | undefined;
  readonly isOptional?: boolean;
}

/** Without a default, it must be set. */
function variable<T>(name: string, value: is.Value<T>, fallback?: string | number): Variable<T> {
  return { name, value, fallback: fallback?.toString() };
}

function optional<T>(name: string, value: is.Value<T>): Variable<T | undefined> {
  return { name, value, isOptional: true };
}

const strategy = is.oneOf('auto', 'pass-through', 'mutex', 'logical', 'pinned');
const logLevel = is.oneOf('trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent');
const host = is.matching(/^[\w.:%-]+$/, 'an IP address or a host name');
// Braces would choose the slot of every key in a Redis Cluster.
const prefix = is.matching(/^[^\s{}]+$/, 'text without spaces or braces');

export const databaseVariables = {
  url: variable('DATABASE_URL', is.mysqlUrl),
  ssl: optional('DATABASE_SSL', is.oneOf('off', 'required', 'verify')),
  ca: optional('DATABASE_CA_FILE', is.certificateFile),
};

export const soleWriterVariable: Variable<boolean> = variable('SOLE_WRITER', is.onOff, 'off');

export const variables = {
  database: { ...databaseVariables, replicaUrl: optional('DATABASE_REPLICA_URL', is.mysqlUrl) },
  soleWriter: soleWriterVariable,
  redis: {
    url: variable('REDIS_URL', is.redisUrl),
    ca: optional('REDIS_CA_FILE', is.certificateFile),
  },

  host: variable('HOST', host, '127.0.0.1'),
  port: variable('PORT', is.integer(0, 65_535), 4_000),
  workers: variable('WORKERS', is.workers, 1),
  logLevel: variable('LOG_LEVEL', logLevel, 'info'),
  corsOrigins: variable('CORS_ORIGINS', is.origins, '*'),
  compression: variable('COMPRESSION', is.onOff, 'on'),
  introspection: variable('INTROSPECTION', is.onOff, 'on'),
  federation: variable('FEDERATION', is.onOff, 'off'),
  shutdownDelayMs: variable('SHUTDOWN_DELAY_MS', is.integer(0, MAX_TIMER_MS), 0),
  rateLimit: variable('RATE_LIMIT', is.rate, 'off'),
  trustProxy: variable('TRUST_PROXY', is.proxies, 'off'),

  auth: {
    adminTokens: optional('ADMIN_TOKEN', is.tokens),
    metricsTokens: optional('METRICS_TOKEN', is.tokens),
    jwt: {
      jwksUrl: optional('JWKS_URL', is.keyServerUrl),
      issuer: optional('JWT_ISSUER', is.anyText),
      audience: optional('JWT_AUDIENCE', is.anyText),
    },
  },
  cache: {
    strategy: variable('CACHE_STRATEGY', strategy, 'auto'),
    prefix: variable('CACHE_PREFIX', prefix, 'cache:'),
    ttlMs: variable('CACHE_TTL_MS', is.integer(1), 1_800_000),
    jitterMs: optional('CACHE_JITTER_MS', is.integer(0)),
    nullTtlMs: variable('CACHE_NULL_TTL_MS', is.integer(0), 120_000),
    sliding: variable('CACHE_SLIDING', is.onOff, 'off'),
    lruMaxBytes: variable('CACHE_LRU_MAX_BYTES', is.integer(1024), 128 * MIB),
  },
  responseMemo: {
    isOn: variable('RESPONSE_MEMO', is.onOff, 'on'),
    maxBytes: variable('RESPONSE_MEMO_MAX_BYTES', is.integer(1), 16 * MIB),
  },
  limits: {
    bodyBytes: variable('MAX_BODY_BYTES', is.integer(1), 100 * 1024),
    tokens: variable('MAX_TOKENS', is.integer(1), 3_000),
    depth: variable('MAX_DEPTH', is.integer(1, 500), 30),
    aliases: variable('MAX_ALIASES', is.integer(0), 100),
    fields: variable('MAX_FIELDS', is.integer(1), 2_000),
    mergeCost: variable('MAX_MERGE_COST', is.integer(0), 20_000),
    cost: variable('MAX_COST', is.integer(1), 50_000),
    timeMs: variable('REQUEST_TIMEOUT_MS', is.integer(1, MAX_TIMER_MS), 10_000),
  },
  subscriptions: {
    perInstance: variable('MAX_SUBSCRIPTIONS', is.integer(0), 20_000),
    perConnection: variable('MAX_SUBSCRIPTIONS_PER_CONNECTION', is.integer(1), 100),
    maxBytes: variable('MAX_SUBSCRIPTION_BYTES', is.integer(1), 256 * MIB),
    pingMs: variable('SUBSCRIPTION_PING_MS', is.integer(1, MAX_TIMER_MS), 15_000),
  },
};
