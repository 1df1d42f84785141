import {
  type DocumentNode,
  type ExecutionResult,
  execute,
  type GraphQLObjectType,
  type GraphQLSchema,
  getOperationAST,
  type OperationDefinitionNode,
  OperationTypeNode,
  visit,
} from 'graphql';
import type { Compiler, FindCompiled } from '../compiler/compiler.ts';
import { RawJson, writeData } from '../compiler/json.ts';
import { toGraphQLError } from '../compiler/workarounds.ts';
import { currentRequestId } from '../http/request-id.ts';
import { type Cost, planCost, tooCostly, type Variables } from '../limits/cost.ts';
import { COSTLY, type CostlyQueries } from '../limits/costly-queries.ts';
import { documentBytes } from '../limits/document-bytes.ts';
import { fragmentsOf } from '../limits/fragments.ts';
import { withinTime } from '../limits/time.ts';
import { labelOf, type OperationLabel } from '../monitoring/tracing.ts';
import type { Limits } from '../settings/settings.ts';
import { isTransient } from './errors.ts';
import type { RunContext } from './run.ts';
import { type CoerceVariables, variableCoercer } from './variables.ts';

type Result = ExecutionResult | Promise<ExecutionResult>;

let operations = 0;

/** What every operation of one server shares. */
export interface OperationOptions {
  readonly schema: GraphQLSchema;
  readonly limits: Limits;
  readonly compiler: Compiler;
  readonly costlyQueries: CostlyQueries;
  /** Whether the cache logs each branch of a read, and so needs the request's id. */
  readonly logsReads: boolean;
}

/** One operation of a valid document, with what can be worked out before its first run. */
export class Operation {
  /** Unique in this process. */
  readonly id = ++operations;
  readonly isMutation: boolean;
  /** Each run of a subscription gives its current result. */
  readonly isSubscription: boolean;
  /** Roughly how much memory it keeps from being freed. */
  readonly heldBytes: number;
  readonly #label: OperationLabel;
  readonly #options: OperationOptions;
  readonly #document: DocumentNode;
  readonly #definition: OperationDefinitionNode;
  readonly #coerce: CoerceVariables;
  readonly #cost: Cost;
  readonly #findCompiled: FindCompiled;

  constructor(options: OperationOptions, written: DocumentNode, chosen: OperationDefinitionNode) {
    this.isSubscription = chosen.operation === 'subscription';
    const document = this.isSubscription ? asQueries(written) : written;
    const definition = getOperationAST(document, chosen.name?.value) as OperationDefinitionNode;
    const rootType = options.schema.getRootType(definition.operation) as GraphQLObjectType;
    this.heldBytes = documentBytes(written);
    const fragments = fragmentsOf(document);
    this.isMutation = definition.operation === 'mutation';
    this.#label = labelOf(chosen);
    this.#options = options;
    this.#document = document;
    this.#definition = definition;
    this.#coerce = variableCoercer(options.schema, definition.variableDefinitions);
    this.#cost = planCost(
      options.schema,
      (name) => fragments.get(name),
      rootType,
      definition.selectionSet,
    );
    this.#findCompiled = options.compiler.watch(document, definition);
  }

  /** Unless the query is costly, it returns no promise when every read is a hit in this process. */
  run(context: RunContext, variables: Variables = {}): Result {
    const { run } = context;
    const { limits, logsReads, costlyQueries } = this.#options;
    run.operation = this.#label;
    const { coerced, errors } = this.#coerce(variables);
    if (errors) return { errors };

    run.cost = this.#cost(coerced, 0);
    if (run.cost > limits.cost) return { errors: [tooCostly(run.cost, limits.cost)] };

    run.isMutation = this.isMutation;
    const begin = (): Result => this.#execute(context, variables, coerced);
    const start = logsReads ? (): Result => currentRequestId.run(run.id, begin) : begin;
    const result =
      !run.isMutation && run.cost >= COSTLY
        ? costlyQueries.run(start, () => run.isAbandoned)
        : start();
    return result instanceof Promise ? withinTime(result, run, limits.timeMs) : result;
  }

  #execute(context: RunContext, variables: Variables, coerced: Variables): Result {
    const compiled = this.#findCompiled(coerced);
    if (!compiled) return this.#interpret(context, variables);

    // graphql-jit orders and repeats errors in its own way, so graphql-js runs a failed query
    // again. Not after an outage or overload, though: that would double the wait and the load.
    const { cost } = context.run;
    const settle = ({ data, errors }: ExecutionResult): Result => {
      if (!errors || errors.some(isTransient)) {
        const raw = new RawJson(writeData(data)) as unknown as ExecutionResult['data'];
        return { errors: errors?.map(toGraphQLError), data: raw };
      }
      context.run.cost = cost;
      return this.#interpret(context, variables);
    };
    const result = compiled.query(undefined, context, variables);
    return result instanceof Promise ? result.then(settle) : settle(result);
  }

  #interpret(context: RunContext, variableValues: Variables): Result {
    return execute({
      schema: this.#options.schema,
      document: this.#document,
      operationName: this.#definition.name?.value,
      contextValue: context,
      variableValues,
    });
  }
}

/** Each field of `Subscription` is one of `Query`, so it shares that field's cost and compiler. */
function asQueries(document: DocumentNode): DocumentNode {
  return visit(document, {
    OperationDefinition: { leave: (node) => ({ ...node, operation: OperationTypeNode.QUERY }) },
    NamedType: (node) =>
      node.name.value === 'Subscription'
        ? { ...node, name: { ...node.name, value: 'Query' } }
        : undefined,
  });
}
