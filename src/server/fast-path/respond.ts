import type { Call } from '../graphql/call.ts';
import type { Endpoint } from '../graphql/endpoint.ts';
import {
  CACHE_STATUS,
  EXPOSED_HEADERS,
  matchesEtag,
  PRIVATE,
  REVALIDATE,
} from '../graphql/headers.ts';
import type { RequestTier } from '../metrics/index.ts';
import { REQUEST_ID } from '../request-id.ts';
import type { Memoised } from './response-memo.ts';

/** Sends a result without errors, with the headers that Fastify's hooks would have given it. */
export function respond(
  { settings: { corsOrigins }, drain, metrics, logger }: Endpoint,
  { request, response, requestId, startedAtMs, exchange }: Call,
  mediaType: string,
  tier: RequestTier,
  { bytes, etag }: Pick<Memoised, 'bytes' | 'etag'>,
): void {
  // A flat list is the form that Node writes with the least work.
  const headers = [REQUEST_ID, requestId, 'cache-status', CACHE_STATUS[tier]];

  const { origin = '' } = request.headers;
  if (corsOrigins === '*') headers.push('access-control-allow-origin', '*');
  else if (corsOrigins.includes(origin)) headers.push('access-control-allow-origin', origin);
  if (corsOrigins !== '*') headers.push('vary', 'Origin');
  headers.push('access-control-expose-headers', EXPOSED_HEADERS);

  if (etag !== undefined) headers.push('etag', etag, 'cache-control', REVALIDATE, 'vary', 'Accept');
  if (exchange?.neededToken) headers.push('cache-control', PRIVATE);
  if (drain.begun) headers.push('connection', 'close');

  if (etag !== undefined && matchesEtag(request.headers['if-none-match'], etag)) {
    response.writeHead(304, headers).end();
  } else {
    headers.push('content-type', mediaType, 'content-length', String(bytes.length));
    response.writeHead(200, headers).end(bytes, 'latin1');
  }

  const durationMs = performance.now() - startedAtMs;
  metrics.observeRequest(tier, durationMs);
  logger.debug({ reqId: requestId, by: 'fast-path', tier, durationMs }, 'Answered');
}
