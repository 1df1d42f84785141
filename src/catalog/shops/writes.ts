import { eq, sql } from 'drizzle-orm';
import { type Db, ERRNO, errnoOf, shops, vouchers } from '../../db/index.ts';
import { changesSource } from '../derived/derivers.ts';
import type {
  CreateShopInput,
  DeletePayload,
  UpdateShopInput,
  UserError,
} from '../generated/graphql.ts';
import { differs, notFound, userError } from '../input.ts';
import { invalidateUnknownShops } from '../operations/invalidate.ts';
import type { Store } from '../store.ts';
import { invalidateVoucher } from '../vouchers/caches.ts';
import { write, writeRow, written } from '../write.ts';
import { invalidateShop } from './caches.ts';
import { SHOP_FIELDS } from './fields.ts';
import { checkShopInput, NO_SUCH_TYPE, toShopValues } from './input.ts';
import { type Shop, selectShops, toColumns } from './model.ts';

export interface ShopResult {
  readonly shop?: Shop | undefined;
  readonly userErrors: readonly UserError[];
}

const NO_SUCH_SHOP = notFound('shop', 'id');

export async function createShop(store: Store, input: CreateShopInput): Promise<ShopResult> {
  const userErrors = checkShopInput(input, 'create');
  if (userErrors.length > 0) return { userErrors };

  const result = await write(store, async ({ db, derive, commit }): Promise<ShopResult> => {
    let id: number;
    try {
      const values = { ...toColumns(toShopValues(input)), name: input.name };
      [{ insertId: id }] = await db.insert(shops).values(values);
    } catch (error) {
      return { userErrors: [brokenConstraint(error)] };
    }
    const shop = written(await lockShop(db, id));
    await derive([id]);
    await commit((changes) => invalidateShop(changes, store.caches, undefined, shop));
    return { shop, userErrors: [] };
  });
  await warmIfFeatured(store, input, result);
  return result;
}

export async function updateShop(
  store: Store,
  id: number | undefined,
  input: UpdateShopInput,
  expectedVersion: number | undefined,
): Promise<ShopResult> {
  if (id === undefined) return { userErrors: [NO_SUCH_SHOP] };
  const userErrors = checkShopInput(input, 'update');
  if (userErrors.length > 0) return { userErrors };
  const values = toShopValues(input);
  const given = SHOP_FIELDS.filter((field) => values[field] !== undefined);

  const result = await writeRow<ShopResult>(store, shops, id, async ({ db, derive, commit }) => {
    const before = await lockShop(db, id);
    const conflict = before && versionConflict(before, expectedVersion);
    if (!before || conflict) {
      await commit((changes) => changes.keys(store.caches.shops, [id]));
      return { shop: before, userErrors: [conflict ?? NO_SUCH_SHOP] };
    }
    if (!differs(before, values)) {
      await derive([id]);
      await commit((changes) => invalidateShop(changes, store.caches, before, before, given));
      return { shop: before, userErrors: [] };
    }
    try {
      await db
        .update(shops)
        .set({
          ...toColumns(values),
          version: before.version + 1,
          updatedAt: sql`utc_timestamp(3)`,
        })
        .where(eq(shops.id, id));
    } catch (error) {
      return { userErrors: [brokenConstraint(error)] };
    }
    const after = written(await lockShop(db, id));
    if (changesSource(before, after, given)) await derive([id]);
    await commit((changes) => invalidateShop(changes, store.caches, before, after, given));
    return { shop: after, userErrors: [] };
  });
  await warmIfFeatured(store, input, result);
  return result;
}

export async function deleteShop(
  store: Store,
  id: number | undefined,
  expectedVersion: number | undefined,
): Promise<DeletePayload> {
  if (id === undefined) return { userErrors: [NO_SUCH_SHOP] };

  return writeRow(store, shops, id, async ({ db, commit }) => {
    const before = await lockShop(db, id);
    if (!before) {
      await commit((changes) => invalidateUnknownShops(changes, store.caches, [id]));
      return { userErrors: [NO_SUCH_SHOP] };
    }
    const conflict = versionConflict(before, expectedVersion);
    if (conflict) {
      await commit((changes) => changes.keys(store.caches.shops, [id]));
      return { userErrors: [conflict] };
    }
    // The foreign key deletes these. None can be added meanwhile: that needs the shop's lock.
    const itsVouchers = await db
      .select({ id: vouchers.id, shopId: vouchers.shopId })
      .from(vouchers)
      .where(eq(vouchers.shopId, id));
    await db.delete(shops).where(eq(shops.id, id));
    await commit((changes) => {
      invalidateShop(changes, store.caches, before, undefined);
      for (const voucher of itsVouchers) invalidateVoucher(changes, store.caches, voucher);
    });
    return { deletedId: before.id, userErrors: [] };
  });
}

async function lockShop(db: Db, id: number): Promise<Shop | undefined> {
  const [shop] = await selectShops(db, eq(shops.id, id), 'update');
  return shop;
}

function versionConflict(shop: Shop, expected: number | undefined): UserError | undefined {
  if (expected === undefined || expected === shop.version) return undefined;
  const message = `The shop is at version ${shop.version}, not ${expected}.`;
  return userError('VERSION_CONFLICT', ['expectedVersion'], message);
}

/** MySQL's constraints find these errors, because a check of our own could race with a writer. */
function brokenConstraint(error: unknown): UserError {
  switch (errnoOf(error)) {
    case ERRNO.duplicateKey:
      return userError('TAKEN', ['input', 'externalId'], 'Another shop has this externalId.');
    case ERRNO.noReferencedRow:
      return NO_SUCH_TYPE;
    default:
      throw error;
  }
}

/** A failure is ignored: the write has committed, and the first reader will load the shop anyway. */
async function warmIfFeatured(
  store: Store,
  input: UpdateShopInput,
  { shop }: ShopResult,
): Promise<void> {
  if (input.featured && shop?.featured) await store.caches.shops.warm([shop.id]).catch(() => {});
}
