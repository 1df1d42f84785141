import {
  type FieldNode,
  type GraphQLCompositeType,
  type GraphQLFieldResolver,
  type GraphQLResolveInfo,
  getNamedType,
} from 'graphql';
import { planCost, tooCostly } from './cost.ts';
import { type Price, sizeOf, UNKNOWN_SIZE } from './prices.ts';

/** The compiler merges fields, and keeps the originals so that the query's cost does not change. */
export interface MergedFieldNode extends FieldNode {
  readonly mergedFrom?: readonly FieldNode[];
}

interface Charged {
  readonly run: { cost: number };
}

/**
 * Charges a request for the items of a list beyond the length that its cost assumed. Otherwise, for
 * a shop with 1,000 vouchers, `vouchers { shop { vouchers ... } }` could return billions of items.
 */
export function chargeForLongList<Context extends Charged>(
  { sizeArgument, assumedSize }: Price,
  resolve: GraphQLFieldResolver<unknown, Context>,
  maxCost: number,
): GraphQLFieldResolver<unknown, Context> {
  if (sizeArgument === undefined && assumedSize === undefined) return resolve;

  const charge = (
    list: unknown,
    assumed: number,
    { run }: Context,
    info: GraphQLResolveInfo,
  ): unknown => {
    if (!Array.isArray(list) || list.length <= assumed) return list;
    // Once over the limit, every further list is refused without being added up.
    if (run.cost <= maxCost) run.cost += (list.length - assumed) * itemCost(info);
    if (run.cost > maxCost) throw tooCostly(run.cost, maxCost);
    return list;
  };

  return (source, args, context, info) => {
    const assumed = sizeArgument ? sizeOf(args[sizeArgument], sizeArgument) : Number(assumedSize);
    const list = resolve(source, args, context, info);
    return list instanceof Promise
      ? list.then((items) => charge(items, assumed, context, info))
      : charge(list, assumed, context, info);
  };
}

function itemCost(info: GraphQLResolveInfo): number {
  const type = getNamedType(info.returnType) as GraphQLCompositeType;
  let cost = 1;
  const written = info.fieldNodes.flatMap((node: MergedFieldNode) => node.mergedFrom ?? node);
  for (const { selectionSet } of written) {
    const plan = planCost(info.schema, (name) => info.fragments[name], type, selectionSet);
    cost += plan(info.variableValues, UNKNOWN_SIZE);
  }
  return cost;
}
