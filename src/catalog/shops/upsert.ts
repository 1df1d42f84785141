/** Saves a batch of shops by their external ids, in one transaction. */
import { eq, inArray, sql } from 'drizzle-orm';
import { type Db, ERRNO, errnoOf, shops, shopTypes } from '../../db/index.ts';
import type { CreateShopInput, UserError } from '../generated/graphql.ts';
import { badInput, busy } from '../graphql/errors.ts';
import { invalidateEveryList } from '../lists/caches.ts';
import type { Store } from '../store/store.ts';
import { type Write, write, written } from '../store/write.ts';
import { differs, userError } from '../values/input.ts';
import type { ShopValues } from './fields.ts';
import { checkShopInput, NO_SUCH_TYPE, toShopValues } from './input.ts';
import { type Shop, selectShops, toColumns } from './model.ts';

const MAX_SHOPS = 1_000;

export interface ShopsResult {
  readonly shops?: readonly Shop[];
  readonly userErrors: readonly UserError[];
}

type Wanted = Partial<ShopValues> & { readonly externalId: string; readonly name: string };

export async function upsertShops(
  store: Store,
  inputs: readonly CreateShopInput[],
): Promise<ShopsResult> {
  if (inputs.length > MAX_SHOPS) {
    throw badInput(`inputs may hold at most ${MAX_SHOPS} shops, but holds ${inputs.length}.`);
  }
  const userErrors = checkInputs(inputs);
  if (userErrors.length > 0) return { userErrors };
  if (inputs.length === 0) return { shops: [], userErrors };
  const batch = inputs.map(toShopValues) as Wanted[];

  const result = await write(store, async (transaction): Promise<ShopsResult> => {
    let saved: Shop[];
    try {
      saved = await save(transaction, batch);
    } catch (error) {
      if (errnoOf(error) !== ERRNO.noReferencedRow) throw error;
      return { userErrors: await missingTypes(transaction.db, batch) };
    }
    const ids = saved.map(({ id }) => id);
    await transaction.derive(ids);
    // The unchanged shops are named too: somebody may have given them these values in SQL.
    await transaction.commit((changes) => {
      changes.keys(store.caches.shops, ids);
      changes.keys(store.caches.externalIds, batch.map(externalIdOf));
      invalidateEveryList(changes, store.caches);
    });
    return { shops: saved, userErrors: [] };
  });

  // A failure is ignored: the write has committed, and the first reader will load the shop anyway.
  const featured = result.shops?.filter((_, index) => batch[index]?.featured).map(({ id }) => id);
  if (featured?.length) await store.caches.shops.warm(featured).catch(() => {});
  return result;
}

function checkInputs(inputs: readonly CreateShopInput[]): UserError[] {
  const seen = new Set<string>();
  return inputs.flatMap((input, index) => {
    const errors = checkShopInput(input, 'create');
    const { externalId } = input;
    if (typeof externalId !== 'string') errors.push(badExternalId('must be given'));
    else if (seen.has(externalId)) errors.push(badExternalId('is that of an earlier input'));
    else seen.add(externalId);
    return errors.map((error) => ofInput(index, error));
  });
}

/** Resolves to the shops as they are afterwards, in the order of the batch. */
async function save({ db, runAll }: Write, batch: readonly Wanted[]): Promise<Shop[]> {
  const locked = new Map<string | null, Shop>();
  const shopOf = ({ externalId }: Wanted): Shop => written(locked.get(externalId));
  async function lock(some: readonly Wanted[]): Promise<void> {
    if (some.length === 0) return;
    const where = inArray(shops.externalId, some.map(externalIdOf));
    for (const shop of await selectShops(db, where, 'update')) locked.set(shop.externalId, shop);
  }

  await lock(batch);

  // Another writer, such as the call that this one repeats, may be adding the same shops. The insert
  // then waits for it and does nothing, and the update below applies. All insert in one order, so
  // that two batches do not wait for each other.
  const missing = batch
    .filter(({ externalId }) => !locked.has(externalId))
    .sort((a, b) => (a.externalId < b.externalId ? -1 : 1));
  await runAll(
    missing.map((values) =>
      db
        .insert(shops)
        .values({ ...toColumns(values), name: values.name })
        .onDuplicateKeyUpdate({ set: { id: sql`id` } }),
    ),
  );
  await lock(missing);

  const changed = batch.filter((values) => differs(shopOf(values), values));
  await runAll(
    changed.map((values) =>
      db
        .update(shops)
        .set({ ...toColumns(values), version: sql`version + 1`, updatedAt: sql`utc_timestamp(3)` })
        .where(eq(shops.id, shopOf(values).id)),
    ),
  );
  await lock(changed);
  return batch.map(shopOf);
}

/** The foreign key says that a type is missing, but not which. */
async function missingTypes(db: Db, batch: readonly Wanted[]): Promise<UserError[]> {
  const types = await db.select({ id: shopTypes.id }).from(shopTypes);
  const known = new Set(types.map(({ id }) => id));
  const errors = batch.flatMap(({ typeId }, index) =>
    typeId && !known.has(typeId) ? ofInput(index, NO_SUCH_TYPE) : [],
  );
  if (errors.length === 0) throw busy('A shop type was added just now. Try again.', 0);
  return errors;
}

function externalIdOf({ externalId }: Wanted): string {
  return externalId;
}

function badExternalId(problem: string): UserError {
  return userError('INVALID', ['input', 'externalId'], `externalId ${problem}.`);
}

/** Moves an error's path from `input` to an item of `inputs`. */
function ofInput(index: number, error: UserError): UserError {
  return { ...error, field: ['inputs', String(index), ...(error.field?.slice(1) ?? [])] };
}
