/** Runs an operation for a connection, and serialises the result once for all who will get it. */
import { context as contexts, ROOT_CONTEXT } from '@opentelemetry/api';
import type { GraphQLError, GraphQLFormattedError } from 'graphql';
import type { ReadScope } from '../../cache/index.ts';
import { toBytes } from '../compiler/json.ts';
import { formatError, INTERNAL_ERROR, isBug, isTransient } from '../graphql/errors.ts';
import { Run } from '../graphql/request.ts';
import type { TokenCheck } from '../http/tokens.ts';
import { endSpan, inOperationSpan } from '../monitoring/tracing.ts';
import type { LiveOptions } from './options.ts';
import type { Prepared } from './prepare.ts';

/** About what a watch keeps for each value that it read. */
const BYTES_PER_READ = 400;

/** Plain data, so that `cache.watch` can compare two of them. */
export interface Result {
  /** The members `errors` and `data` of its JSON, as a byte string. */
  readonly members: string;
  readonly stale: boolean;
  /** It has an error that may pass by itself, as in an outage. */
  readonly failed: boolean;
  readonly neededToken: boolean;
  /** Set if the operation did not run at all, because of its variables or its cost. */
  readonly refusal: readonly GraphQLFormattedError[] | undefined;
  readonly heldBytes: number;
}

export function payloadOf(members: string, stale: boolean): string {
  return `{${members}${stale ? ',"extensions":{"stale":true}' : ''}}`;
}

/** For a query or a mutation, which counts as a request. */
export async function runOnce(
  options: LiveOptions,
  prepared: Prepared,
  token: TokenCheck,
  requestId: string,
): Promise<Result> {
  const run = new Run(requestId);
  const result = await resultOf(options, prepared, token, run, options.services.cache.scope());
  options.metrics.observeRequest(run.tier, performance.now() - run.startedAtMs, run.outcome);
  return result;
}

export async function resultOf(
  { services, metrics, logBug }: LiveOptions,
  { operation, variables }: Prepared,
  token: TokenCheck,
  run: Run,
  scope: ReadScope,
): Promise<Result> {
  const context = run.begin(services.catalog, scope, token);
  // A subscription's run serves all who share it, so it is no part of the trace of whoever woke it.
  const parent = operation.isSubscription ? ROOT_CONTEXT : contexts.active();
  const running = inOperationSpan(run, parent, () => operation.run(context, variables));
  const { data, errors = [] } = await running;

  const bug = errors.find(isBug);
  if (bug) {
    logBug({ reqId: run.id, path: bug.path, err: bug.originalError ?? bug }, 'A resolver failed');
  }
  const formatted = errors.map(format);
  run.errors = formatted;
  endSpan(run, formatted);
  const refusal = data === undefined ? formatted : undefined;
  if (!refusal) for (const { extensions } of formatted) metrics.observeError(extensions);

  const head = errors.length > 0 ? `"errors":${toBytes(formatted)},` : '';
  // `join` makes one flat string to keep, where `+` would make a tree of small ones.
  const members = [head, '"data":', toBytes(data ?? null)].join('');
  return {
    members,
    stale: scope.stale,
    failed: bug !== undefined || errors.some(isTransient),
    neededToken: run.neededToken,
    refusal,
    heldBytes: members.length + BYTES_PER_READ * scope.names.length,
  };
}

/** As Apollo does over HTTP. */
function format(error: GraphQLError): GraphQLFormattedError {
  const extensions = { ...INTERNAL_ERROR.extensions, ...error.extensions };
  return formatError({ ...error.toJSON(), extensions }, error);
}
