/** A shop as a row in MySQL and as a cached value, and the way from one to the other. */
import type { Column } from 'drizzle-orm';
import { type RawRow, shops } from '../../db/index.ts';
import { type Model, type OnOddValue, readColumn, selectFrom } from '../store/model.ts';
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

export const shopModel: Model<Shop> = {
  table: shops,
  columns: shopColumns,
  select: selectFrom(shops, Object.values(shopColumns)),
  fromRow: toShop,
};

/** More than the JSON of any list that a mutation accepts. */
const MAX_LIST_LENGTH = 700_000;

const COLUMNS = Object.entries<Column>(shopColumns);

/** It copies no object, which for this many properties would cost more than reading the row. */
function toShop(row: RawRow, onOdd?: OnOddValue): Shop {
  const shop: Record<string, unknown> = {};
  for (const [key, column] of COLUMNS) {
    if (key === 'latitude' || key === 'longitude') continue;
    const value = (column.dataType === 'json' ? readList : readColumn)(row, column, onOdd);
    shop[key] = value instanceof Date ? value.toISOString() : value;
  }
  const { latitude, longitude } = row;
  shop.location = latitude === null || longitude === null ? null : { latitude, longitude };
  return shop as unknown as Shop;
}

/** SQL can store any JSON here. This keeps the items that a response can hold. */
function readList(row: RawRow, column: Column, onOdd?: OnOddValue): unknown[] {
  const list = String(row[column.name]).length <= MAX_LIST_LENGTH && readColumn(row, column);
  const isItem = column === shops.attributes ? isAttribute : isText;
  if (Array.isArray(list) && list.every(isItem)) return list;
  onOdd?.(column);
  return Array.isArray(list) ? list.filter(isItem) : [];
}

/** GraphQL gives a number or a boolean as its text. */
function isText(item: unknown): boolean {
  return typeof item === 'string' || typeof item === 'boolean' || Number.isFinite(item);
}

function isAttribute(item: unknown): boolean {
  return isText(Object(item).key) && isText(Object(item).value);
}

export function toColumns({ location, ...rest }: Partial<ShopValues>): Partial<ShopRow> {
  return { ...rest, ...(location === null ? { latitude: null, longitude: null } : location) };
}
