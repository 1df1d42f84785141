/** Decides whether a record and a stored shop are in the same place. */
import { distanceMeters, type Point, type ShopRow } from '../../catalog/index.ts';

export interface Place
  extends Pick<ShopRow, 'address' | 'area' | 'city' | 'latitude' | 'longitude' | 'phone'> {
  /** A postcode, a state or a country. */
  readonly region: string | null;
}

/** A record or a shop, and the digest of its name and location. */
export interface Placed extends Place {
  readonly id: number;
  readonly digest: string;
}

/** The SQL that selects a `Place` from the shops or from the staged records. */
export function placeColumns(table: string): string {
  return ['address', 'area', 'city', 'latitude', 'longitude', 'phone', 'import_region AS region']
    .map((column) => `${table}.${column}`)
    .join(', ');
}

/** Two geocoders put one door this far apart. */
const NEAR_METERS = 100;

/** What must be equal, besides the name, location and address. The closest pairs are made first. */
const ROUNDS = [
  ['area', 'city', 'region', 'phone'],
  ['area', 'city', 'region'],
  ['area', 'city'],
  ['city'],
  ['area'],
  [],
] as const;

/** Gives pairs of ids. Where several are alike, the nth record takes the nth shop. */
export function pairByPlace(records: Placed[], shops: Placed[]): [number, number][] {
  const pairs: [number, number][] = [];
  const paired = new Set<Placed>();
  for (const parts of ROUNDS) {
    const groups = new Map<string, [records: Placed[], shops: Placed[]]>();
    for (const [side, all] of [records, shops].entries()) {
      for (const each of all.filter((one) => !paired.has(one))) {
        const key = [each.digest, addressKey(each), ...parts.map((at) => plain(each[at]))].join();
        const group = groups.get(key) ?? [[], []];
        groups.set(key, group);
        group[side]?.push(each);
      }
    }
    for (const [ours, theirs] of groups.values()) {
      // A record that does not say which of several branches it is takes none.
      if (parts.length < 3 && theirs.length > ours.length) continue;
      for (const [index, record] of ours.entries()) {
        const shop = theirs[index];
        if (!shop || areBranches(record, shop)) continue;
        pairs.push([record.id, shop.id]);
        paired.add(record).add(shop);
      }
    }
  }
  return pairs;
}

/** Whether something else tells apart two that have the same address and location, or lack them. */
function areBranches(record: Place, shop: Place): boolean {
  if (differ(record.city, shop.city)) return shop.address === null || shop.latitude === null;
  if (shop.latitude !== null) return false;
  // A postcode is not compared with a state, nor an area with a city that only stands in for one.
  const isPostcode = ({ region }: Place): boolean => /\d/.test(region ?? '');
  const isCity = ({ area, city }: Place): boolean => area === city;
  return (
    (differ(record.region, shop.region) && isPostcode(record) === isPostcode(shop)) ||
    (differ(record.area, shop.area) && !(record.city && shop.city && [record, shop].some(isCity)))
  );
}

/** Whether the record puts its shop somewhere else. Undefined if it does not say where it is. */
export function hasMoved(record: Place, shop: Place): boolean | undefined {
  const areLocated = record.latitude !== null && shop.latitude !== null;
  if (areLocated && distanceMeters(record as Point, shop as Point) <= NEAR_METERS) return false;
  if (differ(record.city, shop.city)) return true;
  if (record.address !== null) return addressKey(record) !== addressKey(shop);
  return record.latitude !== null || differ(record.area, shop.area) || undefined;
}

export function differ(a: string | null, b: string | null): boolean {
  return a !== null && b !== null && plain(a) !== plain(b);
}

/** Leaves out letter case, accents, spacing and punctuation. */
export function plain(text: string | null): string {
  return (text ?? '')
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f\p{P}\s]/gu, '');
}

/** The same whichever word comes first, so for `14 Elm Street` and `Elm Street 14`. */
function addressKey({ address }: Place): string {
  // Scripts write the number 14 as 14.0.
  const words = (address ?? '').toLowerCase().split(/(?:(?<=\d)\.0)?(?:[\s,]+|$)/);
  const turns = words.map((_, at) => [...words.slice(at), ...words.slice(0, at)].filter(Boolean));
  return turns.map((turn) => turn.join(' ')).sort()[0] ?? '';
}
