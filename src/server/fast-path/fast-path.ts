/**
 * Answers repeated queries straight from `node:http`, before Fastify and Apollo:
 *
 *   1. from the memo, if the same bytes were asked before and nothing they read has changed;
 *   2. by running the operation, if Apollo has validated its document before;
 *   3. otherwise not at all. Apollo gets every new document, every mutation, every request that is
 *      in any way unusual, and every result that has errors.
 *
 * A client can tell the paths apart only by `Cache-Status`, and a differential test keeps it so.
 */
import type { IncomingMessage } from 'node:http';
import { toBytes } from '../compiler/json.ts';
import type { Call } from '../graphql/call.ts';
import { type Endpoint, GRAPHQL_PATH } from '../graphql/endpoint.ts';
import { Exchange } from '../graphql/exchange.ts';
import { etagOf } from '../graphql/headers.ts';
import { NO_TOKEN } from '../tokens.ts';
import { Outbox } from './outbox.ts';
import { findKnownQuery, type KnownQuery } from './params.ts';
import { respond } from './respond.ts';
import { ResponseMemo } from './response-memo.ts';

const GET_PREFIX = `${GRAPHQL_PATH}?`;
const JSON_TYPE = /^application\/json(; ?charset=utf-8)?$/i;

type Next = (call: Call) => void;

export class FastPath {
  readonly #endpoint: Endpoint;
  readonly #memo: ResponseMemo | undefined;
  readonly #outbox = new Outbox();

  constructor(endpoint: Endpoint) {
    const { responseMemo } = endpoint.settings;
    this.#endpoint = endpoint;
    this.#memo = responseMemo ? new ResponseMemo(responseMemo.maxBytes) : undefined;
  }

  /** Either answers the call or passes it to `next`. */
  serve(call: Call, next: Next): void {
    const { method, url = '', headers } = call.request;
    const contentType = headers['content-type'];
    const isJson = contentType !== undefined && JSON_TYPE.test(contentType);
    const length = Number(headers['content-length']);
    const fits = length > 0 && length <= this.#endpoint.settings.limits.bodyBytes;

    if (headers['x-cache-trace'] !== undefined) {
      next(call);
    } else if (
      method === 'GET' &&
      url.startsWith(GET_PREFIX) &&
      (isJson || !('content-type' in headers))
    ) {
      this.#admit(call, url, next);
    } else if (method === 'POST' && url === GRAPHQL_PATH && isJson && fits) {
      readBody(call.request, length, (body) => {
        call.body = body;
        this.#admit(call, body.toString('latin1'), next);
      });
    } else {
      next(call);
    }
  }

  #admit(call: Call, key: string, next: Next): void {
    call.throttled = this.#endpoint.rateLimit?.count(call.request);
    if (call.throttled) {
      void call.throttled.then((refusal) => (refusal ? next(call) : this.#answer(call, key, next)));
    } else {
      this.#answer(call, key, next);
    }
  }

  /** `key` is all of the request that can change the body of its answer. */
  #answer(call: Call, key: string, next: Next): void {
    const isGet = call.body === undefined;
    const mediaType = this.#endpoint.mediaTypes.get(isGet, call.request.headers.accept);
    const hit = mediaType && this.#memo?.get(key, isGet);
    if (hit) {
      this.#outbox.add(() => respond(this.#endpoint, call, mediaType, 'memo', hit));
      return;
    }

    const memoKey = this.#memo?.wants(key) ? key : undefined;
    const query = findKnownQuery(this.#endpoint, call.body ?? key);
    if (!mediaType || !query) {
      next(call);
      return;
    }
    this.#run(call, query, mediaType, memoKey).then(
      (answered) => answered || next(call),
      // A bug. Apollo will meet it too, and log it.
      () => next(call),
    );
  }

  async #run(
    call: Call,
    { operation, variables }: KnownQuery,
    mediaType: string,
    memoKey: string | undefined,
  ): Promise<boolean> {
    const { services, authenticate } = this.#endpoint;
    const { authorization } = call.request.headers;
    const verdict = authorization === undefined ? NO_TOKEN : await authenticate(authorization);
    const exchange = new Exchange(services, call, verdict);
    call.exchange = exchange;

    const result = await operation.run(exchange, variables);
    if (result.errors) {
      exchange.failure = result;
      return false;
    }

    const { extensions } = exchange;
    const tail = extensions ? `,"extensions":${toBytes(extensions)}}\n` : '}\n';
    // Joined, not added up, so that the memo keeps one flat string.
    const bytes = ['{"data":', toBytes(result.data), tail].join('');
    const shareable = !exchange.neededToken;
    const etag = shareable && call.body === undefined ? etagOf(bytes, 'latin1') : undefined;
    if (shareable && memoKey !== undefined) {
      // There is no receipt for an answer that was stale, or that read MySQL past the cache.
      const receipt = exchange.scope.receipt();
      if (receipt) this.#memo?.set(memoKey, { bytes, etag, receipt });
    }
    const answer = { bytes, etag };
    this.#outbox.add(() => respond(this.#endpoint, call, mediaType, exchange.tier, answer));
    return true;
  }
}

/** The length is known, so there is no need to wait a tick for `end`. */
function readBody(request: IncomingMessage, length: number, done: (body: Buffer) => void): void {
  const chunks: Buffer[] = [];
  let received = 0;
  request.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    received += chunk.length;
    if (received === length) done(chunks.length === 1 ? chunk : Buffer.concat(chunks));
  });
}
