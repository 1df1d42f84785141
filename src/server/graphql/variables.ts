/**
 * Checks an operation's variables as graphql-js does. graphql-jit's own check will not do: it
 * accepts more values, and words its errors differently.
 */
import {
  type GraphQLSchema,
  getVariableValues,
  Kind,
  type TypeNode,
  type VariableDefinitionNode,
} from 'graphql';
import type { Variables } from '../limits/cost.ts';

export type CoerceVariables = (given: Variables) => ReturnType<typeof getVariableValues>;

/** Each error prints the variable, which can be as long as the body. */
const MAX_ERRORS = 10;

type Test = (value: unknown) => boolean;

/** Values that coercion would accept and leave as they are. */
const PLAIN: Readonly<Record<string, Test>> = {
  ID: (value) => typeof value === 'string',
  String: (value) => typeof value === 'string',
  Boolean: (value) => typeof value === 'boolean',
  Int: (value) => typeof value === 'number' && (value | 0) === value,
};

export function variableCoercer(
  schema: GraphQLSchema,
  definitions: readonly VariableDefinitionNode[] = [],
): CoerceVariables {
  const tests = definitions.map(({ variable, type }) => ({
    name: variable.name.value,
    isPlain: plainTest(type),
  }));
  // graphql-js's coercion is slow for a list of ids, so skip it where it would change nothing.
  return (given) =>
    tests.every(({ name, isPlain }) => isPlain(given[name]))
      ? { coerced: given }
      : getVariableValues(schema, definitions, given, { maxErrors: MAX_ERRORS });
}

function plainTest(type: TypeNode): Test {
  if (type.kind === Kind.NAMED_TYPE) return PLAIN[type.name.value] ?? (() => false);
  const inner = plainTest(type.type);
  return type.kind === Kind.LIST_TYPE
    ? (value) => Array.isArray(value) && value.every(inner)
    : inner;
}
