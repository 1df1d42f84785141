export type Maybe<T> = T | null;
export type InputMaybe<T> = Maybe<T>;
export type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
export type MakeOptional<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]?: Maybe<T[SubKey]> };
export type MakeMaybe<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]: Maybe<T[SubKey]> };
export type MakeEmpty<T extends { [key: string]: unknown }, K extends keyof T> = { [_ in K]?: never };
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
/** All built-in and custom scalars, mapped to their actual values */
export type Scalars = {
  ID: { input: string; output: number; }
  String: { input: string; output: string; }
  Boolean: { input: boolean; output: boolean; }
  Int: { input: number; output: number; }
  Float: { input: number; output: number; }
  DateTime: { input: string; output: string; }
  Decimal: { input: string; output: string; }
};

export type Attribute = {
  readonly key: Scalars['String']['output'];
  readonly value: Scalars['String']['output'];
};

export type AttributeInput = {
  readonly key: Scalars['String']['input'];
  readonly value: Scalars['String']['input'];
};

export type BoundsInput = {
  readonly northEast: PointInput;
  readonly southWest: PointInput;
};

export type CacheCopy = {
  readonly expiresAt?: Maybe<Scalars['DateTime']['output']>;
  readonly isNull: Scalars['Boolean']['output'];
  readonly refreshAt?: Maybe<Scalars['DateTime']['output']>;
  readonly valid: Scalars['Boolean']['output'];
};

export type CacheEntry = {
  readonly key: Scalars['String']['output'];
  readonly local?: Maybe<CacheCopy>;
  readonly redis?: Maybe<CacheCopy>;
  readonly redisAnswered: Scalars['Boolean']['output'];
  readonly strategy: CacheStrategy;
};

export type CacheStrategy =
  | 'LOGICAL'
  | 'MUTEX'
  | 'PASS_THROUGH'
  | 'PINNED';

export type CreateShopInput = {
  readonly address?: InputMaybe<Scalars['String']['input']>;
  readonly area?: InputMaybe<Scalars['String']['input']>;
  readonly attributes?: InputMaybe<ReadonlyArray<AttributeInput>>;
  readonly avgPrice?: InputMaybe<Scalars['Decimal']['input']>;
  readonly city?: InputMaybe<Scalars['String']['input']>;
  readonly commentCount?: InputMaybe<Scalars['Int']['input']>;
  readonly externalId?: InputMaybe<Scalars['String']['input']>;
  readonly featured?: InputMaybe<Scalars['Boolean']['input']>;
  readonly images?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly location?: InputMaybe<PointInput>;
  readonly name: Scalars['String']['input'];
  readonly openHours?: InputMaybe<Scalars['String']['input']>;
  readonly phone?: InputMaybe<Scalars['String']['input']>;
  readonly score?: InputMaybe<Scalars['Float']['input']>;
  readonly sold?: InputMaybe<Scalars['Int']['input']>;
  readonly tags?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly timeZone?: InputMaybe<Scalars['String']['input']>;
  readonly typeId?: InputMaybe<Scalars['ID']['input']>;
  readonly website?: InputMaybe<Scalars['String']['input']>;
};

export type CreateShopTypeInput = {
  readonly icon?: InputMaybe<Scalars['String']['input']>;
  readonly name: Scalars['String']['input'];
  readonly sort?: InputMaybe<Scalars['Int']['input']>;
};

export type CreateVoucherInput = {
  readonly active?: InputMaybe<Scalars['Boolean']['input']>;
  readonly externalId?: InputMaybe<Scalars['String']['input']>;
  readonly price: Scalars['Decimal']['input'];
  readonly rules?: InputMaybe<Scalars['String']['input']>;
  readonly shopId: Scalars['ID']['input'];
  readonly subtitle?: InputMaybe<Scalars['String']['input']>;
  readonly title: Scalars['String']['input'];
  readonly value: Scalars['Decimal']['input'];
};

export type DeletePayload = {
  readonly deletedId?: Maybe<Scalars['ID']['output']>;
  readonly userErrors: ReadonlyArray<UserError>;
};

export type Mutation = {
  readonly addToShop: ShopPayload;
  readonly createShop: ShopPayload;
  readonly createShopType: ShopTypePayload;
  readonly createVoucher: VoucherPayload;
  readonly deleteShop: DeletePayload;
  readonly deleteShopType: DeletePayload;
  readonly deleteVoucher: DeletePayload;
  readonly invalidateAll: Scalars['Boolean']['output'];
  readonly invalidateKey: Scalars['Boolean']['output'];
  readonly invalidateShops: Scalars['Boolean']['output'];
  readonly syncCache: Scalars['Boolean']['output'];
  readonly updateShop: ShopPayload;
  readonly updateShopType: ShopTypePayload;
  readonly updateVoucher: VoucherPayload;
  readonly upsertShops: ShopsPayload;
  readonly warmShops: Scalars['Int']['output'];
};


export type MutationAddToShopArgs = {
  commentCount?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
  sold?: InputMaybe<Scalars['Int']['input']>;
};


export type MutationCreateShopArgs = {
  input: CreateShopInput;
};


export type MutationCreateShopTypeArgs = {
  input: CreateShopTypeInput;
};


export type MutationCreateVoucherArgs = {
  input: CreateVoucherInput;
};


export type MutationDeleteShopArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
};


export type MutationDeleteShopTypeArgs = {
  id: Scalars['ID']['input'];
};


export type MutationDeleteVoucherArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
};


export type MutationInvalidateKeyArgs = {
  key: Scalars['String']['input'];
};


export type MutationInvalidateShopsArgs = {
  ids: ReadonlyArray<Scalars['ID']['input']>;
};


export type MutationUpdateShopArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
  input: UpdateShopInput;
};


export type MutationUpdateShopTypeArgs = {
  id: Scalars['ID']['input'];
  input: UpdateShopTypeInput;
};


export type MutationUpdateVoucherArgs = {
  expectedVersion?: InputMaybe<Scalars['Int']['input']>;
  id: Scalars['ID']['input'];
  input: UpdateVoucherInput;
};


export type MutationUpsertShopsArgs = {
  inputs: ReadonlyArray<CreateShopInput>;
};


export type MutationWarmShopsArgs = {
  ids: ReadonlyArray<Scalars['ID']['input']>;
};

export type NearbyShopConnection = {
  readonly edges: ReadonlyArray<NearbyShopEdge>;
  readonly facets: ShopFacets;
  readonly isPartialMatch: Scalars['Boolean']['output'];
  readonly nodes: ReadonlyArray<Shop>;
  readonly pageInfo: PageInfo;
  readonly totalCount: Scalars['Int']['output'];
};

export type NearbyShopEdge = {
  readonly cursor: Scalars['String']['output'];
  readonly distanceMeters: Scalars['Float']['output'];
  readonly node: Shop;
};

export type OpeningPeriod = {
  readonly closes: Scalars['String']['output'];
  readonly day: Weekday;
  readonly isOpenEnded: Scalars['Boolean']['output'];
  readonly opens: Scalars['String']['output'];
};

export type PageInfo = {
  readonly endCursor?: Maybe<Scalars['String']['output']>;
  readonly hasNextPage: Scalars['Boolean']['output'];
  readonly hasPreviousPage: Scalars['Boolean']['output'];
  readonly startCursor?: Maybe<Scalars['String']['output']>;
};

export type Point = {
  readonly latitude: Scalars['Float']['output'];
  readonly longitude: Scalars['Float']['output'];
};

export type PointInput = {
  readonly latitude: Scalars['Float']['input'];
  readonly longitude: Scalars['Float']['input'];
};

export type Query = {
  readonly cacheEntry: CacheEntry;
  readonly nearbyShops?: Maybe<NearbyShopConnection>;
  readonly searchShops?: Maybe<ShopConnection>;
  readonly shop?: Maybe<Shop>;
  readonly shopByExternalId?: Maybe<Shop>;
  readonly shopClusters?: Maybe<ReadonlyArray<ShopCluster>>;
  readonly shopType?: Maybe<ShopType>;
  readonly shopTypes: ReadonlyArray<ShopType>;
  readonly shops?: Maybe<ShopConnection>;
  readonly shopsByIds: ReadonlyArray<Maybe<Shop>>;
  readonly viewer?: Maybe<Viewer>;
  readonly voucher?: Maybe<Voucher>;
};


export type QueryCacheEntryArgs = {
  key: Scalars['String']['input'];
};


export type QueryNearbyShopsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  center: PointInput;
  filter?: InputMaybe<ShopFilter>;
  first?: Scalars['Int']['input'];
  orderBy?: InputMaybe<ShopOrder>;
  radiusMeters?: Scalars['Int']['input'];
  text?: InputMaybe<Scalars['String']['input']>;
};


export type QuerySearchShopsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<ShopFilter>;
  first?: Scalars['Int']['input'];
  near?: InputMaybe<PointInput>;
  orderBy?: InputMaybe<ShopOrder>;
  text: Scalars['String']['input'];
};


export type QueryShopArgs = {
  id: Scalars['ID']['input'];
};


export type QueryShopByExternalIdArgs = {
  externalId: Scalars['String']['input'];
};


export type QueryShopClustersArgs = {
  filter?: InputMaybe<ShopFilter>;
  text?: InputMaybe<Scalars['String']['input']>;
  within: BoundsInput;
};


export type QueryShopTypeArgs = {
  id: Scalars['ID']['input'];
};


export type QueryShopsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<ShopFilter>;
  first?: Scalars['Int']['input'];
  orderBy?: ShopOrder;
};


export type QueryShopsByIdsArgs = {
  ids: ReadonlyArray<Scalars['ID']['input']>;
};


export type QueryVoucherArgs = {
  id: Scalars['ID']['input'];
};

export type Shop = {
  readonly address?: Maybe<Scalars['String']['output']>;
  readonly area?: Maybe<Scalars['String']['output']>;
  readonly attributes: ReadonlyArray<Attribute>;
  readonly avgPrice?: Maybe<Scalars['Decimal']['output']>;
  readonly city?: Maybe<Scalars['String']['output']>;
  readonly commentCount: Scalars['Int']['output'];
  readonly createdAt: Scalars['DateTime']['output'];
  readonly distanceMeters?: Maybe<Scalars['Float']['output']>;
  readonly externalId?: Maybe<Scalars['String']['output']>;
  readonly featured: Scalars['Boolean']['output'];
  readonly hours?: Maybe<ReadonlyArray<OpeningPeriod>>;
  readonly id: Scalars['ID']['output'];
  readonly images: ReadonlyArray<Scalars['String']['output']>;
  readonly isOpen?: Maybe<Scalars['Boolean']['output']>;
  readonly location?: Maybe<Point>;
  readonly name: Scalars['String']['output'];
  readonly openHours?: Maybe<Scalars['String']['output']>;
  readonly phone?: Maybe<Scalars['String']['output']>;
  readonly score?: Maybe<Scalars['Float']['output']>;
  readonly sold: Scalars['Int']['output'];
  readonly tags: ReadonlyArray<Scalars['String']['output']>;
  readonly timeZone?: Maybe<Scalars['String']['output']>;
  readonly type?: Maybe<ShopType>;
  readonly updatedAt: Scalars['DateTime']['output'];
  readonly version: Scalars['Int']['output'];
  readonly vouchers?: Maybe<ReadonlyArray<Voucher>>;
  readonly website?: Maybe<Scalars['String']['output']>;
};


export type ShopDistanceMetersArgs = {
  from: PointInput;
};


export type ShopIsOpenArgs = {
  at?: InputMaybe<Scalars['DateTime']['input']>;
};


export type ShopVouchersArgs = {
  includeInactive?: Scalars['Boolean']['input'];
};

export type ShopCluster = {
  readonly center: Point;
  readonly count: Scalars['Int']['output'];
  readonly shop?: Maybe<Shop>;
};

export type ShopConnection = {
  readonly edges: ReadonlyArray<ShopEdge>;
  readonly facets: ShopFacets;
  readonly isPartialMatch: Scalars['Boolean']['output'];
  readonly nodes: ReadonlyArray<Shop>;
  readonly pageInfo: PageInfo;
  readonly totalCount: Scalars['Int']['output'];
};

export type ShopEdge = {
  readonly cursor: Scalars['String']['output'];
  readonly node: Shop;
};

export type ShopFacets = {
  readonly areas: ReadonlyArray<ValueCount>;
  readonly cities: ReadonlyArray<ValueCount>;
  readonly tags: ReadonlyArray<ValueCount>;
  readonly types: ReadonlyArray<TypeCount>;
};

export type ShopFilter = {
  readonly area?: InputMaybe<Scalars['String']['input']>;
  readonly city?: InputMaybe<Scalars['String']['input']>;
  readonly featured?: InputMaybe<Scalars['Boolean']['input']>;
  readonly hasVouchers?: InputMaybe<Scalars['Boolean']['input']>;
  readonly maxAvgPrice?: InputMaybe<Scalars['Decimal']['input']>;
  readonly minAvgPrice?: InputMaybe<Scalars['Decimal']['input']>;
  readonly minScore?: InputMaybe<Scalars['Float']['input']>;
  readonly name?: InputMaybe<Scalars['String']['input']>;
  readonly openAt?: InputMaybe<Scalars['DateTime']['input']>;
  readonly openNow?: InputMaybe<Scalars['Boolean']['input']>;
  readonly tag?: InputMaybe<Scalars['String']['input']>;
  readonly tags?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly typeId?: InputMaybe<Scalars['ID']['input']>;
  readonly typeIds?: InputMaybe<ReadonlyArray<Scalars['ID']['input']>>;
  readonly within?: InputMaybe<BoundsInput>;
};

export type ShopOrder =
  | 'COMMENTS_DESC'
  | 'ID'
  | 'NEWEST'
  | 'PRICE_ASC'
  | 'SCORE_DESC'
  | 'SOLD_DESC';

export type ShopPayload = {
  readonly shop?: Maybe<Shop>;
  readonly userErrors: ReadonlyArray<UserError>;
};

export type ShopType = {
  readonly icon?: Maybe<Scalars['String']['output']>;
  readonly id: Scalars['ID']['output'];
  readonly name: Scalars['String']['output'];
  readonly shops?: Maybe<ShopConnection>;
  readonly sort: Scalars['Int']['output'];
};


export type ShopTypeShopsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  first?: Scalars['Int']['input'];
  orderBy?: ShopOrder;
};

export type ShopTypePayload = {
  readonly shopType?: Maybe<ShopType>;
  readonly userErrors: ReadonlyArray<UserError>;
};

export type ShopsPayload = {
  readonly shops?: Maybe<ReadonlyArray<Shop>>;
  readonly userErrors: ReadonlyArray<UserError>;
};

export type Subscription = {
  readonly nearbyShops?: Maybe<NearbyShopConnection>;
  readonly searchShops?: Maybe<ShopConnection>;
  readonly shop?: Maybe<Shop>;
  readonly shopClusters?: Maybe<ReadonlyArray<ShopCluster>>;
  readonly shops?: Maybe<ShopConnection>;
  readonly shopsByIds: ReadonlyArray<Maybe<Shop>>;
  readonly viewer?: Maybe<Viewer>;
  readonly voucher?: Maybe<Voucher>;
};


export type SubscriptionNearbyShopsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  center: PointInput;
  filter?: InputMaybe<ShopFilter>;
  first?: Scalars['Int']['input'];
  orderBy?: InputMaybe<ShopOrder>;
  radiusMeters?: Scalars['Int']['input'];
  text?: InputMaybe<Scalars['String']['input']>;
};


export type SubscriptionSearchShopsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<ShopFilter>;
  first?: Scalars['Int']['input'];
  near?: InputMaybe<PointInput>;
  orderBy?: InputMaybe<ShopOrder>;
  text: Scalars['String']['input'];
};


export type SubscriptionShopArgs = {
  id: Scalars['ID']['input'];
};


export type SubscriptionShopClustersArgs = {
  filter?: InputMaybe<ShopFilter>;
  text?: InputMaybe<Scalars['String']['input']>;
  within: BoundsInput;
};


export type SubscriptionShopsArgs = {
  after?: InputMaybe<Scalars['String']['input']>;
  filter?: InputMaybe<ShopFilter>;
  first?: Scalars['Int']['input'];
  orderBy?: ShopOrder;
};


export type SubscriptionShopsByIdsArgs = {
  ids: ReadonlyArray<Scalars['ID']['input']>;
};


export type SubscriptionVoucherArgs = {
  id: Scalars['ID']['input'];
};

export type TypeCount = {
  readonly count: Scalars['Int']['output'];
  readonly type: ShopType;
};

export type UpdateShopInput = {
  readonly address?: InputMaybe<Scalars['String']['input']>;
  readonly area?: InputMaybe<Scalars['String']['input']>;
  readonly attributes?: InputMaybe<ReadonlyArray<AttributeInput>>;
  readonly avgPrice?: InputMaybe<Scalars['Decimal']['input']>;
  readonly city?: InputMaybe<Scalars['String']['input']>;
  readonly commentCount?: InputMaybe<Scalars['Int']['input']>;
  readonly externalId?: InputMaybe<Scalars['String']['input']>;
  readonly featured?: InputMaybe<Scalars['Boolean']['input']>;
  readonly images?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly location?: InputMaybe<PointInput>;
  readonly name?: InputMaybe<Scalars['String']['input']>;
  readonly openHours?: InputMaybe<Scalars['String']['input']>;
  readonly phone?: InputMaybe<Scalars['String']['input']>;
  readonly score?: InputMaybe<Scalars['Float']['input']>;
  readonly sold?: InputMaybe<Scalars['Int']['input']>;
  readonly tags?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly timeZone?: InputMaybe<Scalars['String']['input']>;
  readonly typeId?: InputMaybe<Scalars['ID']['input']>;
  readonly website?: InputMaybe<Scalars['String']['input']>;
};

export type UpdateShopTypeInput = {
  readonly icon?: InputMaybe<Scalars['String']['input']>;
  readonly name?: InputMaybe<Scalars['String']['input']>;
  readonly sort?: InputMaybe<Scalars['Int']['input']>;
};

export type UpdateVoucherInput = {
  readonly active?: InputMaybe<Scalars['Boolean']['input']>;
  readonly externalId?: InputMaybe<Scalars['String']['input']>;
  readonly price?: InputMaybe<Scalars['Decimal']['input']>;
  readonly rules?: InputMaybe<Scalars['String']['input']>;
  readonly subtitle?: InputMaybe<Scalars['String']['input']>;
  readonly title?: InputMaybe<Scalars['String']['input']>;
  readonly value?: InputMaybe<Scalars['Decimal']['input']>;
};

export type UserError = {
  readonly code: UserErrorCode;
  readonly field?: Maybe<ReadonlyArray<Scalars['String']['output']>>;
  readonly message: Scalars['String']['output'];
};

export type UserErrorCode =
  | 'INVALID'
  | 'IN_USE'
  | 'NOT_FOUND'
  | 'TAKEN'
  | 'VERSION_CONFLICT';

export type ValueCount = {
  readonly count: Scalars['Int']['output'];
  readonly value: Scalars['String']['output'];
};

export type Viewer = {
  readonly id: Scalars['String']['output'];
  readonly scopes: ReadonlyArray<Scalars['String']['output']>;
  readonly shops: ReadonlyArray<Shop>;
};

export type Voucher = {
  readonly active: Scalars['Boolean']['output'];
  readonly externalId?: Maybe<Scalars['String']['output']>;
  readonly id: Scalars['ID']['output'];
  readonly price: Scalars['Decimal']['output'];
  readonly rules?: Maybe<Scalars['String']['output']>;
  readonly shop: Shop;
  readonly subtitle?: Maybe<Scalars['String']['output']>;
  readonly title: Scalars['String']['output'];
  readonly value: Scalars['Decimal']['output'];
  readonly version: Scalars['Int']['output'];
};

export type VoucherPayload = {
  readonly userErrors: ReadonlyArray<UserError>;
  readonly voucher?: Maybe<Voucher>;
};

export type Weekday =
  | 'FRIDAY'
  | 'MONDAY'
  | 'SATURDAY'
  | 'SUNDAY'
  | 'THURSDAY'
  | 'TUESDAY'
  | 'WEDNESDAY';
