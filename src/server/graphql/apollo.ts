/** Apollo checks a request's parameters, validates its document and formats its errors. */
import {
  ApolloServer,
  type ApolloServerOptions,
  type ApolloServerPlugin,
  HeaderMap,
} from '@apollo/server';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import { type ExecutionResult, execute } from 'graphql';
import { encodeUtf8 } from '../compiler/json.ts';
import type { Logger, RepeatLog } from '../logging/index.ts';
import { sandboxLandingPage } from '../pages.ts';
import type { Documents } from './documents.ts';
import { formatError, isBug } from './errors.ts';
import { statusOfInvalid } from './media-types.ts';
import { searchOf } from './params.ts';
import type { PersistedQueries } from './persisted-queries.ts';
import type { RequestContext } from './request.ts';
import type { Answer } from './respond.ts';

export type Apollo = ApolloServer<RequestContext>;

export function createApollo(
  documents: Documents,
  persistedQueries: PersistedQueries,
  introspection: boolean,
  logger: Logger,
  logBug: RepeatLog,
): Apollo {
  return new ApolloServer<RequestContext>({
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

/** Apollo takes an executor only from a gateway, so this is one with a single, fixed schema. */
function ownExecutor(
  documents: Documents,
): NonNullable<ApolloServerOptions<RequestContext>['gateway']> {
  const { schema } = documents;
  return {
    onSchemaLoadOrUpdate(announce): () => void {
      announce({ apiSchema: schema, coreSupergraphSdl: '' });
      return () => {};
    },
    load: async () => ({
      async executor({ source, document, request, context: given }): Promise<ExecutionResult> {
        const context = given as RequestContext;
        const { operationName, variables } = request;
        if (context.request.failure) return context.request.failure;
        const operation =
          documents.find(source, operationName) ?? documents.prepare(document, operationName);
        // If the name picks no operation, graphql-js runs nothing and gives the right error.
        return operation?.run(context, variables) ?? execute({ schema, document, operationName });
      },
    }),
    stop: async () => {},
  };
}

/** Gives a result its extensions, media type and status, and logs a resolver's bug. */
function completeResult(logBug: RepeatLog): ApolloServerPlugin<RequestContext> {
  return {
    requestDidStart: async () => ({
      async willSendResponse({ contextValue, errors, source, response }): Promise<void> {
        const { request } = contextValue;
        const { body, http } = response;
        if (body.kind !== 'single') return;
        body.singleResult.extensions = request.extensions;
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
