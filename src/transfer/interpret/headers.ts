/** The names that people give to columns, and the field that each one means. */
import { type FieldEntry, type ShopField, shopFields } from '../../catalog/shops/fields.ts';
import { type Field, fields } from '../choices.ts';
import { CLOSED_MARKS } from './closed.ts';

const list = (names: string): string[] => names.split(/,\s*/).filter(Boolean);

/** OpenStreetMap says what a place is with one of these tags. */
export const OSM_TYPE_TAGS = list('shop, amenity, craft, healthcare, tourism, leisure, office');

/** The fields that only files have. The others' headers are in the catalog's table of fields. */
const fileOnlyFields: Record<Exclude<Field, ShopField>, Partial<FieldEntry>> = {
  type: {
    headers: `${OSM_TYPE_TAGS.join(', ')}, category, primary category, main category, category name,
      type name, categories, kind, cuisine, cuisines, cuisine description, tipo, categoría,
      catégorie, kategorie, typ, 类型, 類型, 类别, 類別, 分类, 分類, 菜系`,
    looseHeaders: 'primary type, types, カテゴリー, カテゴリ, ジャンル, 業種, 업종',
  },
  street: { headers: 'addr:street, street name, addr:place, calle, rue, straße, strasse' },
  houseNumber: { headers: 'addr:housenumber, street number, hausnummer' },
  country: { looseHeaders: 'addr:country, country code, country name' },
  latitude: { headers: 'lat, latitud, breitengrad, широта, 纬度, 緯度, 위도, y' },
  longitude: {
    headers: 'lng, lon, long, longitud, längengrad, долгота, 经度, 經度, 経度, 경도, x',
  },
  closed: { looseHeaders: Object.keys(CLOSED_MARKS).join(', ') },
};

const entries: Record<Field, Partial<FieldEntry>> = { ...shopFields, ...fileOnlyFields };

/** Where a file has several names for one field, the earlier wins. The field's own comes first. */
export const headerNames = Object.fromEntries(
  fields.map((field) => {
    const { headers = '', looseHeaders = '' } = entries[field];
    return [field, [...list(headers), ...list(looseHeaders)]];
  }),
) as Record<Field, string[]>;

/** Words that may stand before any of those names, as in `Store Name`. The earlier wins. */
const subjects =
  list(`shop, store, restaurant, outlet, branch, place, venue, poi, business, merchant,
  facility, establishment, premises, site, location, tags, 店铺, 店鋪, 店舗, 门店, 商铺, 餐厅, 餐廳, 商家,
  商户, 業者`);

/** Words allowed only before the parts of an address: `Address City`, but not `Address Type`. */
const placeSubjects = list('address, coordinates, geo, gps, position, center, geometry.location');
const placeFields = list(
  'area, city, address, street, houseNumber, country, latitude, longitude, location',
);

/** A column of this name holds the shops' names, if no other does. */
export const bareSubjects = list(
  'shop, store, restaurant, business, company, venue, 店铺, 商家, 门店',
);

/** A remark in a header that does not change what the values mean, unlike `(cents)` or `(1-10)`. */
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
  /** Whether a bad value is reported and left out. If not, it refuses its record. */
  readonly isLoose: boolean;
}

/** Loose headers rank from here, behind all others. */
export const FIRST_LOOSE_RANK = 1_000;

const meanings = new Map<string, Meaning[]>();
const prefixes = ['', ...subjects, ...placeSubjects];
for (const [order, subject] of prefixes.entries()) {
  for (const field of fields) {
    if (placeSubjects.includes(subject) && !placeFields.includes(field)) continue;
    const { headers } = entries[field];
    const firstLoose = headers === undefined ? 0 : 1 + list(headers).length;
    for (const [position, name] of [field, ...headerNames[field]].entries()) {
      const key = normalizeHeader(subject + name);
      const known = meanings.get(key) ?? [];
      // Only the city shares its headers: they fill the area too.
      if (known.some((other) => field !== 'city' || other.field === field)) continue;
      const isLoose = position >= firstLoose;
      const rank = (isLoose ? FIRST_LOOSE_RANK : 0) + position + order / prefixes.length;
      meanings.set(key, [...known, { field, rank, isLoose }]);
    }
  }
}

export function meaningsOf(header: string): readonly Meaning[] {
  const key = normalizeHeader(header);
  // Overpass writes the coordinates of its CSV as `@lat` and `@lon`.
  return meanings.get(key) ?? meanings.get(key.replace(/^@/, '')) ?? [];
}

/** The field that a header means above all. */
export function fieldOf(header: string): Field | undefined {
  return meaningsOf(header)[0]?.field;
}
