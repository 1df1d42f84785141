/** An Apollo Server plugin that keeps whole responses for as long as their receipts hold. */
import { LRUCache } from 'lru-cache';
import { aFunction, checkOptions, describe, invalid, rule, wholeNumber } from '../api/check.ts';
import type { ReadScope, Receipt } from '../api/types.ts';
import { encodeValue } from '../read/codec.ts';
import { Frame } from '../read/context.ts';

export interface ResponseCacheOptions<Context> {
  /** The names of the queries to cache, or a function that chooses them. */
  operations: readonly string[] | ((operationName: string | null, context: Context) => boolean);
  /**
   * Whose response it is. Requests with the same session, null included, share responses. With
   * undefined, which is what a missing property gives, nothing is cached.
   */
  session(context: Context): Session | Promise<Session>;
  /** The scope that was made for this request. Every read of its resolvers counts in it. */
  scope(context: Context): ReadScope;
  /** Default 64 MiB. */
  maxBytes?: number | undefined;
}

type Session = string | number | bigint | null | undefined;

/** What the plugin uses of Apollo's types, so that the library needs none of Apollo's packages. */
interface Request<Context> {
  readonly contextValue: Context;
  readonly queryHash?: string | undefined;
  readonly operationName?: string | null | undefined;
  readonly operation?: { readonly operation: string } | undefined;
  readonly requestIsBatched: boolean;
  readonly request: { readonly variables?: object | undefined };
  readonly response: {
    readonly http: unknown;
    readonly body?:
      | { readonly kind: string; readonly singleResult?: { data?: unknown; errors?: unknown } }
      | undefined;
  };
}

interface Response<Head> {
  http: Head;
  body: { kind: 'single'; singleResult: { data: Record<string, unknown> } };
}

interface Listener<Context> {
  responseForOperation<R extends Request<Context>>(
    request: R,
  ): Promise<Response<R['response']['http']> | null>;
  executionDidStart(
    request: Request<Context>,
  ): Promise<{ executionDidEnd(): Promise<void> } | undefined>;
}

const RULES = {
  operations: {
    ...rule('an array of names, or a function', (value) =>
      Array.isArray(value)
        ? value.every((name) => typeof name === 'string')
        : aFunction.accepts(value),
    ),
    required: true,
  },
  session: { ...aFunction, required: true },
  scope: { ...aFunction, required: true },
  maxBytes: wholeNumber(1),
};

const KEY_FORMAT = { name: 'response', codec: undefined, maxValueBytes: 64 * 1024 };

export function apolloResponseCache<Context>(options: ResponseCacheOptions<Context>): {
  requestDidStart(): Promise<Listener<Context>>;
} {
  checkOptions('apolloResponseCache', options, RULES);
  const { operations, maxBytes = 64 * 2 ** 20 } = options;
  // As JSON, so that a later plugin may change the data that it is given.
  const responses = new LRUCache<string, { json: string; receipt: Receipt }>({
    maxSize: maxBytes,
    sizeCalculation: ({ json, receipt }, key) => 2 * (key.length + json.length) + receipt.bytes,
  });

  async function keyOf(request: Request<Context>): Promise<string | undefined> {
    const { contextValue, queryHash, operationName = null, operation } = request;
    if (operation?.operation !== 'query') return undefined;
    const chosen =
      typeof operations === 'function'
        ? operations(operationName, contextValue) === true
        : operationName !== null && operations.includes(operationName);
    if (!chosen) return undefined;
    const session = await options.session(contextValue);
    if (session === undefined) return undefined;
    if (session !== null && !['string', 'number', 'bigint'].includes(typeof session)) {
      throw invalid(`session must give a string, a number or null, but gave ${describe(session)}.`);
    }
    try {
      const parts = [queryHash, operationName, session, request.request.variables];
      return encodeValue(KEY_FORMAT, 'key', parts);
    } catch {
      // The variables are too large, or hold something that cannot be compared, such as an upload.
      return undefined;
    }
  }

  function scopeOf({ contextValue }: Request<Context>): ReadScope {
    const scope = options.scope(contextValue);
    if (typeof scope?.receipt === 'function') return scope;
    throw invalid(`scope must give the request's cache.scope(), but gave ${describe(scope)}.`);
  }

  function keep(
    key: string,
    scope: ReadScope,
    { response, requestIsBatched }: Request<Context>,
  ): void {
    const { data, errors } = response.body?.singleResult ?? {};
    // The operations of a batch share one context, so its scope cannot say which read a cache.
    if (!data || errors || requestIsBatched || scope.names.length === 0) return;
    const receipt = scope.receipt();
    if (receipt) responses.set(key, { json: JSON.stringify(data), receipt });
  }

  return {
    async requestDidStart(): Promise<Listener<Context>> {
      let key: string | undefined;
      return {
        async responseForOperation(
          request,
        ): Promise<Response<typeof request.response.http> | null> {
          key = await keyOf(request);
          const kept = key === undefined ? undefined : responses.get(key);
          if (!kept?.receipt.holds()) return null;
          const singleResult = { data: JSON.parse(kept.json) };
          return { http: request.response.http, body: { kind: 'single', singleResult } };
        },
        async executionDidStart(request): ReturnType<Listener<Context>['executionDidStart']> {
          if (key === undefined) return undefined;
          // Apollo calls this in the async context in which it goes on to run the resolvers.
          const frame = new Frame(scopeOf(request));
          frame.enter();
          return {
            async executionDidEnd(): Promise<void> {
              frame.end();
              keep(key as string, frame.scope, request);
            },
          };
        },
      };
    },
  };
}
