/** The HTTP server: the fast path first, then Fastify with every route. */
import { createServer, type RequestListener, type Server } from 'node:http';
import Fastify, {
  type FastifyError,
  type FastifyInstance,
  type onRequestHookHandler,
} from 'fastify';
import { dashboardRoutes } from './dashboard/index.ts';
import { explorerRoutes } from './explorer/index.ts';
import { FastPath } from './fast-path/fast-path.ts';
import { Call, callOf, handOver } from './graphql/call.ts';
import type { Endpoint } from './graphql/endpoint.ts';
import { INTERNAL_ERROR } from './graphql/errors.ts';
import { PRIVATE } from './graphql/headers.ts';
import { refuseMalformed } from './graphql/refusals.ts';
import { graphqlRoute } from './graphql/route.ts';
import { metricsRoutes } from './metrics/index.ts';
import { REQUEST_ID } from './request-id.ts';
import type { Authenticate, Refusal } from './tokens.ts';

/** Longer than the 60 s of common load balancers, so that it is they who close idle connections. */
const KEEP_ALIVE_MS = 72_000;
/** For the whole of a request to arrive. */
const RECEIVE_TIMEOUT_MS = 30_000;

export async function createApp(endpoint: Endpoint): Promise<FastifyInstance> {
  const { drain, metrics, services } = endpoint;
  const app = Fastify({
    serverFactory: (route) => frontServer(endpoint, route),
    genReqId: (request) => callOf(request).requestId,
    clientErrorHandler: refuseMalformed,
  });

  app.addHook('onSend', (_request, reply, _body, done) => {
    if (drain.begun) reply.header('connection', 'close');
    done();
  });

  app.setErrorHandler<FastifyError>((err, request, reply) => {
    if ((err.statusCode ?? 500) < 500) return reply.send(err);
    endpoint.logBug({ reqId: request.id, err }, 'A request failed');
    return reply.code(500).send({ errors: [INTERNAL_ERROR] });
  });

  // Neither asks MySQL or Redis: in an outage, every instance would leave the balancer at once.
  app.get('/healthz', async () => ({ status: 'ok' }));
  app.get('/readyz', async (_request, reply) =>
    drain.begun ? reply.code(503).send({ status: 'draining' }) : { status: 'ok' },
  );

  const requireToken = tokenHook(endpoint.authenticate);
  app.register(graphqlRoute, { endpoint });
  app.register(explorerRoutes);
  app.register(metricsRoutes, { metrics, requireToken });
  app.register(dashboardRoutes, { cache: services.cache, metrics, requireToken });
  await app.ready();
  return app;
}

function frontServer(endpoint: Endpoint, route: RequestListener): Server {
  const fastPath = new FastPath(endpoint);
  const toFastify = (call: Call): void => {
    handOver(call);
    call.response.setHeader(REQUEST_ID, call.requestId);
    route(call.request, call.response);
  };

  const options = { keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: RECEIVE_TIMEOUT_MS };
  return createServer(options, (request, response) => {
    fastPath.serve(new Call(request, response), toFastify);
  });
}

const TOKEN_STATUS: Readonly<Record<Refusal['code'], number>> = {
  UNAUTHENTICATED: 401,
  FORBIDDEN: 403,
  UNAVAILABLE: 503,
};

function tokenHook(authenticate: Authenticate): onRequestHookHandler {
  return async (request, reply) => {
    reply.header('cache-control', PRIVATE);
    const verdict = await authenticate(request.headers.authorization);
    if (verdict === 'granted') return undefined;
    const { code, message } = verdict;
    return reply
      .code(TOKEN_STATUS[code])
      .header('www-authenticate', 'Bearer')
      .send({ errors: [{ message, extensions: { code } }] });
  };
}
