/** The routes for operators: the probes, the metrics and the dashboard's data. */
import type { FastifyInstance, onRequestAsyncHookHandler } from 'fastify';
import { prometheusContentType } from 'prom-client';
import type { CacheClient } from '../../cache/index.ts';
import { takeSnapshot } from '../dashboard/index.ts';
import { type Authenticate, errorOf, isCaller, type TokenError } from '../graphql/tokens.ts';
import type { Drain } from '../http/drain.ts';
import { PRIVATE } from '../http/respond.ts';
import { type Report, toPrometheus } from './metrics/report.ts';

const TOKEN_STATUS = { UNAUTHENTICATED: 401, FORBIDDEN: 403, UNAVAILABLE: 503 };
const NO_SCOPE: TokenError = {
  code: 'FORBIDDEN',
  message: 'The token lacks the scope metrics:read.',
};

export async function monitoringRoutes(
  app: FastifyInstance,
  options: {
    cache: CacheClient;
    report(): Promise<Report>;
    drain: Drain;
    authenticate: Authenticate;
  },
): Promise<void> {
  const { cache, report, drain, authenticate } = options;
  // Neither asks MySQL or Redis: in an outage, every instance would leave the balancer at once.
  app.get('/healthz', async () => ({ status: 'ok' }));
  app.get('/readyz', async (_request, reply) =>
    drain.begun ? reply.code(503).send({ status: 'draining' }) : { status: 'ok' },
  );

  const requireToken: onRequestAsyncHookHandler = async (request, reply) => {
    reply.header('cache-control', PRIVATE);
    const token = await authenticate(request.headers.authorization);
    if (isCaller(token) && token.readsMetrics) return undefined;
    const error = isCaller(token) ? NO_SCOPE : token;
    reply.code(TOKEN_STATUS[error.code]).header('www-authenticate', 'Bearer');
    return reply.send({ errors: [errorOf(error)] });
  };
  app.get('/dashboard/data', { onRequest: requireToken }, () => takeSnapshot(cache, report));
  app.get('/metrics', { onRequest: requireToken }, (_request, reply) => {
    reply.type(prometheusContentType);
    return report().then(toPrometheus);
  });
}
