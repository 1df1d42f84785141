import type { Data, Instance } from '../support/catalog.ts';

export const SEARCH = `query (
  $text: String!, $near: PointInput, $filter: ShopFilter, $orderBy: ShopOrder, $first: Int = 20,
  $after: String
) {
  searchShops(
    text: $text, near: $near, filter: $filter, orderBy: $orderBy, first: $first, after: $after
  ) { nodes { id name } totalCount isPartialMatch pageInfo { hasNextPage endCursor } }
}`;

export async function search(instance: Instance, text: string, more: object = {}): Promise<Data> {
  return (await instance.data(SEARCH, { text, ...more })).searchShops;
}

/** The names on the first page. */
export async function find(instance: Instance, text: string, more?: object): Promise<string[]> {
  return (await search(instance, text, more)).nodes.map(({ name }: Data) => name);
}
