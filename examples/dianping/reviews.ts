import { and, avg, count, desc, eq, lt } from 'drizzle-orm';
import { type Resolvers, type SignedInContext, shops } from 'shopgraph';
import { refuse } from './refuse.ts';
import { MAX_REVIEW_LENGTH, reviews } from './tables.ts';

export const typeDefs = `#graphql
  type Review {
    id: ID!
    shop: Shop
    stars: Int!
    text: String
  }
  type ReviewConnection {
    nodes: [Review!]!
    pageInfo: PageInfo!
  }
  type ReviewPayload {
    review: Review
    userErrors: [UserError!]!
  }
  extend type Shop {
    "The newest first."
    reviews(first: Int! = 10, after: String): ReviewConnection!
    myReview: Review
  }
  extend type Mutation {
    "Adds or replaces the viewer's review, and updates the shop's score and commentCount."
    reviewShop(shopId: ID!, stars: Int!, text: String): ReviewPayload!
  }
`;

export const resolvers: Resolvers = {
  Review: {
    shop: ({ shopId }, _, { shop }) => shop(shopId),
  },
  Shop: {
    async reviews({ id }, { first, after }, { db }): Promise<object> {
      const found = await db
        .select()
        .from(reviews)
        .where(and(eq(reviews.shopId, id), after ? lt(reviews.id, Number(after) || 0) : undefined))
        .orderBy(desc(reviews.id))
        .limit(first + 1);
      const nodes = found.slice(0, first);
      const hasNextPage = found.length > first;
      const [startCursor, endCursor] = [nodes.at(0)?.id, nodes.at(-1)?.id];
      return { nodes, pageInfo: { hasNextPage, hasPreviousPage: !!after, startCursor, endCursor } };
    },
    myReview: async ({ id }, _, { rows, viewer }) =>
      (await rows(reviews.customerId, viewer?.id)).find(({ shopId }) => shopId === id),
  },
  Mutation: {
    async reviewShop(_, args, { db, shop, viewer }: SignedInContext): Promise<object> {
      const { stars, text = null } = args;
      if (stars < 1 || stars > 5) return refuse('INVALID', 'stars', 'Give from 1 to 5 stars.');
      if (text?.length > MAX_REVIEW_LENGTH) {
        return refuse('INVALID', 'text', `Write at most ${MAX_REVIEW_LENGTH} characters.`);
      }
      const shopId = (await shop(args.shopId))?.id ?? 0;
      const [isShop, ofShop] = [eq(shops.id, shopId), eq(reviews.shopId, shopId)];
      return db.transaction(async (tx) => {
        // The shop's reviewers take turns, so that each of them counts all earlier reviews.
        const [locked] = await tx.select({ id: shops.id }).from(shops).where(isShop).for('update');
        if (!locked) return refuse('NOT_FOUND', 'shopId', 'No shop has this id.');
        await tx
          .insert(reviews)
          .values({ shopId, customerId: viewer.id, stars, text })
          .onDuplicateKeyUpdate({ set: { stars, text } });
        const [totals] = await tx
          .select({ score: avg(reviews.stars).mapWith(Number), commentCount: count() })
          .from(reviews)
          .where(ofShop);
        await tx
          .update(shops)
          .set({ ...totals })
          .where(isShop);
        const [review] = await tx
          .select()
          .from(reviews)
          .where(and(ofShop, eq(reviews.customerId, viewer.id)));
        return { review, userErrors: [] };
      });
    },
  },
};
