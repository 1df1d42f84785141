/** Saves many shops by their external ids, in one transaction. */
import { escape as quote } from 'mysql2/promise';
import { type Db, ERRNO, errnoOf, type RawRow, shopTypes } from '../../db/index.ts';
import type { CreateShopInput, UserError } from '../generated/graphql.ts';
import { badInput, busy } from '../graphql/errors.ts';
import { assignments, Batch } from '../store/batch.ts';
import { runAll } from '../store/run-all.ts';
import type { Store } from '../store/store.ts';
import { type Write, write } from '../store/write.ts';
import { userError } from '../values/input.ts';
import type { ShopValues } from './fields.ts';
import { checkShopInput, NO_SUCH_TYPE, toShopValues } from './input.ts';
import { type LockedShop, lockedShops, planUpdate } from './locked.ts';
import type { Shop } from './model.ts';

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
  const wanted = inputs.map(toShopValues) as Wanted[];

  const result = await write(store, async (transaction): Promise<ShopsResult> => {
    try {
      return { shops: await save(transaction, wanted), userErrors: [] };
    } catch (error) {
      if (errnoOf(error) !== ERRNO.noReferencedRow) throw error;
      return { userErrors: await missingTypes(transaction.db, wanted) };
    }
  });

  // A failure is ignored: the write has committed, and the first reader will load the shop anyway.
  const featured = result.shops?.filter((_, index) => wanted[index]?.featured).map(({ id }) => id);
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

/** Resolves to the shops as they are afterwards, in the order given. */
async function save({ connection, changes, commit }: Write, wanted: Wanted[]): Promise<Shop[]> {
  const lock = (some: readonly Wanted[]): string =>
    `${lockedShops.select} where external_id in (${quote(some.map(externalIdOf))}) for update`;
  const [existing = []] = (await runAll(connection, [lock(wanted)])) as RawRow[][];
  const known = new Set(existing.map(({ external_id }) => String(external_id)));

  // Another writer, such as the call that this one repeats, may be adding the same shops. The insert
  // then waits for it and does nothing, and the update below applies. All insert in one order, so
  // that two calls do not wait for each other.
  const missing = wanted
    .filter(({ externalId }) => !known.has(externalId))
    .sort((a, b) => (a.externalId < b.externalId ? -1 : 1));
  const inserts = missing.map(
    (values) =>
      `insert into shops set ${assignments(lockedShops, values)} on duplicate key update id = id`,
  );
  const results = missing.length > 0 ? await runAll(connection, [...inserts, lock(missing)]) : [];
  const added = (results.at(-1) ?? []) as RawRow[];
  for (const after of added) changes.row({ table: 'shops', after });

  const batch = new Batch();
  const locked = batch.addLocked(lockedShops, [...existing, ...added]);
  const byExternalId = new Map(locked.map((shop) => [shop.externalId, shop]));
  const saved = wanted.map((values) =>
    planUpdate(batch, byExternalId.get(values.externalId) as LockedShop, values),
  );
  await batch.run(connection);
  await batch.report(connection, changes);
  await commit();
  return saved.map((shop) => shop());
}

/** The foreign key says that a type is missing, but not which. */
async function missingTypes(db: Db, wanted: readonly Wanted[]): Promise<UserError[]> {
  const types = await db.select({ id: shopTypes.id }).from(shopTypes);
  const known = new Set(types.map(({ id }) => id));
  const errors = wanted.flatMap(({ typeId }, index) =>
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
