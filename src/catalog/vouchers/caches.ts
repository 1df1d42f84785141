/** The caches of vouchers, and which of their keys a write invalidates. */
import { getTableColumns, inArray } from 'drizzle-orm';
import type { Cache, Changes } from '../../cache/index.ts';
import { vouchers } from '../../db/index.ts';
import type { Rights } from '../access/caller.ts';
import { VOUCHERS_TAG } from '../lists/tags.ts';
import { versionOf } from '../store/cache-options.ts';
import type { DefineCache } from '../store/define-cache.ts';
import type { Voucher } from './model.ts';

/** Both hold inactive vouchers too. The resolvers decide who sees those. */
export interface VoucherCaches {
  readonly vouchers: Cache<number, Voucher>;
  /** By the shop's id. They are kept whole, so that a page of shops gets them in one load. */
  readonly shopVouchers: Cache<number, readonly Voucher[]>;
}

export function defineVoucherCaches(define: DefineCache): VoucherCaches {
  const version = versionOf(getTableColumns(vouchers));
  return {
    vouchers: define<number, Voucher>({
      name: 'voucher',
      version,
      async load(db, ids) {
        const rows = await db.select().from(vouchers).where(inArray(vouchers.id, ids));
        return new Map(rows.map((voucher) => [voucher.id, voucher]));
      },
    }),

    shopVouchers: define<number, readonly Voucher[]>({
      name: 'shop-vouchers',
      version,
      // Room for as many vouchers as a shop can have, each with the longest texts.
      maxValueBytes: 16 * 2 ** 20,
      async load(db, shopIds) {
        const rows = await db
          .select()
          .from(vouchers)
          .where(inArray(vouchers.shopId, shopIds))
          .orderBy(vouchers.shopId, vouchers.id);
        // A shop without vouchers gets an empty list, which is cached for longer than a null.
        const byShop = new Map(shopIds.map((id): [number, Voucher[]] => [id, []]));
        for (const voucher of rows) byShop.get(voucher.shopId)?.push(voucher);
        return byShop;
      },
    }),
  };
}

/** A voucher never moves to another shop, so the row from before or after the write will do. */
export function invalidateVoucher(
  changes: Changes,
  caches: VoucherCaches,
  { id, shopId }: Pick<Voucher, 'id' | 'shopId'>,
): void {
  changes.keys(caches.vouchers, [id]);
  changes.keys(caches.shopVouchers, [shopId]);
  changes.tags([VOUCHERS_TAG]);
}

/**
 * For a voucher that is not in MySQL, and so may have been any shop's. An owner reaches only their
 * own shops' vouchers, or a made-up id would let them empty the whole cache of those.
 */
export function invalidateMissingVoucher(
  changes: Changes,
  caches: VoucherCaches,
  id: number,
  { isAdmin, shopIds = new Set() }: Rights,
): void {
  changes.keys(caches.vouchers, [id]);
  if (isAdmin) changes.all(caches.shopVouchers);
  else changes.keys(caches.shopVouchers, [...shopIds]);
  changes.tags([VOUCHERS_TAG]);
}
