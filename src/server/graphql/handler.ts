/**
 * Takes a request to `/graphql` from its first byte to its answer. After the rate limit and the
 * body, the first of three paths that can answer it does:
 *
 *   1. the response memo, if the same bytes were sent before and nothing they read has changed;
 *   2. the fast path, which runs a document that Apollo has validated before, without Apollo;
 *   3. Apollo, for new documents, unusual requests and results with errors.
 *
 * A client can tell the paths apart only by `Cache-Status`, and a differential test keeps it so.
 */
import type { RequestListener } from 'node:http';
import type { GraphQLFormattedError } from 'graphql';
import { toBytes } from '../compiler/json.ts';
import { chooseEncoding } from '../http/compression.ts';
import { type Authenticate, KEYS_PENDING, NO_TOKEN, type TokenCheck } from '../http/tokens.ts';
import { checkDocument } from '../limits/document.ts';
import type { RateLimit } from '../limits/rate.ts';
import type { ServeEvents } from '../live/index.ts';
import type { RepeatLog } from '../monitoring/logging/index.ts';
import { endSpan, inOperationSpan, parentOf } from '../monitoring/tracing.ts';
import type { Services } from '../process/services.ts';
import type { Limits } from '../settings/settings.ts';
import { type Apollo, executeWithApollo } from './apollo.ts';
import { bodyTooLarge, hasBody, isJson, readBody } from './body.ts';
import type { Documents } from './documents.ts';
import { badRequest, INTERNAL_ERROR } from './errors.ts';
import { statusOfInvalid } from './media-types.ts';
import { findKnownQuery, type KnownQuery, paramsOfGet, queryTextOf } from './params.ts';
import type { PersistedQueries } from './persisted-queries.ts';
import { GraphQLRequest, type RequestContext } from './request.ts';
import type { Answer, Respond } from './respond.ts';
import type { ResponseMemo } from './response-memo.ts';

export interface HandlerOptions {
  readonly services: Services;
  readonly limits: Limits;
  readonly compression: boolean;
  readonly rateLimit: RateLimit | undefined;
  readonly authenticate: Authenticate;
  readonly memo: ResponseMemo | undefined;
  readonly documents: Documents;
  readonly persistedQueries: PersistedQueries;
  readonly apollo: Apollo;
  readonly serveEvents: ServeEvents;
  readonly respond: Respond;
  readonly logBug: RepeatLog;
}

export function createHandler(options: HandlerOptions): RequestListener {
  const { services, limits, rateLimit, authenticate, memo, respond, logBug } = options;
  const { documents, persistedQueries, apollo, compression, serveEvents } = options;
  /** The requests that are replacing an outdated entry of the memo, by its key. */
  const renewals = new Map<string | undefined, Promise<unknown>>();

  // The steps up to the memo use callbacks, so that a hit makes no promise.
  const handle: RequestListener = (http, response) => {
    const encoding = compression ? chooseEncoding(http.headers['accept-encoding']) : undefined;
    const request = new GraphQLRequest(http, response, encoding);
    if (!rateLimit) return receive(request);
    rateLimit.count(http).then(
      (refusal) => (refusal ? respond(request, refuse(request, 429, refusal)) : receive(request)),
      (err) => fail(request, err),
    );
  };

  function receive(request: GraphQLRequest): void {
    const { http } = request;
    if (!hasBody(http)) {
      answer(request, undefined);
    } else if (!isJson(http)) {
      respond(request, refuse(request, 415, badRequest('Send the body as application/json.')));
    } else {
      readBody(http, limits.bodyBytes, (body) => {
        if (body) answer(request, body);
        else respond(request, refuse(request, 413, bodyTooLarge(http, limits.bodyBytes)));
      });
    }
  }

  function answer(request: GraphQLRequest, body: Buffer | undefined): void {
    inOperationSpan(request, parentOf(request.http.headers), () => takePath(request, body));
  }

  function takePath(request: GraphQLRequest, body: Buffer | undefined, mayWait = true): void {
    const key = fastPathKey(request, body);
    const kept =
      key === undefined ? undefined : memo?.get(key, body === undefined, request.encoding);
    if (typeof kept === 'object') {
      request.memoHit = true;
      request.operation = kept.operation;
      respond(request, kept);
      return;
    }
    // A write to a popular page would otherwise have every request for it run until the load ends.
    // Those that wait take nothing but the memo's entry, whose receipt they check for themselves.
    const renewal = mayWait && renewals.get(key);
    if (renewal) {
      const since = performance.now();
      const retry = (): void => {
        request.waitedMs = Math.ceil(performance.now() - since);
        takePath(request, body, false);
      };
      renewal.then(retry).catch((err) => fail(request, err));
      return;
    }
    const answered = execute(request, body, key).then(
      (result) => result && respond(request, result),
      (err) => fail(request, err),
    );
    if (kept === 'outdated')
      renewals.set(
        key,
        answered.then(() => renewals.delete(key)),
      );
  }

  /** Undefined if the answer is a stream of events. */
  async function execute(
    request: GraphQLRequest,
    body: Buffer | undefined,
    key: string | undefined,
  ): Promise<Answer | undefined> {
    const { headers } = request.http;
    let json: unknown;
    try {
      json = body && JSON.parse(body.toString());
    } catch (error) {
      const message = `The body is not valid JSON: ${(error as Error).message}.`;
      return refuse(request, 400, badRequest(message));
    }

    const { events, mediaType } = request.accepted;
    if (events && !mediaType) return stream(request, json);

    const shouldMemoise = key !== undefined && memo?.admits(key);
    const known =
      key !== undefined && findKnownQuery(documents, persistedQueries, request.http, json);
    if (!known) {
      // Apollo must not parse or validate a new document until it is known to be within the limits.
      const text = queryTextOf(request.http, json);
      const isNew = text !== undefined && !documents.has(text);
      const refusal = isNew && checkDocument(documents.schema, text, limits);
      if (refusal) return refuse(request, statusOfInvalid(request.accepted), refusal);
    }

    // Public data must not wait for the key server. So a JWT that cannot be checked yet counts as
    // none, and the operation runs again if it needed one. Without a token it has changed nothing.
    const { authorization, 'x-cache-trace': trace } = headers;
    const token = authorization ? await authenticate(authorization, trace !== undefined) : NO_TOKEN;
    let result = await run(request, token, known, json);
    if (token === KEYS_PENDING && request.neededToken) {
      result = await run(request, await authenticate(authorization), known, json);
    }

    // Some clients, such as urql, accept both and leave the choice to the server.
    if (events && request.isSubscription) return stream(request, json);

    // There is no receipt for a result that was stale, or that read MySQL past the cache.
    const isPlain = !request.usedApollo && !request.neededToken && !request.isMutation;
    const receipt = shouldMemoise && isPlain && request.scope?.receipt();
    if (!receipt || !memo) return result;
    const { status, bytes } = result;
    const { operation, encoding } = request;
    return memo.set(
      key,
      { status, bytes, isGet: body === undefined, receipt, operation },
      encoding,
    );
  }

  async function run(
    request: GraphQLRequest,
    token: TokenCheck,
    known: KnownQuery | false | undefined,
    json: unknown,
  ): Promise<Answer> {
    const context = request.createContext(services, token);
    const result = known && (await runKnownQuery(context, known));
    return result || executeWithApollo(apollo, context, json);
  }

  function stream(request: GraphQLRequest, json: unknown): undefined {
    serveEvents(request, json ?? paramsOfGet(request.http.url ?? ''));
    // Each run of the stream's operation has a span of its own.
    request.span?.updateName('event stream');
    endSpan(request);
  }

  function fail(request: GraphQLRequest, err: unknown): void {
    logBug({ reqId: request.id, err }, 'A request failed');
    respond(request, refuse(request, 500, INTERNAL_ERROR));
  }

  return handle;
}

/**
 * The part of a request that decides the body of its response: the URL of a GET, or the body of a
 * POST. Undefined for a request that only Apollo may answer.
 */
function fastPathKey(
  { http, accepted }: GraphQLRequest,
  body: Buffer | undefined,
): string | undefined {
  if (!accepted.mediaType || http.headers['x-cache-trace'] !== undefined) return undefined;
  if (http.method === 'POST') return body?.toString('latin1');
  const isPlainGet = http.method === 'GET' && (!('content-type' in http.headers) || isJson(http));
  return isPlainGet && !accepted.prefersHtml ? http.url : undefined;
}

/** Undefined if the result has errors, which are left in `request.failure` for Apollo to format. */
async function runKnownQuery(
  context: RequestContext,
  { operation, variables }: KnownQuery,
): Promise<Answer | undefined> {
  const { request } = context;
  const result = await operation.run(context, variables);
  if (result.errors) {
    request.failure = result;
    return undefined;
  }
  const { extensions } = request;
  const tail = extensions ? `,"extensions":${toBytes(extensions)}}\n` : '}\n';
  // `join` makes one flat string for the memo to keep, where `+` would make a tree of small ones.
  return { status: 200, bytes: ['{"data":', toBytes(result.data), tail].join('') };
}

/** A request that is turned away before it runs still gets a GraphQL `errors` body. */
function refuse(request: GraphQLRequest, status: number, error: GraphQLFormattedError): Answer {
  request.errors = [error];
  return { status, bytes: `${toBytes({ errors: [error] })}\n` };
}
