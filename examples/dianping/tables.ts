/** After a change, `npx drizzle-kit generate` in this folder writes the migration. */
import {
  bigint,
  datetime,
  index,
  int,
  mysqlTable,
  primaryKey,
  tinyint,
  uniqueIndex,
} from 'drizzle-orm/mysql-core';
import { exactText, looseText, shops, vouchers } from 'shopgraph';

const ID = { mode: 'number', unsigned: true } as const;
const CASCADE = { onDelete: 'cascade' } as const;

export const MAX_REVIEW_LENGTH = 2_000;

export const reviews = mysqlTable(
  'reviews',
  {
    id: bigint('id', ID).autoincrement().primaryKey(),
    shopId: bigint('shop_id', ID)
      .notNull()
      .references(() => shops.id, CASCADE),
    customerId: exactText('customer_id', { length: 255 }).notNull(),
    stars: tinyint('stars').notNull(),
    text: looseText('text', { length: MAX_REVIEW_LENGTH }),
  },
  (table) => [
    uniqueIndex('one_each').on(table.customerId, table.shopId),
    index('by_shop').on(table.shopId),
  ],
);

export const favourites = mysqlTable(
  'favourites',
  {
    customerId: exactText('customer_id', { length: 255 }).notNull(),
    shopId: bigint('shop_id', ID)
      .notNull()
      .references(() => shops.id, CASCADE),
  },
  (table) => [primaryKey({ columns: [table.customerId, table.shopId] })],
);

export const flashSales = mysqlTable('flash_sales', {
  voucherId: bigint('voucher_id', ID)
    .primaryKey()
    .references(() => vouchers.id, CASCADE),
  stock: int('stock').notNull(),
  startsAt: datetime('starts_at', { fsp: 3 }).notNull(),
  endsAt: datetime('ends_at', { fsp: 3 }).notNull(),
});

export const orders = mysqlTable(
  'orders',
  {
    id: bigint('id', ID).autoincrement().primaryKey(),
    // No cascade: a voucher that was bought can be withdrawn, but not deleted.
    voucherId: bigint('voucher_id', ID)
      .notNull()
      .references(() => vouchers.id),
    customerId: exactText('customer_id', { length: 255 }).notNull(),
  },
  (table) => [uniqueIndex('one_each').on(table.customerId, table.voucherId)],
);
