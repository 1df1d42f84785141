/** The names that people give to columns, and the field that each one means. */
import { type FieldEntry, type ShopField, shopFields } from '../../catalog/shops/fields.ts';
import { type Field, fields } from '../choices.ts';
import { CLOSED_MARKS } from './closed.ts';
import { OTHERS_WITH_NAMES, PHRASES, WORDS } from './header-words.ts';

export const list = (names: string): string[] => names.split(/,\s*/).filter(Boolean);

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
  region: {
    looseHeaders: `postcode, postal code, zip, zip code, addr:postcode, plz, código postal, code postal,
      cep, 邮编, 郵便番号, branch, county, state, province, provincia, estado, bundesland, 省份, 都道府県名`,
  },
  country: { looseHeaders: 'addr:country, country code, country name' },
  latitude: { headers: 'lat, latitud, breitengrad, широта, 纬度, 緯度, 위도, y' },
  longitude: {
    headers: 'lng, lon, long, longitud, längengrad, долгота, 经度, 經度, 経度, 경도, x',
  },
  closed: { looseHeaders: CLOSED_MARKS.map(([headers]) => headers).join(', ') },
};

const entries: Record<Field, Partial<FieldEntry>> = { ...shopFields, ...fileOnlyFields };

/** Where a file has several names for one field, the earlier wins. The field's own comes first. */
const headerNames = Object.fromEntries(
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
  'area, city, address, street, houseNumber, region, country, latitude, longitude, location',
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

/** The kind of each word. Ids and marks of closing are known only by their whole names. */
const kindOfWord = new Map<string, string>();
for (const [kind, words] of [
  ...Object.entries(WORDS).map(([name, text]) => [name, list(text)] as const),
  ...fields.map((field) => [field, [field, ...headerNames[field]]] as const),
]) {
  if (['externalId', 'closed', 'location', 'attributes', 'tags', 'featured'].includes(kind))
    continue;
  for (const word of words.map(normalizeHeader)) {
    const isTooVague = ['x', 'y', 'title', 'comments', ...OSM_TYPE_TAGS.slice(1)].includes(word);
    if (!kindOfWord.has(word) && !isTooVague) kindOfWord.set(word, kind);
  }
}

const MAX_HEADER_LENGTH = 40;

/** The kinds of the words that are run together in a text, as in `Telefonnummer` and `店铺评分`. */
function kindsIn(text: string, before = 0): string[] | undefined {
  for (let length = text.length; length > 0; length--) {
    const [word, rest] = [text.slice(0, length), text.slice(length)];
    const singular = word.replace(/(?<=...)[snuаыи]$/, '');
    const kind = [word, singular, singular.replace(/(?<=...)e$/, '')]
      .map((form) => kindOfWord.get(form))
      .find(Boolean);
    // Words such as `de` and `no` could be found inside anything.
    if (!kind || (/^\w\w?$/.test(word) && (rest || before > 0))) continue;
    if (!rest) return [kind];
    const others = before < 3 ? kindsIn(rest, before + 1) : undefined;
    if (others) return [kind, ...others];
  }
  return undefined;
}

export interface Wording {
  /** What its known words mean. `business` if they only say what the file lists. */
  readonly field: Field | 'business' | undefined;
  readonly unknown: readonly string[];
}

/** Reads a header that is no field's whole name, word by word. */
export function wordingOf(header: string): Wording {
  if (header.length > MAX_HEADER_LENGTH) return { field: undefined, unknown: [] };
  const words = header
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .replace(REMARK, '')
    .split(/[^\p{L}\p{M}\p{N}]+/u)
    .map(normalizeHeader)
    .filter(Boolean);
  const unknown = words.filter((word) => !kindsIn(word));
  const kinds = new Set(words.flatMap((word) => kindsIn(word) ?? []));
  const phrase = [...kinds]
    .filter((kind) => kind !== 'filler' && kind !== 'business')
    .sort()
    .join(' ');
  const field = PHRASES[phrase] ?? fields.find((each) => each === phrase);
  if (field === 'name' && OTHERS_WITH_NAMES.test(words.join()))
    return { field: undefined, unknown };
  return { field: phrase === '' && kinds.has('business') ? 'business' : field, unknown };
}

/** The field that a header means above all. */
export function fieldOf(header: string): Field | undefined {
  return meaningsOf(header)[0]?.field;
}
