import type { GraphQLSchema } from 'graphql';
import { Compiler } from '../compiler/compiler.ts';
import { Drain } from '../drain.ts';
import { clientAddresses } from '../limits/client-address.ts';
import { RateLimit } from '../limits/rate.ts';
import { createRepeatLog, type Logger, type RepeatLog } from '../logging/index.ts';
import { createMetrics, type Metrics } from '../metrics/index.ts';
import type { Services } from '../services.ts';
import type { Settings } from '../settings/settings.ts';
import type { SharedRedis } from '../shared-redis.ts';
import { type Authenticate, createAuthenticator } from '../tokens.ts';
import { Documents } from './documents.ts';
import { MediaTypes } from './media-types.ts';
import { PersistedQueries } from './persisted-queries.ts';
import { createSchema } from './schema.ts';

export const GRAPHQL_PATH = '/graphql';

/** What Apollo's route and the fast path have in common. */
export interface Endpoint {
  readonly settings: Settings;
  readonly services: Services;
  readonly logger: Logger;
  readonly logBug: RepeatLog;
  readonly metrics: Metrics;
  readonly drain: Drain;
  readonly authenticate: Authenticate;
  readonly rateLimit: RateLimit | undefined;
  readonly schema: GraphQLSchema;
  readonly documents: Documents;
  readonly persistedQueries: PersistedQueries;
  readonly mediaTypes: MediaTypes;
}

export function createEndpoint(
  settings: Settings,
  services: Services,
  redis: SharedRedis,
  logger: Logger,
): Endpoint {
  const { limits, rateLimit, trustProxy } = settings;
  const schema = createSchema(limits);
  const logsReads = logger.isLevelEnabled('debug');
  return {
    settings,
    services,
    logger,
    logBug: createRepeatLog(logger, 'error'),
    metrics: createMetrics({ cache: services.cache, mysql: () => services.database.stats() }),
    drain: new Drain(),
    authenticate: createAuthenticator(settings.auth, createRepeatLog(logger)),
    rateLimit: rateLimit ? new RateLimit(redis, rateLimit, clientAddresses(trustProxy)) : undefined,
    schema,
    documents: new Documents({ schema, limits, logsReads, compiler: new Compiler(schema) }),
    persistedQueries: new PersistedQueries(redis),
    mediaTypes: new MediaTypes(),
  };
}
