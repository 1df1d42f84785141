import { ERRNO, errnoOf } from '../../db/index.ts';
import type {
  CreateShopInput,
  DeletePayload,
  UpdateShopInput,
  UserError,
} from '../generated/graphql.ts';
import type { Batch, Later } from '../store/batch.ts';
import type { Store } from '../store/store.ts';
import type { Refusal } from '../store/write-queue.ts';
import { checkInput, inUse, notFound, userError, versionConflict } from '../values/input.ts';
import { MAX_INT, type Rule } from '../values/rules.ts';
import { COUNTERS, editConflict } from './counters.ts';
import type { ShopValues } from './fields.ts';
import { checkShopInput, NO_SUCH_TYPE, toShopValues } from './input.ts';
import { type LockedShop, lockedShops, planUpdate } from './locked.ts';
import type { Shop } from './model.ts';

export interface ShopResult {
  readonly shop?: Shop | undefined;
  readonly userErrors: readonly UserError[];
}

const NO_SUCH_SHOP = notFound('shop', 'id');
const TAKEN = userError('TAKEN', ['input', 'externalId'], 'Another shop has this externalId.');

const sumRule: Rule<number> = (sum) =>
  sum < 0 || sum > MAX_INT ? `must stay from 0 to ${MAX_INT}, but would be ${sum}` : undefined;

export async function createShop(store: Store, input: CreateShopInput): Promise<ShopResult> {
  const userErrors = checkShopInput(input, 'create');
  if (userErrors.length > 0) return { userErrors };

  const result = await store.writes.run({
    plan: (batch) => saved(batch.insert(lockedShops, toShopValues(input))),
    explain,
  });
  return warmIfFeatured(store, input, result);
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

  const result = await writeShop(store, id, (batch, shop): Later<ShopResult> => {
    const conflict = editConflict(shop, expectedVersion, values);
    if (conflict) return () => ({ shop, userErrors: [conflict] });
    return saved(planUpdate(batch, shop, values));
  });
  return warmIfFeatured(store, input, result);
}

export async function addToShop(
  store: Store,
  id: number | undefined,
  amounts: Pick<ShopValues, (typeof COUNTERS)[number]>,
): Promise<ShopResult> {
  if (id === undefined) return { userErrors: [NO_SUCH_SHOP] };
  const counters = COUNTERS.filter((field) => amounts[field] !== 0);

  return writeShop(store, id, (batch, shop) => {
    const sums = Object.fromEntries(counters.map((field) => [field, shop[field] + amounts[field]]));
    const userErrors = checkInput(sums, { sold: sumRule, commentCount: sumRule }, [], []);
    return userErrors.length > 0 ? () => ({ userErrors }) : saved(planUpdate(batch, shop, sums));
  });
}

export async function deleteShop(
  store: Store,
  id: number | undefined,
  expectedVersion: number | undefined,
): Promise<DeletePayload> {
  if (id === undefined) return { userErrors: [NO_SUCH_SHOP] };

  return writeShop(store, id, (batch, shop): Later<DeletePayload> => {
    const conflict = versionConflict('shop', shop, expectedVersion);
    if (conflict) return () => ({ userErrors: [conflict] });
    batch.delete(lockedShops, id);
    return () => ({ deletedId: id, userErrors: [] });
  });
}

function writeShop<Result>(
  store: Store,
  id: number,
  plan: (batch: Batch, shop: LockedShop) => Later<Result>,
): Promise<Result | Refusal> {
  return store.writes.runOnRow({ model: lockedShops, id, missing: NO_SUCH_SHOP, plan, explain });
}

function saved(shop: Later<Shop>): Later<ShopResult> {
  return () => ({ shop: shop(), userErrors: [] });
}

function explain(error: unknown): UserError | undefined {
  if (errnoOf(error) === ERRNO.rowIsReferenced) return inUse('shop');
  if (errnoOf(error) === ERRNO.duplicateKey) return TAKEN;
  return errnoOf(error) === ERRNO.noReferencedRow ? NO_SUCH_TYPE : undefined;
}

/** A failure is ignored: the write has committed, and the first reader will load the shop anyway. */
async function warmIfFeatured(
  store: Store,
  input: UpdateShopInput,
  result: ShopResult,
): Promise<ShopResult> {
  const { shop } = result;
  if (input.featured && shop?.featured) await store.caches.shops.warm([shop.id]).catch(() => {});
  return result;
}
