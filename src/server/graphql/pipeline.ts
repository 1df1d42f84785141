/**
 * The steps of an operation, which are the same over HTTP, WebSockets and event streams:
 *
 *   prepare     finds the operation. A document that is known to be valid skips Apollo.
 *   answer      checks the caller's token, and runs the operation. A live query calls `execute`.
 *   serialize   writes the result as JSON.
 *   record      ends the span, and counts the request.
 */
import type { GraphQLFormattedError, GraphQLSchema } from 'graphql';
import type { ReadScope } from '../../cache/index.ts';
import { Compiler } from '../compiler/compiler.ts';
import { toBytes } from '../compiler/json.ts';
import type { Variables } from '../limits/cost.ts';
import { CostlyQueries } from '../limits/costly-queries.ts';
import { checkDocument } from '../limits/document.ts';
import type { Logger, RepeatLog } from '../monitoring/logging/index.ts';
import type { Metrics } from '../monitoring/metrics/metrics.ts';
import { endSpan } from '../monitoring/tracing.ts';
import type { Services } from '../process/services.ts';
import type { Settings } from '../settings/settings.ts';
import { type Apollo, createApollo, validate } from './apollo.ts';
import { Documents } from './documents.ts';
import { badRequest, format, INTERNAL_ERROR, isBug } from './errors.ts';
import type { Operation } from './operation.ts';
import { paramsOf, queryTextOf, type Sent } from './params.ts';
import type { PersistedQueries } from './persisted-queries.ts';
import { type Result, refusal, serialize } from './result.ts';
import type { Run } from './run.ts';
import { type Authenticate, isCaller, KEYS_PENDING, NO_TOKEN, type Token } from './tokens.ts';

export interface Prepared {
  readonly operation: Operation;
  readonly variables: Variables;
}

export interface PipelineOptions {
  readonly settings: Settings;
  readonly services: Services;
  readonly schema: GraphQLSchema;
  readonly persistedQueries: PersistedQueries;
  readonly authenticate: Authenticate;
  readonly metrics: Metrics;
  readonly logger: Logger;
  readonly logBug: RepeatLog;
}

const WRITE_BY_GET = refusal(badRequest('Send a mutation with POST.'), 405);

const STALE: GraphQLFormattedError = {
  message: 'The database cannot be reached, so this answer may be out of date.',
  extensions: { code: 'STALE' },
};

export class Pipeline {
  readonly options: PipelineOptions;
  /** Whoever makes the pipeline starts and stops it. */
  readonly apollo: Apollo;
  readonly #documents: Documents;

  constructor(options: PipelineOptions) {
    const { schema, settings, persistedQueries, logger } = options;
    this.options = options;
    this.apollo = createApollo(schema, persistedQueries, settings.introspection, logger);
    this.#documents = new Documents({
      schema,
      limits: settings.limits,
      logsReads: logger.isLevelEnabled('debug'),
      compiler: new Compiler(schema),
      costlyQueries: new CostlyQueries(),
    });
  }

  /** Gives a result if the request is refused. */
  async prepare(sent: Sent, run: Run): Promise<Prepared | Result> {
    const prepared = this.#findKnown(sent) ?? (await this.#validate(sent, run));
    const writes = 'operation' in prepared && prepared.operation.isMutation;
    return writes && sent.method === 'GET' ? WRITE_BY_GET : prepared;
  }

  answer(prepared: Prepared, run: Run, authorization: string | undefined): Promise<Result> {
    return authorization
      ? this.#answerCaller(prepared, run, authorization)
      : this.execute(prepared, run, NO_TOKEN);
  }

  async execute(prepared: Prepared, run: Run, token: Token, given?: ReadScope): Promise<Result> {
    const { services, logBug } = this.options;
    const trace = run.wantsTrace && isCaller(token) && token.rights.isAdmin;
    const context = run.begin(services, given ?? services.cache.scope({ trace }), token);
    const { data, errors } = await prepared.operation.run(context, prepared.variables);

    const bug = errors?.find(isBug);
    if (bug) {
      logBug({ reqId: run.id, path: bug.path, err: bug.originalError ?? bug }, 'A resolver failed');
    }
    return { errors: errors?.map(format), data: data === undefined ? data : toBytes(data) };
  }

  serialize(result: Result, extensions?: { readonly stale?: true | undefined }): string {
    // A router passes a subgraph's errors on, but not its extensions.
    const needsError = extensions?.stale && this.options.settings.federation;
    const told = needsError ? { ...result, errors: [...(result.errors ?? []), STALE] } : result;
    return serialize(told, extensions);
  }

  record(run: Run, errors: Result['errors']): void {
    const { metrics } = this.options;
    endSpan(run, errors);
    const outcome = errors ? 'failed' : run.scope?.stale ? 'stale' : 'fresh';
    metrics.observeRequest(run.tier, performance.now() - run.startedAtMs, outcome);
    metrics.observeErrors(errors);
  }

  /** Logs what a step has thrown, and gives what the client may know of it. */
  failure(err: unknown, reqId?: string): Result {
    this.options.logBug({ reqId, err }, 'A request failed');
    return refusal(INTERNAL_ERROR, 500);
  }

  #findKnown(sent: Sent): Prepared | undefined {
    const { persistedQueries } = this.options;
    const { query, operationName, variables, extensions } = paramsOf(sent) ?? {};
    const persisted = extensions?.persistedQuery;
    // A hash that comes with its query is a registration, which Apollo must check and store.
    if (persisted && (query !== undefined || persisted.version !== 1)) return undefined;
    const source = persisted ? persistedQueries.peek(persisted.sha256Hash) : query;
    if (typeof source !== 'string') return undefined;
    const operation = this.#documents.find(source, operationName ?? undefined);
    return operation && { operation, variables: variables ?? {} };
  }

  async #validate(sent: Sent, run: Run): Promise<Prepared | Result> {
    const { settings, schema } = this.options;
    // Apollo must not parse or validate a document until it is known to be within the limits.
    const text = queryTextOf(sent);
    const excess = text !== undefined && checkDocument(schema, text, settings.limits);
    if (excess) return refusal(excess);

    run.usedApollo = true;
    const valid = await validate(this.apollo, sent);
    if (!('document' in valid)) return valid;
    const { source, document, operationName, variables = {} } = valid;
    return { operation: this.#documents.add(source, document, operationName), variables };
  }

  /**
   * Public data must not wait for the key server. So a query treats a JWT that cannot be checked yet
   * as no token, and runs again if it needed one. A mutation cannot run twice, so it waits.
   */
  async #answerCaller(prepared: Prepared, run: Run, authorization: string): Promise<Result> {
    const { authenticate } = this.options;
    const token = await authenticate(
      authorization,
      prepared.operation.isMutation || run.wantsTrace,
    );
    const result = await this.execute(prepared, run, token);
    if (token !== KEYS_PENDING || !run.isPrivate) return result;
    return this.execute(prepared, run, await authenticate(authorization));
  }
}
