/** What `scale.ts` asks. Each sample of a workload asks about another shop, or starts from one. */
import { encodeCursor } from '../src/catalog/lists/cursor.ts';
import { SHOP_ORDERS } from '../src/catalog/lists/orders.ts';
import type { shops } from '../src/db/index.ts';

export type ShopRow = typeof shops.$inferSelect;

export interface Workload {
  readonly name: string;
  /** Whether its work must grow with the catalog. */
  readonly scans?: boolean;
  /** Undefined if the shop does not lend itself to it. */
  field(shop: ShopRow): string | undefined;
}

const SHOP = '{ id name area address avgPrice sold commentCount score openHours }';
export const PAGE = `{ nodes ${SHOP} pageInfo { hasNextPage endCursor } }`;

/** The centre of a seeded city, where shops are as dense at every size. */
const CENTER = '{ latitude: 51.5074, longitude: -0.1278 }';
const VIEWPORT = `{ southWest: { latitude: 51.49, longitude: -0.15 },
  northEast: { latitude: 51.52, longitude: -0.1 } }`;

const CONTINENT = `{ southWest: { latitude: 35, longitude: -10 },
  northEast: { latitude: 60, longitude: 30 } }`;
const OCEAN = `{ southWest: { latitude: 20, longitude: -60 },
  northEast: { latitude: 60, longitude: -20 } }`;

const WORLD = `{ southWest: { latitude: -90, longitude: -180 },
  northEast: { latitude: 90, longitude: 180 } }`;

const VALUES = '{ value count }';
export const FACETS = `{ facets { types { type { name } count } tags ${VALUES} cities ${VALUES}
  areas ${VALUES} } }`;
const CLUSTERS = '{ center { latitude longitude } count shop { name } }';

const RANK_OF = {
  ID: () => 0,
  NEWEST: (shop) => shop.newestRank,
  SCORE_DESC: (shop) => shop.scoreRank,
  SOLD_DESC: (shop) => shop.soldRank,
  COMMENTS_DESC: (shop) => shop.commentsRank,
  PRICE_ASC: (shop) => shop.priceRank,
} satisfies Record<string, (shop: ShopRow) => number | null>;

function pages(order: (typeof SHOP_ORDERS)[number]): Workload[] {
  const after = (shop: ShopRow): string =>
    `after: "${encodeCursor(order, { rank: RANK_OF[order](shop) ?? 0, id: shop.id })}"`;
  const ofType = (shop: ShopRow): string => `filter: { typeId: ${shop.typeId} }`;
  const page = (name: string, ...args: ((shop: ShopRow) => string)[]): Workload => ({
    name: `${order}: ${name}`,
    field: (shop) => `shops(orderBy: ${order}, ${args.map((arg) => arg(shop))}) ${PAGE}`,
  });
  return [
    page('first page'),
    page('deep page', after),
    page("one type's first page", ofType),
    page("one type's deep page", ofType, after),
  ];
}

function search(name: string, field: string, scans = false): Workload {
  return { name, scans, field: () => field };
}

function bySales(filter: string, scans: boolean): Workload {
  const field = `shops(filter: { ${filter} }, orderBy: SOLD_DESC) ${PAGE}`;
  return search(`filter: ${filter}, by sales`, field, scans);
}

export const WORKLOADS: readonly Workload[] = [
  { name: 'lookup by id', field: ({ id }) => `shop(id: ${id}) ${SHOP}` },
  {
    name: 'lookup by externalId',
    field: ({ externalId }) => `shopByExternalId(externalId: "${externalId}") ${SHOP}`,
  },
  ...SHOP_ORDERS.flatMap(pages),
  search('nearby, 1 km', `nearbyShops(center: ${CENTER}, radiusMeters: 1000) ${PAGE}`),
  search('nearby, 5 km', `nearbyShops(center: ${CENTER}) ${PAGE}`),
  search(
    'nearby, one type by score',
    `nearbyShops(center: ${CENTER}, filter: { typeId: 1 }, orderBy: SCORE_DESC) ${PAGE}`,
  ),
  search('nearby, open now', `nearbyShops(center: ${CENTER}, filter: { openNow: true }) ${PAGE}`),
  search(
    'nearby, one tag',
    `nearbyShops(center: ${CENTER}, filter: { tag: "Vegetarian" }) ${PAGE}`,
  ),
  search(
    'nearby, with vouchers',
    `nearbyShops(center: ${CENTER}, filter: { hasVouchers: true }) ${PAGE}`,
  ),
  ...['openNow: true', 'typeIds: [2, 5]', 'city: "London"'].map((filter) => bySales(filter, false)),
  ...['tag: "Vegetarian"', 'hasVouchers: true'].map((filter) => bySales(filter, true)),
  search('facets, nearby', `nearbyShops(center: ${CENTER}) ${FACETS}`),
  search('facets of a city', `shops(filter: { city: "London" }) ${FACETS}`, true),
  search('facets of one type', `shops(filter: { typeId: 1 }) ${FACETS}`, true),
  search('facets of all that is open', `shops(filter: { openNow: true }) ${FACETS}`, true),
  search('facets of all', `shops ${FACETS}`, true),
  search('clusters of a viewport', `shopClusters(within: ${VIEWPORT}) ${CLUSTERS}`),
  search('clusters of a continent', `shopClusters(within: ${CONTINENT}) ${CLUSTERS}`, true),
  search('clusters of the world', `shopClusters(within: ${WORLD}) ${CLUSTERS}`, true),
  search('viewport', `shops(filter: { within: ${VIEWPORT} }) ${PAGE}`),
  search('viewport by sales', `shops(filter: { within: ${VIEWPORT} }, orderBy: SOLD_DESC) ${PAGE}`),
  search(
    'nearby, a whole city by sales',
    `nearbyShops(center: ${CENTER}, radiusMeters: 100000, orderBy: SOLD_DESC) ${PAGE}`,
    true,
  ),
  search('viewport of a continent', `shops(filter: { within: ${CONTINENT} }) ${PAGE}`, true),
  search(
    'viewport of a continent by sales',
    `shops(filter: { within: ${CONTINENT} }, orderBy: SOLD_DESC) ${PAGE}`,
    true,
  ),
  search(
    'viewport of an ocean by sales',
    `shops(filter: { within: ${OCEAN} }, orderBy: SOLD_DESC) ${PAGE}`,
    true,
  ),
  search('featured', `shops(filter: { featured: true }) ${PAGE}`),
  search(
    'featured by score',
    `shops(filter: { featured: true }, orderBy: SCORE_DESC) ${PAGE}`,
    true,
  ),
  search('area by sales', `shops(filter: { area: "Soho" }, orderBy: SOLD_DESC) ${PAGE}`, true),
  search(
    'score and price',
    `shops(filter: { minScore: 4.5, maxAvgPrice: 20 }, orderBy: SOLD_DESC) ${PAGE}`,
    true,
  ),
  search(
    'a common name by sales',
    `shops(filter: { name: "willow" }, orderBy: SOLD_DESC) ${PAGE}`,
    true,
  ),
  search('a name that none has', `shops(filter: { name: "no such" }) ${PAGE}`, true),
  search(
    'a name that none has, by sales',
    `shops(filter: { name: "no such" }, orderBy: SOLD_DESC) ${PAGE}`,
    true,
  ),
  search('count of all', 'shops { totalCount }', true),
  search('count of one type', 'shops(filter: { typeId: 1 }) { totalCount }', true),
];
