/** The bodies of the requests that the workloads send. */
import { body } from '../load/trace.ts';
import type { Random } from '../support/random.ts';

export const FIELDS = 'id name area address avgPrice sold commentCount score openHours';

export function oneShop(id: number): string {
  return body(`query ($id: ID!) { shop(id: $id) { ${FIELDS} } }`, { id: String(id) });
}

export function manyShops(ids: readonly number[]): string {
  const query = `query ($ids: [ID!]!) { shopsByIds(ids: $ids) { ${FIELDS} } }`;
  return body(query, { ids: ids.map(String) });
}

export interface PageVariables {
  readonly orderBy: string;
  readonly typeId?: string | undefined;
  readonly after?: string | undefined;
}

export const PAGE_SELECTION =
  `{ nodes { ${FIELDS} type { id name } vouchers { id title price value } } ` +
  'pageInfo { hasNextPage endCursor } }';

export function page({ orderBy, typeId, after }: PageVariables): string {
  const query =
    'query ($filter: ShopFilter, $orderBy: ShopOrder!, $after: String) ' +
    `{ shops(filter: $filter, orderBy: $orderBy, after: $after) ${PAGE_SELECTION} }`;
  return body(query, { filter: typeId && { typeId }, orderBy, after });
}

const PAYLOAD = `{ shop { ${FIELDS} } userErrors { message } }`;

export function update(id: string, input: object): string {
  const query = `mutation ($id: ID!, $input: UpdateShopInput!) { updateShop(id: $id, input: $input) ${PAYLOAD} }`;
  return body(query, { id, input });
}

export function create(input: object): string {
  const query = `mutation ($input: CreateShopInput!) { createShop(input: $input) ${PAYLOAD} }`;
  return body(query, { input });
}

/** New opening hours, sales or score for the shop, or a new shop of its type: each as likely. */
export function write(random: Random, shop: { id: string; sold: number; typeId: string }): string {
  const openHours = `${random.between(5, 11)}:00-${random.between(17, 23)}:${random.between(10, 59)}`;
  const score = random.between(25, 50) / 10;
  return random.pick([
    update(shop.id, { openHours }),
    update(shop.id, { sold: shop.sold + random.between(1, 100) }),
    update(shop.id, { score }),
    create({ name: `New shop ${random.between(1, 1e6)}`, typeId: shop.typeId, openHours, score }),
  ]);
}

/** Different ids from 1 to `shops`, in random order. */
export function someIds(random: Random, count: number, shops: number): number[] {
  const ids = new Set<number>();
  while (ids.size < count) ids.add(random.between(1, shops));
  return [...ids];
}
