/**
 * What an operation may cost to run, in units of one scalar field. It depends on the variables, so
 * it is worked out for each request, by a function that is built once for the operation.
 */
import {
  type FieldNode,
  type FragmentDefinitionNode,
  type GraphQLError,
  type GraphQLField,
  type GraphQLObjectType,
  type GraphQLSchema,
  getNamedType,
  isObjectType,
  Kind,
  type SelectionNode,
  type SelectionSetNode,
  valueFromASTUntyped,
} from 'graphql';
import { exceeded } from './exceeded.ts';

export type Variables = Readonly<Record<string, unknown>>;

/** `pageSize` is the `first` of the nearest connection above. */
export type Cost = (variables: Variables, pageSize: number) => number;

const FIELD = 1;
/** Arguments are checked for each item, and may be wrong. An error costs far more than a value. */
const WITH_ARGUMENTS = 25;
/** A query that the cache can share between requests. */
const LIST = 100;
/** A query that is seldom asked twice, and may scan. */
const SEARCH = 2_000;
const WRITE = 200;

/** Lists whose length the data decides. One that turns out longer is charged for as it is read. */
export const ASSUMED_LENGTHS: Readonly<Record<string, number>> = {
  'Query.shopTypes': 20,
  'Shop.vouchers': 5,
  '__Schema.types': 30,
  '__Type.fields': 4,
};

export function tooCostly(actual: number, max: number): GraphQLError {
  return exceeded(`The operation costs ${actual}`, { name: 'MAX_COST', max, actual });
}

/** The cost of a selection from a valid document. `@skip` and `@include` give no discount. */
export function planCost(
  schema: GraphQLSchema,
  fragment: (name: string) => FragmentDefinitionNode | undefined,
  type: GraphQLObjectType,
  selectionSet: SelectionSetNode | undefined,
): Cost {
  const planned = new Map<SelectionSetNode, Cost>();

  // The schema has no interfaces or unions, so a fragment's type is always that of its parent.
  function ofSet(parent: GraphQLObjectType, set: SelectionSetNode | undefined): Cost {
    if (!set) return () => 0;
    const cost = planned.get(set) ?? sum(set.selections.map((node) => ofSelection(parent, node)));
    planned.set(set, cost);
    return cost;
  }

  function ofSelection(parent: GraphQLObjectType, node: SelectionNode): Cost | number {
    if (node.kind === Kind.INLINE_FRAGMENT) return ofSet(parent, node.selectionSet);
    if (node.kind === Kind.FRAGMENT_SPREAD) {
      return ofSet(parent, fragment(node.name.value)?.selectionSet);
    }
    const name = node.name.value;
    if (name === '__schema' || name === '__type') {
      const root = schema.getType(name === '__schema' ? '__Schema' : '__Type') as GraphQLObjectType;
      return ofSet(root, node.selectionSet);
    }
    const field = parent.getFields()[name];
    return field ? ofField(parent, field, node) : FIELD;
  }

  function ofField(parent: GraphQLObjectType, field: Field, node: FieldNode): Cost | number {
    const result = getNamedType(field.type);
    const read = node.arguments?.length ? WITH_ARGUMENTS : FIELD;
    const own = parent === schema.getMutationType() ? WRITE : read;
    if (!isObjectType(result)) return field.name === 'totalCount' ? LIST : own;
    const inner = ofSet(result, node.selectionSet);

    const first = argument(field, node, 'first');
    if (first) {
      const filter = argument(field, node, 'filter');
      return (variables) =>
        (field.name === 'nearbyShops' || isSearch(filter?.(variables)) ? SEARCH : LIST) +
        inner(variables, Math.max(0, Number(first(variables))));
    }
    const ids = argument(field, node, 'ids');
    if (ids) return (variables) => own + lengthOf(ids(variables)) * (FIELD + inner(variables, 0));
    if (field.name === 'nodes' || field.name === 'edges') {
      return (variables, pageSize) => own + pageSize * (FIELD + inner(variables, 0));
    }
    const assumed = ASSUMED_LENGTHS[`${parent.name}.${field.name}`];
    if (assumed) return (variables) => own + assumed * (FIELD + inner(variables, 0));
    return (variables) => own + inner(variables, 0);
  }

  return ofSet(type, selectionSet);
}

type Field = GraphQLField<unknown, unknown>;

/** How to find an argument's value. Undefined if the field takes no such argument. */
function argument(
  field: Field,
  node: FieldNode,
  name: string,
): ((variables: Variables) => unknown) | undefined {
  const definition = field.args.find((arg) => arg.name === name);
  const given = node.arguments?.find((arg) => arg.name.value === name)?.value;
  if (!definition) return undefined;
  return (variables) => (given && valueFromASTUntyped(given, variables)) ?? definition.defaultValue;
}

/** A type and the featured flag have few values, so their lists are shared. The rest are endless. */
function isSearch(filter: unknown): boolean {
  return Object.entries(filter ?? {}).some(
    ([name, value]) => value != null && name !== 'typeId' && name !== 'featured',
  );
}

function lengthOf(list: unknown): number {
  return Array.isArray(list) ? list.length : 1;
}

function sum(parts: readonly (Cost | number)[]): Cost {
  const fixed = parts.filter((part) => typeof part === 'number').reduce((a, b) => a + b, 0);
  const varying = parts.filter((part) => typeof part !== 'number');
  return (variables, pageSize) => {
    let total = fixed;
    for (const part of varying) total += part(variables, pageSize);
    return total;
  };
}
