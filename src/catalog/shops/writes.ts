import { eq } from 'drizzle-orm';
import { type Db, DERIVE_STATE, ERRNO, errnoOf, shops, vouchers } from '../../db/index.ts';
import { changesSource, hoursAssignments } from '../derived/derivers.ts';
import type {
  CreateShopInput,
  DeletePayload,
  UpdateShopInput,
  UserError,
} from '../generated/graphql.ts';
import { describeChange } from '../lists/changes.ts';
import { HOURS_TAG } from '../lists/tags.ts';
import { invalidateUnknownShops } from '../operations/invalidate.ts';
import type { Store } from '../store/store.ts';
import { type Write, write, writeRow } from '../store/write.ts';
import { checkInput, differs, notFound, userError, versionConflict } from '../values/input.ts';
import { MAX_INT, type Rule } from '../values/rules.ts';
import { invalidateVoucher } from '../vouchers/caches.ts';
import { invalidateShop } from './caches.ts';
import { SHOP_FIELDS, type ShopValues } from './fields.ts';
import { checkShopInput, NO_SUCH_TYPE, toShopValues } from './input.ts';
import { SHOP_COLUMNS_SQL, type Shop, selectShops, toShop } from './model.ts';
import { insertRow, updateRow } from './rows.ts';

export interface ShopResult {
  readonly shop?: Shop | undefined;
  readonly userErrors: readonly UserError[];
}

const NO_SUCH_SHOP = notFound('shop', 'id');

const LOCKED_COLUMNS = `${SHOP_COLUMNS_SQL}, derive_state`;

const sumRule: Rule<number> = (sum) =>
  sum < 0 || sum > MAX_INT ? `must stay from 0 to ${MAX_INT}, but would be ${sum}` : undefined;

export async function createShop(store: Store, input: CreateShopInput): Promise<ShopResult> {
  const userErrors = checkShopInput(input, 'create');
  if (userErrors.length > 0) return { userErrors };

  const result = await write(store, async ({ db, derive, commit }): Promise<ShopResult> => {
    let shop: Shop;
    try {
      shop = await insertRow(db, toShopValues(input));
    } catch (error) {
      return { userErrors: [brokenConstraint(error)] };
    }
    await derive([shop.id], 'wait', describeChange(undefined, shop));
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

  const result = await changeShop(store, id, (shop) => {
    const conflict = versionConflict('shop', shop, expectedVersion);
    return conflict ? { shop, userErrors: [conflict] } : toShopValues(input);
  });
  await warmIfFeatured(store, input, result);
  return result;
}

export async function addToShop(
  store: Store,
  id: number | undefined,
  amounts: Pick<ShopValues, 'sold' | 'commentCount'>,
): Promise<ShopResult> {
  if (id === undefined) return { userErrors: [NO_SUCH_SHOP] };
  const counters = (['sold', 'commentCount'] as const).filter((field) => amounts[field] !== 0);

  return changeShop(store, id, (shop) => {
    const sums = Object.fromEntries(counters.map((field) => [field, shop[field] + amounts[field]]));
    const userErrors = checkInput(sums, { sold: sumRule, commentCount: sumRule }, [], []);
    return userErrors.length > 0 ? { userErrors } : sums;
  });
}

/** `decide` sees the shop under its lock, and gives the values to set, or a refusal. */
function changeShop(
  store: Store,
  id: number,
  decide: (shop: Shop) => Partial<ShopValues> | ShopResult,
): Promise<ShopResult> {
  const change = async ({ db, locked, derive, commit }: Write): Promise<ShopResult> => {
    const refuse = async (result: ShopResult): Promise<ShopResult> => {
      await commit((changes) => changes.keys(store.caches.shops, [id]));
      return result;
    };
    if (!locked) return refuse({ userErrors: [NO_SUCH_SHOP] });
    const before = toShop(locked);
    const values = decide(before);
    if ('userErrors' in values) return refuse(values);

    const given = SHOP_FIELDS.filter((field) => values[field] !== undefined);
    const isDerived = locked.derive_state === DERIVE_STATE.current;
    if (!differs(before, values)) {
      if (!isDerived) await derive([id]);
      await commit((changes) => invalidateShop(changes, store.caches, before, before, given));
      return { shop: before, userErrors: [] };
    }

    const hours = isDerived ? hoursAssignments(before, values) : undefined;
    let after: Shop;
    try {
      after = await updateRow(db, id, values, hours);
    } catch (error) {
      return { userErrors: [brokenConstraint(error)] };
    }
    if (!hours && changesSource(before, after)) {
      await derive([id], 'wait', describeChange(before, after, given));
    }
    await commit((changes) => {
      invalidateShop(changes, store.caches, before, after, given);
      if (hours) changes.tags([HOURS_TAG], describeChange(before, after, given));
    });
    return { shop: after, userErrors: [] };
  };
  return write(store, change, { table: shops, id, columns: LOCKED_COLUMNS });
}

export async function deleteShop(
  store: Store,
  id: number | undefined,
  expectedVersion: number | undefined,
): Promise<DeletePayload> {
  if (id === undefined) return { userErrors: [NO_SUCH_SHOP] };

  return writeRow(store, shops, id, async ({ db, derive, commit }) => {
    const before = await lockShop(db, id);
    if (!before) {
      await commit((changes) => invalidateUnknownShops(changes, store.caches, [id]));
      return { userErrors: [NO_SUCH_SHOP] };
    }
    const conflict = versionConflict('shop', before, expectedVersion);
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
    await derive([id], 'wait', describeChange(before, undefined));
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
