/** Answers list queries from MySQL's rows alone, with none of the catalog's SQL, ranks or dependencies. */
import type { Data, Fleet, Instance } from '../support/catalog.ts';

export interface Point {
  latitude: number;
  longitude: number;
}

export interface ListArguments {
  filter?: {
    typeId?: number;
    typeIds?: number[];
    city?: string;
    tag?: string;
    tags?: string[];
    minAvgPrice?: string;
    openAt?: string;
    hasVouchers?: boolean;
    name?: string;
    area?: string;
    minScore?: number;
    maxAvgPrice?: string;
    featured?: boolean;
    within?: { southWest: Point; northEast: Point };
  };
  orderBy?: string;
  center?: Point;
  radiusMeters?: number;
}

export const ORDERS = ['ID', 'NEWEST', 'SCORE_DESC', 'SOLD_DESC', 'COMMENTS_DESC', 'PRICE_ASC'];

export function shopRows(fleet: Fleet): Promise<Data[]> {
  return fleet.sql(`SELECT *, (SELECT COUNT(*) FROM vouchers WHERE shop_id = shops.id AND active) AS on_sale
    FROM shops ORDER BY id`);
}

/** By the chord between two unit vectors, which is not how the catalog does it. */
export function metersBetween(from: Point, to: Point) {
  const vector = ({ latitude, longitude }: Point) => {
    const [phi, lambda] = [(latitude * Math.PI) / 180, (longitude * Math.PI) / 180];
    return [Math.cos(phi) * Math.cos(lambda), Math.cos(phi) * Math.sin(lambda), Math.sin(phi)];
  };
  const other = vector(to);
  const chord = Math.hypot(...vector(from).map((value, axis) => value - (other[axis] as number)));
  return Math.round(2 * 6_371_008_800 * Math.asin(chord / 2)) / 1000;
}

function isWithin(row: Data, { southWest, northEast }: { southWest: Point; northEast: Point }) {
  if (row.latitude === null) return false;
  const [east, west] = [row.longitude <= northEast.longitude, row.longitude >= southWest.longitude];
  const inLongitude = southWest.longitude <= northEast.longitude ? east && west : east || west;
  return inLongitude && row.latitude >= southWest.latitude && row.latitude <= northEast.latitude;
}

export function expectedIds(rows: Data[], args: ListArguments): number[] {
  const { filter = {}, center, radiusMeters = 5000, orderBy = center ? 'NEAREST' : 'ID' } = args;
  const { typeId, name, area, minScore, maxAvgPrice, featured, within } = filter;
  const { typeIds, city, tag, tags = [], minAvgPrice, openAt, hasVouchers } = filter;
  const sortValue = (row: Data): number =>
    ({
      ID: () => 0,
      NEWEST: () => -row.created_at.getTime(),
      SCORE_DESC: () => (row.score === null ? 1e20 : -row.score),
      SOLD_DESC: () => -row.sold,
      COMMENTS_DESC: () => -row.comment_count,
      PRICE_ASC: () => (row.avg_price === null ? 1e20 : Number(row.avg_price)),
      NEAREST: () => metersBetween(center as Point, row),
    })[orderBy]?.() as number;

  return rows
    .filter(
      (row) =>
        (typeId === undefined || row.type_id === typeId) &&
        (!typeIds || typeIds.includes(row.type_id)) &&
        (city === undefined || row.city === city) &&
        (tag === undefined || row.tags.includes(tag)) &&
        tags.every((each) => row.tags.includes(each)) &&
        (minAvgPrice === undefined ||
          (row.avg_price !== null && Number(row.avg_price) >= Number(minAvgPrice))) &&
        (!openAt || (row.open_hours === '24/7' && row.latitude !== null)) &&
        (hasVouchers === undefined || row.on_sale > 0 === hasVouchers) &&
        (name === undefined || row.name.toLowerCase().includes(name.toLowerCase())) &&
        (area === undefined || row.area === area) &&
        (minScore === undefined || (row.score !== null && Number(row.score) >= minScore)) &&
        (maxAvgPrice === undefined ||
          (row.avg_price !== null && Number(row.avg_price) <= Number(maxAvgPrice))) &&
        (featured === undefined || Boolean(row.featured) === featured) &&
        (!within || isWithin(row, within)) &&
        (!center || (row.latitude !== null && metersBetween(center, row) <= radiusMeters)),
    )
    .sort((a, b) => sortValue(a) - sortValue(b) || a.id - b.id)
    .map((row) => row.id);
}

const PAGE = `totalCount nodes { id } pageInfo { hasNextPage endCursor } facets @include(if: $facets) {
  types { type { id } count } tags { value count } cities { value count } areas { value count }
}`;
const SHOPS = `query ($filter: ShopFilter, $orderBy: ShopOrder, $first: Int, $after: String,
    $facets: Boolean = false) {
  list: shops(filter: $filter, orderBy: $orderBy, first: $first, after: $after) { ${PAGE} }
}`;
const NEARBY = `query ($center: PointInput!, $radiusMeters: Int, $filter: ShopFilter,
    $orderBy: ShopOrder, $first: Int, $after: String, $facets: Boolean = false) {
  list: nearbyShops(center: $center, radiusMeters: $radiusMeters, filter: $filter,
    orderBy: $orderBy, first: $first, after: $after) { ${PAGE} }
}`;

/** Pages through a whole list, as a client would. */
export async function walk(instance: Instance, args: ListArguments, first: number) {
  const ids: number[] = [];
  const variables = JSON.parse(JSON.stringify({ ...args, first }));
  for (;;) {
    const { list } = await instance.data(args.center ? NEARBY : SHOPS, variables);
    ids.push(...list.nodes.map(({ id }: Data) => Number(id)));
    // The second condition ends a list that goes round in circles.
    if (!list.pageInfo.hasNextPage || ids.length > list.totalCount) {
      return { ids, totalCount: list.totalCount };
    }
    variables.after = list.pageInfo.endCursor;
  }
}

export async function facetsOf(instance: Instance, args: ListArguments) {
  const variables = JSON.parse(JSON.stringify({ ...args, first: 0, facets: true }));
  return (await instance.data(args.center ? NEARBY : SHOPS, variables)).list.facets;
}

export function expectedFacets(rows: Data[], args: ListArguments) {
  const ids = new Set(expectedIds(rows, args));
  const tally = (column: string) => {
    const values = rows.filter(({ id }) => ids.has(id)).flatMap((row) => row[column] ?? []);
    return [...new Set(values)]
      .map((value) => ({ value, count: values.filter((other) => other === value).length }))
      .sort((a, b) => b.count - a.count || (a.value < b.value ? -1 : 1));
  };
  return {
    types: tally('type_id').map(({ value, count }) => ({ type: { id: `${value}` }, count })),
    tags: tally('tags'),
    cities: tally('city'),
    areas: tally('area'),
  };
}

export function expectedWalk(rows: Data[], args: ListArguments) {
  const ids = expectedIds(rows, args);
  return { ids, totalCount: ids.length };
}
