/**
 * OpenTelemetry spans for the steps that wait. They only ever join the caller's trace, so with no
 * SDK, or outside a sampled span, nothing is made.
 */
import {
  type Attributes,
  context,
  createContextKey,
  type Span,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';

/** What `suppressTracing` sets. That function is part of the SDK, which we do not depend on. */
const SUPPRESS_TRACING = createContextKey('OpenTelemetry SDK Context Key SUPPRESS_TRACING');

/** For background work. Not even an instrumented driver makes a span for it, or for its timers. */
export function untraced<T>(work: () => T): T {
  return context.with(context.active().setValue(SUPPRESS_TRACING, true), work);
}

export function startSpan(name: string, attributes: Attributes): Span | undefined {
  if (!trace.getActiveSpan()?.isRecording()) return undefined;
  return trace.getTracer('shopgraph/cache').startSpan(name, { attributes });
}

/** Spans that `work` starts become children of `span`. */
export function inSpan<T>(span: Span | undefined, work: () => T): T {
  return span ? context.with(trace.setSpan(context.active(), span), work) : work();
}

/** Runs `work` in a span. Of an error it notes only the type, since a message may quote values. */
export function traced<T>(
  name: string,
  attributes: Attributes,
  work: () => Promise<T>,
): Promise<T> {
  const span = startSpan(name, attributes);
  if (!span) return work();
  return inSpan(span, work)
    .catch((error: unknown) => {
      span.setAttribute('error.type', String(Object(error).code ?? Object(error).name ?? '_OTHER'));
      span.setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    })
    .finally(() => span.end());
}
