/**
 * A span for each operation, through OpenTelemetry's API. Instrumentations of graphql-js cannot
 * make it: the memo and compiled queries never call graphql-js.
 */
import type { IncomingHttpHeaders } from 'node:http';
import {
  type Context,
  context,
  createContextKey,
  INVALID_SPAN_CONTEXT,
  propagation,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import type { GraphQLFormattedError, OperationDefinitionNode } from 'graphql';

const MAX_NAME_LENGTH = 128;

/** The codes of errors that are not the client's doing. */
const FAULTS: readonly unknown[] = ['BUSY', 'UNAVAILABLE', 'INTERNAL_SERVER_ERROR'];

/** As in `cache/observe/tracing.ts`. */
const SUPPRESS_TRACING = createContextKey('OpenTelemetry SDK Context Key SUPPRESS_TRACING');

export interface OperationLabel {
  readonly type: string;
  readonly name: string | undefined;
}

/** What a span reports of a run. */
interface Traced {
  readonly id: string;
  readonly tier: string;
  readonly scope: { readonly stale: boolean } | undefined;
  readonly operation: OperationLabel | undefined;
  span: Span | undefined;
}

export function labelOf({ operation, name }: OperationDefinitionNode): OperationLabel {
  // A copy, because a slice would keep its whole document in memory for as long as the memo has it.
  return { type: operation, name: structuredClone(name?.value.slice(0, MAX_NAME_LENGTH)) };
}

/** For starting background work: its timers inherit this, and so make no spans either. */
export function untraced<T>(work: () => T): T {
  return context.with(context.active().setValue(SUPPRESS_TRACING, true), work);
}

/** The span that an instrumentation of HTTP has made, or else the caller's own. */
export function parentOf(headers: IncomingHttpHeaders): Context {
  const active = context.active();
  return trace.getSpan(active) ? active : propagation.extract(active, headers);
}

/** Runs `work` in a new span, which lasts until `endSpan`. */
export function inOperationSpan<T>(run: Traced, parent: Context, work: () => T): T {
  const above = trace.getSpanContext(parent);
  const kind = above && !above.isRemote ? SpanKind.INTERNAL : SpanKind.SERVER;
  const span = trace.getTracer('shopgraph').startSpan('GraphQL Operation', { kind }, parent);
  // No SDK. A span that is only unsampled is passed on, or its children would become roots.
  if (span.spanContext() === INVALID_SPAN_CONTEXT) return work();
  run.span = span;
  return context.with(trace.setSpan(parent, span), work);
}

/** The span gets no document, variable or message: each may hold a user's data. */
export function endSpan(run: Traced, errors?: readonly GraphQLFormattedError[]): void {
  const { span, operation } = run;
  if (!span?.isRecording()) return;
  const codes = errors?.map(({ extensions }) => extensions?.code);
  const fault = codes?.find((code) => FAULTS.includes(code));
  // Clients choose an operation's name, and backends expect a span to have one of few names.
  if (operation) span.updateName(operation.type);
  if (fault) span.setStatus({ code: SpanStatusCode.ERROR });
  span.setAttributes({
    'graphql.operation.type': operation?.type,
    'graphql.operation.name': operation?.name,
    'shopgraph.tier': run.tier,
    'shopgraph.stale': run.scope?.stale || undefined,
    'shopgraph.request_id': run.id,
    'error.type': (fault ?? codes?.[0]) as string | undefined,
  });
  span.end();
}
