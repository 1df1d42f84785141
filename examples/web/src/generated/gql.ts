/* eslint-disable */
import * as types from './graphql';
import type { TypedDocumentNode as DocumentNode } from '@graphql-typed-document-node/core';

/**
 * Map of all GraphQL operations in the project.
 *
 * This map has several performance disadvantages:
 * 1. It is not tree-shakeable, so it will include all operations in the project.
 * 2. It is not minifiable, so the string of a GraphQL query will be multiple times inside the bundle.
 * 3. It does not support dead code elimination, so it will add unused operations.
 *
 * Therefore it is highly recommended to use the babel or swc plugin for production.
 * Learn more about it here: https://the-guild.dev/graphql/codegen/plugins/presets/preset-client#reducing-bundle-size
 */
type Documents = {
    "\n  fragment EditableShop on Shop {\n    id version name area address openHours phone website avgPrice score\n  }\n": typeof types.EditableShopFragmentDoc,
    "\n  mutation UpdateShop($id: ID!, $input: UpdateShopInput!, $expectedVersion: Int!) {\n    updateShop(id: $id, input: $input, expectedVersion: $expectedVersion) {\n      shop { ...EditableShop }\n      userErrors { code field message }\n    }\n  }\n": typeof types.UpdateShopDocument,
    "query TypeName($id: ID!) { shopType(id: $id) { id name } }": typeof types.TypeNameDocument,
    "\n  subscription Clusters($within: BoundsInput!, $text: String, $filter: ShopFilter) {\n    shopClusters(within: $within, text: $text, filter: $filter) {\n      count\n      center { latitude longitude }\n      shop { id name type { id } }\n    }\n  }\n": typeof types.ClustersDocument,
    "\n  fragment ShopCard on Shop {\n    id\n    name\n    area\n    score\n    commentCount\n    avgPrice\n    featured\n    city\n    isOpen\n    location { latitude longitude }\n    type { id name }\n  }\n": typeof types.ShopCardFragmentDoc,
    "\n  subscription Shop($id: ID!) {\n    shop(id: $id) {\n      ...ShopCard\n      ...EditableShop\n      updatedAt\n      tags\n      hours { day }\n      vouchers { id title subtitle rules price value }\n    }\n  }\n": typeof types.ShopDocument,
    "\n  fragment Facets on ShopFacets {\n    types { count type { id name } }\n    cities { count value }\n    tags { count value }\n  }\n": typeof types.FacetsFragmentDoc,
    "\n  subscription Matching(\n    $text: String!, $center: PointInput\n    $filter: ShopFilter, $orderBy: ShopOrder, $first: Int!, $after: String, $facets: Boolean!\n  ) {\n    shops: searchShops(\n      text: $text, near: $center\n      filter: $filter, orderBy: $orderBy, first: $first, after: $after\n    ) {\n      totalCount\n      isPartialMatch\n      nodes { ...ShopCard }\n      pageInfo { hasNextPage endCursor }\n      facets @include(if: $facets) { ...Facets }\n    }\n  }\n": typeof types.MatchingDocument,
    "\n  subscription Nearby(\n    $center: PointInput!, $radiusMeters: Int!\n    $filter: ShopFilter, $orderBy: ShopOrder, $first: Int!, $after: String, $facets: Boolean!\n  ) {\n    shops: nearbyShops(\n      center: $center, radiusMeters: $radiusMeters\n      filter: $filter, orderBy: $orderBy, first: $first, after: $after\n    ) {\n      totalCount\n      nodes { ...ShopCard }\n      pageInfo { hasNextPage endCursor }\n      facets @include(if: $facets) { ...Facets }\n    }\n  }\n": typeof types.NearbyDocument,
    "\n  subscription All(\n    $filter: ShopFilter, $orderBy: ShopOrder! = SCORE_DESC\n    $first: Int!, $after: String, $facets: Boolean!\n  ) {\n    shops(filter: $filter, orderBy: $orderBy, first: $first, after: $after) {\n      totalCount\n      nodes { ...ShopCard }\n      pageInfo { hasNextPage endCursor }\n      facets @include(if: $facets) { ...Facets }\n    }\n  }\n": typeof types.AllDocument,
};
const documents: Documents = {
    "\n  fragment EditableShop on Shop {\n    id version name area address openHours phone website avgPrice score\n  }\n": types.EditableShopFragmentDoc,
    "\n  mutation UpdateShop($id: ID!, $input: UpdateShopInput!, $expectedVersion: Int!) {\n    updateShop(id: $id, input: $input, expectedVersion: $expectedVersion) {\n      shop { ...EditableShop }\n      userErrors { code field message }\n    }\n  }\n": types.UpdateShopDocument,
    "query TypeName($id: ID!) { shopType(id: $id) { id name } }": types.TypeNameDocument,
    "\n  subscription Clusters($within: BoundsInput!, $text: String, $filter: ShopFilter) {\n    shopClusters(within: $within, text: $text, filter: $filter) {\n      count\n      center { latitude longitude }\n      shop { id name type { id } }\n    }\n  }\n": types.ClustersDocument,
    "\n  fragment ShopCard on Shop {\n    id\n    name\n    area\n    score\n    commentCount\n    avgPrice\n    featured\n    city\n    isOpen\n    location { latitude longitude }\n    type { id name }\n  }\n": types.ShopCardFragmentDoc,
    "\n  subscription Shop($id: ID!) {\n    shop(id: $id) {\n      ...ShopCard\n      ...EditableShop\n      updatedAt\n      tags\n      hours { day }\n      vouchers { id title subtitle rules price value }\n    }\n  }\n": types.ShopDocument,
    "\n  fragment Facets on ShopFacets {\n    types { count type { id name } }\n    cities { count value }\n    tags { count value }\n  }\n": types.FacetsFragmentDoc,
    "\n  subscription Matching(\n    $text: String!, $center: PointInput\n    $filter: ShopFilter, $orderBy: ShopOrder, $first: Int!, $after: String, $facets: Boolean!\n  ) {\n    shops: searchShops(\n      text: $text, near: $center\n      filter: $filter, orderBy: $orderBy, first: $first, after: $after\n    ) {\n      totalCount\n      isPartialMatch\n      nodes { ...ShopCard }\n      pageInfo { hasNextPage endCursor }\n      facets @include(if: $facets) { ...Facets }\n    }\n  }\n": types.MatchingDocument,
    "\n  subscription Nearby(\n    $center: PointInput!, $radiusMeters: Int!\n    $filter: ShopFilter, $orderBy: ShopOrder, $first: Int!, $after: String, $facets: Boolean!\n  ) {\n    shops: nearbyShops(\n      center: $center, radiusMeters: $radiusMeters\n      filter: $filter, orderBy: $orderBy, first: $first, after: $after\n    ) {\n      totalCount\n      nodes { ...ShopCard }\n      pageInfo { hasNextPage endCursor }\n      facets @include(if: $facets) { ...Facets }\n    }\n  }\n": types.NearbyDocument,
    "\n  subscription All(\n    $filter: ShopFilter, $orderBy: ShopOrder! = SCORE_DESC\n    $first: Int!, $after: String, $facets: Boolean!\n  ) {\n    shops(filter: $filter, orderBy: $orderBy, first: $first, after: $after) {\n      totalCount\n      nodes { ...ShopCard }\n      pageInfo { hasNextPage endCursor }\n      facets @include(if: $facets) { ...Facets }\n    }\n  }\n": types.AllDocument,
};

/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 *
 *
 * @example
 * ```ts
 * const query = graphql(`query GetUser($id: ID!) { user(id: $id) { name } }`);
 * ```
 *
 * The query argument is unknown!
 * Please regenerate the types.
 */
export function graphql(source: string): unknown;

/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  fragment EditableShop on Shop {\n    id version name area address openHours phone website avgPrice score\n  }\n"): (typeof documents)["\n  fragment EditableShop on Shop {\n    id version name area address openHours phone website avgPrice score\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  mutation UpdateShop($id: ID!, $input: UpdateShopInput!, $expectedVersion: Int!) {\n    updateShop(id: $id, input: $input, expectedVersion: $expectedVersion) {\n      shop { ...EditableShop }\n      userErrors { code field message }\n    }\n  }\n"): (typeof documents)["\n  mutation UpdateShop($id: ID!, $input: UpdateShopInput!, $expectedVersion: Int!) {\n    updateShop(id: $id, input: $input, expectedVersion: $expectedVersion) {\n      shop { ...EditableShop }\n      userErrors { code field message }\n    }\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "query TypeName($id: ID!) { shopType(id: $id) { id name } }"): (typeof documents)["query TypeName($id: ID!) { shopType(id: $id) { id name } }"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  subscription Clusters($within: BoundsInput!, $text: String, $filter: ShopFilter) {\n    shopClusters(within: $within, text: $text, filter: $filter) {\n      count\n      center { latitude longitude }\n      shop { id name type { id } }\n    }\n  }\n"): (typeof documents)["\n  subscription Clusters($within: BoundsInput!, $text: String, $filter: ShopFilter) {\n    shopClusters(within: $within, text: $text, filter: $filter) {\n      count\n      center { latitude longitude }\n      shop { id name type { id } }\n    }\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  fragment ShopCard on Shop {\n    id\n    name\n    area\n    score\n    commentCount\n    avgPrice\n    featured\n    city\n    isOpen\n    location { latitude longitude }\n    type { id name }\n  }\n"): (typeof documents)["\n  fragment ShopCard on Shop {\n    id\n    name\n    area\n    score\n    commentCount\n    avgPrice\n    featured\n    city\n    isOpen\n    location { latitude longitude }\n    type { id name }\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  subscription Shop($id: ID!) {\n    shop(id: $id) {\n      ...ShopCard\n      ...EditableShop\n      updatedAt\n      tags\n      hours { day }\n      vouchers { id title subtitle rules price value }\n    }\n  }\n"): (typeof documents)["\n  subscription Shop($id: ID!) {\n    shop(id: $id) {\n      ...ShopCard\n      ...EditableShop\n      updatedAt\n      tags\n      hours { day }\n      vouchers { id title subtitle rules price value }\n    }\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  fragment Facets on ShopFacets {\n    types { count type { id name } }\n    cities { count value }\n    tags { count value }\n  }\n"): (typeof documents)["\n  fragment Facets on ShopFacets {\n    types { count type { id name } }\n    cities { count value }\n    tags { count value }\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  subscription Matching(\n    $text: String!, $center: PointInput\n    $filter: ShopFilter, $orderBy: ShopOrder, $first: Int!, $after: String, $facets: Boolean!\n  ) {\n    shops: searchShops(\n      text: $text, near: $center\n      filter: $filter, orderBy: $orderBy, first: $first, after: $after\n    ) {\n      totalCount\n      isPartialMatch\n      nodes { ...ShopCard }\n      pageInfo { hasNextPage endCursor }\n      facets @include(if: $facets) { ...Facets }\n    }\n  }\n"): (typeof documents)["\n  subscription Matching(\n    $text: String!, $center: PointInput\n    $filter: ShopFilter, $orderBy: ShopOrder, $first: Int!, $after: String, $facets: Boolean!\n  ) {\n    shops: searchShops(\n      text: $text, near: $center\n      filter: $filter, orderBy: $orderBy, first: $first, after: $after\n    ) {\n      totalCount\n      isPartialMatch\n      nodes { ...ShopCard }\n      pageInfo { hasNextPage endCursor }\n      facets @include(if: $facets) { ...Facets }\n    }\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  subscription Nearby(\n    $center: PointInput!, $radiusMeters: Int!\n    $filter: ShopFilter, $orderBy: ShopOrder, $first: Int!, $after: String, $facets: Boolean!\n  ) {\n    shops: nearbyShops(\n      center: $center, radiusMeters: $radiusMeters\n      filter: $filter, orderBy: $orderBy, first: $first, after: $after\n    ) {\n      totalCount\n      nodes { ...ShopCard }\n      pageInfo { hasNextPage endCursor }\n      facets @include(if: $facets) { ...Facets }\n    }\n  }\n"): (typeof documents)["\n  subscription Nearby(\n    $center: PointInput!, $radiusMeters: Int!\n    $filter: ShopFilter, $orderBy: ShopOrder, $first: Int!, $after: String, $facets: Boolean!\n  ) {\n    shops: nearbyShops(\n      center: $center, radiusMeters: $radiusMeters\n      filter: $filter, orderBy: $orderBy, first: $first, after: $after\n    ) {\n      totalCount\n      nodes { ...ShopCard }\n      pageInfo { hasNextPage endCursor }\n      facets @include(if: $facets) { ...Facets }\n    }\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  subscription All(\n    $filter: ShopFilter, $orderBy: ShopOrder! = SCORE_DESC\n    $first: Int!, $after: String, $facets: Boolean!\n  ) {\n    shops(filter: $filter, orderBy: $orderBy, first: $first, after: $after) {\n      totalCount\n      nodes { ...ShopCard }\n      pageInfo { hasNextPage endCursor }\n      facets @include(if: $facets) { ...Facets }\n    }\n  }\n"): (typeof documents)["\n  subscription All(\n    $filter: ShopFilter, $orderBy: ShopOrder! = SCORE_DESC\n    $first: Int!, $after: String, $facets: Boolean!\n  ) {\n    shops(filter: $filter, orderBy: $orderBy, first: $first, after: $after) {\n      totalCount\n      nodes { ...ShopCard }\n      pageInfo { hasNextPage endCursor }\n      facets @include(if: $facets) { ...Facets }\n    }\n  }\n"];

export function graphql(source: string) {
  return (documents as any)[source] ?? {};
}

export type DocumentType<TDocumentNode extends DocumentNode<any, any>> = TDocumentNode extends DocumentNode<  infer TType,  any>  ? TType  : never;