import type { Changes } from '../../cache/index.ts';
import type { Caches } from '../store.ts';
import type { Voucher } from './model.ts';

/** A voucher never moves to another shop, so one image of its row names all that it affects. */
export function nameVoucherChange(
  changes: Changes,
  caches: Caches,
  { id, shopId }: Pick<Voucher, 'id' | 'shopId'>,
): void {
  changes.keys(caches.vouchers, [id]);
  changes.keys(caches.shopVouchers, [shopId]);
}
