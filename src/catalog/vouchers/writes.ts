import { eq } from 'drizzle-orm';
import { type Db, ERRNO, errnoOf, shops, vouchers } from '../../db/index.ts';
import type { Rights } from '../access/caller.ts';
import { requireOwnerOf } from '../access/rights.ts';
import type {
  CreateVoucherInput,
  DeletePayload,
  UpdateVoucherInput,
  UserError,
} from '../generated/graphql.ts';
import type { Store } from '../store/store.ts';
import { writeRow, written } from '../store/write.ts';
import { parseId } from '../values/ids.ts';
import {
  checkInput,
  convert,
  differs,
  notFound,
  userError,
  versionConflict,
} from '../values/input.ts';
import { toMoney } from '../values/money.ts';
import { invalidateMissingVoucher, invalidateVoucher } from './caches.ts';
import { MAX_VOUCHERS_PER_SHOP, type Voucher, voucherRules } from './model.ts';

export interface VoucherResult {
  readonly voucher?: Voucher;
  readonly userErrors: readonly UserError[];
}

const NO_SUCH_VOUCHER = notFound('voucher', 'id');
const NO_SUCH_SHOP = notFound('shop', 'input', 'shopId');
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

  return writeRow(store, shops, shopId, async ({ db, commit }) => {
    // The shop's lock keeps it from being deleted, and makes the count hold until the commit.
    const [shop] = await db
      .select({ id: shops.id })
      .from(shops)
      .where(eq(shops.id, shopId))
      .for('update');
    if (!shop) return { userErrors: [NO_SUCH_SHOP] };
    let insertId: number;
    try {
      [{ insertId }] = await db.insert(vouchers).values({
        ...input,
        shopId: shop.id,
        price: toMoney(input.price),
        value: toMoney(input.value),
        active: input.active ?? undefined,
      });
    } catch (error) {
      return { userErrors: [takenId(error)] };
    }
    // Counted afterwards, so that a repeat of the call that filled the shop is told `TAKEN`.
    if ((await db.$count(vouchers, eq(vouchers.shopId, shop.id))) > MAX_VOUCHERS_PER_SHOP) {
      return { userErrors: [SHOP_IS_FULL] };
    }
    const voucher = written(await lockVoucher(db, insertId));
    await commit((changes) => invalidateVoucher(changes, store.caches, voucher));
    return { voucher, userErrors: [] };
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
  const values = {
    externalId: input.externalId,
    title: input.title ?? undefined,
    subtitle: input.subtitle,
    rules: input.rules,
    price: convert(input.price, toMoney) ?? undefined,
    value: convert(input.value, toMoney) ?? undefined,
    active: input.active ?? undefined,
  };

  return writeRow(store, vouchers, id, async ({ db, commit }) => {
    const before = await lockVoucher(db, id);
    if (!before) {
      await commit((changes) => invalidateMissingVoucher(changes, store.caches, id, rights));
      return { userErrors: [NO_SUCH_VOUCHER] };
    }
    requireOwnerOf(rights, before.shopId);
    const conflict = versionConflict('voucher', before, expectedVersion);
    if (!conflict && differs(before, values)) {
      try {
        await db
          .update(vouchers)
          .set({ ...values, version: before.version + 1 })
          .where(eq(vouchers.id, id));
      } catch (error) {
        return { userErrors: [takenId(error)] };
      }
    }
    const voucher = written(await lockVoucher(db, id));
    await commit((changes) => invalidateVoucher(changes, store.caches, voucher));
    return { voucher, userErrors: conflict ? [conflict] : [] };
  });
}

export async function deleteVoucher(
  store: Store,
  rights: Rights,
  id: number | undefined,
  expectedVersion: number | undefined,
): Promise<DeletePayload> {
  if (id === undefined) return { userErrors: [NO_SUCH_VOUCHER] };

  return writeRow(store, vouchers, id, async ({ db, commit }) => {
    const before = await lockVoucher(db, id);
    if (!before) {
      await commit((changes) => invalidateMissingVoucher(changes, store.caches, id, rights));
      return { userErrors: [NO_SUCH_VOUCHER] };
    }
    requireOwnerOf(rights, before.shopId);
    const conflict = versionConflict('voucher', before, expectedVersion);
    if (!conflict) await db.delete(vouchers).where(eq(vouchers.id, id));
    await commit((changes) => invalidateVoucher(changes, store.caches, before));
    return conflict ? { userErrors: [conflict] } : { deletedId: before.id, userErrors: [] };
  });
}

function takenId(error: unknown): UserError {
  if (errnoOf(error) !== ERRNO.duplicateKey) throw error;
  return userError('TAKEN', ['input', 'externalId'], 'A voucher of this shop has this externalId.');
}

async function lockVoucher(db: Db, id: number): Promise<Voucher | undefined> {
  const [voucher] = await db.select().from(vouchers).where(eq(vouchers.id, id)).for('update');
  return voucher;
}
