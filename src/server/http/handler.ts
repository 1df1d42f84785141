/**
 * Takes a request to `/graphql` from its first byte to its answer. After the rate limit and the
 * body, the response memo answers it if the same bytes were sent before and nothing that they read
 * has changed. Any other request goes through the pipeline.
 */
import type { RequestListener } from 'node:http';
import { badRequest } from '../graphql/errors.ts';
import type { Pipeline, Prepared } from '../graphql/pipeline.ts';
import { type Result, refusal } from '../graphql/result.ts';
import type { RateLimit } from '../limits/rate.ts';
import { endSpan, inOperationSpan, parentOf } from '../monitoring/tracing.ts';
import { bodyTooLarge, hasBody, isJson, readBody } from './body.ts';
import { chooseEncoding } from './compression.ts';
import { statusOfInvalid } from './media-types.ts';
import { sandboxPage } from './pages.ts';
import { HttpRequest } from './request.ts';
import type { Answer, Respond } from './respond.ts';
import { ResponseMemo } from './response-memo.ts';

/** Takes over the request's response. */
export type ServeEvents = (request: HttpRequest, prepared: Prepared | Result) => void;

const WRONG_METHOD = refusal(badRequest('Send a request with GET or POST.'), 405);
const NOT_JSON = refusal(badRequest('Send the body as application/json.'), 415);
const NOT_ACCEPTABLE = refusal(
  badRequest('Accept application/json or application/graphql-response+json.'),
  406,
);
const NEEDS_STREAM = refusal(
  badRequest('A subscription needs a WebSocket, or "Accept: text/event-stream".'),
);

export function createHandler(
  pipeline: Pipeline,
  rateLimit: RateLimit | undefined,
  serveEvents: ServeEvents,
  respond: Respond,
): RequestListener {
  const { limits, compression, responseMemo } = pipeline.options.settings;
  const memo = responseMemo.isOn ? new ResponseMemo(responseMemo.maxBytes) : undefined;
  /** The requests that are replacing an outdated entry of the memo, by its key. */
  const renewals = new Map<string | undefined, Promise<unknown>>();

  // The steps up to the memo use callbacks, so that a hit makes no promise.
  const handle: RequestListener = (http, response) => {
    const encoding = compression ? chooseEncoding(http.headers['accept-encoding']) : undefined;
    const request = new HttpRequest(http, response, encoding);
    if (!rateLimit) return receive(request);
    rateLimit.count(http).then(
      (throttled) => (throttled ? send(request, refusal(throttled, 429)) : receive(request)),
      (err) => fail(request, err),
    );
  };

  function receive(request: HttpRequest): void {
    const { http, accepted } = request;
    const isGet = http.method === 'GET';
    if (!isGet && http.method !== 'POST') send(request, WRONG_METHOD);
    else if (isGet && accepted.prefersHtml) sendSandbox(request);
    else if (!accepted.mediaType && !accepted.events) send(request, NOT_ACCEPTABLE);
    else if (hasBody(http) && !isJson(http)) send(request, NOT_JSON);
    else if (isGet) answer(request, undefined);
    else {
      readBody(http, limits.bodyBytes, (body) => {
        if (body) answer(request, body);
        else send(request, refusal(bodyTooLarge(http, limits.bodyBytes), 413));
      });
    }
  }

  /** A GET has no `body`. */
  function answer(request: HttpRequest, body: Buffer | undefined): void {
    inOperationSpan(request, parentOf(request.http.headers), () => tryMemo(request, body));
  }

  function tryMemo(request: HttpRequest, body: Buffer | undefined, mayWait = true): void {
    const mayUseMemo = memo && request.accepted.mediaType && !request.wantsTrace;
    const key = mayUseMemo ? (body?.toString('latin1') ?? request.http.url) : undefined;
    const kept = key === undefined ? key : memo?.get(key, body === undefined, request.encoding);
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
        tryMemo(request, body, false);
      };
      renewal.then(retry).catch((err) => fail(request, err));
      return;
    }
    const answered = execute(request, body, key).catch((err) => fail(request, err));
    if (kept !== 'outdated') return;
    const renewed = answered.then(() => renewals.delete(key));
    renewals.set(key, renewed);
  }

  async function execute(request: HttpRequest, body?: Buffer, key?: string): Promise<void> {
    const { method = '', url, headers } = request.http;
    let json: unknown;
    try {
      json = body && JSON.parse(body.toString());
    } catch (error) {
      const message = `The body is not valid JSON: ${(error as Error).message}.`;
      return send(request, refusal(badRequest(message), 400));
    }
    const isAdmitted = key !== undefined && memo?.admits(key);
    const prepared = await pipeline.prepare({ method, url, body: json }, request);

    // Some clients, such as urql, accept both JSON and events, and leave the choice to the server.
    const { events, mediaType } = request.accepted;
    const isLive = 'operation' in prepared && prepared.operation.isSubscription;
    if (events && (isLive || !mediaType)) return stream(request, prepared);
    if (isLive) return send(request, NEEDS_STREAM);
    if (!('operation' in prepared)) return send(request, prepared);

    const result = await pipeline.answer(prepared, request, headers.authorization);
    // The memo would keep the registration of a persisted query from Apollo.
    const isPlain = !result.errors && !request.usedApollo && !request.isMutation;
    const mayKeep = isPlain && request.isMemoisable && !request.isPrivate;
    // There is no receipt for a result that was stale, or that read MySQL past the cache.
    const receipt = isAdmitted && mayKeep && request.scope?.receipt();
    if (!receipt || !memo) return send(request, result);
    const { status, bytes } = answerOf(request, result);
    const entry = { status, bytes, isGet: !body, receipt, operation: request.operation };
    respond(request, memo.set(key, entry, request.encoding));
  }

  function stream(request: HttpRequest, prepared: Prepared | Result): void {
    serveEvents(request, prepared);
    // Each run of the stream's operation has a span of its own.
    request.span?.updateName('event stream');
    endSpan(request);
  }

  function answerOf(request: HttpRequest, result: Result): Answer {
    const status = result.status ?? (result.data ? 200 : statusOfInvalid(request.accepted));
    // `join` makes one flat string for the memo to keep, where `+` would make a tree of small ones.
    const bytes = [pipeline.serialize(result, request.extensions), '\n'].join('');
    return { status, bytes, errors: result.errors, isRefusal: !result.data };
  }

  function send(request: HttpRequest, result: Result): void {
    respond(request, answerOf(request, result));
  }

  function sendSandbox(request: HttpRequest): void {
    sandboxPage().then(
      (bytes) => respond(request, { status: 200, bytes, type: 'text/html; charset=utf-8' }),
      (err) => fail(request, err),
    );
  }

  function fail(request: HttpRequest, err: unknown): void {
    send(request, pipeline.failure(err, request.id));
  }

  return handle;
}
