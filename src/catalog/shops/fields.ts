/**
 * Every field of a shop that a writer can set, declared once. Queries, mutations, checks, import,
 * export and the version of cached shops all follow from this table. A field's column is the one
 * with the same key in `db/tables.ts`, which also gives its length, default and nullability.
 * Add a new field at the end: exports write their columns in this order.
 *
 * This file imports only types, because `shopgraph import --help` lists the fields and should not
 * wait for Drizzle to load.
 */
import type { Attribute, shops } from '../../db/index.ts';
import type { CreateShopInput, UpdateShopInput } from '../generated/graphql.ts';
import type { Point } from '../geography.ts';

export const shopFields = {
  externalId: {
    kind: 'nonBlankText',
    headers: 'id, @id, osm id, uuid, store number, store code, shop code, 编号, 編號',
  },
  name: {
    kind: 'nonBlankText',
    headers: `dba name, dba, trading name, nombre, nom, nome, naam, nazwa, название, 名称, 名稱, 店名,
      名称店名, 名稱店名, 名前, 상호명, company name, 企业名称, title`,
  },
  // Files give a type by its name: see `type` in `transfer/interpret/headers.ts`.
  typeId: { kind: 'id' },
  images: {
    kind: 'images',
    headers: 'image, image url, image urls, photos, photo, photo url, picture, 图片, 圖片',
  },
  area: {
    kind: 'text',
    headers: `neighborhood, neighbourhood, district, locality, suburb, borough, ward, barrio, bairro,
      quartier, stadtteil, 商圈, 区域, 區域, 行政区, 行政區, 行政區域代碼, 区县, city, addr:city,
      addr:suburb, town, ciudad, ville, stadt, ort, 城市`,
  },
  address: {
    kind: 'text',
    headers: `full address, addr:full, street address, formatted address, address 1, address line 1,
      addr, dirección, domicilio, adresse, anschrift, indirizzo, endereço, adres, адрес, 地址,
      详细地址, 住所, 주소`,
  },
  location: {
    kind: 'point',
    headers: `geometry, wkt, geom, the geom, point, geo point, geo point 2d, coordinates, coords,
      lat lng, lat lon, lat long, latitude longitude, lng lat, lon lat, long lat, longitude latitude,
      position, geolocation, gps, ubicación, 坐标, 座標, 经纬度, 經緯度, 位置`,
  },
  avgPrice: {
    kind: 'money',
    headers: `average price, average cost, avg cost, average cost for two, price, cost, precio,
      prix, preis, 人均, 人均价格, 人均消费, 均价, 价格, 價格`,
  },
  sold: { kind: 'count', headers: 'units sold, sold count, 销量, 銷量, 已售' },
  commentCount: {
    kind: 'count',
    headers: `review count, reviews count, number of reviews, rating count, user ratings total,
      reviews, votes, comments, 评论数, 評論數, 点评数`,
  },
  score: {
    kind: 'score',
    headers:
      'rating, aggregate rating, average rating, avg rating, stars, bewertung, 评分, 評分, 星级',
  },
  openHours: {
    kind: 'text',
    headers: `opening hours, hours, business hours, opening times, horario, horaires,
      öffnungszeiten, 营业时间, 營業時間`,
  },
  featured: { kind: 'flag', headers: 'is featured' },
  phone: { kind: 'nonBlankText' },
  website: { kind: 'url' },
  city: { kind: 'nonBlankText' },
  tags: { kind: 'tags' },
  attributes: { kind: 'attributes' },
  timeZone: { kind: 'timeZone' },
} as const satisfies EveryField;

export interface FieldEntry<K extends Kind = Kind> {
  /** How a value is checked (`shops/input.ts`) and read from a file (`transfer/interpret/cells.ts`). */
  readonly kind: K;
  /** What files call the field besides its own name, best first, with commas between. */
  readonly headers?: string;
}

/** The kinds of field, and the value that each one holds. */
export interface ValueOfKind {
  text: string;
  nonBlankText: string;
  id: number;
  images: readonly string[];
  point: Point;
  money: string;
  count: number;
  score: number;
  flag: boolean;
  url: string;
  tags: readonly string[];
  attributes: readonly Attribute[];
  timeZone: string;
}
export type Kind = keyof ValueOfKind;

/** The columns that are worked out from the others, and that only queries read. */
type DerivedColumn = 'hoursZone' | 'hoursStep' | 'hoursBits' | 'derivedFrom';

/** A row of the table, without the columns that are derived or that MySQL computes. */
export type ShopRow = Pick<
  typeof shops.$inferSelect,
  Exclude<keyof typeof shops.$inferInsert, DerivedColumn>
>;

/** The columns that shopgraph fills in itself. Every other one needs an entry above. */
type ManagedColumn = 'id' | 'version' | 'createdAt' | 'updatedAt';

/** What a writer can set. */
export interface ShopValues
  extends Readonly<Omit<ShopRow, ManagedColumn | 'latitude' | 'longitude'>> {
  readonly location: Point | null;
}
export type ShopField = keyof ShopValues;

/** Fails to compile if a column or an input field has no entry, or one of a kind that cannot fit. */
type EveryField = {
  readonly [F in ShopField | keyof CreateShopInput | keyof UpdateShopInput]: F extends ShopField
    ? FieldEntry<KindThatHolds<NonNullable<ShopValues[F]>>>
    : 'This field has no column in db/tables.ts.';
};
type KindThatHolds<Value> = { [K in Kind]: [Value] extends [ValueOfKind[K]] ? K : never }[Kind];

export const SHOP_FIELDS = Object.keys(shopFields) as readonly ShopField[];
