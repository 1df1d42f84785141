import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Span } from '@opentelemetry/api';
import type { ExecutionResult, GraphQLFormattedError } from 'graphql';
import type { ReadScope } from '../../cache/index.ts';
import type { Catalog, CatalogContext } from '../../catalog/index.ts';
import type { Encoding } from '../http/compression.ts';
import { requestIdOf } from '../http/request-id.ts';
import { isCaller, NO_TOKEN, rightsOf, type TokenCheck } from '../http/tokens.ts';
import type { Outcome, RequestTier } from '../monitoring/metrics/request-times.ts';
import type { OperationLabel } from '../monitoring/tracing.ts';
import type { Services } from '../process/services.ts';
import { type Accepted, negotiate } from './media-types.ts';

/** What the resolvers get. */
export interface RequestContext<R extends Run = GraphQLRequest> extends CatalogContext {
  readonly request: R;
}

/** One run of an operation, whichever way its result travels. */
export class Run {
  readonly id: string;
  readonly startedAtMs = performance.now();

  /** Records every read from the cache. A memo hit reads nothing, and has no scope. */
  scope: ReadScope | undefined = undefined;
  token: TokenCheck = NO_TOKEN;
  memoHit = false;
  isMutation = false;
  /** Whether the response depends on the token, because it has private data or was denied some. */
  neededToken = false;
  timedOut = false;
  /** How long it waited for another request's run. That counts towards its own time limit. */
  waitedMs = 0;
  /** What the operation has been charged against `MAX_COST`. */
  cost = 0;
  /** Unknown for a request that is refused before it runs. */
  operation: OperationLabel | undefined = undefined;
  span: Span | undefined = undefined;
  /** The result's errors, for the metrics and for `Retry-After`. */
  errors: readonly GraphQLFormattedError[] | undefined = undefined;

  constructor(id: string) {
    this.id = id;
  }

  begin(catalog: Catalog, scope: ReadScope, token: TokenCheck): RequestContext<this> {
    this.scope = scope;
    this.token = token;
    const context = catalog.context(scope, () => {
      this.neededToken = true;
      return rightsOf(token);
    });
    return Object.assign(context, { request: this });
  }

  /** Whether nobody waits for the result any more. */
  get isAbandoned(): boolean {
    return this.timedOut;
  }

  /** The slowest tier that the run reached. */
  get tier(): RequestTier {
    if (this.memoHit) return 'memo';
    const tier = this.scope?.tier;
    return tier === 'source' ? 'mysql' : (tier ?? 'none');
  }

  get outcome(): Outcome {
    if (this.errors?.length) return 'failed';
    return this.scope?.stale ? 'stale' : 'fresh';
  }
}

/** One request to `/graphql`, with what the server has learned about it so far. */
export class GraphQLRequest extends Run {
  readonly http: IncomingMessage;
  readonly response: ServerResponse;
  readonly accepted: Accepted;
  /** How to compress a large response. */
  readonly encoding: Encoding | undefined;

  usedApollo = false;
  /** It asks for a subscription, which one response cannot answer. */
  isSubscription = false;
  /** A result with errors from the fast path, which Apollo formats without running it again. */
  failure: ExecutionResult | undefined = undefined;

  constructor(http: IncomingMessage, response: ServerResponse, encoding?: Encoding) {
    super(requestIdOf(http));
    this.http = http;
    this.response = response;
    this.accepted = negotiate(http.headers.accept);
    this.encoding = encoding;
  }

  /** Begins a run of the operation, with a new read scope and nothing left of an earlier run. */
  createContext({ cache, catalog }: Services, token: TokenCheck): RequestContext {
    const trace =
      this.http.headers['x-cache-trace'] === '1' && isCaller(token) && token.rights.isAdmin;
    this.neededToken = trace;
    this.failure = this.errors = undefined;
    return this.begin(catalog, cache.scope({ trace }), token);
  }

  override get isAbandoned(): boolean {
    return this.timedOut || this.http.socket.destroyed;
  }

  /** The response's `extensions`, if it has any. */
  get extensions(): Record<string, unknown> | undefined {
    if (!this.scope?.stale && !this.scope?.trace) return undefined;
    return {
      stale: this.scope.stale || undefined,
      cache: this.scope.trace?.map(({ key, tier, strategy, ageMs }) => ({
        key,
        tier: tier === 'source' ? 'mysql' : tier,
        strategy,
        ageMs: Math.round(ageMs),
      })),
    };
  }
}
