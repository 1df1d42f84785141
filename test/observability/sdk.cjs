/** Preloaded into a server: OpenTelemetry's SDK and its instrumentation of MySQL. Prints each span. */
const { MySQL2Instrumentation } = require('@opentelemetry/instrumentation-mysql2');
const { NodeTracerProvider } = require('@opentelemetry/sdk-trace-node');

function onEnd(span) {
  const { name, kind, attributes, status, parentSpanContext } = span;
  const { traceId, spanId } = span.spanContext();
  const parentId = parentSpanContext?.spanId;
  console.log(JSON.stringify({ name, kind, traceId, spanId, parentId, attributes, status }));
}

new NodeTracerProvider({ spanProcessors: [{ onStart() {}, onEnd }] }).register();
new MySQL2Instrumentation().enable();
