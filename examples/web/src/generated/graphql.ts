/* eslint-disable */
import type { TypedDocumentNode as DocumentNode } from '@graphql-typed-document-node/core';
export type Maybe<T> = T | null;
export type InputMaybe<T> = T | null | undefined;
export type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
export type MakeOptional<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]?: Maybe<T[SubKey]> };
export type MakeMaybe<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]: Maybe<T[SubKey]> };
export type MakeEmpty<T extends { [key: string]: unknown }, K extends keyof T> = { [_ in K]?: never };
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
/** All built-in and custom scalars, mapped to their actual values */
export type Scalars = {
  ID: { input: string; output: string; }
  String: { input: string; output: string; }
  Boolean: { input: boolean; output: boolean; }
  Int: { input: number; output: number; }
  Float: { input: number; output: number; }
  /**
   * An instant in ISO 8601. Responses give it in UTC and with milliseconds, such as
   * `2026-03-01T09:30:00.000Z`. Requests may give any offset, as in `2026-03-01T10:30+01:00`.
   */
  DateTime: { input: string; output: string; }
  /**
   * An amount of money, from 0 to 9999999999.99. Responses give a string with two decimal places, such
   * as `"80.00"`. Requests may give a string or a number.
   */
  Decimal: { input: string | number; output: string; }
};

/** A fact about a shop that has no field of its own. */
export type AttributeInput = {
  /** Up to 100 characters, not blank. */
  key: Scalars['String']['input'];
  /** Up to 1000 characters. */
  value: Scalars['String']['input'];
};

/**
 * A rectangle on a map, its edges included. Longitudes past 180 are wrapped, and latitudes past 90 are
 * clamped, so a map's bounds can be passed as they are.
 */
export type BoundsInput = {
  /** The upper right corner. With a longitude below the other's, the box spans the 180th meridian. */
  northEast: PointInput;
  /** The lower left corner. */
  southWest: PointInput;
};

/** What the cache does when a key is missing or its time is up. */
export type CacheStrategy =
  /** As `MUTEX`, but an aged value is still served while one instance rebuilds it. */
  | 'LOGICAL'
  /** One instance loads it, and the others wait for the result. */
  | 'MUTEX'
  /** Any instance that misses it loads it. */
  | 'PASS_THROUGH'
  /** As `MUTEX`, but it never ages: only a write replaces it. */
  | 'PINNED';

/** A new shop. Only the name is needed. */
export type CreateShopInput = {
  /** The street address, in up to 512 characters. */
  address?: InputMaybe<Scalars['String']['input']>;
  /** The district or neighbourhood, in up to 255 characters. */
  area?: InputMaybe<Scalars['String']['input']>;
  /** Up to 100, each with a key of its own. None by default. */
  attributes?: InputMaybe<Array<AttributeInput>>;
  /** What a customer usually spends. */
  avgPrice?: InputMaybe<Scalars['Decimal']['input']>;
  /** Up to 255 characters, not blank. */
  city?: InputMaybe<Scalars['String']['input']>;
  /** The number of reviews, 0 by default. */
  commentCount?: InputMaybe<Scalars['Int']['input']>;
  /** Up to 255 characters, not blank, and no other shop's. */
  externalId?: InputMaybe<Scalars['String']['input']>;
  /** Whether it is promoted, false by default. */
  featured?: InputMaybe<Scalars['Boolean']['input']>;
  /** Up to 50 addresses of pictures, each of up to 2048 characters. None by default. */
  images?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Where the shop is. */
  location?: InputMaybe<PointInput>;
  /** Up to 255 characters, not blank. */
  name: Scalars['String']['input'];
  /** When it is open, in up to 512 characters. */
  openHours?: InputMaybe<Scalars['String']['input']>;
  /** Up to 64 characters, not blank. */
  phone?: InputMaybe<Scalars['String']['input']>;
  /** From 0 to 5 in steps of 0.1. */
  score?: InputMaybe<Scalars['Float']['input']>;
  /** The number of sales, 0 by default. */
  sold?: InputMaybe<Scalars['Int']['input']>;
  /** Up to 50, each of up to 100 characters and not blank. Repeats are dropped. None by default. */
  tags?: InputMaybe<Array<Scalars['String']['input']>>;
  /** An IANA name, such as `Europe/Madrid`. By default the zone follows the location. */
  timeZone?: InputMaybe<Scalars['String']['input']>;
  /** The id of an existing type. */
  typeId?: InputMaybe<Scalars['ID']['input']>;
  /** An `http://` or `https://` address of up to 2048 characters. */
  website?: InputMaybe<Scalars['String']['input']>;
};

/** A new shop type. */
export type CreateShopTypeInput = {
  /** The address of an icon, in up to 2048 characters. */
  icon?: InputMaybe<Scalars['String']['input']>;
  /** Up to 255 characters, not blank, and no other type's. */
  name: Scalars['String']['input'];
  /** Its place in `shopTypes`, 0 by default. */
  sort?: InputMaybe<Scalars['Int']['input']>;
};

/** A new voucher. */
export type CreateVoucherInput = {
  /** Whether it is on sale, true by default. */
  active?: InputMaybe<Scalars['Boolean']['input']>;
  /** Up to 255 characters, not blank. With one, a repeat reports `TAKEN` and adds no second voucher. */
  externalId?: InputMaybe<Scalars['String']['input']>;
  /** What it costs to buy. */
  price: Scalars['Decimal']['input'];
  /** The conditions of its use, in up to 2048 characters. */
  rules?: InputMaybe<Scalars['String']['input']>;
  /** The id of the shop that accepts it. */
  shopId: Scalars['ID']['input'];
  /** Up to 255 characters. */
  subtitle?: InputMaybe<Scalars['String']['input']>;
  /** Up to 255 characters, not blank. */
  title: Scalars['String']['input'];
  /** How much it pays for at the shop. */
  value: Scalars['Decimal']['input'];
};

/** A place on Earth. */
export type PointInput = {
  /** Degrees north of the equator, from -90 to 90. */
  latitude: Scalars['Float']['input'];
  /** Degrees east of Greenwich, from -180 to 180. */
  longitude: Scalars['Float']['input'];
};

/** Conditions that a shop must all meet. One that is left out, or null, does not apply. */
export type ShopFilter = {
  /** Its area is exactly this. */
  area?: InputMaybe<Scalars['String']['input']>;
  /** Its city is exactly this. */
  city?: InputMaybe<Scalars['String']['input']>;
  /** It is featured (true), or is not (false). */
  featured?: InputMaybe<Scalars['Boolean']['input']>;
  /** It has a voucher on sale (true), or has none (false). */
  hasVouchers?: InputMaybe<Scalars['Boolean']['input']>;
  /** It has an average price, and the price is this or less. */
  maxAvgPrice?: InputMaybe<Scalars['Decimal']['input']>;
  /** It has an average price, and the price is this or more. */
  minAvgPrice?: InputMaybe<Scalars['Decimal']['input']>;
  /** It has a score, and the score is this or more. */
  minScore?: InputMaybe<Scalars['Float']['input']>;
  /** Its name contains this text. Letter case and accents are ignored, and nothing is a wildcard. */
  name?: InputMaybe<Scalars['String']['input']>;
  /** It is open at this instant. */
  openAt?: InputMaybe<Scalars['DateTime']['input']>;
  /** Its `isOpen` is this. A shop for which that is null matches neither value. */
  openNow?: InputMaybe<Scalars['Boolean']['input']>;
  /** One of its tags is exactly this. */
  tag?: InputMaybe<Scalars['String']['input']>;
  /** It has every one of these tags, which may be up to 50. An empty list does not apply. */
  tags?: InputMaybe<Array<Scalars['String']['input']>>;
  /** It has this type. */
  typeId?: InputMaybe<Scalars['ID']['input']>;
  /** It has one of these types, which may be up to 250. No shop matches an empty list. */
  typeIds?: InputMaybe<Array<Scalars['ID']['input']>>;
  /** It lies in this rectangle. */
  within?: InputMaybe<BoundsInput>;
};

/** How shops are sorted. Equal shops go by ascending id, and those that lack the value go at the end. */
export type ShopOrder =
  /** Highest `commentCount` first. */
  | 'COMMENTS_DESC'
  /** Lowest id first. */
  | 'ID'
  /** Latest `createdAt` first. */
  | 'NEWEST'
  /** Lowest `avgPrice` first. */
  | 'PRICE_ASC'
  /** Highest `score` first. */
  | 'SCORE_DESC'
  /** Highest `sold` first. */
  | 'SOLD_DESC';

/** Changes to a shop. Fields that are left out keep their values, and null empties an optional one. */
export type UpdateShopInput = {
  /** The street address, in up to 512 characters. */
  address?: InputMaybe<Scalars['String']['input']>;
  /** The district or neighbourhood, in up to 255 characters. */
  area?: InputMaybe<Scalars['String']['input']>;
  /** Replaces all the attributes: up to 100, each with a key of its own. Not null. */
  attributes?: InputMaybe<Array<AttributeInput>>;
  /** What a customer usually spends. */
  avgPrice?: InputMaybe<Scalars['Decimal']['input']>;
  /** Up to 255 characters, not blank. */
  city?: InputMaybe<Scalars['String']['input']>;
  /** The number of reviews: 0 or more, not null. */
  commentCount?: InputMaybe<Scalars['Int']['input']>;
  /** Up to 255 characters, not blank, and no other shop's. */
  externalId?: InputMaybe<Scalars['String']['input']>;
  /** Whether it is promoted. Not null. */
  featured?: InputMaybe<Scalars['Boolean']['input']>;
  /** Replaces all the pictures: up to 50 addresses, each of up to 2048 characters. Not null. */
  images?: InputMaybe<Array<Scalars['String']['input']>>;
  /** Where the shop is. */
  location?: InputMaybe<PointInput>;
  /** Up to 255 characters, not blank and not null. */
  name?: InputMaybe<Scalars['String']['input']>;
  /** When it is open, in up to 512 characters. */
  openHours?: InputMaybe<Scalars['String']['input']>;
  /** Up to 64 characters, not blank. */
  phone?: InputMaybe<Scalars['String']['input']>;
  /** From 0 to 5 in steps of 0.1. */
  score?: InputMaybe<Scalars['Float']['input']>;
  /** The number of sales: 0 or more, not null. */
  sold?: InputMaybe<Scalars['Int']['input']>;
  /** Replaces all the tags: up to 50, each of up to 100 characters and not blank. Not null. */
  tags?: InputMaybe<Array<Scalars['String']['input']>>;
  /** An IANA name, such as `Europe/Madrid`. Null makes the zone follow the location. */
  timeZone?: InputMaybe<Scalars['String']['input']>;
  /** The id of an existing type. */
  typeId?: InputMaybe<Scalars['ID']['input']>;
  /** An `http://` or `https://` address of up to 2048 characters. */
  website?: InputMaybe<Scalars['String']['input']>;
};

/** Changes to a shop type. Fields that are left out keep their values. */
export type UpdateShopTypeInput = {
  /** The address of an icon, in up to 2048 characters. Null removes it. */
  icon?: InputMaybe<Scalars['String']['input']>;
  /** Up to 255 characters, not blank, not null, and no other type's. */
  name?: InputMaybe<Scalars['String']['input']>;
  /** Its place in `shopTypes`. Not null. */
  sort?: InputMaybe<Scalars['Int']['input']>;
};

/** Changes to a voucher. Fields that are left out keep their values. */
export type UpdateVoucherInput = {
  /** Whether it is on sale. Not null. */
  active?: InputMaybe<Scalars['Boolean']['input']>;
  /** Up to 255 characters, not blank, and that of no other voucher of the shop. Null removes it. */
  externalId?: InputMaybe<Scalars['String']['input']>;
  /** What it costs to buy. Not null. */
  price?: InputMaybe<Scalars['Decimal']['input']>;
  /** The conditions of its use, in up to 2048 characters. Null removes them. */
  rules?: InputMaybe<Scalars['String']['input']>;
  /** Up to 255 characters. Null removes it. */
  subtitle?: InputMaybe<Scalars['String']['input']>;
  /** Up to 255 characters, not blank and not null. */
  title?: InputMaybe<Scalars['String']['input']>;
  /** How much it pays for at the shop. Not null. */
  value?: InputMaybe<Scalars['Decimal']['input']>;
};

/** The kinds of `UserError`. */
export type UserErrorCode =
  /** A value is not one that the field can hold. */
  | 'INVALID'
  /** Something still refers to what would be removed. */
  | 'IN_USE'
  /** Nothing has the id that was given. */
  | 'NOT_FOUND'
  /** A value must be unique, and something else has it. */
  | 'TAKEN'
  /** The shop or voucher has changed since `expectedVersion`. */
  | 'VERSION_CONFLICT';

/** A day of the week. */
export type Weekday =
  /** Friday. */
  | 'FRIDAY'
  /** Monday. */
  | 'MONDAY'
  /** Saturday. */
  | 'SATURDAY'
  /** Sunday. */
  | 'SUNDAY'
  /** Thursday. */
  | 'THURSDAY'
  /** Tuesday. */
  | 'TUESDAY'
  /** Wednesday. */
  | 'WEDNESDAY';

export type EditableShopFragment = { __typename?: 'Shop', id: string, version: number, name: string, area?: string | null, address?: string | null, openHours?: string | null, phone?: string | null, website?: string | null, avgPrice?: string | null, score?: number | null };

export type UpdateShopMutationVariables = Exact<{
  id: Scalars['ID']['input'];
  input: UpdateShopInput;
  expectedVersion: Scalars['Int']['input'];
}>;


export type UpdateShopMutation = { __typename?: 'Mutation', updateShop: { __typename?: 'ShopPayload', shop?: { __typename?: 'Shop', id: string, version: number, name: string, area?: string | null, address?: string | null, openHours?: string | null, phone?: string | null, website?: string | null, avgPrice?: string | null, score?: number | null } | null, userErrors: Array<{ __typename?: 'UserError', code: UserErrorCode, field?: Array<string> | null, message: string }> } };

export type TypeNameQueryVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type TypeNameQuery = { __typename?: 'Query', shopType?: { __typename?: 'ShopType', id: string, name: string } | null };

export type ClustersSubscriptionVariables = Exact<{
  within: BoundsInput;
  text?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<ShopFilter>;
}>;


export type ClustersSubscription = { __typename?: 'Subscription', shopClusters?: Array<{ __typename?: 'ShopCluster', count: number, center: { __typename?: 'Point', latitude: number, longitude: number }, shop?: { __typename?: 'Shop', id: string, name: string, type?: { __typename?: 'ShopType', id: string } | null } | null }> | null };

export type ShopCardFragment = { __typename?: 'Shop', id: string, name: string, area?: string | null, score?: number | null, commentCount: number, avgPrice?: string | null, featured: boolean, city?: string | null, isOpen?: boolean | null, location?: { __typename?: 'Point', latitude: number, longitude: number } | null, type?: { __typename?: 'ShopType', id: string, name: string } | null };

export type ShopSubscriptionVariables = Exact<{
  id: Scalars['ID']['input'];
}>;


export type ShopSubscription = { __typename?: 'Subscription', shop?: { __typename?: 'Shop', updatedAt: string, tags: Array<string>, id: string, name: string, area?: string | null, score?: number | null, commentCount: number, avgPrice?: string | null, featured: boolean, city?: string | null, isOpen?: boolean | null, version: number, address?: string | null, openHours?: string | null, phone?: string | null, website?: string | null, hours?: Array<{ __typename?: 'OpeningPeriod', day: Weekday }> | null, vouchers?: Array<{ __typename?: 'Voucher', id: string, title: string, subtitle?: string | null, rules?: string | null, price: string, value: string }> | null, location?: { __typename?: 'Point', latitude: number, longitude: number } | null, type?: { __typename?: 'ShopType', id: string, name: string } | null } | null };

export type FacetsFragment = { __typename?: 'ShopFacets', types: Array<{ __typename?: 'TypeCount', count: number, type: { __typename?: 'ShopType', id: string, name: string } }>, cities: Array<{ __typename?: 'ValueCount', count: number, value: string }>, tags: Array<{ __typename?: 'ValueCount', count: number, value: string }> };

export type MatchingSubscriptionVariables = Exact<{
  text: Scalars['String']['input'];
  center?: InputMaybe<PointInput>;
  filter?: InputMaybe<ShopFilter>;
  orderBy?: InputMaybe<ShopOrder>;
  first: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  facets: Scalars['Boolean']['input'];
}>;


export type MatchingSubscription = { __typename?: 'Subscription', shops?: { __typename?: 'ShopConnection', totalCount: number, isPartialMatch: boolean, nodes: Array<{ __typename?: 'Shop', id: string, name: string, area?: string | null, score?: number | null, commentCount: number, avgPrice?: string | null, featured: boolean, city?: string | null, isOpen?: boolean | null, location?: { __typename?: 'Point', latitude: number, longitude: number } | null, type?: { __typename?: 'ShopType', id: string, name: string } | null }>, pageInfo: { __typename?: 'PageInfo', hasNextPage: boolean, endCursor?: string | null }, facets?: { __typename?: 'ShopFacets', types: Array<{ __typename?: 'TypeCount', count: number, type: { __typename?: 'ShopType', id: string, name: string } }>, cities: Array<{ __typename?: 'ValueCount', count: number, value: string }>, tags: Array<{ __typename?: 'ValueCount', count: number, value: string }> } } | null };

export type NearbySubscriptionVariables = Exact<{
  center: PointInput;
  radiusMeters: Scalars['Int']['input'];
  filter?: InputMaybe<ShopFilter>;
  orderBy?: InputMaybe<ShopOrder>;
  first: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  facets: Scalars['Boolean']['input'];
}>;


export type NearbySubscription = { __typename?: 'Subscription', shops?: { __typename?: 'NearbyShopConnection', totalCount: number, nodes: Array<{ __typename?: 'Shop', id: string, name: string, area?: string | null, score?: number | null, commentCount: number, avgPrice?: string | null, featured: boolean, city?: string | null, isOpen?: boolean | null, location?: { __typename?: 'Point', latitude: number, longitude: number } | null, type?: { __typename?: 'ShopType', id: string, name: string } | null }>, pageInfo: { __typename?: 'PageInfo', hasNextPage: boolean, endCursor?: string | null }, facets?: { __typename?: 'ShopFacets', types: Array<{ __typename?: 'TypeCount', count: number, type: { __typename?: 'ShopType', id: string, name: string } }>, cities: Array<{ __typename?: 'ValueCount', count: number, value: string }>, tags: Array<{ __typename?: 'ValueCount', count: number, value: string }> } } | null };

export type AllSubscriptionVariables = Exact<{
  filter?: InputMaybe<ShopFilter>;
  orderBy?: ShopOrder;
  first: Scalars['Int']['input'];
  after?: InputMaybe<Scalars['String']['input']>;
  facets: Scalars['Boolean']['input'];
}>;


export type AllSubscription = { __typename?: 'Subscription', shops?: { __typename?: 'ShopConnection', totalCount: number, nodes: Array<{ __typename?: 'Shop', id: string, name: string, area?: string | null, score?: number | null, commentCount: number, avgPrice?: string | null, featured: boolean, city?: string | null, isOpen?: boolean | null, location?: { __typename?: 'Point', latitude: number, longitude: number } | null, type?: { __typename?: 'ShopType', id: string, name: string } | null }>, pageInfo: { __typename?: 'PageInfo', hasNextPage: boolean, endCursor?: string | null }, facets?: { __typename?: 'ShopFacets', types: Array<{ __typename?: 'TypeCount', count: number, type: { __typename?: 'ShopType', id: string, name: string } }>, cities: Array<{ __typename?: 'ValueCount', count: number, value: string }>, tags: Array<{ __typename?: 'ValueCount', count: number, value: string }> } } | null };

export const EditableShopFragmentDoc = {"kind":"Document","definitions":[{"kind":"FragmentDefinition","name":{"kind":"Name","value":"EditableShop"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Shop"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"version"}},{"kind":"Field","name":{"kind":"Name","value":"name"}},{"kind":"Field","name":{"kind":"Name","value":"area"}},{"kind":"Field","name":{"kind":"Name","value":"address"}},{"kind":"Field","name":{"kind":"Name","value":"openHours"}},{"kind":"Field","name":{"kind":"Name","value":"phone"}},{"kind":"Field","name":{"kind":"Name","value":"website"}},{"kind":"Field","name":{"kind":"Name","value":"avgPrice"}},{"kind":"Field","name":{"kind":"Name","value":"score"}}]}}]} as unknown as DocumentNode<EditableShopFragment, unknown>;
export const ShopCardFragmentDoc = {"kind":"Document","definitions":[{"kind":"FragmentDefinition","name":{"kind":"Name","value":"ShopCard"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Shop"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}},{"kind":"Field","name":{"kind":"Name","value":"area"}},{"kind":"Field","name":{"kind":"Name","value":"score"}},{"kind":"Field","name":{"kind":"Name","value":"commentCount"}},{"kind":"Field","name":{"kind":"Name","value":"avgPrice"}},{"kind":"Field","name":{"kind":"Name","value":"featured"}},{"kind":"Field","name":{"kind":"Name","value":"city"}},{"kind":"Field","name":{"kind":"Name","value":"isOpen"}},{"kind":"Field","name":{"kind":"Name","value":"location"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"latitude"}},{"kind":"Field","name":{"kind":"Name","value":"longitude"}}]}},{"kind":"Field","name":{"kind":"Name","value":"type"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}}]}}]}}]} as unknown as DocumentNode<ShopCardFragment, unknown>;
export const FacetsFragmentDoc = {"kind":"Document","definitions":[{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Facets"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"ShopFacets"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"types"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"count"}},{"kind":"Field","name":{"kind":"Name","value":"type"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}}]}}]}},{"kind":"Field","name":{"kind":"Name","value":"cities"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"count"}},{"kind":"Field","name":{"kind":"Name","value":"value"}}]}},{"kind":"Field","name":{"kind":"Name","value":"tags"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"count"}},{"kind":"Field","name":{"kind":"Name","value":"value"}}]}}]}}]} as unknown as DocumentNode<FacetsFragment, unknown>;
export const UpdateShopDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"mutation","name":{"kind":"Name","value":"UpdateShop"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"id"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"ID"}}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"input"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"UpdateShopInput"}}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"expectedVersion"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"Int"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"updateShop"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"id"},"value":{"kind":"Variable","name":{"kind":"Name","value":"id"}}},{"kind":"Argument","name":{"kind":"Name","value":"input"},"value":{"kind":"Variable","name":{"kind":"Name","value":"input"}}},{"kind":"Argument","name":{"kind":"Name","value":"expectedVersion"},"value":{"kind":"Variable","name":{"kind":"Name","value":"expectedVersion"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"shop"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"EditableShop"}}]}},{"kind":"Field","name":{"kind":"Name","value":"userErrors"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"code"}},{"kind":"Field","name":{"kind":"Name","value":"field"}},{"kind":"Field","name":{"kind":"Name","value":"message"}}]}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"EditableShop"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Shop"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"version"}},{"kind":"Field","name":{"kind":"Name","value":"name"}},{"kind":"Field","name":{"kind":"Name","value":"area"}},{"kind":"Field","name":{"kind":"Name","value":"address"}},{"kind":"Field","name":{"kind":"Name","value":"openHours"}},{"kind":"Field","name":{"kind":"Name","value":"phone"}},{"kind":"Field","name":{"kind":"Name","value":"website"}},{"kind":"Field","name":{"kind":"Name","value":"avgPrice"}},{"kind":"Field","name":{"kind":"Name","value":"score"}}]}}]} as unknown as DocumentNode<UpdateShopMutation, UpdateShopMutationVariables>;
export const TypeNameDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"query","name":{"kind":"Name","value":"TypeName"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"id"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"ID"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"shopType"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"id"},"value":{"kind":"Variable","name":{"kind":"Name","value":"id"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}}]}}]}}]} as unknown as DocumentNode<TypeNameQuery, TypeNameQueryVariables>;
export const ClustersDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"subscription","name":{"kind":"Name","value":"Clusters"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"within"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"BoundsInput"}}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"text"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"String"}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"filter"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"ShopFilter"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"shopClusters"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"within"},"value":{"kind":"Variable","name":{"kind":"Name","value":"within"}}},{"kind":"Argument","name":{"kind":"Name","value":"text"},"value":{"kind":"Variable","name":{"kind":"Name","value":"text"}}},{"kind":"Argument","name":{"kind":"Name","value":"filter"},"value":{"kind":"Variable","name":{"kind":"Name","value":"filter"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"count"}},{"kind":"Field","name":{"kind":"Name","value":"center"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"latitude"}},{"kind":"Field","name":{"kind":"Name","value":"longitude"}}]}},{"kind":"Field","name":{"kind":"Name","value":"shop"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}},{"kind":"Field","name":{"kind":"Name","value":"type"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}}]}}]}}]}}]}}]} as unknown as DocumentNode<ClustersSubscription, ClustersSubscriptionVariables>;
export const ShopDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"subscription","name":{"kind":"Name","value":"Shop"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"id"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"ID"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"shop"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"id"},"value":{"kind":"Variable","name":{"kind":"Name","value":"id"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"ShopCard"}},{"kind":"FragmentSpread","name":{"kind":"Name","value":"EditableShop"}},{"kind":"Field","name":{"kind":"Name","value":"updatedAt"}},{"kind":"Field","name":{"kind":"Name","value":"tags"}},{"kind":"Field","name":{"kind":"Name","value":"hours"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"day"}}]}},{"kind":"Field","name":{"kind":"Name","value":"vouchers"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"title"}},{"kind":"Field","name":{"kind":"Name","value":"subtitle"}},{"kind":"Field","name":{"kind":"Name","value":"rules"}},{"kind":"Field","name":{"kind":"Name","value":"price"}},{"kind":"Field","name":{"kind":"Name","value":"value"}}]}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"ShopCard"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Shop"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}},{"kind":"Field","name":{"kind":"Name","value":"area"}},{"kind":"Field","name":{"kind":"Name","value":"score"}},{"kind":"Field","name":{"kind":"Name","value":"commentCount"}},{"kind":"Field","name":{"kind":"Name","value":"avgPrice"}},{"kind":"Field","name":{"kind":"Name","value":"featured"}},{"kind":"Field","name":{"kind":"Name","value":"city"}},{"kind":"Field","name":{"kind":"Name","value":"isOpen"}},{"kind":"Field","name":{"kind":"Name","value":"location"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"latitude"}},{"kind":"Field","name":{"kind":"Name","value":"longitude"}}]}},{"kind":"Field","name":{"kind":"Name","value":"type"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"EditableShop"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Shop"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"version"}},{"kind":"Field","name":{"kind":"Name","value":"name"}},{"kind":"Field","name":{"kind":"Name","value":"area"}},{"kind":"Field","name":{"kind":"Name","value":"address"}},{"kind":"Field","name":{"kind":"Name","value":"openHours"}},{"kind":"Field","name":{"kind":"Name","value":"phone"}},{"kind":"Field","name":{"kind":"Name","value":"website"}},{"kind":"Field","name":{"kind":"Name","value":"avgPrice"}},{"kind":"Field","name":{"kind":"Name","value":"score"}}]}}]} as unknown as DocumentNode<ShopSubscription, ShopSubscriptionVariables>;
export const MatchingDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"subscription","name":{"kind":"Name","value":"Matching"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"text"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"String"}}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"center"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"PointInput"}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"filter"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"ShopFilter"}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"orderBy"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"ShopOrder"}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"first"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"Int"}}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"after"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"String"}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"facets"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"Boolean"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","alias":{"kind":"Name","value":"shops"},"name":{"kind":"Name","value":"searchShops"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"text"},"value":{"kind":"Variable","name":{"kind":"Name","value":"text"}}},{"kind":"Argument","name":{"kind":"Name","value":"near"},"value":{"kind":"Variable","name":{"kind":"Name","value":"center"}}},{"kind":"Argument","name":{"kind":"Name","value":"filter"},"value":{"kind":"Variable","name":{"kind":"Name","value":"filter"}}},{"kind":"Argument","name":{"kind":"Name","value":"orderBy"},"value":{"kind":"Variable","name":{"kind":"Name","value":"orderBy"}}},{"kind":"Argument","name":{"kind":"Name","value":"first"},"value":{"kind":"Variable","name":{"kind":"Name","value":"first"}}},{"kind":"Argument","name":{"kind":"Name","value":"after"},"value":{"kind":"Variable","name":{"kind":"Name","value":"after"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"totalCount"}},{"kind":"Field","name":{"kind":"Name","value":"isPartialMatch"}},{"kind":"Field","name":{"kind":"Name","value":"nodes"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"ShopCard"}}]}},{"kind":"Field","name":{"kind":"Name","value":"pageInfo"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"hasNextPage"}},{"kind":"Field","name":{"kind":"Name","value":"endCursor"}}]}},{"kind":"Field","name":{"kind":"Name","value":"facets"},"directives":[{"kind":"Directive","name":{"kind":"Name","value":"include"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"if"},"value":{"kind":"Variable","name":{"kind":"Name","value":"facets"}}}]}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Facets"}}]}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"ShopCard"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Shop"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}},{"kind":"Field","name":{"kind":"Name","value":"area"}},{"kind":"Field","name":{"kind":"Name","value":"score"}},{"kind":"Field","name":{"kind":"Name","value":"commentCount"}},{"kind":"Field","name":{"kind":"Name","value":"avgPrice"}},{"kind":"Field","name":{"kind":"Name","value":"featured"}},{"kind":"Field","name":{"kind":"Name","value":"city"}},{"kind":"Field","name":{"kind":"Name","value":"isOpen"}},{"kind":"Field","name":{"kind":"Name","value":"location"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"latitude"}},{"kind":"Field","name":{"kind":"Name","value":"longitude"}}]}},{"kind":"Field","name":{"kind":"Name","value":"type"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Facets"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"ShopFacets"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"types"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"count"}},{"kind":"Field","name":{"kind":"Name","value":"type"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}}]}}]}},{"kind":"Field","name":{"kind":"Name","value":"cities"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"count"}},{"kind":"Field","name":{"kind":"Name","value":"value"}}]}},{"kind":"Field","name":{"kind":"Name","value":"tags"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"count"}},{"kind":"Field","name":{"kind":"Name","value":"value"}}]}}]}}]} as unknown as DocumentNode<MatchingSubscription, MatchingSubscriptionVariables>;
export const NearbyDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"subscription","name":{"kind":"Name","value":"Nearby"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"center"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"PointInput"}}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"radiusMeters"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"Int"}}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"filter"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"ShopFilter"}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"orderBy"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"ShopOrder"}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"first"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"Int"}}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"after"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"String"}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"facets"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"Boolean"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","alias":{"kind":"Name","value":"shops"},"name":{"kind":"Name","value":"nearbyShops"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"center"},"value":{"kind":"Variable","name":{"kind":"Name","value":"center"}}},{"kind":"Argument","name":{"kind":"Name","value":"radiusMeters"},"value":{"kind":"Variable","name":{"kind":"Name","value":"radiusMeters"}}},{"kind":"Argument","name":{"kind":"Name","value":"filter"},"value":{"kind":"Variable","name":{"kind":"Name","value":"filter"}}},{"kind":"Argument","name":{"kind":"Name","value":"orderBy"},"value":{"kind":"Variable","name":{"kind":"Name","value":"orderBy"}}},{"kind":"Argument","name":{"kind":"Name","value":"first"},"value":{"kind":"Variable","name":{"kind":"Name","value":"first"}}},{"kind":"Argument","name":{"kind":"Name","value":"after"},"value":{"kind":"Variable","name":{"kind":"Name","value":"after"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"totalCount"}},{"kind":"Field","name":{"kind":"Name","value":"nodes"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"ShopCard"}}]}},{"kind":"Field","name":{"kind":"Name","value":"pageInfo"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"hasNextPage"}},{"kind":"Field","name":{"kind":"Name","value":"endCursor"}}]}},{"kind":"Field","name":{"kind":"Name","value":"facets"},"directives":[{"kind":"Directive","name":{"kind":"Name","value":"include"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"if"},"value":{"kind":"Variable","name":{"kind":"Name","value":"facets"}}}]}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Facets"}}]}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"ShopCard"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Shop"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}},{"kind":"Field","name":{"kind":"Name","value":"area"}},{"kind":"Field","name":{"kind":"Name","value":"score"}},{"kind":"Field","name":{"kind":"Name","value":"commentCount"}},{"kind":"Field","name":{"kind":"Name","value":"avgPrice"}},{"kind":"Field","name":{"kind":"Name","value":"featured"}},{"kind":"Field","name":{"kind":"Name","value":"city"}},{"kind":"Field","name":{"kind":"Name","value":"isOpen"}},{"kind":"Field","name":{"kind":"Name","value":"location"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"latitude"}},{"kind":"Field","name":{"kind":"Name","value":"longitude"}}]}},{"kind":"Field","name":{"kind":"Name","value":"type"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Facets"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"ShopFacets"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"types"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"count"}},{"kind":"Field","name":{"kind":"Name","value":"type"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}}]}}]}},{"kind":"Field","name":{"kind":"Name","value":"cities"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"count"}},{"kind":"Field","name":{"kind":"Name","value":"value"}}]}},{"kind":"Field","name":{"kind":"Name","value":"tags"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"count"}},{"kind":"Field","name":{"kind":"Name","value":"value"}}]}}]}}]} as unknown as DocumentNode<NearbySubscription, NearbySubscriptionVariables>;
export const AllDocument = {"kind":"Document","definitions":[{"kind":"OperationDefinition","operation":"subscription","name":{"kind":"Name","value":"All"},"variableDefinitions":[{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"filter"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"ShopFilter"}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"orderBy"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"ShopOrder"}}},"defaultValue":{"kind":"EnumValue","value":"SCORE_DESC"}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"first"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"Int"}}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"after"}},"type":{"kind":"NamedType","name":{"kind":"Name","value":"String"}}},{"kind":"VariableDefinition","variable":{"kind":"Variable","name":{"kind":"Name","value":"facets"}},"type":{"kind":"NonNullType","type":{"kind":"NamedType","name":{"kind":"Name","value":"Boolean"}}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"shops"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"filter"},"value":{"kind":"Variable","name":{"kind":"Name","value":"filter"}}},{"kind":"Argument","name":{"kind":"Name","value":"orderBy"},"value":{"kind":"Variable","name":{"kind":"Name","value":"orderBy"}}},{"kind":"Argument","name":{"kind":"Name","value":"first"},"value":{"kind":"Variable","name":{"kind":"Name","value":"first"}}},{"kind":"Argument","name":{"kind":"Name","value":"after"},"value":{"kind":"Variable","name":{"kind":"Name","value":"after"}}}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"totalCount"}},{"kind":"Field","name":{"kind":"Name","value":"nodes"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"ShopCard"}}]}},{"kind":"Field","name":{"kind":"Name","value":"pageInfo"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"hasNextPage"}},{"kind":"Field","name":{"kind":"Name","value":"endCursor"}}]}},{"kind":"Field","name":{"kind":"Name","value":"facets"},"directives":[{"kind":"Directive","name":{"kind":"Name","value":"include"},"arguments":[{"kind":"Argument","name":{"kind":"Name","value":"if"},"value":{"kind":"Variable","name":{"kind":"Name","value":"facets"}}}]}],"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"FragmentSpread","name":{"kind":"Name","value":"Facets"}}]}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"ShopCard"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"Shop"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}},{"kind":"Field","name":{"kind":"Name","value":"area"}},{"kind":"Field","name":{"kind":"Name","value":"score"}},{"kind":"Field","name":{"kind":"Name","value":"commentCount"}},{"kind":"Field","name":{"kind":"Name","value":"avgPrice"}},{"kind":"Field","name":{"kind":"Name","value":"featured"}},{"kind":"Field","name":{"kind":"Name","value":"city"}},{"kind":"Field","name":{"kind":"Name","value":"isOpen"}},{"kind":"Field","name":{"kind":"Name","value":"location"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"latitude"}},{"kind":"Field","name":{"kind":"Name","value":"longitude"}}]}},{"kind":"Field","name":{"kind":"Name","value":"type"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}}]}}]}},{"kind":"FragmentDefinition","name":{"kind":"Name","value":"Facets"},"typeCondition":{"kind":"NamedType","name":{"kind":"Name","value":"ShopFacets"}},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"types"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"count"}},{"kind":"Field","name":{"kind":"Name","value":"type"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"id"}},{"kind":"Field","name":{"kind":"Name","value":"name"}}]}}]}},{"kind":"Field","name":{"kind":"Name","value":"cities"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"count"}},{"kind":"Field","name":{"kind":"Name","value":"value"}}]}},{"kind":"Field","name":{"kind":"Name","value":"tags"},"selectionSet":{"kind":"SelectionSet","selections":[{"kind":"Field","name":{"kind":"Name","value":"count"}},{"kind":"Field","name":{"kind":"Name","value":"value"}}]}}]}}]} as unknown as DocumentNode<AllSubscription, AllSubscriptionVariables>;