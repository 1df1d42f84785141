import type { SQL } from 'drizzle-orm';
import { type Db, shops } from '../../db/index.ts';
import type { Point } from '../geography.ts';

/** What a writer can set. */
export interface ShopValues {
  readonly externalId: string | null;
  readonly name: string;
  readonly typeId: number | null;
  readonly images: readonly string[];
  readonly area: string | null;
  readonly address: string | null;
  readonly location: Point | null;
  readonly avgPrice: string | null;
  readonly sold: number;
  readonly commentCount: number;
  readonly score: number | null;
  readonly openHours: string | null;
  readonly featured: boolean;
}

/** A shop as it is cached: plain JSON, each field in the form that responses give it. */
export interface Shop extends ShopValues {
  readonly id: number;
  readonly version: number;
  readonly createdAt: string;
  readonly updatedAt: string;
}

const columns = {
  id: shops.id,
  externalId: shops.externalId,
  name: shops.name,
  typeId: shops.typeId,
  images: shops.images,
  area: shops.area,
  address: shops.address,
  latitude: shops.latitude,
  longitude: shops.longitude,
  avgPrice: shops.avgPrice,
  sold: shops.sold,
  commentCount: shops.commentCount,
  score: shops.score,
  openHours: shops.openHours,
  featured: shops.featured,
  version: shops.version,
  createdAt: shops.createdAt,
  updatedAt: shops.updatedAt,
};

export async function selectShops(db: Db, where: SQL, lock?: 'update'): Promise<Shop[]> {
  const query = db.select(columns).from(shops).where(where);
  const rows = await (lock ? query.for(lock) : query);
  return rows.map(({ latitude, longitude, createdAt, updatedAt, ...rest }) => ({
    ...rest,
    location: latitude === null || longitude === null ? null : { latitude, longitude },
    createdAt: createdAt.toISOString(),
    updatedAt: updatedAt.toISOString(),
  }));
}

export function toColumns({
  location,
  ...rest
}: Partial<ShopValues>): Partial<typeof shops.$inferInsert> {
  return { ...rest, ...(location === null ? { latitude: null, longitude: null } : location) };
}
