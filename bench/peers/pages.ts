/** Pages of shops and writes to them, in plain SQL on shopgraph's tables and indexes. */
import DataLoader from 'dataloader';
import type { RowDataPacket } from 'mysql2/promise';
import { decodeCursor, encodeCursor } from '../../src/catalog/lists/cursor.ts';
import { ORDERINGS, type Order } from '../../src/catalog/lists/orders.ts';
import { type ShopWrite, writeShop } from '../support/shop-sql.ts';
import { pool, type Shop, toShop } from './shops.ts';

const PAGE_SIZE = 20;

export interface PageArguments {
  readonly filter?: { readonly typeId?: string };
  readonly orderBy: Order;
  readonly after?: string;
}

export interface FullShop extends Shop {
  readonly version: number;
  readonly type: { readonly id: string } | undefined;
  readonly vouchers: readonly object[];
}

export interface Page {
  readonly nodes: readonly FullShop[];
  readonly pageInfo: { readonly hasNextPage: boolean; readonly endCursor: string | undefined };
}

export const typeDefs = `
  type Query {
    shop(id: ID!): Shop
    shops(filter: ShopFilter, orderBy: ShopOrder!, after: String): ShopConnection
    nearbyShops(center: PointInput!, radiusMeters: Int!): ShopConnection
    searchShops(text: String!): ShopConnection
  }
  type Mutation {
    createShop(input: CreateShopInput!): ShopPayload!
    updateShop(id: ID!, input: UpdateShopInput!): ShopPayload!
  }
  enum ShopOrder { ID NEWEST SCORE_DESC SOLD_DESC COMMENTS_DESC PRICE_ASC }
  input ShopFilter { typeId: ID }
  input PointInput { latitude: Float!, longitude: Float! }
  input CreateShopInput { name: String!, typeId: ID, openHours: String, score: Float, location: PointInput }
  input UpdateShopInput { openHours: String, sold: Int, score: Float, location: PointInput }
  type ShopConnection { nodes: [Shop!]!, pageInfo: PageInfo! }
  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  type ShopPayload { shop: Shop, userErrors: [UserError!]! }
  type UserError { message: String! }
  type Shop {
    id: ID!, name: String!, area: String, address: String, avgPrice: String, sold: Int!
    commentCount: Int!, score: Float, openHours: String, version: Int!
    type: ShopType, vouchers: [Voucher!]!
  }
  type ShopType { id: ID!, name: String! }
  type Voucher { id: ID!, title: String!, price: String!, value: String! }`;

async function select(sql: string, ...values: unknown[]): Promise<RowDataPacket[]> {
  return (await pool.query<RowDataPacket[]>(sql, values))[0];
}

/** Batches the lookups of all requests in one tick, and keeps nothing. */
function rowsBy(column: string, sql: string): DataLoader<number, RowDataPacket[]> {
  const load = async (ids: readonly number[]): Promise<RowDataPacket[][]> => {
    const rows = await select(sql, [...new Set(ids)]);
    return ids.map((id) => rows.filter((row) => row[column] === id));
  };
  return new DataLoader(load, { cache: false });
}

const types = rowsBy('id', 'SELECT id, name FROM shop_types WHERE id IN (?)');
const vouchers = rowsBy(
  'shop_id',
  'SELECT id, shop_id, title, price, value FROM vouchers WHERE shop_id IN (?) AND active ORDER BY id',
);

const COLUMNS =
  'id, name, type_id, area, address, avg_price, sold, comment_count, score, open_hours, version';

async function toFullShop(row: RowDataPacket): Promise<FullShop> {
  const [[type], own] = await Promise.all([types.load(row.type_id ?? 0), vouchers.load(row.id)]);
  return {
    ...toShop(row),
    version: row.version,
    type: type && { ...type, id: String(type.id) },
    vouchers: own.map(({ id, title, price, value }) => ({ id: String(id), title, price, value })),
  };
}

const shops = rowsBy('id', `SELECT ${COLUMNS} FROM shops WHERE id IN (?)`);

export async function selectFullShops(ids: readonly number[]): Promise<FullShop[]> {
  const rows = await Promise.all(ids.map((id) => shops.load(id)));
  return Promise.all(rows.flat().map(toFullShop));
}

export async function selectPage({ filter, orderBy, after }: PageArguments): Promise<Page> {
  const { rank: column, index, typeIndex } = ORDERINGS[orderBy];
  const rank = column?.name ?? '0';
  const conditions = filter?.typeId ? [`type_id = ${Number(filter.typeId)}`] : ['TRUE'];
  if (after) {
    const from = decodeCursor(orderBy, after);
    conditions.push(`(${rank} > ${from.rank} OR (${rank} = ${from.rank} AND id > ${from.id}))`);
  }
  const rows = await select(
    `SELECT ${COLUMNS}, ${rank} AS place FROM shops FORCE INDEX (${filter?.typeId ? typeIndex : index})
     WHERE ${conditions.join(' AND ')} ORDER BY ${column ? `${rank}, ` : ''}id LIMIT ${PAGE_SIZE + 1}`,
  );
  const hasNextPage = rows.splice(PAGE_SIZE).length > 0;
  const last = rows.at(-1);
  const endCursor = last && encodeCursor(orderBy, { rank: Number(last.place), id: last.id });
  return { nodes: await Promise.all(rows.map(toFullShop)), pageInfo: { hasNextPage, endCursor } };
}

export async function saveShop(write: ShopWrite): Promise<Shop & { typeId: number }> {
  const id = await writeShop(pool, write);
  const [row] = (await select(`SELECT ${COLUMNS} FROM shops WHERE id = ?`, id)) as [RowDataPacket];
  return Object.assign(toShop(row), { version: row.version, typeId: row.type_id });
}
