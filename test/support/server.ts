import { installCatalogTriggers } from '../../src/catalog/index.ts';
import { migrate, openDatabase } from '../../src/db/index.ts';
import { type Extension, journalsOf, tablesOf } from '../../src/extensions/index.ts';
import {
  type Environment,
  openServices,
  type RunningServer,
  readSettings,
  startServer,
} from '../../src/server/index.ts';
import type { Logger } from '../../src/server/monitoring/logging/index.ts';
import { createDatabase, redisUrl, uniquePrefix } from './servers.ts';

export const ADMIN_TOKEN = 'test-admin-token';

export interface Answer {
  status: number;
  headers: Headers;
  /** The `detail` of `Cache-Status`: memo, lru, redis or mysql. */
  tier: string | undefined;
  // biome-ignore lint/suspicious/noExplicitAny: its shape is that of the query
  data?: any;
  // biome-ignore lint/suspicious/noExplicitAny: tests look into `extensions`
  errors?: any[];
  // biome-ignore lint/suspicious/noExplicitAny: as above
  extensions?: any;
}

export interface AskOptions {
  /** True sends the admin token. */
  token?: string | boolean;
  headers?: Record<string, string>;
  method?: 'GET' | 'POST';
  operationName?: string;
  extensions?: object;
}

export interface TestServer extends RunningServer {
  readonly token: string;
  /** What it was started with, for commands and other instances. */
  readonly env: Record<string, string>;
  graphql(query: string | undefined, variables?: object, options?: AskOptions): Promise<Answer>;
  /** Another instance on the same database and Redis prefix. Close it too. */
  another(env?: Environment, logger?: Logger): Promise<TestServer>;
}

export interface TestServerOptions {
  env?: Environment;
  /** How many shops to seed. Default 0. */
  shops?: number;
  /** Default: a new database. It is migrated either way. */
  databaseUrl?: string;
  prefix?: string;
  logger?: Logger;
  extensions?: Extension[];
}

/** A server in this process, on a free port. */
export async function startTestServer(options: TestServerOptions = {}): Promise<TestServer> {
  const env = {
    DATABASE_URL: options.env?.DATABASE_URL ?? options.databaseUrl ?? (await createDatabase()),
    REDIS_URL: redisUrl(),
    CACHE_PREFIX: options.prefix ?? uniquePrefix(),
    PORT: '0',
    LOG_LEVEL: 'silent',
    ADMIN_TOKEN,
    ...options.env,
  };
  const settings = readSettings(env);
  const database = openDatabase(settings.database);
  const { extensions = [] } = options;
  try {
    await migrate(database, journalsOf(extensions));
    if (!settings.soleWriter) await installCatalogTriggers(database, tablesOf(extensions));
  } finally {
    await database.close();
  }
  if (options.shops) {
    const services = await openServices(settings);
    await services.catalog.seed(options.shops).finally(() => services.close());
  }
  return start(env, options);
}

async function start(
  env: Environment,
  { logger, extensions }: TestServerOptions,
): Promise<TestServer> {
  const server = await startServer(readSettings(env), { logger, extensions });
  return {
    ...server,
    token: ADMIN_TOKEN,
    env: env as Record<string, string>,
    graphql: (query, variables, options) => ask(server.url, query, variables, options),
    another: (more, logger) => start({ ...env, ...more }, { logger, extensions }),
  };
}

/** Sends one operation to the server at `origin`. */
export async function ask(
  origin: string,
  query: string | undefined,
  variables?: object,
  { token, method = 'POST', operationName, extensions, ...options }: AskOptions = {},
): Promise<Answer> {
  const headers = new Headers(options.headers);
  if (token) headers.set('authorization', `Bearer ${token === true ? ADMIN_TOKEN : token}`);
  const params = { query, variables, operationName, extensions };
  const url = new URL('/graphql', origin);
  let body: string | undefined;
  if (method === 'POST') {
    headers.set('content-type', 'application/json');
    body = JSON.stringify(params);
  } else {
    for (const [name, value] of Object.entries(params)) {
      if (value)
        url.searchParams.set(name, typeof value === 'string' ? value : JSON.stringify(value));
    }
  }
  const response = await fetch(url, { method, headers, body });
  const text = await response.text();
  return {
    status: response.status,
    headers: response.headers,
    tier: /detail=(\w+)/.exec(response.headers.get('cache-status') ?? '')?.[1],
    ...(text && JSON.parse(text)),
  };
}
