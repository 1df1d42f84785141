import { type Column, type SQL, sql } from 'drizzle-orm';
import { type Db, type RawRow, shops } from '../../db/index.ts';
import { written } from '../write.ts';
import type { ShopRow, ShopValues } from './fields.ts';
import { SELECT_SHOPS, type Shop, toColumns, toShop } from './model.ts';

/**
 * Changes a locked shop and reads it back, in one round trip. `more` are further assignments, which
 * MySQL makes last, so that they see the new values.
 */
export async function updateRow(
  db: Db,
  id: number,
  values: Partial<ShopValues>,
  more: readonly SQL[] = [],
): Promise<Shop> {
  const assignments = Object.entries(toColumns(values))
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => {
      const column: Column = shops[key as keyof ShopRow];
      return sql`${sql.identifier(column.name)} = ${sql.param(value, column)}`;
    });
  const [results] = await db.execute(
    sql`update shops set version = version + 1, updated_at = utc_timestamp(3),
      ${sql.join([...assignments, ...more], sql`, `)} where id = ${id};
    ${SELECT_SHOPS} where id = ${id}`,
  );
  const [, [row]] = results as unknown as [unknown, RawRow[]];
  return toShop(written(row));
}
