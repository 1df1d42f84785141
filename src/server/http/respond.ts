/**
 * Every response from `/graphql` is finished here, whether it comes from the memo, the pipeline or
 * a limit. So they all get the same headers, and each is counted once.
 */
import { createHash } from 'node:crypto';
import type { Pipeline } from '../graphql/pipeline.ts';
import type { Result } from '../graphql/result.ts';
import type { RequestTier } from '../monitoring/metrics/request-times.ts';
import type { Settings } from '../settings/settings.ts';
import type { BackPressure } from './back-pressure.ts';
import { type Compressible, compress, isWorthCompressing } from './compression.ts';
import type { Drain } from './drain.ts';
import { PLAIN_JSON } from './media-types.ts';
import type { HttpRequest } from './request.ts';
import { REQUEST_ID } from './request-id.ts';
import { WriteBatch } from './write-batch.ts';

export interface Answer extends Compressible {
  readonly status: number;
  /** The body as a byte string, which `compiler/json.ts` explains. */
  readonly bytes: string;
  /** Default: the type of JSON that the client accepts. */
  readonly type?: string;
  readonly errors?: Result['errors'];
  readonly isRefusal?: boolean;
  /** Set when the answer is first sent to a GET, so that a memo hit does not hash the body again. */
  etag?: string;
}

export type Respond = (request: HttpRequest, answer: Answer) => void;

export const PRIVATE = 'private, no-store';
/** A cache may keep the body, but must ask before each use. Fastly heeds only the `max-age`. */
export const REVALIDATE = 'no-cache, max-age=0';

/** The headers that a page of another origin may read. */
export const EXPOSED_HEADERS = 'cache-status, etag, retry-after, x-request-id';

/** RFC 9211. */
const CACHE_STATUS: Readonly<Record<RequestTier | 'mutation', string>> = {
  memo: 'shopgraph; hit; detail=memo',
  lru: 'shopgraph; hit; detail=lru',
  redis: 'shopgraph; hit; detail=redis',
  mysql: 'shopgraph; fwd=miss; detail=mysql',
  mutation: 'shopgraph; fwd=method; detail=mysql',
  none: 'shopgraph; fwd=bypass',
};

export function createResponder(
  pipeline: Pipeline,
  drain: Drain,
  backPressure: BackPressure,
): Respond {
  const { settings, logger } = pipeline.options;
  const { corsOrigins, compression } = settings;

  function send(request: HttpRequest, answer: Answer): void {
    const { http, response, id, tier } = request;
    const cacheStatus = CACHE_STATUS[request.isMutation && tier === 'mysql' ? 'mutation' : tier];
    // Node writes a flat list of names and values faster than an object.
    const headers = [REQUEST_ID, id, 'cache-status', cacheStatus];
    addCorsHeaders(headers, corsOrigins, http.headers.origin);
    if (answer.errors) addErrorHeaders(headers, request, answer);
    const etag = addCachingHeaders(headers, request, answer);
    const isCompressible = compression && isWorthCompressing(answer);
    addVary(headers, corsOrigins !== '*', etag !== undefined, isCompressible);
    if (drain.begun) headers.push('connection', 'close');

    if (etag !== undefined && matchesEtag(http.headers['if-none-match'], etag)) {
      response.writeHead(304, headers).end();
    } else {
      const type = answer.type ?? request.accepted.mediaType ?? PLAIN_JSON;
      const encoding = isCompressible ? request.encoding : undefined;
      const bytes = encoding ? compress(answer, encoding) : answer.bytes;
      if (encoding) headers.push('content-encoding', encoding);
      headers.push('content-type', type, 'content-length', String(bytes.length));
      response.writeHead(answer.status, headers).end(bytes, 'latin1');
    }
    backPressure.countUnsent(response);
    pipeline.record(request, answer.errors);
    const by = request.usedApollo ? 'apollo' : 'fast-path';
    logger.debug(
      { reqId: id, by, tier, durationMs: performance.now() - request.startedAtMs },
      'Answered',
    );
  }

  const batch = new WriteBatch();
  return (request, answer) => batch.add(() => send(request, answer));
}

export function addCorsHeaders(
  headers: string[],
  allowed: Settings['corsOrigins'],
  origin = '',
): void {
  if (allowed === '*') headers.push('access-control-allow-origin', '*');
  else if (allowed.includes(origin)) headers.push('access-control-allow-origin', origin);
  headers.push('access-control-expose-headers', EXPOSED_HEADERS);
}

/** One `Vary`, because Node keeps only the last of a name once any header has been set. */
function addVary(headers: string[], origin: boolean, accept: boolean, encoding: boolean): void {
  if (!origin && !accept && !encoding) return;
  const names = [origin && 'Origin', accept && 'Accept', encoding && 'Accept-Encoding'];
  headers.push('vary', names.filter(Boolean).join(', '));
}

function addErrorHeaders(headers: string[], { http }: HttpRequest, answer: Answer): void {
  const { status, errors } = answer;
  if (status === 405) headers.push('allow', http.method === 'GET' ? 'POST' : 'GET, POST');
  const retryAfterMs = errors?.reduce(
    (longest, { extensions }) => Math.max(longest, Number(extensions?.retryAfterMs ?? 0)),
    0,
  );
  if (retryAfterMs) headers.push('retry-after', String(Math.ceil(retryAfterMs / 1000)));
}

/** Says what browsers and CDNs may keep. Returns the ETag, if the response has one. */
function addCachingHeaders(
  headers: string[],
  { http, isPrivate }: HttpRequest,
  answer: Answer,
): string | undefined {
  if (isPrivate) headers.push('cache-control', PRIVATE);
  if (isPrivate || http.method !== 'GET') return undefined;
  headers.push('cache-control', answer.isRefusal ? 'no-store' : REVALIDATE);
  if (answer.isRefusal) return undefined;
  answer.etag ??= etagOf(answer.bytes);
  headers.push('etag', answer.etag);
  return answer.etag;
}

/** Weak, because the same body goes out under two media types, and in three encodings. */
function etagOf(bytes: string): string {
  return `W/"${createHash('sha256').update(bytes, 'latin1').digest('base64url').slice(0, 22)}"`;
}

function matchesEtag(ifNoneMatch: string | undefined, etag: string): boolean {
  return ifNoneMatch === '*' || (ifNoneMatch?.includes(etag.slice('W/'.length)) ?? false);
}
