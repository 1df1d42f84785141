import { inArray, max } from 'drizzle-orm';
import { raw } from 'mysql2/promise';
import {
  type Db,
  fingerprint,
  insertStatement,
  type Session,
  shops,
  shopTypes,
  vouchers,
} from '../../db/index.ts';
import { deriveAdded } from '../derived/derive.ts';
import { derivedValues } from '../derived/derivers.ts';
import type { JobOptions } from '../store/job.ts';
import type { Store } from '../store/store.ts';
import { writeAll } from '../store/write.ts';
import { type SamplePlan, sampleShop } from './sample.ts';
import { TYPE_NAMES } from './vocabulary.ts';

export interface Seeded {
  /** The new shops have this id and those that follow it. */
  readonly firstId: number;
  readonly shops: number;
  readonly vouchers: number;
}

export interface SeedOptions extends JobOptions {
  /** Names the nth shop, in place of the sample's few words. */
  readonly nameOf?: (number: number) => string;
}

const BATCH_SIZE = 2_000;

/** Adds `count` shops after those that exist, all or none. */
export async function seed(
  store: Store,
  count: number,
  options: SeedOptions = {},
): Promise<Seeded> {
  if (!Number.isSafeInteger(count) || count < 1) {
    throw new RangeError(`The number of shops must be a whole number from 1, but is ${count}.`);
  }
  return store.database.session(
    (session) => writeAll(store, session, () => insertSample(session, count, options)),
    options.signal,
  );
}

async function insertSample(
  { db, connection }: Session,
  count: number,
  { onProgress, nameOf }: SeedOptions,
): Promise<Seeded> {
  const plan = await planSample(db, count);
  let voucherCount = 0;
  const statementsFor = (from: number, to: number): string => {
    const batch = Array.from({ length: to - from + 1 }, (_, at) => sampleShop(plan, from + at));
    const shopRows = batch.map(({ shop }, at) =>
      withDerived({ ...shop, name: nameOf?.(from + at) ?? shop.name }),
    );
    const voucherRows = batch.flatMap((sample) => sample.vouchers);
    voucherCount += voucherRows.length;
    return insertStatement(shops, shopRows) + insertStatement(vouchers, voucherRows);
  };

  // The last shop goes in first. That moves AUTO_INCREMENT past the whole range, so a shop that is
  // created meanwhile takes no id from it.
  let inserting = connection.query(statementsFor(count, count));
  for (let done = 1; done < count; done += BATCH_SIZE) {
    // Each batch is generated while MySQL works on the one before.
    const statements = statementsFor(done, Math.min(done + BATCH_SIZE, count) - 1);
    await inserting;
    onProgress?.(done, count);
    inserting = connection.query(statements);
  }
  await inserting;
  await deriveAdded(connection, plan.firstId - 1);
  onProgress?.(count, count);
  return { firstId: plan.firstId, shops: count, vouchers: voucherCount };
}

type NewShop = typeof shops.$inferInsert;

/** The last value of its row, so MySQL works it out from those before it. */
const FINGERPRINT = raw(fingerprint()) as unknown as string;

function withDerived(shop: NewShop): NewShop {
  const [hoursZone, hoursStep, hoursBits] = derivedValues(shop);
  return { ...shop, hoursZone, hoursStep, hoursBits, derivedFrom: FINGERPRINT } as NewShop;
}

async function planSample(db: Db, count: number): Promise<SamplePlan> {
  const [last] = await db.select({ id: max(shops.id) }).from(shops);
  const existing = await db
    .select()
    .from(shopTypes)
    .where(inArray(shopTypes.name, [...TYPE_NAMES]));
  const typeIds: number[] = [];
  for (const [index, name] of TYPE_NAMES.entries()) {
    let id = existing.find((type) => type.name === name)?.id;
    id ??= (await db.insert(shopTypes).values({ name, sort: index + 1 }))[0].insertId;
    typeIds.push(id);
  }
  return { count, firstId: (last?.id ?? 0) + 1, typeIds };
}
