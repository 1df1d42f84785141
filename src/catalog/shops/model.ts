/** A shop as a row in MySQL and as a cached value, and the way from one to the other. */
import type { SQL } from 'drizzle-orm';
import { type Db, shops } from '../../db/index.ts';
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

export async function selectShops(db: Db, where: SQL, lock?: 'update'): Promise<Shop[]> {
  const query = db.select(shopColumns).from(shops).where(where);
  const rows = await (lock ? query.for(lock) : query);
  return rows.map(({ latitude, longitude, createdAt, updatedAt, ...rest }) => ({
    ...rest,
    location: latitude === null || longitude === null ? null : { latitude, longitude },
    createdAt: createdAt.toISOString(),
    updatedAt: updatedAt.toISOString(),
  }));
}

export function toColumns({ location, ...rest }: Partial<ShopValues>): Partial<ShopRow> {
  return { ...rest, ...(location === null ? { latitude: null, longitude: null } : location) };
}
