import {
  type ExecutionResult,
  type GraphQLSchema,
  type OperationDefinitionNode,
  parse,
} from 'graphql';
import { Compiler, RUNS_BEFORE_COMPILING } from '../../src/server/compiler/compiler.ts';
import { toBytes } from '../../src/server/compiler/json.ts';
import { Operation } from '../../src/server/graphql/operation.ts';
import type { Limits } from '../../src/server/settings/settings.ts';

/** The first operation of `query`, compiled on its first run. `onCompiled` reports that it was. */
export function compiledAtOnce(
  schema: GraphQLSchema,
  limits: Limits,
  query: string,
  onCompiled: () => void,
) {
  // A new compiler has no cooldown to wait for.
  const compiler = new Compiler(schema);
  const watch = compiler.watch.bind(compiler);
  compiler.watch = (...args) => {
    const find = watch(...args);
    return (coerced) => {
      for (let run = 1; run < RUNS_BEFORE_COMPILING; run++) find(coerced);
      if (find(coerced)) onCompiled();
      return find(coerced);
    };
  };
  const document = parse(query);
  const definition = document.definitions[0] as OperationDefinitionNode;
  const costlyQueries = { run: (start: () => unknown) => start() };
  const options = { schema, limits, compiler, costlyQueries, logsReads: false };
  return new Operation(options, document, definition);
}

/** As `JSON.stringify`, for a result whose data may be serialised already. */
export function jsonOf(result: ExecutionResult) {
  const data = result.data && JSON.parse(Buffer.from(toBytes(result.data), 'latin1').toString());
  return JSON.stringify({ ...result, data });
}
