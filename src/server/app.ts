/** Builds the parts of the HTTP server and connects them. */
import type { Server } from 'node:http';
import type { GraphQLSchema } from 'graphql';
import { PersistedQueries } from './graphql/persisted-queries.ts';
import { Pipeline } from './graphql/pipeline.ts';
import { createSchema } from './graphql/schema.ts';
import { createAuthenticator } from './graphql/tokens.ts';
import { BackPressure } from './http/back-pressure.ts';
import { compressOtherRoutes } from './http/compression.ts';
import { Drain } from './http/drain.ts';
import { createHandler } from './http/handler.ts';
import { pageRoutes } from './http/pages.ts';
import { createResponder } from './http/respond.ts';
import { createFastify } from './http/server.ts';
import { RateLimit } from './limits/rate.ts';
import { Connections } from './live/connections.ts';
import { serveEvents } from './live/event-stream.ts';
import { acceptWebSockets } from './live/websocket.ts';
import { createRepeatLog, type Logger } from './monitoring/logging/index.ts';
import { logMutations } from './monitoring/logging/mutations.ts';
import { createMetrics } from './monitoring/metrics/metrics.ts';
import { monitoringRoutes } from './monitoring/routes.ts';
import type { Services } from './process/services.ts';
import type { SharedRedis } from './process/shared-redis.ts';
import type { TriggerWatch } from './process/trigger-watch.ts';
import { shareReports } from './process/workers/worker.ts';
import type { Settings } from './settings/settings.ts';

interface AppOptions {
  /** Default: the catalog's. */
  readonly schema?: GraphQLSchema;
  readonly triggers?: TriggerWatch;
  readonly devKey?: Uint8Array | undefined;
}

/** The server is not listening yet. `close` lets the requests under way finish first. */
export async function createApp(
  settings: Settings,
  services: Services,
  redis: SharedRedis,
  logger: Logger,
  { schema = createSchema(settings.limits), triggers, devKey }: AppOptions = {},
): Promise<{ server: Server; close(): Promise<void> }> {
  const { limits, rateLimit, trustProxy, corsOrigins } = settings;
  const drain = new Drain();
  const backPressure = new BackPressure();
  const logBug = createRepeatLog(logger, 'error');
  const metrics = createMetrics({
    cache: services.cache,
    mysql: () => services.database.stats(),
    triggers: triggers?.state,
  });
  const authenticate = createAuthenticator(settings.auth, createRepeatLog(logger), devKey);

  logMutations(schema, logger);
  const limiter = rateLimit ? new RateLimit(redis, rateLimit, trustProxy) : undefined;
  const pipeline = new Pipeline({
    settings,
    services,
    schema,
    persistedQueries: new PersistedQueries(redis),
    logger,
    authenticate,
    metrics,
    logBug,
  });
  await pipeline.apollo.start();
  const live = new Connections(pipeline, backPressure);
  const respond = createResponder(pipeline, drain, backPressure);
  const graphql = createHandler(pipeline, limiter, serveEvents(live), respond);

  const app = createFastify(graphql, corsOrigins, drain, backPressure, logBug);
  if (settings.compression) await compressOtherRoutes(app);
  const report = shareReports(metrics.report);
  app.register(monitoringRoutes, { cache: services.cache, report, drain, authenticate });
  app.register(pageRoutes);
  await app.ready();

  const { server } = app;
  drain.watch(server);
  acceptWebSockets(server, live, limiter);
  return {
    server,
    async close(): Promise<void> {
      if (server.listening) {
        await drain.close(server, settings.shutdownDelayMs, limits.timeMs, () => live.sendAway());
      }
      await app.close();
      await pipeline.apollo.stop();
    },
  };
}
