import { and, eq } from 'drizzle-orm';
import type { Resolvers, SignedInContext } from 'shopgraph';
import { favourites } from './tables.ts';

export const typeDefs = `#graphql
  extend type Shop {
    isFavourite: Boolean!
  }
  extend type Viewer {
    favourites: [Shop]!
  }
  extend type Mutation {
    setFavourite(shopId: ID!, isFavourite: Boolean!): Shop
  }
`;

export const resolvers: Resolvers = {
  Shop: {
    async isFavourite({ id }, _, { rows, viewer }): Promise<boolean> {
      return (await rows(favourites.customerId, viewer?.id)).some(({ shopId }) => shopId === id);
    },
  },
  Viewer: {
    favourites: async ({ id }, _, { rows, shop }) =>
      (await rows(favourites.customerId, id)).map(({ shopId }) => shop(shopId)),
  },
  Mutation: {
    async setFavourite(_, args, { db, shop, viewer }: SignedInContext): Promise<object | null> {
      const found = await shop(args.shopId);
      if (!found) return null;
      const row = { customerId: viewer.id, shopId: found.id };
      const isRow = and(eq(favourites.customerId, viewer.id), eq(favourites.shopId, found.id));
      if (args.isFavourite) await db.insert(favourites).ignore().values(row);
      else await db.delete(favourites).where(isRow);
      return found;
    },
  },
};
