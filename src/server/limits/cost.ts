/**
 * What an operation may cost to run, in units of one scalar field. It depends on the variables, so
 * it is worked out for each request, by a function that is built once for the operation.
 */
import {
  type FieldNode,
  type FragmentDefinitionNode,
  type GraphQLCompositeType,
  type GraphQLError,
  type GraphQLObjectType,
  type GraphQLSchema,
  getNamedType,
  getNullableType,
  isAbstractType,
  isCompositeType,
  isListType,
  Kind,
  type NamedTypeNode,
  type SelectionNode,
  type SelectionSetNode,
  valueFromASTUntyped,
} from 'graphql';
import { exceeded } from './exceeded.ts';
import { FIELD, type Field, priceOf, sizeOf, UNKNOWN_SIZE, WITH_ARGUMENTS } from './prices.ts';

export type Variables = Readonly<Record<string, unknown>>;

/** `pageSize` is the `first` of the nearest connection above, or the size of a batch. */
export type Cost = (variables: Variables, pageSize: number) => number;

export function tooCostly(actual: number, max: number): GraphQLError {
  return exceeded(`The operation costs ${actual}`, { name: 'MAX_COST', max, actual });
}

/** Whether a fragment with this type condition applies to an object of `type`. */
export function fragmentApplies(
  schema: GraphQLSchema,
  condition: NamedTypeNode | undefined,
  type: GraphQLObjectType,
): boolean {
  const named = condition ? schema.getType(condition.name.value) : type;
  return named === type || (isAbstractType(named) && schema.isSubType(named, type));
}

/** The cost of a selection from a valid document. `@skip` and `@include` give no discount. */
export function planCost(
  schema: GraphQLSchema,
  fragment: (name: string) => FragmentDefinitionNode | undefined,
  type: GraphQLCompositeType,
  selectionSet: SelectionSetNode | undefined,
): Cost {
  const planned = new Map<SelectionSetNode, Map<GraphQLCompositeType, Cost>>();

  // A value of a union or an interface may be of any of its types, so the costliest one counts.
  function ofSet(parent: GraphQLCompositeType, set: SelectionSetNode | undefined): Cost {
    if (!set) return () => 0;
    const byType = planned.get(set) ?? new Map<GraphQLCompositeType, Cost>();
    planned.set(set, byType);
    const cost =
      byType.get(parent) ??
      (isAbstractType(parent)
        ? highest(schema.getPossibleTypes(parent).map((each) => ofSet(each, set)))
        : sum(set.selections.map((node) => ofSelection(parent, node))));
    byType.set(parent, cost);
    return cost;
  }

  function ofSelection(parent: GraphQLObjectType, node: SelectionNode): Cost | number {
    if (node.kind !== Kind.FIELD) {
      const inner = node.kind === Kind.INLINE_FRAGMENT ? node : fragment(node.name.value);
      const applies = inner && fragmentApplies(schema, inner.typeCondition, parent);
      return applies ? ofSet(parent, inner.selectionSet) : 0;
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
    const { weight, sizeArgument, itemWeight, assumedSize } = priceOf(schema, parent, field);
    const fixed = weight ?? (node.arguments?.length ? WITH_ARGUMENTS : FIELD);
    const result = getNamedType(field.type);
    if (!isCompositeType(result) && typeof fixed === 'number') return fixed;
    const inner = ofSet(result as GraphQLCompositeType, node.selectionSet);
    const isList = isListType(getNullableType(field.type));
    const filterOf = argument(field, node, 'filter');
    const sizeGiven = argument(field, node, sizeArgument);

    return (variables, pageSize) => {
      const own = typeof fixed === 'number' ? fixed : fixed(filterOf(variables));
      const size = sizeArgument
        ? sizeOf(sizeGiven(variables), sizeArgument)
        : (assumedSize ?? pageSize);
      if (isList) return own + size * (itemWeight + inner(variables, UNKNOWN_SIZE));
      if (sizeArgument) return own + size * itemWeight + inner(variables, size);
      return own + inner(variables, UNKNOWN_SIZE);
    };
  }

  return ofSet(type, selectionSet);
}

/** How to find an argument's value. */
function argument(field: Field, node: FieldNode, name?: string): (variables: Variables) => unknown {
  const fallback = field.args.find((arg) => arg.name === name)?.defaultValue;
  const given = node.arguments?.find((arg) => arg.name.value === name)?.value;
  return (variables) => (given && valueFromASTUntyped(given, variables)) ?? fallback;
}

/**
 * The highest of the costs. The types of a union share the selections below them, so the result is
 * remembered for each request. Without that, nested unions would take exponential time to add up.
 */
function highest(costs: readonly Cost[]): Cost {
  const byRequest = new WeakMap<Variables, Map<number, number>>();
  return (variables, pageSize) => {
    const byPageSize = byRequest.get(variables) ?? new Map<number, number>();
    const cost =
      byPageSize.get(pageSize) ?? Math.max(0, ...costs.map((each) => each(variables, pageSize)));
    byRequest.set(variables, byPageSize.set(pageSize, cost));
    return cost;
  };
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
