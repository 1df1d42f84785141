import { eq } from 'drizzle-orm';
import { type Db, ERRNO, errnoOf, shopTypes } from '../../db/index.ts';
import type {
  CreateShopTypeInput,
  DeletePayload,
  UpdateShopTypeInput,
  UserError,
} from '../generated/graphql.ts';
import type { Store } from '../store/store.ts';
import { write, writeRow, written } from '../store/write.ts';
import { checkInput, differs, notFound, userError } from '../values/input.ts';
import { invalidateShopTypes } from './caches.ts';
import { type ShopType, shopTypeRules } from './model.ts';

export interface ShopTypeResult {
  readonly shopType?: ShopType;
  readonly userErrors: readonly UserError[];
}

const NO_SUCH_TYPE = notFound('shop type', 'id');

export async function createShopType(
  store: Store,
  input: CreateShopTypeInput,
): Promise<ShopTypeResult> {
  const userErrors = checkInput(input, shopTypeRules);
  if (userErrors.length > 0) return { userErrors };

  return write(store, async ({ db, commit }) => {
    let id: number;
    try {
      const values = { name: input.name, icon: input.icon, sort: input.sort ?? undefined };
      [{ insertId: id }] = await db.insert(shopTypes).values(values);
    } catch (error) {
      return { userErrors: [brokenConstraint(error)] };
    }
    const shopType = written(await lockShopType(db, id));
    await commit((changes) => invalidateShopTypes(changes, store.caches));
    return { shopType, userErrors: [] };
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
  const values = { name: input.name ?? undefined, icon: input.icon, sort: input.sort ?? undefined };

  return writeRow(store, shopTypes, id, async ({ db, commit }) => {
    const before = await lockShopType(db, id);
    if (!before) {
      await commit((changes) => invalidateShopTypes(changes, store.caches));
      return { userErrors: [NO_SUCH_TYPE] };
    }
    try {
      if (differs(before, values)) {
        await db.update(shopTypes).set(values).where(eq(shopTypes.id, id));
      }
    } catch (error) {
      return { userErrors: [brokenConstraint(error)] };
    }
    const shopType = written(await lockShopType(db, id));
    await commit((changes) => invalidateShopTypes(changes, store.caches));
    return { shopType, userErrors: [] };
  });
}

export async function deleteShopType(store: Store, id: number | undefined): Promise<DeletePayload> {
  if (id === undefined) return { userErrors: [NO_SUCH_TYPE] };

  return writeRow(store, shopTypes, id, async ({ db, commit }) => {
    const before = await lockShopType(db, id);
    if (!before) {
      await commit((changes) => invalidateShopTypes(changes, store.caches));
      return { userErrors: [NO_SUCH_TYPE] };
    }
    try {
      await db.delete(shopTypes).where(eq(shopTypes.id, id));
    } catch (error) {
      return { userErrors: [brokenConstraint(error)] };
    }
    await commit((changes) => invalidateShopTypes(changes, store.caches));
    return { deletedId: before.id, userErrors: [] };
  });
}

async function lockShopType(db: Db, id: number): Promise<ShopType | undefined> {
  const [type] = await db.select().from(shopTypes).where(eq(shopTypes.id, id)).for('update');
  return type;
}

function brokenConstraint(error: unknown): UserError {
  switch (errnoOf(error)) {
    case ERRNO.duplicateKey:
      return userError('TAKEN', ['input', 'name'], 'Another shop type has this name.');
    case ERRNO.rowIsReferenced:
      return userError('IN_USE', ['id'], 'Shops still have this type.');
    default:
      throw error;
  }
}
