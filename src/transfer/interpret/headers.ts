/** The names that people give to columns, and the field that each one means. */
import { type Field, fields } from '../choices.ts';

const list = (names: string): string[] => names.split(/,\s*/);

/** OpenStreetMap says what a place is with one of these tags. */
export const OSM_TYPE_TAGS = list('shop, amenity, craft, healthcare, tourism, leisure, office');

/** Where a file has several names for one field, the earlier wins. The field's own comes first. */
export const headerNames: Record<Field, readonly string[]> = {
  externalId: list(`id, @id, osm id, uuid, store number, store code, shop code, 编号, 編號`),
  name: list(`dba name, dba, trading name, nombre, nom, nome, naam, nazwa, название, 名称, 名稱, 店名,
    名称店名, 名稱店名, 名前, 상호명, company name, 企业名称, title`),
  type: [
    ...OSM_TYPE_TAGS,
    ...list(`category, primary category, main category, category name, type name, categories, kind,
      cuisine, cuisines, cuisine description, tipo, categoría, catégorie, kategorie, typ, 类型, 類型,
      类别, 類別, 分类, 分類, 菜系`),
  ],
  images: list('image, image url, image urls, photos, photo, photo url, picture, 图片, 圖片'),
  area: list(`neighborhood, neighbourhood, district, locality, suburb, borough, ward, barrio, bairro,
    quartier, stadtteil, 商圈, 区域, 區域, 行政区, 行政區, 行政區域代碼, 区县, city, addr:city,
    addr:suburb, town, ciudad, ville, stadt, ort, 城市`),
  address:
    list(`full address, addr:full, street address, formatted address, address 1, address line 1,
    addr, dirección, domicilio, adresse, anschrift, indirizzo, endereço, adres, адрес, 地址, 详细地址,
    住所, 주소`),
  street: list('addr:street, street name, addr:place, calle, rue, straße, strasse'),
  houseNumber: list('addr:housenumber, street number, hausnummer'),
  latitude: list('lat, latitud, breitengrad, широта, 纬度, 緯度, 위도, y'),
  longitude: list('lng, lon, long, longitud, längengrad, долгота, 经度, 經度, 経度, 경도, x'),
  location:
    list(`geometry, wkt, geom, the geom, point, geo point, geo point 2d, coordinates, coords,
    lat lng, lat lon, lat long, latitude longitude, lng lat, lon lat, long lat, longitude latitude,
    position, geolocation, gps, ubicación, 坐标, 座標, 经纬度, 經緯度, 位置`),
  avgPrice: list(`average price, average cost, avg cost, average cost for two, price, cost, precio,
    prix, preis, 人均, 人均价格, 人均消费, 均价, 价格, 價格`),
  sold: list('units sold, sold count, 销量, 銷量, 已售'),
  commentCount:
    list(`review count, reviews count, number of reviews, rating count, user ratings total,
    reviews, votes, comments, 评论数, 評論數, 点评数`),
  score: list(
    `rating, aggregate rating, average rating, avg rating, stars, bewertung, 评分, 評分, 星级`,
  ),
  openHours: list(`opening hours, hours, business hours, opening times, horario, horaires,
    öffnungszeiten, 营业时间, 營業時間`),
  featured: list('is featured'),
};

/** Words that may stand before any of those names, as in `Store Name`. The earlier wins. */
const subjects =
  list(`shop, store, restaurant, outlet, branch, place, venue, poi, business, merchant,
  facility, establishment, premises, site, location, tags, 店铺, 店鋪, 店舗, 门店, 商铺, 餐厅, 餐廳, 商家,
  商户, 業者`);

/** These stand only before the parts of a place: `Address City`, but not `Address Type`. */
const placeSubjects = list('address, coordinates, geo, gps, position, center, geometry.location');
const placeFields = list('area, address, street, houseNumber, latitude, longitude, location');

/** A column of this name holds the shops' names, if no other does. */
export const bareSubjects = list(
  'shop, store, restaurant, business, company, venue, 店铺, 商家, 门店',
);

/** A remark that does not change what the values mean, unlike `(cents)` or `(1-10)`. */
const REMARK =
  /[([]\s*(\p{Sc}|usd|eur|gbp|cny|rmb|inr|jpy|元|°|deg(rees)?|wgs ?84|[01]-5|optional|required)\s*[)\]]/gu;

/** Leaves out letter case, accents, spacing and punctuation. */
export function normalizeHeader(name: string): string {
  return name
    .normalize('NFKD')
    .toLowerCase()
    .replace(REMARK, '')
    .replace(/[^\p{L}\p{N}@]/gu, '');
}

export interface Meaning {
  readonly field: Field;
  /** The lowest rank is the best column for its field. */
  readonly rank: number;
}

const meanings = new Map<string, Meaning>();
const prefixes = ['', ...subjects, ...placeSubjects];
for (const [order, subject] of prefixes.entries()) {
  for (const field of fields) {
    if (placeSubjects.includes(subject) && !placeFields.includes(field)) continue;
    for (const [position, name] of [field, ...headerNames[field]].entries()) {
      const key = normalizeHeader(subject + name);
      const rank = position + order / prefixes.length;
      if (!meanings.has(key)) meanings.set(key, { field, rank });
    }
  }
}

export function meaningOf(header: string): Meaning | undefined {
  const key = normalizeHeader(header);
  // Overpass writes the coordinates of its CSV as `@lat` and `@lon`.
  return meanings.get(key) ?? meanings.get(key.replace(/^@/, ''));
}
