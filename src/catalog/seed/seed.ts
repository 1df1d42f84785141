import { getTableColumns, getTableName, inArray, max } from 'drizzle-orm';
import type { MySqlTable } from 'drizzle-orm/mysql-core';
import { type Db, type Session, shops, shopTypes, vouchers } from '../../db/index.ts';
import type { JobOptions } from '../job.ts';
import type { Store } from '../store.ts';
import { writeAll } from '../write.ts';
import { type SamplePlan, sampleShop } from './sample.ts';
import { TYPE_NAMES } from './vocabulary.ts';

export interface Seeded {
  /** The new shops have this id and those that follow it. */
  readonly firstId: number;
  readonly shops: number;
  readonly vouchers: number;
}

const BATCH_SIZE = 2_000;

/** Adds `count` shops after those that exist, all or none. */
export async function seed(
  store: Store,
  count: number,
  { onProgress, signal }: JobOptions = {},
): Promise<Seeded> {
  if (!Number.isSafeInteger(count) || count < 1) {
    throw new RangeError(`The number of shops must be a whole number from 1, but is ${count}.`);
  }
  return store.database.session(
    (session) =>
      writeAll(store, session, async () => {
        const plan = await planSample(session.db, count);
        // The last shop goes in first. That moves AUTO_INCREMENT past the whole range, so a shop
        // that is created meanwhile takes no id from it.
        await insert(session, shops, [sampleShop(plan, count).shop]);
        let voucherCount = 0;
        for (let done = 0; done < count; ) {
          const length = Math.min(BATCH_SIZE, count - done);
          const batch = Array.from({ length }, (_, index) => sampleShop(plan, done + index + 1));
          done += length;
          const shopRows = batch.map(({ shop }) => shop);
          const voucherRows = batch.flatMap((sample) => sample.vouchers);
          await insert(session, shops, done === count ? shopRows.slice(0, -1) : shopRows);
          await insert(session, vouchers, voucherRows);
          voucherCount += voucherRows.length;
          onProgress?.(done, count);
        }
        return { firstId: plan.firstId, shops: count, vouchers: voucherCount };
      }),
    signal,
  );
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

/** Hands the rows to the driver as they are: Drizzle's builder is the slower part at this size. */
async function insert<Table extends MySqlTable>(
  { connection }: Session,
  table: Table,
  rows: readonly Table['$inferInsert'][],
): Promise<void> {
  const [first] = rows;
  if (!first) return;
  const columns = Object.entries(getTableColumns<MySqlTable>(table)).filter(
    ([key]) => key in first,
  );
  const values = rows.map((row: Record<string, unknown>) =>
    columns.map(([key, column]) => (row[key] === null ? null : column.mapToDriverValue(row[key]))),
  );
  await connection.query('INSERT INTO ?? (??) VALUES ?', [
    getTableName(table),
    columns.map(([, column]) => column.name),
    values,
  ]);
}
