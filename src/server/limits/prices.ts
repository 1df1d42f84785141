/**
 * What each field costs, in units of one scalar field. That follows from its shape, unless it has
 * `@cost` or `@listSize`, or is one of the catalog's exceptions.
 */
import {
  type GraphQLField,
  type GraphQLObjectType,
  type GraphQLSchema,
  getDirectiveValues,
  getNamedType,
  getNullableType,
  isCompositeType,
  isListType,
} from 'graphql';

export type Field = GraphQLField<unknown, unknown>;

export interface Price {
  /** For the field itself, without its items. A function is given the argument `filter`. */
  readonly weight?: number | ((filter: unknown) => number) | undefined;
  /** The argument that says how many items the field, or the page below it, has. */
  readonly sizeArgument?: string | undefined;
  /** For each of those items, besides its fields. */
  readonly itemWeight: number;
  /** For a list that nothing bounds. `long-lists.ts` charges for any further items. */
  readonly assumedSize?: number | undefined;
}

export const FIELD = 1;
/** Arguments are checked for each item, and may be wrong. An error costs far more than a value. */
export const WITH_ARGUMENTS = 25;
/** Of a page whose size the operation does not give. */
export const UNKNOWN_SIZE = 100;

/** A list that the cache can share between requests. */
const PAGE = 100;
/** A list that is seldom asked for twice, and may scan the table. */
const SCAN = 2_000;
const WRITE = 200;
const LIST_SIZE = 10;

const PAGE_ARGUMENTS: readonly string[] = ['first', 'last', 'limit'];
const SIZE_ARGUMENTS = [...PAGE_ARGUMENTS, 'ids', 'inputs', 'representations'];

const FACET = { weight: SCAN, assumedSize: 20 };

const EXCEPTIONS: Readonly<Record<string, Partial<Price>>> = {
  'Query.shops': { weight: (filter) => (isCommon(filter) ? PAGE : SCAN) },
  'Query.nearbyShops': { weight: SCAN },
  'Query.searchShops': { weight: SCAN },
  'Query.shopClusters': { weight: SCAN, assumedSize: 256 },
  'Query.shopTypes': { assumedSize: 20 },
  // No fixed limit bounds the number of entities, and each may be an error.
  'Query._entities': { itemWeight: 10 },
  'Mutation.upsertShops': { itemWeight: 5 },
  'ShopsPayload.shops': { assumedSize: undefined },
  'Shop.vouchers': { assumedSize: 5 },
  'Shop.hours': { assumedSize: 14 },
  'ShopFacets.types': FACET,
  'ShopFacets.tags': FACET,
  'ShopFacets.cities': FACET,
  'ShopFacets.areas': FACET,
  // The text of the whole schema.
  '_Service.sdl': { weight: 2_000 },
  '__Schema.types': { assumedSize: 30 },
  '__Type.fields': { assumedSize: 4 },
};

const prices = new WeakMap<Field, Price>();

export function priceOf(schema: GraphQLSchema, parent: GraphQLObjectType, field: Field): Price {
  const price = prices.get(field) ?? workOut(schema, parent, field);
  prices.set(field, price);
  return price;
}

function workOut(schema: GraphQLSchema, parent: GraphQLObjectType, field: Field): Price {
  const sizeArgument = SIZE_ARGUMENTS.find((name) => field.args.some((arg) => arg.name === name));
  const isList = isListType(getNullableType(field.type));
  const isPage = PAGE_ARGUMENTS.includes(sizeArgument ?? '') || field.name === 'totalCount';
  const isSized = sizeArgument !== undefined || field.name === 'nodes' || field.name === 'edges';
  // A list that is a property of a value has been paid for with that value.
  const isOwnRead = field.resolve && !parent.name.startsWith('__');
  const said = (name: string): object | undefined => {
    const directive = schema.getDirective(name);
    return directive ? getDirectiveValues(directive, field.astNode ?? {}) : undefined;
  };
  const weight = parent === schema.getMutationType() ? WRITE : isPage ? PAGE : undefined;
  const isUnbounded = isList && !isSized && isCompositeType(getNamedType(field.type));
  return {
    weight,
    sizeArgument,
    itemWeight: isList ? FIELD : 0,
    assumedSize: isUnbounded ? (isOwnRead ? LIST_SIZE : 1) : undefined,
    ...EXCEPTIONS[`${parent.name}.${field.name}`],
    ...said('cost'),
    ...said('listSize'),
  };
}

/** How many items an argument asks for. GraphQL takes a single value for a list of one. */
export function sizeOf(value: unknown, argument: string): number {
  if (!PAGE_ARGUMENTS.includes(argument)) return Array.isArray(value) ? value.length : 1;
  return typeof value === 'number' ? Math.max(0, value) : UNKNOWN_SIZE;
}

/** `typeId` and `featured` have few values, so their lists are shared. */
function isCommon(filter: unknown): boolean {
  return Object.entries(filter ?? {}).every(
    ([name, value]) => value == null || name === 'typeId' || name === 'featured',
  );
}
