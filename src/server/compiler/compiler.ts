/** Compiles the queries that recur with graphql-jit, and keeps a bounded number of them. */
import {
  type DocumentNode,
  type GraphQLSchema,
  type OperationDefinitionNode,
  separateOperations,
} from 'graphql';
import { type CompiledQuery, compileQuery, isCompiledQuery } from 'graphql-jit';
import { LRUCache } from 'lru-cache';
import type { Variables } from '../limits/cost.ts';
import { documentBytes } from '../limits/document-bytes.ts';
import { conditionVariables, flatten } from './flatten.ts';
import { withSlices } from './slices.ts';
import { guardTypeResolvers, isSafeToCompile, markObjectScalars } from './workarounds.ts';

/** Counts a run, and gives the compiled query for these variables once there is one. */
export type FindCompiled = (variables: Variables) => CompiledQuery | undefined;

/** Compiling costs as much as dozens of runs. A request that the memo answers runs only twice. */
export const RUNS_BEFORE_COMPILING = 4;
/** A larger query would hold up the event loop while it compiles. */
const MAX_FIELDS = 300;
const MAX_CONDITIONS = 32;
const MAX_BYTES = 32 * 1024 * 1024;
const CODE_BYTES_PER_FIELD = 4 * 1024;
const MAX_COMPILED = 500;
/** After a compile, wait this many times as long, so that at most a tenth of the time goes on it. */
const COOLDOWN_FACTOR = 9;

export class Compiler {
  readonly #schema: GraphQLSchema;
  /** False for a query that is too large, or that graphql-jit cannot compile. */
  readonly #compiled = new LRUCache<string, CompiledQuery | false>({
    max: MAX_COMPILED,
    maxSize: MAX_BYTES,
  });
  #operations = 0;
  #nextCompileAtMs = 0;

  constructor(schema: GraphQLSchema) {
    this.#schema = withSlices(schema);
    guardTypeResolvers(this.#schema);
    markObjectScalars(this.#schema);
  }

  watch(document: DocumentNode, definition: OperationDefinitionNode): FindCompiled {
    const own = separateOperations(document)[definition.name?.value ?? ''] ?? document;
    const conditions = conditionVariables(own);
    const compilable =
      definition.operation === 'query' &&
      conditions.length <= MAX_CONDITIONS &&
      isSafeToCompile(own);
    if (!compilable) return () => undefined;

    const id = `${++this.#operations}:`;
    let runs = 0;
    return (variables) => {
      let key = id;
      for (const name of conditions) {
        // A null condition is an error, which graphql-js must report.
        if (typeof variables[name] !== 'boolean') return undefined;
        key += variables[name] ? '1' : '0';
      }
      const known = this.#compiled.get(key);
      if (known !== undefined) return known || undefined;
      if (++runs < RUNS_BEFORE_COMPILING || performance.now() < this.#nextCompileAtMs) return;

      runs = 0;
      const flat = flatten(this.#schema, own, definition, variables, MAX_FIELDS);
      const compiled = flat !== undefined && this.#compile(flat.document);
      const size = flat ? documentBytes(document) + CODE_BYTES_PER_FIELD * flat.fields : 1;
      this.#compiled.set(key, compiled, { size });
      return compiled || undefined;
    };
  }

  #compile(document: DocumentNode): CompiledQuery | false {
    const startMs = performance.now();
    const compiled = compileQuery(this.#schema, document);
    const endMs = performance.now();
    this.#nextCompileAtMs = endMs + (endMs - startMs) * COOLDOWN_FACTOR;
    return isCompiledQuery(compiled) && compiled;
  }
}
