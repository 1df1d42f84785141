/** `/graphql` on Fastify and Apollo: the whole protocol, for whatever the fast path leaves. */
import { Readable } from 'node:stream';
import { fastifyApolloHandler } from '@as-integrations/fastify';
import cors from '@fastify/cors';
import type { FastifyError, FastifyInstance, FastifyRequest } from 'fastify';
import { checkDocument } from '../limits/document.ts';
import { createApollo } from './apollo.ts';
import { callOf } from './call.ts';
import { type Endpoint, GRAPHQL_PATH } from './endpoint.ts';
import { Exchange, type RequestContext } from './exchange.ts';
import { finish } from './finish.ts';
import { EXPOSED_HEADERS } from './headers.ts';
import { refuse, refuseUnreadable } from './refusals.ts';

/** The most that Chrome allows. */
const PREFLIGHT_MAX_AGE_SECONDS = 7_200;

export async function graphqlRoute(
  app: FastifyInstance,
  { endpoint }: { endpoint: Endpoint },
): Promise<void> {
  const { settings, services, schema, documents, authenticate, rateLimit } = endpoint;
  const apollo = createApollo(endpoint);
  await apollo.start();
  app.addHook('onClose', () => apollo.stop());

  async function context({ raw, headers }: FastifyRequest): Promise<RequestContext> {
    const call = callOf(raw);
    const wantsTrace = headers['x-cache-trace'] === '1';
    call.exchange ??= new Exchange(
      services,
      call,
      await authenticate(headers.authorization),
      wantsTrace,
    );
    return call.exchange.context;
  }

  // Chrome asks this before a public page, such as Sandbox, may call a server on localhost.
  app.addHook('onRequest', async ({ headers }, reply) => {
    if (headers['access-control-request-private-network']) {
      reply.header('access-control-allow-private-network', 'true');
    }
  });
  await app.register(cors, {
    origin: settings.corsOrigins === '*' ? '*' : [...settings.corsOrigins],
    methods: ['GET', 'POST'],
    exposedHeaders: EXPOSED_HEADERS,
    maxAge: PREFLIGHT_MAX_AGE_SECONDS,
  });

  // JSON alone, read exactly as the fast path reads it.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('application/json', { parseAs: 'buffer' }, parseJson);
  app.setErrorHandler<FastifyError>((error, request, reply) =>
    refuseUnreadable(endpoint, error, request, reply),
  );

  app.route({
    url: GRAPHQL_PATH,
    method: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'],
    exposeHeadRoute: false,
    bodyLimit: settings.limits.bodyBytes,
    async onRequest({ raw }, reply) {
      const throttled = await (callOf(raw).throttled ?? rateLimit?.count(raw));
      return throttled && refuse(endpoint, reply, 429, throttled);
    },
    async preParsing({ raw }, _reply, stream) {
      const { body } = callOf(raw);
      return body ? Readable.from([body]) : stream;
    },
    async preHandler(request, reply) {
      const source = sourceOf(request);
      if (typeof source !== 'string' || documents.has(source)) return undefined;
      const refusal = checkDocument(schema, source, settings.limits);
      return refusal && refuse(endpoint, reply, 'invalid', refusal);
    },
    handler: fastifyApolloHandler(apollo, { context }),
    onSend: async (request, reply, body) => finish(endpoint, request, reply, body as string),
  });
}

/** Read as Apollo will read it. Fastify's own query parser decodes a bad escape differently. */
function sourceOf({ method, url, body }: FastifyRequest): unknown {
  if (method === 'GET') return new URL(url, 'http://host').searchParams.get('query');
  return (body as { query?: unknown } | null | undefined)?.query;
}

async function parseJson(_request: FastifyRequest, body: Buffer): Promise<unknown> {
  try {
    return JSON.parse(body.toString());
  } catch (error) {
    const message = `The body is not valid JSON: ${(error as Error).message}.`;
    throw Object.assign(new Error(message), { statusCode: 400 });
  }
}
