/** What the peers share: the schema of a shop, and the code that loads and caches it. */
import DataLoader from 'dataloader';
import { LRUCache } from 'lru-cache';
import { createPool, type RowDataPacket } from 'mysql2/promise';

/** Each field is as a response gives it, so no peer has anything to convert. */
export interface Shop {
  readonly id: string;
  readonly name: string;
  readonly area: string | null;
  readonly address: string | null;
  readonly avgPrice: string | null;
  readonly sold: number;
  readonly commentCount: number;
  readonly score: number | null;
  readonly openHours: string | null;
}

export const TTL_MS = 30 * 60_000;

export const pool = createPool(process.env.DATABASE_URL as string);

export async function selectShops(ids: readonly (string | number)[]): Promise<Map<string, Shop>> {
  const [rows] = await pool.query<RowDataPacket[]>('SELECT * FROM shops WHERE id IN (?)', [ids]);
  return new Map(rows.map(toShop).map((shop) => [shop.id, shop]));
}

export function toShop(row: RowDataPacket): Shop {
  return {
    id: String(row.id),
    name: row.name,
    area: row.area,
    address: row.address,
    avgPrice: row.avg_price,
    sold: row.sold,
    commentCount: row.comment_count,
    score: row.score === null ? null : Number(row.score),
    openHours: row.open_hours,
  };
}

export const typeDefs = `
  type Query {
    shop(id: ID!): Shop
    shopsByIds(ids: [ID!]!): [Shop]!
  }
  type Shop {
    id: ID!
    name: String!
    area: String
    address: String
    avgPrice: String
    sold: Int!
    commentCount: Int!
    score: Float
    openHours: String
  }`;

const lru = new LRUCache<string, Shop>({ max: 100_000, ttl: TTL_MS });

const loader = new DataLoader<string, Shop | null>(
  async (ids) => {
    const shops = await selectShops(ids);
    for (const [id, shop] of shops) lru.set(id, shop);
    return ids.map((id) => shops.get(id) ?? null);
  },
  { cache: false },
);

/** A hit makes no promise, and no request makes a DataLoader or a context of its own. */
function readShop(id: string): Shop | Promise<Shop | null> {
  return lru.get(id) ?? loader.load(id);
}

export const resolvers = {
  Query: {
    shop: (_: unknown, { id }: { id: string }): unknown => readShop(id),
    shopsByIds: (_: unknown, { ids }: { ids: string[] }): unknown => ids.map(readShop),
  },
};
