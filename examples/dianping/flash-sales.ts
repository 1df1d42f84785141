import { eq, sql } from 'drizzle-orm';
import { GraphQLError } from 'graphql';
import { type Resolvers, type SignedInContext, shops, vouchers } from 'shopgraph';
import { refuse } from './refuse.ts';
import { flashSales, orders } from './tables.ts';

export const typeDefs = `#graphql
  type FlashSale {
    stock: Int!
    startsAt: DateTime!
    endsAt: DateTime!
  }
  type Order {
    id: ID!
    "It is here even if it has been withdrawn since."
    voucher: Voucher!
  }
  type FlashSalePayload {
    flashSale: FlashSale
    userErrors: [UserError!]!
  }
  type OrderPayload {
    order: Order
    userErrors: [UserError!]!
  }
  extend enum UserErrorCode {
    SOLD_OUT
    NOT_ON_SALE
  }
  extend type Voucher {
    flashSale: FlashSale
  }
  extend type Viewer {
    orders: [Order!]!
  }
  extend type Mutation {
    "Needs the scope shops:write."
    setFlashSale(voucherId: ID!, stock: Int!, startsAt: DateTime!, endsAt: DateTime!): FlashSalePayload!
    "Each customer may order a voucher once."
    orderVoucher(voucherId: ID!): OrderPayload!
  }
`;

const SOLD_OUT = refuse('SOLD_OUT', 'voucherId', 'The voucher is sold out.');
const TAKEN = refuse('TAKEN', 'voucherId', 'You have ordered this voucher already.');

export const resolvers: Resolvers = {
  Voucher: {
    flashSale: async ({ id }, _, { rows }) => (await rows(flashSales.voucherId, id))[0],
  },
  Viewer: {
    orders: ({ id }, _, { rows }) => rows(orders.customerId, id),
  },
  Order: {
    voucher: async ({ voucherId }, _, { rows }) => (await rows(vouchers.id, voucherId))[0],
  },
  Mutation: {
    async setFlashSale(_, args, { db, rows, viewer }: SignedInContext): Promise<object> {
      if (!viewer.scopes.includes('shops:write')) {
        throw new GraphQLError('This needs shops:write.', { extensions: { code: 'FORBIDDEN' } });
      }
      const [voucher] = await rows<typeof vouchers>(vouchers.id, args.voucherId);
      if (!voucher) return refuse('NOT_FOUND', 'voucherId', 'No voucher has this id.');
      const set = {
        stock: args.stock,
        startsAt: new Date(args.startsAt),
        endsAt: new Date(args.endsAt),
      };
      if (set.stock < 0) return refuse('INVALID', 'stock', 'The stock cannot be negative.');
      if (set.endsAt <= set.startsAt) return refuse('INVALID', 'endsAt', 'End it after its start.');
      await db
        .insert(flashSales)
        .values({ voucherId: voucher.id, ...set })
        .onDuplicateKeyUpdate({ set });
      return { flashSale: set, userErrors: [] };
    },

    async orderVoucher(_, args, { db, rows, viewer }: SignedInContext): Promise<object> {
      // These reads are cached, so once the stock is gone a buyer costs no SQL.
      const [voucher] = await rows<typeof vouchers>(vouchers.id, args.voucherId);
      const [sale] = await rows<typeof flashSales>(flashSales.voucherId, args.voucherId);
      const now = new Date();
      if (!voucher?.active || !sale || now < sale.startsAt || now >= sale.endsAt) {
        return refuse('NOT_ON_SALE', 'voucherId', 'The voucher is not on sale now.');
      }
      if (sale.stock === 0) return SOLD_OUT;

      const isSale = eq(flashSales.voucherId, voucher.id);
      const order = { voucherId: voucher.id, customerId: viewer.id };
      return db.transaction(async (tx) => {
        const [locked] = await tx.select().from(flashSales).where(isSale).for('update');
        if (!locked?.stock) return SOLD_OUT;
        const [{ insertId, affectedRows }] = await tx.insert(orders).ignore().values(order);
        if (affectedRows === 0) return TAKEN;
        await tx
          .update(flashSales)
          .set({ stock: locked.stock - 1 })
          .where(isSale);
        await tx
          .update(shops)
          .set({ sold: sql`${shops.sold} + 1` })
          .where(eq(shops.id, voucher.shopId));
        return { order: { id: insertId, ...order }, userErrors: [] };
      });
    },
  },
};
