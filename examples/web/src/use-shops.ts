import type { ErrorLike } from '@apollo/client';
import { skipToken, useQuery } from '@apollo/client/react';
import type { ShopCardFragment } from './generated/graphql.ts';
import { graphql } from './generated/index.ts';
import type { Search } from './search.ts';

const SHOPS = graphql(`
  query Shops($filter: ShopFilter, $orderBy: ShopOrder! = SCORE_DESC, $after: String) {
    shops(filter: $filter, orderBy: $orderBy, first: 24, after: $after) {
      totalCount
      edges {
        cursor
        node {
          ...ShopCard
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const NEARBY = graphql(`
  query Nearby(
    $center: PointInput!
    $radiusMeters: Int!
    $filter: ShopFilter
    $orderBy: ShopOrder
    $after: String
  ) {
    shops: nearbyShops(
      center: $center
      radiusMeters: $radiusMeters
      filter: $filter
      orderBy: $orderBy
      first: 24
      after: $after
    ) {
      totalCount
      edges {
        cursor
        distanceMeters
        node {
          ...ShopCard
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

export interface Shops {
  operation: 'Shops' | 'Nearby';
  /** Undefined until the first page has come. */
  totalCount: number | undefined;
  edges: { node: ShopCardFragment; distanceMeters?: number }[];
  error: ErrorLike | undefined;
  /** Undefined after the last page. */
  loadMore: (() => Promise<unknown>) | undefined;
}

/** Every page of a search so far. `relayStylePagination` joins them, in Apollo's cache. */
export function useShops({ center, radiusMeters, filter, orderBy }: Search): Shops {
  const anywhere = useQuery(SHOPS, center ? skipToken : { variables: { filter, orderBy } });
  const nearby = useQuery(
    NEARBY,
    center ? { variables: { center, radiusMeters, filter, orderBy } } : skipToken,
  );
  const { data, error, fetchMore } = center ? nearby : anywhere;
  const shops = data?.shops;
  return {
    operation: center ? 'Nearby' : 'Shops',
    totalCount: shops?.totalCount,
    edges: shops?.edges ?? [],
    error,
    loadMore: shops?.pageInfo.hasNextPage
      ? () => fetchMore({ variables: { after: shops.pageInfo.endCursor } })
      : undefined,
  };
}
