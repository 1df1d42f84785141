import type { FastifyReply, FastifyRequest } from 'fastify';
import { callOf } from './call.ts';
import type { Endpoint } from './endpoint.ts';
import { CACHE_STATUS, etagOf, matchesEtag, PRIVATE, REVALIDATE } from './headers.ts';
import { GRAPHQL_RESPONSE, PLAIN_JSON, statusOfInvalid } from './media-types.ts';

/** Gives a response from Apollo its headers and counts it. The fast path's twin is `respond`. */
export function finish(
  { mediaTypes, metrics, logger }: Endpoint,
  { raw, method, headers }: FastifyRequest,
  reply: FastifyReply,
  body: string,
): string | null {
  const { requestId, startedAtMs, exchange } = callOf(raw);
  const isGet = method === 'GET';
  const mediaType = reply.getHeader('content-type');
  if (exchange?.invalid) reply.code(statusOfInvalid(mediaType));
  const answered = exchange !== undefined && reply.statusCode === 200;
  if (answered && (mediaType === PLAIN_JSON || mediaType === GRAPHQL_RESPONSE)) {
    mediaTypes.learn(isGet, headers.accept, mediaType);
  }

  const tier = exchange?.tier ?? 'none';
  reply.header(
    'cache-status',
    CACHE_STATUS[exchange?.mutation && tier === 'mysql' ? 'mutation' : tier],
  );

  let notModified = false;
  if (exchange?.neededToken) {
    reply.header('cache-control', PRIVATE);
  } else if (isGet && reply.statusCode !== 200) {
    reply.header('cache-control', 'no-store');
  } else if (isGet && !reply.hasHeader('cache-control')) {
    const etag = etagOf(body, 'utf8');
    const vary = reply.hasHeader('vary') ? `${reply.getHeader('vary')}, Accept` : 'Accept';
    reply.headers({ etag, 'cache-control': REVALIDATE, vary });
    notModified = matchesEtag(headers['if-none-match'], etag);
  }

  const durationMs = performance.now() - startedAtMs;
  metrics.observeRequest(tier, durationMs);
  logger.debug({ reqId: requestId, by: 'apollo', tier, durationMs }, 'Answered');

  if (!notModified) return body;
  reply.code(304).removeHeader('content-type');
  return null;
}
