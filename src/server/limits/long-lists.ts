import {
  type FieldNode,
  type GraphQLFieldResolver,
  type GraphQLObjectType,
  type GraphQLResolveInfo,
  getNamedType,
} from 'graphql';
import { ASSUMED_LENGTHS, planCost, tooCostly } from './cost.ts';

/** A compiled query has rewritten its fields, but must cost what the client wrote. */
export interface MergedFieldNode extends FieldNode {
  readonly mergedFrom?: readonly FieldNode[];
}

interface Account {
  readonly exchange: { cost: number };
}

/**
 * Charges a request for the items of a list beyond those that its cost assumed. Otherwise one shop
 * with a thousand vouchers would make `vouchers { shop { vouchers ... } }` cheap, and a billion long.
 */
export function chargeForLongList<Context extends Account>(
  coordinate: string,
  resolve: GraphQLFieldResolver<unknown, Context>,
  maxCost: number,
): GraphQLFieldResolver<unknown, Context> {
  const assumed = ASSUMED_LENGTHS[coordinate];
  if (assumed === undefined) return resolve;

  const charge = (list: unknown, { exchange }: Context, info: GraphQLResolveInfo): unknown => {
    if (!Array.isArray(list) || list.length <= assumed) return list;
    // Once over the limit, every further list is refused without being added up.
    if (exchange.cost <= maxCost) exchange.cost += (list.length - assumed) * itemCost(info);
    if (exchange.cost > maxCost) throw tooCostly(exchange.cost, maxCost);
    return list;
  };

  return (source, args, context, info) => {
    const list = resolve(source, args, context, info);
    return list instanceof Promise
      ? list.then((items) => charge(items, context, info))
      : charge(list, context, info);
  };
}

function itemCost(info: GraphQLResolveInfo): number {
  const type = getNamedType(info.returnType) as GraphQLObjectType;
  let cost = 1;
  const written = info.fieldNodes.flatMap((node: MergedFieldNode) => node.mergedFrom ?? node);
  for (const { selectionSet } of written) {
    const plan = planCost(info.schema, (name) => info.fragments[name], type, selectionSet);
    cost += plan(info.variableValues, 0);
  }
  return cost;
}
