import type { Span } from '@opentelemetry/api';
import type { ReadScope } from '../../cache/index.ts';
import type { CatalogContext } from '../../catalog/index.ts';
import type { RequestTier } from '../monitoring/metrics/request-times.ts';
import type { OperationLabel } from '../monitoring/tracing.ts';
import type { Services } from '../process/services.ts';
import { NO_TOKEN, rightsOf, type Token, viewerOf } from './tokens.ts';

/** What the resolvers get. */
export interface RunContext extends CatalogContext {
  readonly run: Run;
}

/** One run of an operation, whichever way its result travels, and what is known of it so far. */
export class Run {
  readonly id: string;
  readonly startedAtMs = performance.now();

  /** Records every read from the cache. A memo hit reads nothing, and has no scope. */
  scope: ReadScope | undefined = undefined;
  token: Token = NO_TOKEN;
  /** Whether the result depends on who asks, because it has private data or was denied some. */
  isPrivate = false;
  /** False once it has called a resolver that may read more than the cache knows of. */
  isMemoisable = true;
  /** Whether the caller asks for the list of its reads, which only an admin gets. */
  wantsTrace = false;
  memoHit = false;
  usedApollo = false;
  isMutation = false;
  timedOut = false;
  /** How long it waited for another request's run. That counts towards its own time limit. */
  waitedMs = 0;
  /** What the operation has been charged against `MAX_COST`. */
  cost = 0;
  /** Unknown for a request that is refused before it runs. */
  operation: OperationLabel | undefined = undefined;
  span: Span | undefined = undefined;

  constructor(id: string) {
    this.id = id;
  }

  begin({ catalog, contexts }: Services, scope: ReadScope, token: Token): RunContext {
    this.scope = scope;
    this.token = token;
    this.isPrivate = scope.trace !== undefined;
    const context = catalog.context(
      scope,
      () => rightsOf(this.#readToken()),
      () => viewerOf(this.#readToken()),
    );
    const plain = Object.assign(context, { run: this });
    return contexts ? contexts.extend(plain) : plain;
  }

  #readToken(): Token {
    this.isPrivate = true;
    return this.token;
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

  /** The response's `extensions`, if it has any. */
  get extensions(): { stale: true | undefined; cache: object[] | undefined } | undefined {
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
