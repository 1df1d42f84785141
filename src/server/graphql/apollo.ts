/** Apollo checks a request's parameters, validates its document and formats its errors. */
import {
  ApolloServer,
  type ApolloServerOptions,
  type ApolloServerPlugin,
  type GraphQLRequest,
  HeaderMap,
} from '@apollo/server';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import { type ExecutionResult, execute, GraphQLError, type GraphQLFormattedError } from 'graphql';
import { encodeUtf8 } from '../compiler/json.ts';
import { sandboxLandingPage } from '../http/pages.ts';
import type { Logger, RepeatLog } from '../monitoring/logging/index.ts';
import type { Documents } from './documents.ts';
import { formatError, isBug } from './errors.ts';
import { statusOfInvalid } from './media-types.ts';
import type { Operation } from './operation.ts';
import { searchOf } from './params.ts';
import type { PersistedQueries } from './persisted-queries.ts';
import type { RequestContext } from './request.ts';
import type { Answer } from './respond.ts';

/** The context of a request that Apollo only validates, and whose operation the caller runs. */
interface Validation {
  found(operation: Operation): void;
}

type Context = RequestContext | Validation;

export type Apollo = ApolloServer<Context>;

const NEEDS_STREAM = new GraphQLError(
  'A subscription needs a WebSocket, or "Accept: text/event-stream".',
  { extensions: { code: 'BAD_REQUEST' } },
);

export function createApollo(
  documents: Documents,
  persistedQueries: PersistedQueries,
  introspection: boolean,
  logger: Logger,
  logBug: RepeatLog,
): Apollo {
  return new ApolloServer<Context>({
    gateway: ownExecutor(documents),
    documentStore: documents.store,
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
      completeResult(logBug),
      sandboxLandingPage(),
      ApolloServerPluginCacheControlDisabled(),
      ApolloServerPluginInlineTraceDisabled(),
      ApolloServerPluginSchemaReportingDisabled(),
      ApolloServerPluginUsageReportingDisabled(),
    ],
  });
}

/** `json` is the parsed body, if the request has one. */
export async function executeWithApollo(
  apollo: Apollo,
  context: RequestContext,
  json: unknown,
): Promise<Answer> {
  const { method = '', url, headers: given } = context.request.http;
  context.request.usedApollo = true;
  const headers = new HeaderMap();
  for (const [name, value] of Object.entries(given)) if (value) headers.set(name, String(value));

  const { status = 200, ...response } = await apollo.executeHTTPGraphQLRequest({
    httpGraphQLRequest: { method, headers, search: String(searchOf(url)), body: json },
    context: async () => context,
  });
  if (response.body.kind !== 'complete') throw new Error('Apollo sent a multipart response.');
  return { status, headers: response.headers, bytes: encodeUtf8(response.body.string) };
}

/** For WebSockets and event streams. It also looks up and registers persisted queries. */
export async function validateWithApollo(
  apollo: Apollo,
  request: GraphQLRequest,
): Promise<Operation | { errors: readonly GraphQLFormattedError[] }> {
  let operation: Operation | undefined;
  const found = (valid: Operation): void => {
    operation = valid;
  };
  const { body } = await apollo.executeOperation(request, { contextValue: { found } });
  return operation ?? { errors: (body.kind === 'single' && body.singleResult.errors) || [] };
}

/** Apollo takes an executor only from a gateway, so this is one with a single, fixed schema. */
function ownExecutor(documents: Documents): NonNullable<ApolloServerOptions<Context>['gateway']> {
  const { schema } = documents;
  return {
    onSchemaLoadOrUpdate(announce): () => void {
      announce({ apiSchema: schema, coreSupergraphSdl: '' });
      return () => {};
    },
    load: async () => ({
      async executor({ source, document, request, context: given }): Promise<ExecutionResult> {
        const context = given as Context;
        const { operationName, variables } = request;
        if ('request' in context && context.request.failure) return context.request.failure;
        const operation =
          documents.find(source, operationName) ?? documents.prepare(document, operationName);
        // If the name picks no operation, graphql-js runs nothing and gives the right error.
        if (!operation) return execute({ schema, document, operationName });
        if ('found' in context) {
          context.found(operation);
          return { data: null };
        }
        return operation.isSubscription
          ? { errors: [NEEDS_STREAM] }
          : operation.run(context, variables);
      },
    }),
    stop: async () => {},
  };
}

/** Gives a result its extensions, media type and status, and logs a resolver's bug. */
function completeResult(logBug: RepeatLog): ApolloServerPlugin<Context> {
  return {
    requestDidStart: async () => ({
      async willSendResponse({ contextValue, errors, source, operation, response }): Promise<void> {
        if ('found' in contextValue) return;
        const { request } = contextValue;
        const { body, http } = response;
        if (body.kind !== 'single') return;
        body.singleResult.extensions = request.extensions;
        request.isSubscription = operation?.operation === 'subscription';
        request.errors = body.singleResult.errors;

        const { accepted } = request;
        if (accepted.mediaType) http.headers.set('content-type', accepted.mediaType);
        // Once Apollo has the document's text, its 400 is about the document or the variables.
        if (source !== undefined && http.status === 400) http.status = statusOfInvalid(accepted);

        const bug = errors?.find(isBug);
        if (!bug) return;
        const err = bug.originalError ?? bug;
        logBug({ reqId: request.id, path: bug.path, err }, 'A resolver failed');
      },
    }),
  };
}
