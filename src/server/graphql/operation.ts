import {
  type DocumentNode,
  type ExecutionResult,
  execute,
  GraphQLError,
  type GraphQLObjectType,
  type GraphQLSchema,
  type OperationDefinitionNode,
} from 'graphql';
import type { Compiler, FindCompiled } from '../compiler/compiler.ts';
import { Written, writeData } from '../compiler/json.ts';
import { type Cost, planCost, tooCostly, type Variables } from '../limits/cost.ts';
import { fragmentsOf } from '../limits/fragments.ts';
import { withinTime } from '../limits/time.ts';
import { withRequestId } from '../logging/index.ts';
import type { Limits } from '../settings/settings.ts';
import { isPassing } from './errors.ts';
import type { Exchange } from './exchange.ts';
import { type CoerceVariables, variableCoercer } from './variables.ts';

type Result = ExecutionResult | Promise<ExecutionResult>;

/** What every operation of one server shares. */
export interface Engine {
  readonly schema: GraphQLSchema;
  readonly limits: Limits;
  readonly compiler: Compiler;
  /** Whether the cache logs each branch of a read, and so needs the request's id. */
  readonly logsReads: boolean;
}

/**
 * One operation of a document that Apollo has validated. Apollo and the fast path both run it
 * through `run`, so they cannot differ in what they allow or answer.
 */
export class Operation {
  readonly isQuery: boolean;
  readonly #engine: Engine;
  readonly #document: DocumentNode;
  readonly #definition: OperationDefinitionNode;
  readonly #coerce: CoerceVariables;
  readonly #cost: Cost;
  readonly #findCompiled: FindCompiled;

  constructor(
    engine: Engine,
    document: DocumentNode,
    definition: OperationDefinitionNode,
    rootType: GraphQLObjectType,
  ) {
    const fragments = fragmentsOf(document);
    this.isQuery = definition.operation === 'query';
    this.#engine = engine;
    this.#document = document;
    this.#definition = definition;
    this.#coerce = variableCoercer(engine.schema, definition.variableDefinitions);
    this.#cost = planCost(
      engine.schema,
      (name) => fragments.get(name),
      rootType,
      definition.selectionSet,
    );
    this.#findCompiled = engine.compiler.watch(document, definition);
  }

  /** It returns no promise when every read is a hit in this process. */
  run(exchange: Exchange, variables: Variables = {}): Result {
    const { limits, logsReads } = this.#engine;
    const { coerced, errors } = this.#coerce(variables);
    if (errors) return { errors };

    exchange.cost = this.#cost(coerced, 0);
    if (exchange.cost > limits.cost) return { errors: [tooCostly(exchange.cost, limits.cost)] };

    exchange.mutation = !this.isQuery;
    const start = (): Result => this.#execute(exchange, variables, coerced);
    const result = logsReads ? withRequestId(exchange.requestId, start) : start();
    return result instanceof Promise ? withinTime(result, exchange, limits.timeMs) : result;
  }

  #execute(exchange: Exchange, variables: Variables, coerced: Variables): Result {
    const compiled = this.#findCompiled(coerced);
    if (!compiled) return this.#interpret(exchange, variables);

    // graphql-jit orders and repeats errors in its own way, so graphql-js runs a failed query
    // again. Not after an outage or overload, though: that would double the wait and the load.
    const { cost } = exchange;
    const settle = ({ data, errors }: ExecutionResult): Result => {
      if (!errors || errors.some(isPassing)) {
        // Its `toJSON` makes it as good as the data itself.
        const written = new Written(writeData(data)) as unknown as ExecutionResult['data'];
        return { errors: errors?.map(rebuild), data: written };
      }
      exchange.cost = cost;
      return this.#interpret(exchange, variables);
    };
    const result = compiled.query(undefined, exchange.context, variables);
    return result instanceof Promise ? result.then(settle) : settle(result);
  }

  #interpret(exchange: Exchange, variableValues: Variables): Result {
    return execute({
      schema: this.#engine.schema,
      document: this.#document,
      operationName: this.#definition.name?.value,
      contextValue: exchange.context,
      variableValues,
    });
  }
}

/** graphql-jit's errors only resemble a `GraphQLError`, and Apollo trips over the difference. */
function rebuild({ message, locations, path, originalError }: GraphQLError): GraphQLError {
  return Object.assign(new GraphQLError(message, { path, originalError }), { locations });
}
