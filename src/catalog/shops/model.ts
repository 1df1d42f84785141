/** A shop as a row in MySQL and as a cached value, and the way from one to the other. */
import { type Column, type SQL, sql } from 'drizzle-orm';
import { type Db, type RawRow, shops } from '../../db/index.ts';
import { SHOP_FIELDS, type ShopField, type ShopRow, type ShopValues } from './fields.ts';

/** A shop as it is cached: plain JSON, each field in the form that responses give it. */
export interface Shop extends ShopValues {
  readonly id: number;
  readonly version: number;
  readonly createdAt: string;
  readonly updatedAt: string;
}

/** The keys, in the Drizzle table, of the columns that store a field. */
export function columnsOf(field: ShopField): (keyof ShopRow)[] {
  return field === 'location' ? ['latitude', 'longitude'] : [field];
}

/** The columns that a writer can set. */
export const WRITABLE_COLUMNS: readonly (keyof ShopRow)[] = SHOP_FIELDS.flatMap(columnsOf);

/** The columns that a shop is read from. */
export const shopColumns = Object.fromEntries(
  (['id', ...WRITABLE_COLUMNS, 'version', 'createdAt', 'updatedAt'] as const).map((key) => [
    key,
    shops[key],
  ]),
) as Pick<typeof shops, keyof ShopRow>;

/** What the version of cached shops is derived from. A property that is computed needs a line. */
export const SHOP_SHAPE = { ...shopColumns, location: 'point' } satisfies Record<
  keyof Shop,
  unknown
>;

const COLUMNS = Object.entries<Column>(shopColumns);
/** Spelt out once. Drizzle's builder and row mapper would take longer than MySQL does. */
export const SHOP_COLUMNS_SQL: string = COLUMNS.map(([, { name }]) => `\`${name}\``).join(', ');
export const SELECT_SHOPS: SQL = sql.raw(`select ${SHOP_COLUMNS_SQL} from \`shops\``);

export async function selectShops(db: Db, where: SQL, lock?: 'update'): Promise<Shop[]> {
  const [rows] = await db.execute(sql`${SELECT_SHOPS} where ${where}${lock && sql` for update`}`);
  return (rows as unknown as RawRow[]).map(toShop);
}

/** It copies no object, which for this many properties would cost more than reading the row. */
export function toShop(row: RawRow): Shop {
  const shop: Record<string, unknown> = {};
  for (const [key, column] of COLUMNS) {
    if (key === 'latitude' || key === 'longitude') continue;
    const value = row[column.name] === null ? null : column.mapFromDriverValue(row[column.name]);
    shop[key] = value instanceof Date ? value.toISOString() : value;
  }
  const { latitude, longitude } = row;
  shop.location = latitude === null || longitude === null ? null : { latitude, longitude };
  return shop as unknown as Shop;
}

export function toColumns({ location, ...rest }: Partial<ShopValues>): Partial<ShopRow> {
  return { ...rest, ...(location === null ? { latitude: null, longitude: null } : location) };
}
