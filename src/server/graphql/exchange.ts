import { type ExecutionResult, GraphQLError } from 'graphql';
import type { ReadScope } from '../../cache/index.ts';
import type { CatalogContext } from '../../catalog/index.ts';
import type { RequestTier } from '../metrics/index.ts';
import type { Services } from '../services.ts';
import type { Verdict } from '../tokens.ts';
import type { Call } from './call.ts';

export interface RequestContext extends CatalogContext {
  readonly exchange: Exchange;
}

/** What the server learns while it runs one operation, and must say in the response. */
export class Exchange {
  readonly requestId: string;
  readonly startedAtMs: number;
  readonly scope: ReadScope;
  readonly context: RequestContext;
  /** Whether the answer depends on the token, be it by data or by a refusal. */
  neededToken = false;
  mutation = false;
  timedOut = false;
  /** The request was well formed, but its document or variables were not acceptable. */
  invalid = false;
  cost = 0;
  /** A failure on the fast path, kept so that Apollo reports it without running it again. */
  failure: ExecutionResult | undefined = undefined;

  constructor(
    { cache, catalog }: Services,
    { requestId, startedAtMs }: Call,
    verdict: Verdict,
    wantsTrace = false,
  ) {
    const trace = wantsTrace && verdict === 'granted';
    this.requestId = requestId;
    this.startedAtMs = startedAtMs;
    this.neededToken = trace;
    this.scope = cache.scope({ trace });
    const context = catalog.context(this.scope, () => {
      this.neededToken = true;
      if (verdict === 'granted') return;
      throw new GraphQLError(verdict.message, { extensions: { code: verdict.code } });
    });
    this.context = Object.assign(context, { exchange: this });
  }

  /** How far the request had to go. */
  get tier(): RequestTier {
    const { tier } = this.scope;
    return tier === 'source' ? 'mysql' : (tier ?? 'none');
  }

  /** The response's `extensions`, if it has any. */
  get extensions(): Record<string, unknown> | undefined {
    const { stale, trace } = this.scope;
    if (!stale && !trace) return undefined;
    return {
      stale: stale || undefined,
      cache: trace?.map(({ key, tier, strategy, ageMs }) => ({
        key,
        tier: tier === 'source' ? 'mysql' : tier,
        strategy,
        ageMs: Math.round(ageMs),
      })),
    };
  }
}
