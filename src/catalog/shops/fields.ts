/**
 * Every field of a shop that a writer can set, declared once. Queries, mutations, checks, import,
 * export and the version of cached shops all follow from this table. A field's column is the one
 * with the same key in `db/tables.ts`, which also gives its length, default and nullability.
 * Add a new field at the end: exports write their columns in this order. It also needs a line in
 * `OWNER_MAY_SET`, in `catalog/access/rights.ts`.
 *
 * This file imports only types, because `shopgraph import --help` lists the fields and should not
 * wait for Drizzle to load.
 */
import type { Attribute, shops } from '../../db/index.ts';
import type { CreateShopInput, UpdateShopInput } from '../generated/graphql.ts';
import type { Point } from '../values/geography.ts';

export const shopFields = {
  externalId: {
    kind: 'nonBlankText',
    headers: 'id, @id, osm id, uuid, store number, store code, shop code, 编号, 編號',
  },
  name: {
    kind: 'nonBlankText',
    headers: `dba name, dba, trading name, nombre, nom, nome, naam, nazwa, название, 名称, 名稱, 店名,
      名称店名, 名稱店名, 名前, 상호명, company name, 企业名称, title`,
    looseHeaders: '店舗名, 施設名, 사업장명, 업소명',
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
    looseHeaders: 'price per person, cost per person',
  },
  sold: { kind: 'count', headers: 'units sold, sold count, 销量, 銷量, 已售' },
  commentCount: {
    kind: 'count',
    headers: `review count, reviews count, number of reviews, rating count, user ratings total,
      reviews, votes, comments, 评论数, 評論數, 点评数`,
    looseHeaders: 'user rating count, total reviews, review number, total review number',
  },
  score: {
    kind: 'score',
    headers:
      'rating, aggregate rating, average rating, avg rating, stars, bewertung, 评分, 評分, 星级',
    looseHeaders: 'google rating, review score, total review score, total score',
  },
  openHours: {
    kind: 'text',
    headers: `opening hours, hours, business hours, opening times, horario, horaires,
      öffnungszeiten, 营业时间, 營業時間`,
    looseHeaders: `regular opening hours, current opening hours, working hours, operating hours,
      hours of operation, open time, opening time, 営業時間, 영업시간`,
  },
  featured: { kind: 'flag', headers: 'is featured' },
  phone: {
    kind: 'nonBlankText',
    looseHeaders: `international phone number, phone number, contact:phone, national phone number,
      formatted phone number, phones, phone no, telephone, telephone number, tel, contact number,
      mobile, contact:mobile, teléfono, téléphone, telefon, telefone, телефон, 电话, 電話, 联系电话,
      電話番号, 連絡先電話番号, 전화번호`,
  },
  website: {
    kind: 'url',
    looseHeaders: `contact:website, website uri, website url, websites, homepage, web, url,
      sitio web, site web, webseite, сайт, 网址, 網址, 官网, ホームページ, 홈페이지`,
  },
  city: {
    kind: 'nonBlankText',
    looseHeaders: `addr:city, city name, town, municipality, ciudad, municipio, ville, commune, stadt,
      ort, città, cidade, город, 城市, 縣市, 市区町村名`,
  },
  tags: { kind: 'tags', looseHeaders: 'keywords, 标签, 標籤, タグ' },
  attributes: { kind: 'attributes' },
  timeZone: { kind: 'timeZone', looseHeaders: 'time zone id, tz' },
} as const satisfies EveryField;

export interface FieldEntry<K extends Kind = Kind> {
  /** How a value is checked (`shops/input.ts`) and read from a file (`transfer/interpret/cells.ts`). */
  readonly kind: K;
  /** What files call the field besides its own name, best first, with commas between. */
  readonly headers?: string;
  /**
   * More such names, tried last. A bad value under one is reported and left out, where under the
   * others it refuses its record. New names go here, so that no file that imported before is
   * refused. The field's own name is loose too, unless it has `headers`.
   */
  readonly looseHeaders?: string;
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

/** The columns that are worked out from the others, and that no response shows. */
type DerivedColumn = `hours${string}` | 'derivedFrom' | 'editVersion' | 'countVersion';

/** A row of the table, without the columns that are derived or that MySQL computes. */
export type ShopRow = Pick<
  typeof shops.$inferSelect,
  Exclude<keyof typeof shops.$inferInsert, DerivedColumn | 'importRegion'>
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
