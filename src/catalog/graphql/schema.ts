import { readFileSync } from 'node:fs';
import { packagePath } from '../../package-root.ts';
import * as access from '../access/resolvers.ts';
import { MUTATION_RIGHTS } from '../access/rights.ts';
import type { MutationResolvers, QueryResolvers, Resolvers } from '../generated/resolvers.ts';
import { OpeningPeriod } from '../hours/resolvers.ts';
import * as lists from '../lists/resolvers.ts';
import * as operations from '../operations/resolvers.ts';
import * as search from '../search/resolvers.ts';
import * as shopTypes from '../shop-types/resolvers.ts';
import * as shops from '../shops/resolvers.ts';
import * as vouchers from '../vouchers/resolvers.ts';
import type { CatalogContext } from './context.ts';
import { rethrowForClient } from './errors.ts';
import { DateTime, Decimal } from './scalars.ts';

export const typeDefs: string = readFileSync(packagePath('schema.graphql'), 'utf8');

const Query: Required<QueryResolvers> = {
  ...shops.queries,
  ...lists.queries,
  ...search.queries,
  ...shopTypes.queries,
  ...vouchers.queries,
  ...operations.queries,
  ...access.queries,
};

const mutations: Required<MutationResolvers> = {
  ...shops.mutations,
  ...shopTypes.mutations,
  ...vouchers.mutations,
  ...operations.mutations,
};

type Resolve = (parent: unknown, args: unknown, context: CatalogContext) => unknown;

/** Applied to all mutations alike, so that a new one cannot be left open by mistake. */
function guarded(name: string, resolve: Resolve): Resolve {
  const check = MUTATION_RIGHTS[name as keyof MutationResolvers];
  return async (parent, args, context) => {
    check(context.requireToken(), args as never);
    context.reader.scope.bypassed();
    try {
      return await resolve(parent, args, context);
    } catch (error) {
      return rethrowForClient(error);
    }
  };
}

/** A field that has no resolver here is a property of the cached value. */
export const resolvers: Resolvers = {
  DateTime,
  Decimal,
  Query,
  Mutation: Object.fromEntries(
    Object.entries(mutations).map(([name, resolve]) => [name, guarded(name, resolve as Resolve)]),
  ),
  Shop: shops.Shop,
  OpeningPeriod,
  ShopType: shopTypes.ShopType,
  Voucher: vouchers.Voucher,
  Viewer: access.Viewer,
  ShopConnection: lists.ShopConnection,
  NearbyShopConnection: lists.ShopConnection,
  ShopEdge: lists.ShopEdge,
  NearbyShopEdge: lists.ShopEdge,
  PageInfo: lists.PageInfo,
  ShopFacets: lists.ShopFacets,
  ShopCluster: lists.ShopCluster,
};
