/**
 * Apollo checks a request's parameters, looks up and registers persisted queries, and parses and
 * validates documents. It stops where it would run the operation, and hands the document over.
 */
import {
  ApolloServer,
  type ApolloServerPlugin,
  type GraphQLRequestListener,
  type GraphQLResponse,
  HeaderMap,
} from '@apollo/server';
import * as disabled from '@apollo/server/plugin/disabled';
import type { DocumentNode, GraphQLSchema } from 'graphql';
import type { Logger } from '../monitoring/logging/index.ts';
import { formatError } from './errors.ts';
import { type Sent, searchOf } from './params.ts';
import type { PersistedQueries } from './persisted-queries.ts';
import type { Result } from './result.ts';

export interface Valid {
  readonly source: string;
  readonly document: DocumentNode;
  readonly operationName: string | undefined;
  readonly variables: Record<string, unknown> | undefined;
}

/** What Apollo has found out about one request. */
interface Progress {
  hasSource?: boolean;
  valid?: Valid;
}

/** Apollo copies it, so what the plugin writes is one level down. */
type Context = { progress: Progress };

export type Apollo = ApolloServer<Context>;

export function createApollo(
  schema: GraphQLSchema,
  persistedQueries: PersistedQueries,
  introspection: boolean,
  logger: Logger,
): Apollo {
  return new ApolloServer({
    schema,
    documentStore: null,
    persistedQueries: { cache: persistedQueries },
    introspection,
    hideSchemaDetailsFromClientErrors: !introspection,
    // A forged request gains nothing here: no cookie is read, and a GET cannot write.
    csrfPrevention: false,
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    formatError,
    logger,
    plugins: [
      stopBeforeRunning,
      disabled.ApolloServerPluginCacheControlDisabled(),
      disabled.ApolloServerPluginInlineTraceDisabled(),
      disabled.ApolloServerPluginLandingPageDisabled(),
      disabled.ApolloServerPluginSchemaReportingDisabled(),
      disabled.ApolloServerPluginUsageReportingDisabled(),
    ],
  });
}

const stopBeforeRunning: ApolloServerPlugin<Context> = {
  async requestDidStart({
    request,
    contextValue: { progress },
  }): Promise<GraphQLRequestListener<Context>> {
    // Or Apollo would refuse a subscription by GET, which is how an `EventSource` sends it.
    Object.assign(request, { http: undefined });
    return {
      async didResolveSource(): Promise<void> {
        progress.hasSource = true;
      },
      async responseForOperation({
        source,
        document,
        operation,
        response,
      }): Promise<GraphQLResponse | null> {
        // If the name picks no operation, graphql-js runs nothing and gives the right error.
        if (!operation) return null;
        const { operationName, variables } = request;
        progress.valid = { source, document, operationName, variables };
        return { http: response.http, body: { kind: 'single', singleResult: {} } };
      },
    };
  },
};

export async function validate(apollo: Apollo, sent: Sent): Promise<Valid | Result> {
  const progress: Progress = {};
  const { method, url, body } = sent;
  const { status = 200, body: answer } = await apollo.executeHTTPGraphQLRequest({
    httpGraphQLRequest: { method, headers: new HeaderMap(), search: String(searchOf(url)), body },
    context: async () => ({ progress }),
  });
  if (progress.valid) return progress.valid;
  const { errors } = JSON.parse((answer as { string: string }).string);
  // Once Apollo has the document's text, its 400 is about the document and not about the request.
  return { errors, status: progress.hasSource && status === 400 ? undefined : status };
}
