import { maxLengthOf, vouchers } from '../../db/index.ts';
import { type Model, modelOf } from '../store/model.ts';
import { money, nonBlankText, text } from '../values/rules.ts';

export type Voucher = Readonly<typeof vouchers.$inferSelect>;

export const voucherModel: Model<Voucher> = modelOf(vouchers);

/** A shop's vouchers are listed, and cached, all at once. */
export const MAX_VOUCHERS_PER_SHOP = 1_000;

export const voucherRules = {
  externalId: nonBlankText(maxLengthOf(vouchers.externalId)),
  title: nonBlankText(maxLengthOf(vouchers.title)),
  subtitle: text(maxLengthOf(vouchers.subtitle)),
  rules: text(maxLengthOf(vouchers.rules)),
  price: money,
  value: money,
};
