/** Each of these writes a shop's row and reads it back, in one round trip. */
import { type Column, type SQL, sql } from 'drizzle-orm';
import { type Db, type RawRow, shops } from '../../db/index.ts';
import { written } from '../store/write.ts';
import type { ShopRow, ShopValues } from './fields.ts';
import { SELECT_SHOPS, type Shop, toColumns, toShop } from './model.ts';

export function insertRow(db: Db, values: Partial<ShopValues>): Promise<Shop> {
  return writeAndRead(db, sql`insert into shops set ${assigning(values)}`, sql`last_insert_id()`);
}

/** `more` are further assignments, which MySQL makes last, so that they see the new values. */
export function updateRow(
  db: Db,
  id: number,
  values: Partial<ShopValues>,
  more?: readonly SQL[],
): Promise<Shop> {
  const update = sql`update shops set version = version + 1, updated_at = utc_timestamp(3),
    ${assigning(values, more)} where id = ${id}`;
  return writeAndRead(db, update, id);
}

function assigning(values: Partial<ShopValues>, more: readonly SQL[] = []): SQL {
  const assignments = Object.entries(toColumns(values))
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => {
      const column: Column = shops[key as keyof ShopRow];
      return sql`${sql.identifier(column.name)} = ${sql.param(value, column)}`;
    });
  return sql.join([...assignments, ...more], sql`, `);
}

async function writeAndRead(db: Db, statement: SQL, id: number | SQL): Promise<Shop> {
  const [results] = await db.execute(sql`${statement}; ${SELECT_SHOPS} where id = ${id}`);
  const [, [row]] = results as unknown as [unknown, RawRow[]];
  return toShop(written(row));
}
