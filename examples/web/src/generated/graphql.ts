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
export type Attribute = {
  __typename?: 'Attribute';
  /** What the fact is about, such as `wifi`. A shop has each key once. */
  key: Scalars['String']['output'];
  /** The fact, such as `free`. */
  value: Scalars['String']['output'];
};

/** A fact about a shop that has no field of its own. */
export type AttributeInput = {
  /** Up to 100 characters, not blank. */
  key: Scalars['String']['input'];
  /** Up to 1000 characters. */
  value: Scalars['String']['input'];
};

/** A rectangle on a map, its edges included. */
export type BoundsInput = {
  /** The upper right corner. With a longitude below the other's, the box spans the 180th meridian. */
  northEast: PointInput;
  /** The lower left corner. */
  southWest: PointInput;
};

/** One tier's copy of a value. */
export type CacheCopy = {
  __typename?: 'CacheCopy';
  /** When it will be dropped. Null if it is pinned. */
  expiresAt?: Maybe<Scalars['DateTime']['output']>;
  /** Whether it records that nothing has this key. */
  isNull: Scalars['Boolean']['output'];
  /** When it is due to be rebuilt in the background. Null unless it has logical expiry. */
  refreshAt?: Maybe<Scalars['DateTime']['output']>;
  /** Whether a read would accept it now. */
  valid: Scalars['Boolean']['output'];
};

/** What the two tiers of the cache hold under one key. */
export type CacheEntry = {
  __typename?: 'CacheEntry';
  /** The key's name, in its normal form. */
  key: Scalars['String']['output'];
  /** The copy in the memory of the instance that answered, if it has one. */
  local?: Maybe<CacheCopy>;
  /** The copy in Redis. Null if there is none or Redis cannot be reached. */
  redis?: Maybe<CacheCopy>;
  /** Whether Redis answered. If not, what it holds is unknown. */
  redisAnswered: Scalars['Boolean']['output'];
  /** How the key is treated now. Under `auto` that is `MUTEX`, or `LOGICAL` while it is hot. */
  strategy: CacheStrategy;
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

/** The result of removing something. */
export type DeletePayload = {
  __typename?: 'DeletePayload';
  /** The id of what was removed, or null if there are errors. */
  deletedId?: Maybe<Scalars['ID']['output']>;
  /** Why nothing was removed. Empty on success. */
  userErrors: Array<UserError>;
};

/**
 * Everything that can be changed. Each mutation needs a token. Once it has answered, every instance
 * shows its result.
 */
export type Mutation = {
  __typename?: 'Mutation';
  /** Adds to a shop's counters. Calls that run at once all count, and so does one that is repeated. */
  addToShop: ShopPayload;
  /** Adds a shop. */
  createShop: ShopPayload;
  /** Adds a shop type. */
  createShopType: ShopTypePayload;
  /** Adds a voucher to a shop. A shop can have 1000. */
  createVoucher: VoucherPayload;
  /** Removes a shop and all its vouchers. */
  deleteShop: DeletePayload;
  /** Removes a shop type, or reports `IN_USE` if any shop still has it. */
  deleteShopType: DeletePayload;
  /** Removes a voucher. */
  deleteVoucher: DeletePayload;
  /** Makes every instance read the whole catalog from MySQL again. Always answers true. */
  invalidateAll: Scalars['Boolean']['output'];
  /**
   * Makes every instance read these shops from MySQL again, with their vouchers and all lists and
   * counts. Without triggers, call it after changing their rows in SQL. Always answers true.
   */
  invalidateShops: Scalars['Boolean']['output'];
  /**
   * Answers once every instance shows all that was committed before, by anyone. Call it after a
   * change in SQL, in place of waiting a second. It sees such a change only if the triggers are
   * installed. Always answers true.
   */
  syncCache: Scalars['Boolean']['output'];
  /** Changes some fields of a shop. */
  updateShop: ShopPayload;
  /** Changes some fields of a shop type. */
  updateShopType: ShopTypePayload;
  /** Changes some fields of a voucher. */
  updateVoucher: VoucherPayload;
  /**
   * Saves shops by their `externalId`, all or none: adds the new ones, and changes the others as
   * `updateShop` would. It is safe to repeat. A full batch needs a higher `MAX_BODY_BYTES`.
   */
  upsertShops: ShopsPayload;
  /**
   * Puts shops into the cache ahead of a rush, with logical expiry, so that no reader waits when their
   * time is up. Answers with the number of different shops that it found.
   */
  warmShops: Scalars['Int']['output'];
};


/**
 * Everything that can be changed. Each mutation needs a token. Once it has answered, every instance
 * shows its result.
 */
export type MutationAddToShopArgs = {
  commentCount?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
  sold?: InputMaybe<Scalars['Int']['input']>;
};


/**
 * Everything that can be changed. Each mutation needs a token. Once it has answered, every instance
 * shows its result.
 */
export type MutationCreateShopArgs = {
  input: CreateShopInput;
};


/**
 * Everything that can be changed. Each mutation needs a token. Once it has answered, every instance
 * shows its result.
 */
export type MutationCreateShopTypeArgs = {
  input: CreateShopTypeInput;
};


/**
 * Everything that can be changed. Each mutation needs a token. Once it has answered, every instance
 * shows its result.
 */
export type MutationCreateVoucherArgs = {
  input: CreateVoucherInput;
};


/**
 * Everything that can be changed. Each mutation needs a token. Once it has answered, every instance
 * shows its result.
 */
export type MutationDeleteShopArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
};


/**
 * Everything that can be changed. Each mutation needs a token. Once it has answered, every instance
 * shows its result.
 */
export type MutationDeleteShopTypeArgs = {
  id: Scalars['ID']['input'];
};


/**
 * Everything that can be changed. Each mutation needs a token. Once it has answered, every instance
 * shows its result.
 */
export type MutationDeleteVoucherArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
};


/**
 * Everything that can be changed. Each mutation needs a token. Once it has answered, every instance
 * shows its result.
 */
export type MutationInvalidateShopsArgs = {
  ids: Array<Scalars['ID']['input']>;
};


/**
 * Everything that can be changed. Each mutation needs a token. Once it has answered, every instance
 * shows its result.
 */
export type MutationUpdateShopArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
  input: UpdateShopInput;
};


/**
 * Everything that can be changed. Each mutation needs a token. Once it has answered, every instance
 * shows its result.
 */
export type MutationUpdateShopTypeArgs = {
  id: Scalars['ID']['input'];
  input: UpdateShopTypeInput;
};


/**
 * Everything that can be changed. Each mutation needs a token. Once it has answered, every instance
 * shows its result.
 */
export type MutationUpdateVoucherArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
  input: UpdateVoucherInput;
};


/**
 * Everything that can be changed. Each mutation needs a token. Once it has answered, every instance
 * shows its result.
 */
export type MutationUpsertShopsArgs = {
  inputs: Array<CreateShopInput>;
};


/**
 * Everything that can be changed. Each mutation needs a token. Once it has answered, every instance
 * shows its result.
 */
export type MutationWarmShopsArgs = {
  ids: Array<Scalars['ID']['input']>;
};

/** One page of the shops around a point. */
export type NearbyShopConnection = {
  __typename?: 'NearbyShopConnection';
  /** The shops of the page, each with its cursor and distance. */
  edges: Array<NearbyShopEdge>;
  /** How many shops of the whole search have each type, tag, city and area. */
  facets: ShopFacets;
  /** Whether no shop at all has every word of the `text`, so that the matches have only most of them. */
  isPartialMatch: Scalars['Boolean']['output'];
  /** The shops of the page. */
  nodes: Array<Shop>;
  /** How to get the next page. */
  pageInfo: PageInfo;
  /** How many shops the whole search finds. They are counted only if this field is selected. */
  totalCount: Scalars['Int']['output'];
};

/** A shop, its distance and its place in a list. */
export type NearbyShopEdge = {
  __typename?: 'NearbyShopEdge';
  /** Pass it as `after` to continue behind this shop. */
  cursor: Scalars['String']['output'];
  /** The great-circle distance from the search's `center`. */
  distanceMeters: Scalars['Float']['output'];
  /** The shop. */
  node: Shop;
};

/** A time in each week during which a shop is open. */
export type OpeningPeriod = {
  __typename?: 'OpeningPeriod';
  /** The local time at which it ends, such as `02:00`: on the next day, unless later than `opens`. */
  closes: Scalars['String']['output'];
  /** The day on which it begins. */
  day: Weekday;
  /** Whether it may stay open after `closes`, as with `18:00-23:00+`. For `17:30+`, `closes` is three hours on. */
  isOpenEnded: Scalars['Boolean']['output'];
  /** The local time at which it begins, such as `18:00`. */
  opens: Scalars['String']['output'];
};

/** Where a page lies in its list. */
export type PageInfo = {
  __typename?: 'PageInfo';
  /** The cursor of the page's last shop, or null if the page is empty. Pass it as `after`. */
  endCursor?: Maybe<Scalars['String']['output']>;
  /** Whether more shops follow this page. */
  hasNextPage: Scalars['Boolean']['output'];
  /** Whether this page was asked for with `after`. */
  hasPreviousPage: Scalars['Boolean']['output'];
  /** The cursor of the page's first shop, or null if the page is empty. */
  startCursor?: Maybe<Scalars['String']['output']>;
};

/** A place on Earth. The numbers are kept as they were given, and distances treat them as WGS 84. */
export type Point = {
  __typename?: 'Point';
  /** Degrees north of the equator, from -90 to 90. */
  latitude: Scalars['Float']['output'];
  /** Degrees east of Greenwich, from -180 to 180. */
  longitude: Scalars['Float']['output'];
};

/** A place on Earth. */
export type PointInput = {
  /** Degrees north of the equator, from -90 to 90. */
  latitude: Scalars['Float']['input'];
  /** Degrees east of Greenwich, from -180 to 180. */
  longitude: Scalars['Float']['input'];
};

/** Everything that can be read. Only what says so needs a token. */
export type Query = {
  __typename?: 'Query';
  /** What the cache holds under a key. Asking loads nothing. Needs a token. */
  cacheEntry: CacheEntry;
  /** A page of the shops around a point. */
  nearbyShops?: Maybe<NearbyShopConnection>;
  /**
   * A page of the shops whose name, type, tags, area or city have the words of a text, or if no shop
   * has them all, the most of them. A filter only narrows that. `totalCount` counts every match.
   */
  searchShops?: Maybe<ShopConnection>;
  /** One shop, or null if no shop has this id. */
  shop?: Maybe<Shop>;
  /** One shop by the id that another system knows it by, or null if none has it. */
  shopByExternalId?: Maybe<Shop>;
  /**
   * The shops in a viewport, as at most 256 markers whose counts add up to all that match. Each stands
   * for a cell of a grid that depends only on the viewport's size, so it stays put as the map is panned.
   */
  shopClusters?: Maybe<Array<ShopCluster>>;
  /** One shop type, or null if no type has this id. */
  shopType?: Maybe<ShopType>;
  /** Every shop type, lowest `sort` first, and by id where that is equal. */
  shopTypes: Array<ShopType>;
  /** A page of shops. */
  shops?: Maybe<ShopConnection>;
  /** An item for each id, in the order given: the shop, or null if there is none. */
  shopsByIds: Array<Maybe<Shop>>;
  /** Who is asking, or null without a valid JWT that has a subject. */
  viewer?: Maybe<Viewer>;
  /** One voucher, or null if no voucher has this id. Reading an inactive one needs a token. */
  voucher?: Maybe<Voucher>;
};


/** Everything that can be read. Only what says so needs a token. */
export type QueryCacheEntryArgs = {
  key: Scalars['String']['input'];
};


/** Everything that can be read. Only what says so needs a token. */
export type QueryNearbyShopsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  center: PointInput;
  filter?: InputMaybe<ShopFilter>;
  first?: Scalars['Int']['input'];
  orderBy?: InputMaybe<ShopOrder>;
  radiusMeters?: Scalars['Int']['input'];
  text?: InputMaybe<Scalars['String']['input']>;
};


/** Everything that can be read. Only what says so needs a token. */
export type QuerySearchShopsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<ShopFilter>;
  first?: Scalars['Int']['input'];
  near?: InputMaybe<PointInput>;
  orderBy?: InputMaybe<ShopOrder>;
  text: Scalars['String']['input'];
};


/** Everything that can be read. Only what says so needs a token. */
export type QueryShopArgs = {
  id: Scalars['ID']['input'];
};


/** Everything that can be read. Only what says so needs a token. */
export type QueryShopByExternalIdArgs = {
  externalId: Scalars['String']['input'];
};


/** Everything that can be read. Only what says so needs a token. */
export type QueryShopClustersArgs = {
  filter?: InputMaybe<ShopFilter>;
  text?: InputMaybe<Scalars['String']['input']>;
  within: BoundsInput;
};


/** Everything that can be read. Only what says so needs a token. */
export type QueryShopTypeArgs = {
  id: Scalars['ID']['input'];
};


/** Everything that can be read. Only what says so needs a token. */
export type QueryShopsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<ShopFilter>;
  first?: Scalars['Int']['input'];
  orderBy?: ShopOrder;
};


/** Everything that can be read. Only what says so needs a token. */
export type QueryShopsByIdsArgs = {
  ids: Array<Scalars['ID']['input']>;
};


/** Everything that can be read. Only what says so needs a token. */
export type QueryVoucherArgs = {
  id: Scalars['ID']['input'];
};

/** A restaurant, store or other place of business. */
export type Shop = {
  __typename?: 'Shop';
  /** The street address. */
  address?: Maybe<Scalars['String']['output']>;
  /** The district or neighbourhood. */
  area?: Maybe<Scalars['String']['output']>;
  /** Other facts about it, in the order given. */
  attributes: Array<Attribute>;
  /** What a customer usually spends. */
  avgPrice?: Maybe<Scalars['Decimal']['output']>;
  /** The city or town. */
  city?: Maybe<Scalars['String']['output']>;
  /** How many reviews it has. */
  commentCount: Scalars['Int']['output'];
  /** When the shop was added. */
  createdAt: Scalars['DateTime']['output'];
  /** The great-circle distance to a point, or null if the shop has no location. */
  distanceMeters?: Maybe<Scalars['Float']['output']>;
  /** The id that the shop has in another system or in an imported file. No two shops share one. */
  externalId?: Maybe<Scalars['String']['output']>;
  /** Whether it is promoted. The cache loads featured shops ahead of their readers. */
  featured: Scalars['Boolean']['output'];
  /** When `openHours` says that it is open, in a week without holidays. Null if it is not understood. */
  hours?: Maybe<Array<OpeningPeriod>>;
  /** A whole number, as a string. A type or a voucher may have the same one. */
  id: Scalars['ID']['output'];
  /** The addresses of its pictures, in the order to show them. */
  images: Array<Scalars['String']['output']>;
  /** Whether it is open, by the clocks of its time zone. Null if its hours or its zone leave that unknown. */
  isOpen?: Maybe<Scalars['Boolean']['output']>;
  /** Where it is, if that is known. */
  location?: Maybe<Point>;
  /** What the shop is called. */
  name: Scalars['String']['output'];
  /** When it is open, as free text. */
  openHours?: Maybe<Scalars['String']['output']>;
  /** Its telephone number, as it was given. */
  phone?: Maybe<Scalars['String']['output']>;
  /** Its rating, from 0 to 5 in steps of 0.1, or null if it has none. */
  score?: Maybe<Scalars['Float']['output']>;
  /** How many sales it has made. */
  sold: Scalars['Int']['output'];
  /** Further categories, such as cuisines, in the order given. */
  tags: Array<Scalars['String']['output']>;
  /** The IANA name of its time zone: the one that was set, or else that of its location. */
  timeZone?: Maybe<Scalars['String']['output']>;
  /** The kind of shop that it is. */
  type?: Maybe<ShopType>;
  /** When one of its own fields last changed. */
  updatedAt: Scalars['DateTime']['output'];
  /** Starts at 1 and counts the changes to the shop's own fields. Pass it as `expectedVersion`. */
  version: Scalars['Int']['output'];
  /** Its vouchers, by id. Null only beside an error. */
  vouchers?: Maybe<Array<Voucher>>;
  /** The address of its website, which starts with `http://` or `https://`. */
  website?: Maybe<Scalars['String']['output']>;
};


/** A restaurant, store or other place of business. */
export type ShopDistanceMetersArgs = {
  from: PointInput;
};


/** A restaurant, store or other place of business. */
export type ShopIsOpenArgs = {
  at?: InputMaybe<Scalars['DateTime']['input']>;
};


/** A restaurant, store or other place of business. */
export type ShopVouchersArgs = {
  includeInactive?: Scalars['Boolean']['input'];
};

/** A marker on a map, for one or more shops that lie close together. */
export type ShopCluster = {
  __typename?: 'ShopCluster';
  /** The mean of their locations. */
  center: Point;
  /** How many shops it stands for. */
  count: Scalars['Int']['output'];
  /** The shop, if `count` is 1. */
  shop?: Maybe<Shop>;
};

/** One page of a list of shops. */
export type ShopConnection = {
  __typename?: 'ShopConnection';
  /** The shops of the page, each with its cursor. */
  edges: Array<ShopEdge>;
  /** How many shops of the whole list have each type, tag, city and area. */
  facets: ShopFacets;
  /** Whether no shop at all has every word of the `text`, so that the matches have only most of them. */
  isPartialMatch: Scalars['Boolean']['output'];
  /** The shops of the page. */
  nodes: Array<Shop>;
  /** How to get the next page. */
  pageInfo: PageInfo;
  /** How many shops the whole list has. They are counted only if this field is selected. */
  totalCount: Scalars['Int']['output'];
};

/** A shop and its place in a list. */
export type ShopEdge = {
  __typename?: 'ShopEdge';
  /** Pass it as `after` to continue behind this shop. */
  cursor: Scalars['String']['output'];
  /** The shop. */
  node: Shop;
};

/**
 * Counts of a whole list. Each gives its 1000 commonest values, the commonest first, and is counted
 * only if it is selected. Shops that lack the value are left out.
 */
export type ShopFacets = {
  __typename?: 'ShopFacets';
  /** By area. */
  areas: Array<ValueCount>;
  /** By city. */
  cities: Array<ValueCount>;
  /** By tag. A shop counts once for each of its tags. */
  tags: Array<ValueCount>;
  /** By type. */
  types: Array<TypeCount>;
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

/** The result of creating or changing a shop. */
export type ShopPayload = {
  __typename?: 'ShopPayload';
  /** The shop as saved. After `VERSION_CONFLICT`, the shop as it stands; after other errors, null. */
  shop?: Maybe<Shop>;
  /** Why nothing was changed. Empty on success. */
  userErrors: Array<UserError>;
};

/** A category of shops, such as cafés. */
export type ShopType = {
  __typename?: 'ShopType';
  /** The address of its icon. */
  icon?: Maybe<Scalars['String']['output']>;
  /** A whole number, as a string. A shop or a voucher may have the same one. */
  id: Scalars['ID']['output'];
  /** What the type is called. No two types share a name. */
  name: Scalars['String']['output'];
  /** A page of the shops of this type. */
  shops?: Maybe<ShopConnection>;
  /** Its place in `shopTypes`: lower comes first. */
  sort: Scalars['Int']['output'];
};


/** A category of shops, such as cafés. */
export type ShopTypeShopsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
  orderBy?: ShopOrder;
};

/** The result of creating or changing a shop type. */
export type ShopTypePayload = {
  __typename?: 'ShopTypePayload';
  /** The type as saved, or null if there are errors. */
  shopType?: Maybe<ShopType>;
  /** Why nothing was changed. Empty on success. */
  userErrors: Array<UserError>;
};

/** The result of saving several shops. */
export type ShopsPayload = {
  __typename?: 'ShopsPayload';
  /** The shops as saved, in the order given, or null if there are errors. */
  shops?: Maybe<Array<Shop>>;
  /** Why nothing was changed. Empty on success. */
  userErrors: Array<UserError>;
};

/**
 * Live queries, over a WebSocket or Server-Sent Events. Each sends the result of the query of the same
 * name at once, and again whenever it differs. Results may be skipped, but the last one is current.
 */
export type Subscription = {
  __typename?: 'Subscription';
  /** `Query.nearbyShops`, live. */
  nearbyShops?: Maybe<NearbyShopConnection>;
  /** `Query.searchShops`, live. */
  searchShops?: Maybe<ShopConnection>;
  /** `Query.shop`, live. */
  shop?: Maybe<Shop>;
  /** `Query.shopClusters`, live. */
  shopClusters?: Maybe<Array<ShopCluster>>;
  /** `Query.shops`, live. */
  shops?: Maybe<ShopConnection>;
  /** `Query.shopsByIds`, live. */
  shopsByIds: Array<Maybe<Shop>>;
  /** Who is asking, as in `Query.viewer`. */
  viewer?: Maybe<Viewer>;
  /** `Query.voucher`, live. */
  voucher?: Maybe<Voucher>;
};


/**
 * Live queries, over a WebSocket or Server-Sent Events. Each sends the result of the query of the same
 * name at once, and again whenever it differs. Results may be skipped, but the last one is current.
 */
export type SubscriptionNearbyShopsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  center: PointInput;
  filter?: InputMaybe<ShopFilter>;
  first?: Scalars['Int']['input'];
  orderBy?: InputMaybe<ShopOrder>;
  radiusMeters?: Scalars['Int']['input'];
  text?: InputMaybe<Scalars['String']['input']>;
};


/**
 * Live queries, over a WebSocket or Server-Sent Events. Each sends the result of the query of the same
 * name at once, and again whenever it differs. Results may be skipped, but the last one is current.
 */
export type SubscriptionSearchShopsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<ShopFilter>;
  first?: Scalars['Int']['input'];
  near?: InputMaybe<PointInput>;
  orderBy?: InputMaybe<ShopOrder>;
  text: Scalars['String']['input'];
};


/**
 * Live queries, over a WebSocket or Server-Sent Events. Each sends the result of the query of the same
 * name at once, and again whenever it differs. Results may be skipped, but the last one is current.
 */
export type SubscriptionShopArgs = {
  id: Scalars['ID']['input'];
};


/**
 * Live queries, over a WebSocket or Server-Sent Events. Each sends the result of the query of the same
 * name at once, and again whenever it differs. Results may be skipped, but the last one is current.
 */
export type SubscriptionShopClustersArgs = {
  filter?: InputMaybe<ShopFilter>;
  text?: InputMaybe<Scalars['String']['input']>;
  within: BoundsInput;
};


/**
 * Live queries, over a WebSocket or Server-Sent Events. Each sends the result of the query of the same
 * name at once, and again whenever it differs. Results may be skipped, but the last one is current.
 */
export type SubscriptionShopsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<ShopFilter>;
  first?: Scalars['Int']['input'];
  orderBy?: ShopOrder;
};


/**
 * Live queries, over a WebSocket or Server-Sent Events. Each sends the result of the query of the same
 * name at once, and again whenever it differs. Results may be skipped, but the last one is current.
 */
export type SubscriptionShopsByIdsArgs = {
  ids: Array<Scalars['ID']['input']>;
};


/**
 * Live queries, over a WebSocket or Server-Sent Events. Each sends the result of the query of the same
 * name at once, and again whenever it differs. Results may be skipped, but the last one is current.
 */
export type SubscriptionVoucherArgs = {
  id: Scalars['ID']['input'];
};

/** How many shops of a list have a type. */
export type TypeCount = {
  __typename?: 'TypeCount';
  /** At least 1. */
  count: Scalars['Int']['output'];
  /** The type. */
  type: ShopType;
};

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

/** A reason for refusing a mutation that the person who asked for it can put right. */
export type UserError = {
  __typename?: 'UserError';
  /** The kind of reason, for programs. */
  code: UserErrorCode;
  /** The path to the argument at fault, such as `["input", "score"]`. */
  field?: Maybe<Array<Scalars['String']['output']>>;
  /** The reason in English, for people. */
  message: Scalars['String']['output'];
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

/** How many shops of a list have a tag, city or area. */
export type ValueCount = {
  __typename?: 'ValueCount';
  /** At least 1. */
  count: Scalars['Int']['output'];
  /** What to pass to the filter, to list those shops. */
  value: Scalars['String']['output'];
};

/** The subject of the request's JWT. An answer that selects it is never shared with another caller. */
export type Viewer = {
  __typename?: 'Viewer';
  /** The token's `sub`, or else its `client_id`. */
  id: Scalars['String']['output'];
  /** The token's scopes. */
  scopes: Array<Scalars['String']['output']>;
  /** The shops of the token's `shop_ids` that exist, if it has the scope `shops:own`. */
  shops: Array<Shop>;
};

/** Credit at one shop, sold for a price. */
export type Voucher = {
  __typename?: 'Voucher';
  /** Whether it is on sale. Reading one that is not needs a token. */
  active: Scalars['Boolean']['output'];
  /** The id that the voucher has in another system. No two vouchers of a shop share one. */
  externalId?: Maybe<Scalars['String']['output']>;
  /** A whole number, as a string. A shop or a type may have the same one. */
  id: Scalars['ID']['output'];
  /** What it costs to buy. */
  price: Scalars['Decimal']['output'];
  /** The conditions of its use. */
  rules?: Maybe<Scalars['String']['output']>;
  /** The shop that accepts it. */
  shop: Shop;
  /** A line to show under the title. */
  subtitle?: Maybe<Scalars['String']['output']>;
  /** Its headline. */
  title: Scalars['String']['output'];
  /** How much it pays for at the shop. */
  value: Scalars['Decimal']['output'];
  /** Starts at 1 and counts the changes to the voucher. Pass it as `expectedVersion`. */
  version: Scalars['Int']['output'];
};

/** The result of creating or changing a voucher. */
export type VoucherPayload = {
  __typename?: 'VoucherPayload';
  /** Why nothing was changed. Empty on success. */
  userErrors: Array<UserError>;
  /** The voucher as saved. After `VERSION_CONFLICT`, as it stands; after other errors, null. */
  voucher?: Maybe<Voucher>;
};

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