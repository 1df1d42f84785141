/**
 * What an operation may cost to run, in units of one scalar field. It depends on the variables, so
 * it is worked out for each request, by a function that is built once for the operation.
 */
import {
  type FieldNode,
  type FragmentDefinitionNode,
  type GraphQLCompositeType,
  type GraphQLError,
  type GraphQLField,
  type GraphQLObjectType,
  type GraphQLSchema,
  getNamedType,
  isAbstractType,
  isCompositeType,
  Kind,
  type NamedTypeNode,
  type SelectionNode,
  type SelectionSetNode,
  valueFromASTUntyped,
} from 'graphql';
import { exceeded } from './exceeded.ts';

export type Variables = Readonly<Record<string, unknown>>;

/** `pageSize` is the `first` of the nearest connection above, or the size of a batch. */
export type Cost = (variables: Variables, pageSize: number) => number;

const FIELD = 1;
/** Arguments are checked for each item, and may be wrong. An error costs far more than a value. */
const WITH_ARGUMENTS = 25;
/** A list that the cache can share between requests. */
const LIST = 100;
/** A list that is seldom asked for twice, and may scan the table. */
const SEARCH = 2_000;
const WRITE = 200;
/** Each shop of `upsertShops`. */
const UPSERT = 5;
/** An item of `_entities`. No fixed limit bounds their number, and each may be an error. */
const ENTITY = 10;
/** `_service` answers with the text of the whole schema. */
const SCHEMA_TEXT = 2_000;

/** For lists with no argument that bounds them. `long-lists.ts` charges for any further items. */
export const ASSUMED_LENGTHS: Readonly<Record<string, number>> = {
  'Query.shopTypes': 20,
  'Shop.vouchers': 5,
  'Shop.hours': 14,
  'Query.shopClusters': 256,
  'ShopFacets.types': 20,
  'ShopFacets.tags': 20,
  'ShopFacets.cities': 20,
  'ShopFacets.areas': 20,
  '__Schema.types': 30,
  '__Type.fields': 4,
};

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
    const result = getNamedType(field.type);
    const read = node.arguments?.length ? WITH_ARGUMENTS : FIELD;
    const own = parent === schema.getMutationType() ? WRITE : read;
    if (field.name === 'sdl') return SCHEMA_TEXT;
    if (!isCompositeType(result)) return field.name === 'totalCount' ? LIST : own;
    const inner = ofSet(result, node.selectionSet);

    const first = argument(field, node, 'first');
    if (first) {
      const filter = argument(field, node, 'filter');
      return (variables) =>
        (field.name !== 'shops' || isSearch(filter?.(variables)) ? SEARCH : LIST) +
        inner(variables, Math.max(0, Number(first(variables))));
    }
    const ids = argument(field, node, 'ids');
    if (ids) return (variables) => own + lengthOf(ids(variables)) * (FIELD + inner(variables, 0));
    const entities = argument(field, node, 'representations');
    if (entities) {
      return (variables) => own + lengthOf(entities(variables)) * (ENTITY + inner(variables, 0));
    }
    const inputs = argument(field, node, 'inputs');
    if (inputs) {
      return (variables) => {
        const length = lengthOf(inputs(variables));
        return own + length * UPSERT + inner(variables, length);
      };
    }
    if (field.name === 'nodes' || field.name === 'edges' || field.name === 'shops') {
      return (variables, pageSize) => own + pageSize * (FIELD + inner(variables, 0));
    }
    const assumed = ASSUMED_LENGTHS[`${parent.name}.${field.name}`];
    const load = parent.name === 'ShopFacets' || field.name === 'shopClusters' ? SEARCH : own;
    if (assumed) return (variables) => load + assumed * (FIELD + inner(variables, 0));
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

/** `typeId` and `featured` have few values, so their lists are shared. Other filters are searches. */
function isSearch(filter: unknown): boolean {
  return Object.entries(filter ?? {}).some(
    ([name, value]) => value != null && name !== 'typeId' && name !== 'featured',
  );
}

function lengthOf(list: unknown): number {
  return Array.isArray(list) ? list.length : 1;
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
