/** Reads the environment into settings, and refuses one that is wrong before anything starts. */
import type { z } from 'zod';
import type { Strategy } from '../../cache/index.ts';
import type { DatabaseSettings } from '../../db/index.ts';
import type { Rate } from './values.ts';
import { databaseVariables, variables } from './variables.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface CacheSettings {
  readonly strategy: Strategy;
  readonly prefix: string;
  readonly ttlMs: number;
  readonly jitterMs: number;
  readonly nullTtlMs: number;
  readonly sliding: boolean;
  readonly lruMaxBytes: number;
}

export interface AuthSettings {
  readonly adminTokens: readonly string[];
  readonly metricsTokens: readonly string[];
  readonly jwt:
    | { readonly jwksUrl: string; readonly issuer: string; readonly audience: string }
    | undefined;
}

export interface Limits {
  readonly bodyBytes: number;
  readonly tokens: number;
  readonly depth: number;
  readonly aliases: number;
  readonly fields: number;
  readonly mergeCost: number;
  readonly cost: number;
  readonly timeMs: number;
}

export interface SubscriptionSettings {
  readonly perInstance: number;
  readonly perConnection: number;
  readonly maxBytes: number;
  readonly pingMs: number;
}

export interface Settings {
  readonly database: DatabaseSettings;
  /** `ca` is in PEM form. */
  readonly redis: { readonly url: string; readonly ca: string | undefined };
  readonly cache: CacheSettings;
  readonly auth: AuthSettings;
  readonly limits: Limits;
  readonly subscriptions: SubscriptionSettings;
  readonly host: string;
  readonly port: number;
  readonly workers: number;
  readonly logLevel: z.output<typeof variables>['LOG_LEVEL'];
  readonly corsOrigins: '*' | readonly string[];
  readonly compression: boolean;
  readonly introspection: boolean;
  readonly federation: boolean;
  readonly shutdownDelayMs: number;
  readonly responseMemo: { readonly maxBytes: number } | false;
  readonly rateLimit: Rate | false;
  /** How many proxies stand in front of the server, or their addresses. */
  readonly trustProxy: number | readonly string[];
}

/** Its message has a sentence for each wrong variable. */
export class SettingsError extends Error {
  override readonly name: string = 'SettingsError';
}

export const settingNames: readonly string[] = Object.keys(variables.shape);

/** For commands that need no Redis. */
export function readDatabaseSettings(env: Environment): DatabaseSettings {
  const given = parse(databaseVariables, env);
  return { url: given.DATABASE_URL, ssl: given.DATABASE_SSL, ca: given.DATABASE_CA_FILE };
}

export function readSettings(env: Environment): Settings {
  const given = parse(variables, env);
  return {
    database: { ...readDatabaseSettings(env), replicaUrl: given.DATABASE_REPLICA_URL },
    redis: { url: given.REDIS_URL, ca: given.REDIS_CA_FILE },
    cache: {
      strategy: given.CACHE_STRATEGY,
      prefix: given.CACHE_PREFIX,
      ttlMs: given.CACHE_TTL_MS,
      jitterMs: given.CACHE_JITTER_MS ?? Math.floor(given.CACHE_TTL_MS / 3),
      nullTtlMs: given.CACHE_NULL_TTL_MS,
      sliding: given.CACHE_SLIDING,
      lruMaxBytes: given.CACHE_LRU_MAX_BYTES,
    },
    auth: authSettings(given),
    limits: {
      bodyBytes: given.MAX_BODY_BYTES,
      tokens: given.MAX_TOKENS,
      depth: given.MAX_DEPTH,
      aliases: given.MAX_ALIASES,
      fields: given.MAX_FIELDS,
      mergeCost: given.MAX_MERGE_COST,
      cost: given.MAX_COST,
      timeMs: given.REQUEST_TIMEOUT_MS,
    },
    subscriptions: {
      perInstance: given.MAX_SUBSCRIPTIONS,
      perConnection: given.MAX_SUBSCRIPTIONS_PER_CONNECTION,
      maxBytes: given.MAX_SUBSCRIPTION_BYTES,
      pingMs: given.SUBSCRIPTION_PING_MS,
    },
    host: given.HOST,
    port: given.PORT,
    workers: given.WORKERS,
    logLevel: given.LOG_LEVEL,
    corsOrigins: given.CORS_ORIGINS,
    compression: given.COMPRESSION,
    introspection: given.INTROSPECTION,
    federation: given.FEDERATION,
    shutdownDelayMs: given.SHUTDOWN_DELAY_MS,
    responseMemo: given.RESPONSE_MEMO && { maxBytes: given.RESPONSE_MEMO_MAX_BYTES },
    rateLimit: given.RATE_LIMIT,
    trustProxy: given.TRUST_PROXY,
  };
}

function authSettings(given: z.output<typeof variables>): AuthSettings {
  const { ADMIN_TOKEN: adminTokens = [], METRICS_TOKEN: metricsTokens = [] } = given;
  if (metricsTokens.some((token) => adminTokens.includes(token))) {
    throw new SettingsError('METRICS_TOKEN must differ from ADMIN_TOKEN, or it could write too.');
  }
  return { adminTokens, metricsTokens, jwt: jwtSettings(given) };
}

/** Without an issuer and an audience, a token that was made for another service would pass. */
function jwtSettings(given: z.output<typeof variables>): AuthSettings['jwt'] {
  const { JWKS_URL: jwksUrl, JWT_ISSUER: issuer, JWT_AUDIENCE: audience } = given;
  if (jwksUrl && issuer && audience) return { jwksUrl, issuer, audience };
  if (!jwksUrl && !issuer && !audience) return undefined;
  const unset = (['JWKS_URL', 'JWT_ISSUER', 'JWT_AUDIENCE'] as const).filter(
    (name) => !given[name],
  );
  throw new SettingsError(
    `${unset.join(' and ')} must be set too: JWTs need JWKS_URL, JWT_ISSUER and JWT_AUDIENCE.`,
  );
}

/** A variable that is empty, as compose files and `.env` files leave them, counts as unset. */
function parse<Schema extends z.ZodObject>(schema: Schema, env: Environment): z.output<Schema> {
  const texts = Object.fromEntries(
    Object.keys(schema.shape).map((name) => [name, env[name]?.trim() || undefined]),
  );
  const result = schema.safeParse(texts);
  if (result.success) return result.data;
  const sentences = result.error.issues.map(({ path, message }) => {
    const name = String(path[0]);
    return `${name} must be ${message}${describe(name, texts[name])}.`;
  });
  throw new SettingsError(sentences.join(' '));
}

function describe(name: string, text: string | undefined): string {
  if (text === undefined) return ', but it is not set';
  const mayHoldSecret = name.endsWith('_URL') || name.endsWith('_TOKEN');
  return mayHoldSecret ? '' : `, but it is ${JSON.stringify(text)}`;
}
