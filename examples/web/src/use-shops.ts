/** Three fields list shops: by their words, around a point, or all. This picks one for a search. */
import type { FacetsFragment, ShopCardFragment } from './generated/graphql.ts';
import { graphql } from './generated/index.ts';
import { type Live, useLive } from './live.ts';
import type { Search } from './search.ts';

graphql(`
  fragment Facets on ShopFacets {
    types { count type { id name } }
    cities { count value }
    tags { count value }
  }
`);

const MATCHING = graphql(`
  subscription Matching(
    $text: String!, $center: PointInput
    $filter: ShopFilter, $orderBy: ShopOrder, $first: Int!, $after: String, $facets: Boolean!
  ) {
    shops: searchShops(
      text: $text, near: $center
      filter: $filter, orderBy: $orderBy, first: $first, after: $after
    ) {
      totalCount
      isPartialMatch
      nodes { ...ShopCard }
      pageInfo { hasNextPage endCursor }
      facets @include(if: $facets) { ...Facets }
    }
  }
`);

const NEARBY = graphql(`
  subscription Nearby(
    $center: PointInput!, $radiusMeters: Int!
    $filter: ShopFilter, $orderBy: ShopOrder, $first: Int!, $after: String, $facets: Boolean!
  ) {
    shops: nearbyShops(
      center: $center, radiusMeters: $radiusMeters
      filter: $filter, orderBy: $orderBy, first: $first, after: $after
    ) {
      totalCount
      nodes { ...ShopCard }
      pageInfo { hasNextPage endCursor }
      facets @include(if: $facets) { ...Facets }
    }
  }
`);

const ALL = graphql(`
  subscription All(
    $filter: ShopFilter, $orderBy: ShopOrder! = SCORE_DESC
    $first: Int!, $after: String, $facets: Boolean!
  ) {
    shops(filter: $filter, orderBy: $orderBy, first: $first, after: $after) {
      totalCount
      nodes { ...ShopCard }
      pageInfo { hasNextPage endCursor }
      facets @include(if: $facets) { ...Facets }
    }
  }
`);

export type Page = Live<{
  shops?: {
    totalCount: number;
    isPartialMatch?: boolean;
    nodes: ShopCardFragment[];
    pageInfo: { hasNextPage: boolean; endCursor?: string | null };
    facets?: FacetsFragment;
  } | null;
}>;

interface Part {
  first?: number;
  after?: string;
  facets?: boolean;
}

/** A page of a search, or only its counts, kept current. Without a search, it waits. */
export function useShops(search: Search | undefined, part: Part = {}): Page {
  const { text, center, radiusMeters = 0, orderBy, filter } = search ?? {};
  const rest = { filter, orderBy, first: 0, facets: false, ...part };
  const place = text ? { text, center } : center && { center, radiusMeters };
  const query = text ? MATCHING : center ? NEARBY : ALL;
  // One hook for all three keeps the old list on the screen until the new one comes.
  return useLive(query as typeof ALL, search && { ...place, ...rest });
}
