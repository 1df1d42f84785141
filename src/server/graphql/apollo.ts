import { ApolloServer, type ApolloServerOptions, type ApolloServerPlugin } from '@apollo/server';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import { type ExecutionResult, execute, type GraphQLSchema } from 'graphql';
import { sandboxLandingPage } from '../explorer/index.ts';
import type { Documents } from './documents.ts';
import type { Endpoint } from './endpoint.ts';
import { formatError, isBug } from './errors.ts';
import type { RequestContext } from './exchange.ts';
import { retryAfter } from './headers.ts';

export function createApollo(endpoint: Endpoint): ApolloServer<RequestContext> {
  const { schema, documents, persistedQueries, settings, logger } = endpoint;
  return new ApolloServer<RequestContext>({
    gateway: ownExecutor(schema, documents),
    documentStore: documents.store,
    persistedQueries: { cache: persistedQueries },
    introspection: settings.introspection,
    hideSchemaDetailsFromClientErrors: !settings.introspection,
    // A forged request gains nothing here: no cookie is read, and a GET cannot write.
    csrfPrevention: false,
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    formatError,
    logger,
    plugins: [
      report(endpoint),
      sandboxLandingPage(),
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginInlineTraceDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
    ],
  });
}

/** Apollo takes an executor only from a gateway, so this is one with a single, fixed schema. */
function ownExecutor(
  schema: GraphQLSchema,
  documents: Documents,
): NonNullable<ApolloServerOptions<RequestContext>['gateway']> {
  return {
    onSchemaLoadOrUpdate(announce): () => void {
      announce({ apiSchema: schema, coreSupergraphSdl: '' });
      return () => {};
    },
    load: async () => ({
      async executor({ source, document, request, context }): Promise<ExecutionResult> {
        const { exchange } = context as RequestContext;
        const { operationName, variables } = request;
        if (exchange.failure) return exchange.failure;
        const operation =
          documents.find(source, operationName) ?? documents.prepare(document, operationName);
        // Without an operation, graphql-js runs nothing and says why.
        return operation?.run(exchange, variables) ?? execute({ schema, document, operationName });
      },
    }),
    stop: async () => {},
  };
}

/** Adds the exchange's extensions to the response, and takes note of the errors. */
function report({ logBug, metrics }: Endpoint): ApolloServerPlugin<RequestContext> {
  return {
    requestDidStart: async () => ({
      async willSendResponse({
        contextValue: { exchange },
        errors = [],
        source,
        response,
      }): Promise<void> {
        if (response.body.kind !== 'single') return;
        const result = response.body.singleResult;
        result.extensions = exchange.extensions;
        exchange.invalid = source !== undefined && response.http.status === 400;

        const bug = errors.find(isBug);
        if (bug) {
          const err = bug.originalError ?? bug;
          logBug({ reqId: exchange.requestId, path: bug.path, err }, 'A resolver failed');
        }
        let retryAfterMs = 0;
        for (const { extensions } of result.errors ?? []) {
          metrics.observeError(extensions?.code);
          retryAfterMs = Math.max(retryAfterMs, Number(extensions?.retryAfterMs ?? 0));
        }
        if (retryAfterMs > 0) response.http.headers.set('retry-after', retryAfter(retryAfterMs));
      },
    }),
  };
}
