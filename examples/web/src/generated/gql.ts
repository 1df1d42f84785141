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
    "\n  query Categories {\n    shopTypes {\n      id\n      name\n    }\n  }\n": typeof types.CategoriesDocument,
    "\n  fragment EditableShop on Shop {\n    id\n    version\n    updatedAt\n    name\n    area\n    address\n    openHours\n    avgPrice\n    score\n  }\n": typeof types.EditableShopFragmentDoc,
    "\n  mutation UpdateShop($id: ID!, $input: UpdateShopInput!, $expectedVersion: Int) {\n    updateShop(id: $id, input: $input, expectedVersion: $expectedVersion) {\n      shop {\n        ...EditableShop\n      }\n      userErrors {\n        code\n        field\n        message\n      }\n    }\n  }\n": typeof types.UpdateShopDocument,
    "\n  fragment ShopCard on Shop {\n    id\n    name\n    area\n    score\n    commentCount\n    avgPrice\n    featured\n    type {\n      id\n      name\n    }\n  }\n": typeof types.ShopCardFragmentDoc,
    "\n  query Shop($id: ID!) {\n    shop(id: $id) {\n      ...ShopCard\n      ...EditableShop\n      location {\n        latitude\n        longitude\n      }\n      vouchers {\n        id\n        title\n        subtitle\n        rules\n        price\n        value\n      }\n    }\n  }\n": typeof types.ShopDocument,
    "\n  query Shops($filter: ShopFilter, $orderBy: ShopOrder! = SCORE_DESC, $after: String) {\n    shops(filter: $filter, orderBy: $orderBy, first: 24, after: $after) {\n      totalCount\n      edges {\n        cursor\n        node {\n          ...ShopCard\n        }\n      }\n      pageInfo {\n        hasNextPage\n        endCursor\n      }\n    }\n  }\n": typeof types.ShopsDocument,
    "\n  query Nearby(\n    $center: PointInput!\n    $radiusMeters: Int!\n    $filter: ShopFilter\n    $orderBy: ShopOrder\n    $after: String\n  ) {\n    shops: nearbyShops(\n      center: $center\n      radiusMeters: $radiusMeters\n      filter: $filter\n      orderBy: $orderBy\n      first: 24\n      after: $after\n    ) {\n      totalCount\n      edges {\n        cursor\n        distanceMeters\n        node {\n          ...ShopCard\n        }\n      }\n      pageInfo {\n        hasNextPage\n        endCursor\n      }\n    }\n  }\n": typeof types.NearbyDocument,
};
const documents: Documents = {
    "\n  query Categories {\n    shopTypes {\n      id\n      name\n    }\n  }\n": types.CategoriesDocument,
    "\n  fragment EditableShop on Shop {\n    id\n    version\n    updatedAt\n    name\n    area\n    address\n    openHours\n    avgPrice\n    score\n  }\n": types.EditableShopFragmentDoc,
    "\n  mutation UpdateShop($id: ID!, $input: UpdateShopInput!, $expectedVersion: Int) {\n    updateShop(id: $id, input: $input, expectedVersion: $expectedVersion) {\n      shop {\n        ...EditableShop\n      }\n      userErrors {\n        code\n        field\n        message\n      }\n    }\n  }\n": types.UpdateShopDocument,
    "\n  fragment ShopCard on Shop {\n    id\n    name\n    area\n    score\n    commentCount\n    avgPrice\n    featured\n    type {\n      id\n      name\n    }\n  }\n": types.ShopCardFragmentDoc,
    "\n  query Shop($id: ID!) {\n    shop(id: $id) {\n      ...ShopCard\n      ...EditableShop\n      location {\n        latitude\n        longitude\n      }\n      vouchers {\n        id\n        title\n        subtitle\n        rules\n        price\n        value\n      }\n    }\n  }\n": types.ShopDocument,
    "\n  query Shops($filter: ShopFilter, $orderBy: ShopOrder! = SCORE_DESC, $after: String) {\n    shops(filter: $filter, orderBy: $orderBy, first: 24, after: $after) {\n      totalCount\n      edges {\n        cursor\n        node {\n          ...ShopCard\n        }\n      }\n      pageInfo {\n        hasNextPage\n        endCursor\n      }\n    }\n  }\n": types.ShopsDocument,
    "\n  query Nearby(\n    $center: PointInput!\n    $radiusMeters: Int!\n    $filter: ShopFilter\n    $orderBy: ShopOrder\n    $after: String\n  ) {\n    shops: nearbyShops(\n      center: $center\n      radiusMeters: $radiusMeters\n      filter: $filter\n      orderBy: $orderBy\n      first: 24\n      after: $after\n    ) {\n      totalCount\n      edges {\n        cursor\n        distanceMeters\n        node {\n          ...ShopCard\n        }\n      }\n      pageInfo {\n        hasNextPage\n        endCursor\n      }\n    }\n  }\n": types.NearbyDocument,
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
export function graphql(source: "\n  query Categories {\n    shopTypes {\n      id\n      name\n    }\n  }\n"): (typeof documents)["\n  query Categories {\n    shopTypes {\n      id\n      name\n    }\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  fragment EditableShop on Shop {\n    id\n    version\n    updatedAt\n    name\n    area\n    address\n    openHours\n    avgPrice\n    score\n  }\n"): (typeof documents)["\n  fragment EditableShop on Shop {\n    id\n    version\n    updatedAt\n    name\n    area\n    address\n    openHours\n    avgPrice\n    score\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  mutation UpdateShop($id: ID!, $input: UpdateShopInput!, $expectedVersion: Int) {\n    updateShop(id: $id, input: $input, expectedVersion: $expectedVersion) {\n      shop {\n        ...EditableShop\n      }\n      userErrors {\n        code\n        field\n        message\n      }\n    }\n  }\n"): (typeof documents)["\n  mutation UpdateShop($id: ID!, $input: UpdateShopInput!, $expectedVersion: Int) {\n    updateShop(id: $id, input: $input, expectedVersion: $expectedVersion) {\n      shop {\n        ...EditableShop\n      }\n      userErrors {\n        code\n        field\n        message\n      }\n    }\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  fragment ShopCard on Shop {\n    id\n    name\n    area\n    score\n    commentCount\n    avgPrice\n    featured\n    type {\n      id\n      name\n    }\n  }\n"): (typeof documents)["\n  fragment ShopCard on Shop {\n    id\n    name\n    area\n    score\n    commentCount\n    avgPrice\n    featured\n    type {\n      id\n      name\n    }\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query Shop($id: ID!) {\n    shop(id: $id) {\n      ...ShopCard\n      ...EditableShop\n      location {\n        latitude\n        longitude\n      }\n      vouchers {\n        id\n        title\n        subtitle\n        rules\n        price\n        value\n      }\n    }\n  }\n"): (typeof documents)["\n  query Shop($id: ID!) {\n    shop(id: $id) {\n      ...ShopCard\n      ...EditableShop\n      location {\n        latitude\n        longitude\n      }\n      vouchers {\n        id\n        title\n        subtitle\n        rules\n        price\n        value\n      }\n    }\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query Shops($filter: ShopFilter, $orderBy: ShopOrder! = SCORE_DESC, $after: String) {\n    shops(filter: $filter, orderBy: $orderBy, first: 24, after: $after) {\n      totalCount\n      edges {\n        cursor\n        node {\n          ...ShopCard\n        }\n      }\n      pageInfo {\n        hasNextPage\n        endCursor\n      }\n    }\n  }\n"): (typeof documents)["\n  query Shops($filter: ShopFilter, $orderBy: ShopOrder! = SCORE_DESC, $after: String) {\n    shops(filter: $filter, orderBy: $orderBy, first: 24, after: $after) {\n      totalCount\n      edges {\n        cursor\n        node {\n          ...ShopCard\n        }\n      }\n      pageInfo {\n        hasNextPage\n        endCursor\n      }\n    }\n  }\n"];
/**
 * The graphql function is used to parse GraphQL queries into a document that can be used by GraphQL clients.
 */
export function graphql(source: "\n  query Nearby(\n    $center: PointInput!\n    $radiusMeters: Int!\n    $filter: ShopFilter\n    $orderBy: ShopOrder\n    $after: String\n  ) {\n    shops: nearbyShops(\n      center: $center\n      radiusMeters: $radiusMeters\n      filter: $filter\n      orderBy: $orderBy\n      first: 24\n      after: $after\n    ) {\n      totalCount\n      edges {\n        cursor\n        distanceMeters\n        node {\n          ...ShopCard\n        }\n      }\n      pageInfo {\n        hasNextPage\n        endCursor\n      }\n    }\n  }\n"): (typeof documents)["\n  query Nearby(\n    $center: PointInput!\n    $radiusMeters: Int!\n    $filter: ShopFilter\n    $orderBy: ShopOrder\n    $after: String\n  ) {\n    shops: nearbyShops(\n      center: $center\n      radiusMeters: $radiusMeters\n      filter: $filter\n      orderBy: $orderBy\n      first: 24\n      after: $after\n    ) {\n      totalCount\n      edges {\n        cursor\n        distanceMeters\n        node {\n          ...ShopCard\n        }\n      }\n      pageInfo {\n        hasNextPage\n        endCursor\n      }\n    }\n  }\n"];

export function graphql(source: string) {
  return (documents as any)[source] ?? {};
}

export type DocumentType<TDocumentNode extends DocumentNode<any, any>> = TDocumentNode extends DocumentNode<  infer TType,  any>  ? TType  : never;