import type { Cache } from '../../cache/index.ts';
import { vouchers } from '../../db/index.ts';
import type { RowCaches } from '../store/row-caches.ts';
import { type Voucher, voucherModel } from './model.ts';

/** Both hold inactive vouchers too. The resolvers decide who sees those. */
export interface VoucherCaches {
  readonly vouchers: Cache<number, Voucher>;
  /** By the shop's id. They are kept whole, so that a page of shops gets them in one load. */
  readonly shopVouchers: Cache<number, readonly Voucher[]>;
}

export function defineVoucherCaches(defineRows: RowCaches): VoucherCaches {
  return {
    vouchers: defineRows.one(voucherModel, vouchers.id, { name: 'voucher' }),
    shopVouchers: defineRows.many(voucherModel, vouchers.shopId, {
      name: 'shop-vouchers',
      // Room for as many vouchers as a shop can have, each with the longest texts.
      maxValueBytes: 16 * 2 ** 20,
    }),
  };
}
