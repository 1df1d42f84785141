import { ERRNO, errnoOf } from '../../db/index.ts';
import type {
  CreateShopTypeInput,
  DeletePayload,
  UpdateShopTypeInput,
  UserError,
} from '../generated/graphql.ts';
import type { Batch, Later } from '../store/batch.ts';
import type { Store } from '../store/store.ts';
import type { Refusal } from '../store/write-queue.ts';
import { changedFields, checkInput, notFound, userError } from '../values/input.ts';
import { type ShopType, shopTypeModel, shopTypeRules } from './model.ts';

export interface ShopTypeResult {
  readonly shopType?: ShopType;
  readonly userErrors: readonly UserError[];
}

const NO_SUCH_TYPE = notFound('shop type', 'id');
const TAKEN = userError('TAKEN', ['input', 'name'], 'Another shop type has this name.');
const IN_USE = userError('IN_USE', ['id'], 'Shops still have this type.');

export async function createShopType(
  store: Store,
  input: CreateShopTypeInput,
): Promise<ShopTypeResult> {
  const userErrors = checkInput(input, shopTypeRules);
  if (userErrors.length > 0) return { userErrors };

  return store.writes.run({
    plan: (batch) => saved(batch.insert(shopTypeModel, toValues(input))),
    explain,
  });
}

export async function updateShopType(
  store: Store,
  id: number | undefined,
  input: UpdateShopTypeInput,
): Promise<ShopTypeResult> {
  if (id === undefined) return { userErrors: [NO_SUCH_TYPE] };
  const userErrors = checkInput(input, shopTypeRules, ['name', 'sort']);
  if (userErrors.length > 0) return { userErrors };
  const values = toValues(input);

  return writeType(store, id, (batch, type) =>
    saved(
      changedFields(type, values).length > 0 ? batch.update(shopTypeModel, id, values) : () => type,
    ),
  );
}

export async function deleteShopType(store: Store, id: number | undefined): Promise<DeletePayload> {
  if (id === undefined) return { userErrors: [NO_SUCH_TYPE] };

  return writeType(store, id, (batch) => {
    batch.delete(shopTypeModel, id);
    return () => ({ deletedId: id, userErrors: [] });
  });
}

function toValues({ name, icon, sort }: UpdateShopTypeInput): Partial<ShopType> {
  return { name: name ?? undefined, icon, sort: sort ?? undefined };
}

function writeType<Result>(
  store: Store,
  id: number,
  plan: (batch: Batch, type: ShopType) => Later<Result>,
): Promise<Result | Refusal> {
  return store.writes.runOnRow({ model: shopTypeModel, id, missing: NO_SUCH_TYPE, plan, explain });
}

function saved(shopType: Later<ShopType>): Later<ShopTypeResult> {
  return () => ({ shopType: shopType(), userErrors: [] });
}

function explain(error: unknown): UserError | undefined {
  if (errnoOf(error) === ERRNO.duplicateKey) return TAKEN;
  return errnoOf(error) === ERRNO.rowIsReferenced ? IN_USE : undefined;
}
