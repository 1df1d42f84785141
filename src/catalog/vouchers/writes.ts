import { ERRNO, errnoOf } from '../../db/index.ts';
import type { Rights } from '../access/caller.ts';
import { requireOwnerOf } from '../access/rights.ts';
import type {
  CreateVoucherInput,
  DeletePayload,
  UpdateVoucherInput,
  UserError,
} from '../generated/graphql.ts';
import { lockedShops } from '../shops/locked.ts';
import type { Batch, Later } from '../store/batch.ts';
import type { Store } from '../store/store.ts';
import type { Refusal } from '../store/write-queue.ts';
import { parseId } from '../values/ids.ts';
import {
  changedFields,
  checkInput,
  convert,
  inUse,
  notFound,
  userError,
  versionConflict,
} from '../values/input.ts';
import { toMoney } from '../values/money.ts';
import { MAX_VOUCHERS_PER_SHOP, type Voucher, voucherModel, voucherRules } from './model.ts';

export interface VoucherResult {
  readonly voucher?: Voucher;
  readonly userErrors: readonly UserError[];
}

const NO_SUCH_VOUCHER = notFound('voucher', 'id');
const NO_SUCH_SHOP = notFound('shop', 'input', 'shopId');
const TAKEN = userError(
  'TAKEN',
  ['input', 'externalId'],
  'A voucher of this shop has this externalId.',
);
const SHOP_IS_FULL = userError(
  'INVALID',
  ['input', 'shopId'],
  `A shop can have at most ${MAX_VOUCHERS_PER_SHOP} vouchers.`,
);

export async function createVoucher(
  store: Store,
  input: CreateVoucherInput,
): Promise<VoucherResult> {
  const userErrors = checkInput(input, voucherRules);
  const shopId = parseId(input.shopId);
  if (shopId === undefined) return { userErrors: [NO_SUCH_SHOP, ...userErrors] };
  if (userErrors.length > 0) return { userErrors };

  // The shop's lock keeps it from being deleted, and makes the count hold until the commit.
  return store.writes.runOnRow({
    model: lockedShops,
    id: shopId,
    missing: NO_SUCH_SHOP,
    plan(batch) {
      const voucher = batch.insert(voucherModel, { ...toValues(input), shopId });
      // Counted afterwards, so that a repeat of the call that filled the shop is told `TAKEN`.
      const counted = batch.select(
        `select count(*) as total from vouchers where shop_id = ${shopId}`,
      );
      return () => {
        if (Number(counted()[0]?.total) > MAX_VOUCHERS_PER_SHOP) throw SHOP_IS_FULL;
        return { voucher: voucher(), userErrors: [] };
      };
    },
    explain,
  });
}

export async function updateVoucher(
  store: Store,
  rights: Rights,
  id: number | undefined,
  input: UpdateVoucherInput,
  expectedVersion: number | undefined,
): Promise<VoucherResult> {
  if (id === undefined) return { userErrors: [NO_SUCH_VOUCHER] };
  const userErrors = checkInput(input, voucherRules, ['title', 'price', 'value', 'active']);
  if (userErrors.length > 0) return { userErrors };
  const values = toValues(input);

  return writeVoucher(store, rights, id, (batch, voucher): Later<VoucherResult> => {
    const conflict = versionConflict('voucher', voucher, expectedVersion);
    if (conflict) return () => ({ voucher, userErrors: [conflict] });
    if (changedFields(voucher, values).length === 0) return () => ({ voucher, userErrors: [] });
    const saved = batch.update(voucherModel, id, { ...values, version: voucher.version + 1 });
    return () => ({ voucher: saved(), userErrors: [] });
  });
}

export async function deleteVoucher(
  store: Store,
  rights: Rights,
  id: number | undefined,
  expectedVersion: number | undefined,
): Promise<DeletePayload> {
  if (id === undefined) return { userErrors: [NO_SUCH_VOUCHER] };

  return writeVoucher(store, rights, id, (batch, voucher): Later<DeletePayload> => {
    const conflict = versionConflict('voucher', voucher, expectedVersion);
    if (conflict) return () => ({ userErrors: [conflict] });
    batch.delete(voucherModel, id);
    return () => ({ deletedId: id, userErrors: [] });
  });
}

function toValues(input: UpdateVoucherInput): Partial<Voucher> {
  return {
    externalId: input.externalId,
    title: input.title ?? undefined,
    subtitle: input.subtitle,
    rules: input.rules,
    price: convert(input.price, toMoney) ?? undefined,
    value: convert(input.value, toMoney) ?? undefined,
    active: input.active ?? undefined,
  };
}

function writeVoucher<Result>(
  store: Store,
  rights: Rights,
  id: number,
  plan: (batch: Batch, voucher: Voucher) => Later<Result>,
): Promise<Result | Refusal> {
  return store.writes.runOnRow({
    model: voucherModel,
    id,
    missing: NO_SUCH_VOUCHER,
    plan(batch, voucher) {
      requireOwnerOf(rights, voucher.shopId);
      return plan(batch, voucher);
    },
    explain,
  });
}

function explain(error: unknown): UserError | undefined {
  if (error === SHOP_IS_FULL) return SHOP_IS_FULL;
  if (errnoOf(error) === ERRNO.rowIsReferenced) return inUse('voucher');
  return errnoOf(error) === ERRNO.duplicateKey ? TAKEN : undefined;
}
