import { MAX_LENGTH, type vouchers } from '../../db/index.ts';
import { filledText, money, text } from '../rules.ts';

export type Voucher = Readonly<typeof vouchers.$inferSelect>;

/** A shop's vouchers are listed, and cached, all at once. */
export const MAX_VOUCHERS_PER_SHOP = 1_000;

export const voucherRules = {
  title: filledText(MAX_LENGTH.title),
  subtitle: text(MAX_LENGTH.title),
  rules: text(MAX_LENGTH.rules),
  price: money,
  value: money,
};
