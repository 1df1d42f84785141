/** The places where graphql-jit differs from graphql-js, and what makes up for each. */
import {
  type DocumentNode,
  defaultTypeResolver,
  GraphQLError,
  type GraphQLFieldResolver,
  type GraphQLSchema,
  isAbstractType,
  isScalarType,
  isSpecifiedScalarType,
  visit,
} from 'graphql';
import { ObjectScalar } from './json.ts';

/** False for a document that graphql-jit would get wrong because of a name or a number in it. */
export function isSafeToCompile(document: DocumentNode): boolean {
  let safe = true;
  // It writes constants into its code as JSON, where 1e400 becomes null and -0 becomes 0.
  const checkNumber = ({ value }: { value: string }): void => {
    if (!Number.isFinite(Number(value)) || Object.is(Number(value), -0)) safe = false;
  };
  visit(document, {
    IntValue: checkNumber,
    FloatValue: checkNumber,
    Field({ alias, name }): void {
      // Introspection would show the compiler's own copy of the schema, with its slices.
      if (name.value === '__schema' || name.value === '__type') safe = false;
      // graphql-jit names a field by its path joined with `_`, so two fields could share a name.
      if (alias?.value.includes('_')) safe = false;
    },
    Variable({ name }): void {
      // It makes variables the keys of a plain object, where this key is special.
      if (name.value === '__proto__') safe = false;
    },
  });
  return safe;
}

/**
 * When an item of a list rejects, graphql-jit appends its null to the list instead of putting it in
 * place. It does handle an item that resolves to an error, which graphql-js treats as a rejection.
 */
export function settleItems<Context>(
  resolve: GraphQLFieldResolver<unknown, Context>,
): GraphQLFieldResolver<unknown, Context> {
  return (source, args, context, info) => {
    const list = resolve(source, args, context, info);
    return list instanceof Promise ? list.then(settle) : settle(list);
  };
}

function settle(list: unknown): unknown {
  if (!Array.isArray(list) || !list.some((item) => item instanceof Promise)) return list;
  return list.map((item) => (item instanceof Promise ? item.catch((error) => error) : item));
}

/**
 * graphql-jit neither catches what the `resolveType` of a union or interface throws, nor awaits it.
 * Giving it no type instead makes the compiled query fail, and graphql-js then runs the query again.
 */
export function guardTypeResolvers(schema: GraphQLSchema): void {
  for (const type of Object.values(schema.getTypeMap()).filter(isAbstractType)) {
    const resolveType = type.resolveType ?? defaultTypeResolver;
    type.resolveType = (value, context, info): string | undefined => {
      try {
        const name = resolveType(value, context, info, type);
        if (typeof name === 'string') return name;
        name?.catch(() => {});
      } catch {
        // graphql-js will meet the same error, and report it.
      }
      return undefined;
    };
  }
}

/** In graphql-jit's result, an object that a scalar gives would pass for a selection of fields. */
export function markObjectScalars(schema: GraphQLSchema): void {
  for (const type of Object.values(schema.getTypeMap()).filter(isScalarType)) {
    if (isSpecifiedScalarType(type) || type.name === 'Slice') continue;
    const { serialize } = type;
    type.serialize = (given): unknown => {
      const value = serialize.call(type, given);
      return typeof value === 'object' && value !== null ? new ObjectScalar(value) : value;
    };
  }
}

/** graphql-jit's errors are not instances of `GraphQLError`, as those of graphql-js are. */
export function toGraphQLError(error: GraphQLError): GraphQLError {
  const { message, locations, path, originalError } = error;
  return Object.assign(new GraphQLError(message, { path, originalError }), { locations });
}
