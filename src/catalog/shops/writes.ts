import { eq, sql } from 'drizzle-orm';
import { type Db, ERRNO, errnoOf, shops, vouchers } from '../../db/index.ts';
import type {
  CreateShopInput,
  DeletePayload,
  UpdateShopInput,
  UserError,
} from '../generated/graphql.ts';
import { pointRules } from '../geography.ts';
import { parseId } from '../ids.ts';
import { checkInput, convert, differs, notFound, userError } from '../input.ts';
import { toMoney } from '../money.ts';
import type { Store } from '../store.ts';
import { nameVoucherChange } from '../vouchers/names.ts';
import { write, written } from '../write.ts';
import { type Shop, type ShopValues, selectShops, toColumns } from './model.ts';
import { nameShopChange } from './names.ts';
import { shopRules } from './rules.ts';

export interface ShopResult {
  readonly shop?: Shop;
  readonly userErrors: readonly UserError[];
}

const NOT_NULL = ['name', 'images', 'sold', 'commentCount', 'featured'] as const;
const NO_SUCH_SHOP = notFound('shop', 'id');
const NO_SUCH_TYPE = notFound('shop type', 'input', 'typeId');

export async function createShop(store: Store, input: CreateShopInput): Promise<ShopResult> {
  const userErrors = check(input, []);
  if (userErrors.length > 0) return { userErrors };

  const result = await write(store, async ({ db, commit }): Promise<ShopResult> => {
    let id: number;
    try {
      const values = { ...toColumns(toValues(input)), name: input.name };
      [{ insertId: id }] = await db.insert(shops).values(values);
    } catch (error) {
      return { userErrors: [brokenConstraint(error)] };
    }
    const shop = written(await lockShop(db, id));
    await commit((changes) => nameShopChange(changes, store.caches, undefined, shop));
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
  const userErrors = check(input, NOT_NULL);
  if (userErrors.length > 0) return { userErrors };
  const values = toValues(input);

  const result = await write(store, async ({ db, commit }): Promise<ShopResult> => {
    const before = await lockShop(db, id);
    if (!before) return { userErrors: [NO_SUCH_SHOP] };
    const conflict = versionConflict(before, expectedVersion);
    if (conflict) return { shop: before, userErrors: [conflict] };
    if (!differs(before, values)) return { shop: before, userErrors: [] };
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
    await commit((changes) => nameShopChange(changes, store.caches, before, after));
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

  return write(store, async ({ db, commit }) => {
    const before = await lockShop(db, id);
    if (!before) return { userErrors: [NO_SUCH_SHOP] };
    const conflict = versionConflict(before, expectedVersion);
    if (conflict) return { userErrors: [conflict] };
    // The foreign key deletes these. None can be added meanwhile: that needs the shop's lock.
    const itsVouchers = await db
      .select({ id: vouchers.id, shopId: vouchers.shopId })
      .from(vouchers)
      .where(eq(vouchers.shopId, id));
    await db.delete(shops).where(eq(shops.id, id));
    await commit((changes) => {
      nameShopChange(changes, store.caches, before, undefined);
      for (const voucher of itsVouchers) nameVoucherChange(changes, store.caches, voucher);
    });
    return { deletedId: before.id, userErrors: [] };
  });
}

async function lockShop(db: Db, id: number): Promise<Shop | undefined> {
  const [shop] = await selectShops(db, eq(shops.id, id), 'update');
  return shop;
}

function check(input: UpdateShopInput, notNull: readonly (keyof UpdateShopInput)[]): UserError[] {
  const { location, typeId } = input;
  return [
    ...checkInput(input, shopRules, notNull),
    ...(location ? checkInput(location, pointRules, [], ['input', 'location']) : []),
    ...(typeof typeId === 'string' && parseId(typeId) === undefined ? [NO_SUCH_TYPE] : []),
  ];
}

/** A checked input's values, as MySQL would give them back. Adding 0 turns -0 into 0. */
function toValues(input: UpdateShopInput): Partial<ShopValues> {
  return {
    name: input.name ?? undefined,
    externalId: input.externalId,
    typeId: convert(input.typeId, parseId),
    images: input.images ?? undefined,
    area: input.area,
    address: input.address,
    location: convert(input.location, ({ latitude, longitude }) => ({
      latitude: latitude + 0,
      longitude: longitude + 0,
    })),
    avgPrice: convert(input.avgPrice, toMoney),
    sold: input.sold ?? undefined,
    commentCount: input.commentCount ?? undefined,
    score: convert(input.score, (score) => Math.round(score * 10) / 10 + 0),
    openHours: input.openHours,
    featured: input.featured ?? undefined,
  };
}

function versionConflict(shop: Shop, expected: number | undefined): UserError | undefined {
  if (expected === undefined || expected === shop.version) return undefined;
  const message = `The shop is at version ${shop.version}, not ${expected}.`;
  return userError('VERSION_CONFLICT', ['expectedVersion'], message);
}

/** Constraints decide these: a look beforehand could be overtaken by another writer. */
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

/** The write stands whether or not this works, and the first reader would load the shop anyway. */
async function warmIfFeatured(
  store: Store,
  input: UpdateShopInput,
  { shop }: ShopResult,
): Promise<void> {
  if (input.featured && shop?.featured) await store.caches.shops.warm([shop.id]).catch(() => {});
}
