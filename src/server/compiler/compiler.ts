/** Compiles the queries that recur with graphql-jit, and keeps a bounded number of them. */
import {
  type DocumentNode,
  type GraphQLSchema,
  type OperationDefinitionNode,
  separateOperations,
  visit,
} from 'graphql';
import { type CompiledQuery, compileQuery, isCompiledQuery } from 'graphql-jit';
import { LRUCache } from 'lru-cache';
import type { Variables } from '../limits/cost.ts';
import { documentBytes } from '../limits/document-bytes.ts';
import { measureShape } from '../limits/shape.ts';
import { conditionVariables, flatten } from './flatten.ts';
import { withSlices } from './slices.ts';

/** Counts a run, and gives the compiled query for these variables once there is one. */
export type FindCompiled = (variables: Variables) => CompiledQuery | undefined;

/** Compiling costs as much as dozens of runs. A query that the memo takes over never gets so far. */
export const RUNS_BEFORE_COMPILING = 4;
/** A larger query would hold up the event loop while it compiles. */
const MAX_FIELDS = 300;
const MAX_CONDITIONS = 32;
const MAX_BYTES = 32 * 1024 * 1024;
const CODE_BYTES_PER_FIELD = 4 * 1024;
const MAX_COMPILED = 500;
/** After a compile, none for this many times as long: clients cannot keep the server compiling. */
const REST_FACTOR = 9;

export class Compiler {
  readonly #schema: GraphQLSchema;
  readonly #runs = new LRUCache<string, number>({ max: 10 * MAX_COMPILED });
  /** False for a query that graphql-jit cannot compile. */
  readonly #compiled = new LRUCache<string, CompiledQuery | false>({
    max: MAX_COMPILED,
    maxSize: MAX_BYTES,
  });
  #operations = 0;
  #restsUntilMs = 0;

  constructor(schema: GraphQLSchema) {
    this.#schema = withSlices(schema);
  }

  watch(document: DocumentNode, definition: OperationDefinitionNode): FindCompiled {
    const own = separateOperations(document)[definition.name?.value ?? ''] ?? document;
    const { fields } = measureShape(own);
    const conditions = conditionVariables(own);
    const compilable =
      definition.operation === 'query' &&
      fields <= MAX_FIELDS &&
      conditions.length <= MAX_CONDITIONS &&
      hasSafeNames(own);
    if (!compilable) return () => undefined;

    const id = `${++this.#operations}:`;
    return (variables) => {
      let key = id;
      for (const name of conditions) {
        // A null condition is an error, and errors are for graphql-js.
        if (typeof variables[name] !== 'boolean') return undefined;
        key += variables[name] ? '1' : '0';
      }
      let compiled = this.#compiled.get(key);
      if (compiled === undefined && this.#isDue(key)) {
        compiled = this.#compile(flatten(this.#schema, own, definition, variables));
        const size = documentBytes(document) + CODE_BYTES_PER_FIELD * fields;
        this.#compiled.set(key, compiled, { size });
      }
      return compiled || undefined;
    };
  }

  #isDue(key: string): boolean {
    const runs = (this.#runs.get(key) ?? 0) + 1;
    const due = runs >= RUNS_BEFORE_COMPILING && performance.now() >= this.#restsUntilMs;
    this.#runs.set(key, due ? 0 : runs);
    return due;
  }

  #compile(document: DocumentNode): CompiledQuery | false {
    const startMs = performance.now();
    const compiled = compileQuery(this.#schema, document);
    const endMs = performance.now();
    this.#restsUntilMs = endMs + (endMs - startMs) * REST_FACTOR;
    return isCompiledQuery(compiled) && compiled;
  }
}

function hasSafeNames(document: DocumentNode): boolean {
  let safe = true;
  visit(document, {
    Field({ alias, name }): void {
      // Introspection would show the compiler's own schema.
      if (name.value === '__schema' || name.value === '__type') safe = false;
      // graphql-jit names a field by its path joined with `_`, so two could get each other's place.
      if (alias?.value.includes('_')) safe = false;
    },
    Variable({ name }): void {
      // It makes variables the keys of an object, where this one is special.
      if (name.value === '__proto__') safe = false;
    },
  });
  return safe;
}
