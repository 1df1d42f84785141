/** The `node:http` server. It gives `/graphql` straight to its handler, and the rest to Fastify. */
import {
  createServer,
  IncomingMessage,
  maxHeaderSize,
  type RequestListener,
  type Server,
  STATUS_CODES,
} from 'node:http';
import type { Duplex } from 'node:stream';
import cors from '@fastify/cors';
import Fastify, { type FastifyError, type FastifyInstance } from 'fastify';
import { badRequest, INTERNAL_ERROR } from '../graphql/errors.ts';
import { type Result, refusal, serialize } from '../graphql/result.ts';
import type { RepeatLog } from '../monitoring/logging/index.ts';
import type { Settings } from '../settings/settings.ts';
import type { BackPressure } from './back-pressure.ts';
import type { Drain } from './drain.ts';
import { PLAIN_JSON } from './media-types.ts';
import { REQUEST_ID, requestIdOf } from './request-id.ts';
import { addCorsHeaders, EXPOSED_HEADERS } from './respond.ts';

/** Longer than the 60 s of common load balancers, so that it is they who close idle connections. */
const KEEP_ALIVE_MS = 72_000;
/** For the whole of a request to arrive. */
const RECEIVE_TIMEOUT_MS = 30_000;
/** The most that Chrome allows. */
const PREFLIGHT_MAX_AGE_SECONDS = 7_200;
const SANDBOX_ORIGINS = [
  'https://sandbox.embed.apollographql.com',
  'https://studio.apollographql.com',
];

export function createFastify(
  graphql: RequestListener,
  corsOrigins: Settings['corsOrigins'],
  drain: Drain,
  backPressure: BackPressure,
  logBug: RepeatLog,
): FastifyInstance {
  const app = Fastify({
    serverFactory: (otherRoutes) => createHttpServer(graphql, otherRoutes, backPressure),
    routerOptions: { ignoreTrailingSlash: true },
    requestIdHeader: REQUEST_ID,
    clientErrorHandler: (error, socket) => refuseMalformed(error, socket, corsOrigins),
  });
  // The pages link to their files by relative URLs, which a trailing slash would break.
  app.addHook('onRequest', async ({ url, headers, is404 }, reply) => {
    const [, page, search = ''] = /^\/(\w+)\/(\?.*)?$/.exec(url) ?? [];
    if (!page || is404 || !headers.accept?.includes('text/html')) return undefined;
    return reply.redirect(`../${page}${search}`, 308);
  });
  app.addHook('onSend', async (_request, reply) => {
    if (drain.begun) reply.header('connection', 'close');
  });
  app.setErrorHandler<FastifyError>((err, request, reply) => {
    if ((err.statusCode ?? 500) < 500) return reply.send(err);
    logBug({ reqId: request.id, err }, 'A request failed');
    return reply.code(500).send({ errors: [INTERNAL_ERROR] });
  });

  const mayReachPrivateNetwork = corsOrigins === '*' ? SANDBOX_ORIGINS : corsOrigins;
  // The requests to `/graphql` that do reach Fastify.
  app.register(async (scope) => {
    scope.addHook('onRequest', async ({ method, raw, headers }, reply) => {
      // Node has already noted that the response to a HEAD has no body.
      if (method === 'HEAD') raw.method = 'GET';
      // The same handler takes other methods, and other spellings such as `/graphql/`.
      if (method !== 'OPTIONS') return graphql(raw, reply.hijack().raw);
      // Chrome asks this before a public page, such as Sandbox, may call a server on localhost.
      const isTrusted = mayReachPrivateNetwork.includes(headers.origin ?? '');
      if (isTrusted && headers['access-control-request-private-network']) {
        reply.header('access-control-allow-private-network', 'true');
      }
    });
    const method = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'];
    scope.route({ url: '/graphql', method, exposeHeadRoute: false, handler: () => {} });
    // This answers preflights only. `respond.ts` gives every other response its CORS headers.
    await scope.register(cors, {
      origin: corsOrigins === '*' ? '*' : [...corsOrigins],
      methods: ['GET', 'POST'],
      exposedHeaders: EXPOSED_HEADERS,
      maxAge: PREFLIGHT_MAX_AGE_SECONDS,
    });
  });
  return app;
}

/**
 * Node gives every request with an `Upgrade` header to the listener for WebSockets. Java's client
 * and `curl --http2` offer `h2c` that way, and expect a plain answer if the server declines.
 */
class Request extends IncomingMessage {
  declare offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && this.headers.upgrade?.toLowerCase() === 'websocket';
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered;
  }
}

function createHttpServer(
  graphql: RequestListener,
  otherRoutes: RequestListener,
  backPressure: BackPressure,
): Server {
  const options = {
    keepAliveTimeout: KEEP_ALIVE_MS,
    requestTimeout: RECEIVE_TIMEOUT_MS,
    IncomingMessage: Request,
  };
  const route: RequestListener = (http, response) => {
    const isGraphQL = http.url === '/graphql' || http.url?.startsWith('/graphql?');
    if (isGraphQL && (http.method === 'POST' || http.method === 'GET')) {
      return graphql(http, response);
    }
    http.headers[REQUEST_ID] = requestIdOf(http);
    response.setHeader(REQUEST_ID, http.headers[REQUEST_ID]);
    backPressure.dropIfStalled(response);
    otherRoutes(http, response);
  };
  return createServer(options, backPressure.inTurn(route));
}

const MALFORMED: Readonly<Record<string, [status: number, message: string]>> = {
  HPE_HEADER_OVERFLOW: [
    431,
    `The URL and headers have more than ${maxHeaderSize} bytes. Send a long query with POST.`,
  ],
  ERR_HTTP_REQUEST_TIMEOUT: [408, 'The request took too long to arrive.'],
};

/** Answers a request that Node's HTTP parser rejects. The usual cause is a very long GET. */
function refuseMalformed(
  error: NodeJS.ErrnoException & { rawPacket?: unknown },
  socket: Duplex,
  corsOrigins: Settings['corsOrigins'],
): void {
  const [status, message] = MALFORMED[error.code ?? ''] ?? [400, 'This is not HTTP.'];
  // The headers were never parsed, but the bytes that were read last usually have them.
  const origin = /^origin: *(\S+)/im.exec(String(error.rawPacket))?.[1];
  const headers: string[] = [];
  addCorsHeaders(headers, corsOrigins, origin);
  refuseOnSocket(socket, refusal(badRequest(message), status), headers);
}

/** Answers where Node gives no response to write to, and closes. `headers` has names and values. */
export function refuseOnSocket(socket: Duplex, result: Result, headers: string[] = []): void {
  const { status = 400 } = result;
  const body = serialize(result);
  headers.push(
    'content-type',
    PLAIN_JSON,
    'content-length',
    `${body.length}`,
    'connection',
    'close',
  );
  const head = headers.map((text, i) => (i % 2 === 0 ? `${text}: ` : `${text}\r\n`)).join('');
  const statusLine = `HTTP/1.1 ${status} ${STATUS_CODES[status]}`;
  if (socket.writable) socket.write(`${statusLine}\r\n${head}\r\n${body}`, 'latin1');
  socket.destroy();
}
