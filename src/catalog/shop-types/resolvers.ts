import type {
  MutationResolvers,
  QueryResolvers,
  ShopTypeResolvers,
} from '../generated/resolvers.ts';
import { Connection } from '../lists/connection.ts';
import { parseId } from '../values/ids.ts';
import { readShopType, readShopTypes } from './reads.ts';
import { createShopType, deleteShopType, updateShopType } from './writes.ts';

export const queries = {
  shopType: (_, args, context) => {
    const id = parseId(args.id);
    return id === undefined ? null : readShopType(context, id);
  },
  shopTypes: (_, __, context) => readShopTypes(context),
} satisfies QueryResolvers;

export const mutations = {
  createShopType: (_, { input }, { store }) => createShopType(store, input),
  updateShopType: (_, { id, input }, { store }) => updateShopType(store, parseId(id), input),
  deleteShopType: (_, { id }, { store }) => deleteShopType(store, parseId(id)),
} satisfies MutationResolvers;

export const ShopType: ShopTypeResolvers = {
  shops: ({ id }, args, context) => new Connection(context, { typeId: id }, args.orderBy, args),
};
