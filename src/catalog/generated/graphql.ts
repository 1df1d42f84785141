import type { GraphQLResolveInfo, GraphQLScalarType, GraphQLScalarTypeConfig } from 'graphql';
import type { Shop as ShopModel } from '../shops/model.ts';
import type { ShopType as ShopTypeModel } from '../shop-types/model.ts';
import type { Voucher as VoucherModel } from '../vouchers/model.ts';
import type { Connection, Edge, Page } from '../lists/connection.ts';
import type { CatalogContext } from '../context.ts';
export type Maybe<T> = T | null;
export type InputMaybe<T> = Maybe<T>;
export type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
export type MakeOptional<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]?: Maybe<T[SubKey]> };
export type MakeMaybe<T, K extends keyof T> = Omit<T, K> & { [SubKey in K]: Maybe<T[SubKey]> };
export type MakeEmpty<T extends { [key: string]: unknown }, K extends keyof T> = { [_ in K]?: never };
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
export type Omit<T, K extends keyof T> = Pick<T, Exclude<keyof T, K>>;
export type RequireFields<T, K extends keyof T> = Omit<T, K> & { [P in K]-?: NonNullable<T[P]> };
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
  readonly avgPrice?: InputMaybe<Scalars['Decimal']['input']>;
  readonly commentCount?: InputMaybe<Scalars['Int']['input']>;
  readonly externalId?: InputMaybe<Scalars['String']['input']>;
  readonly featured?: InputMaybe<Scalars['Boolean']['input']>;
  readonly images?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly location?: InputMaybe<PointInput>;
  readonly name: Scalars['String']['input'];
  readonly openHours?: InputMaybe<Scalars['String']['input']>;
  readonly score?: InputMaybe<Scalars['Float']['input']>;
  readonly sold?: InputMaybe<Scalars['Int']['input']>;
  readonly typeId?: InputMaybe<Scalars['ID']['input']>;
};

export type CreateShopTypeInput = {
  readonly icon?: InputMaybe<Scalars['String']['input']>;
  readonly name: Scalars['String']['input'];
  readonly sort?: InputMaybe<Scalars['Int']['input']>;
};

export type CreateVoucherInput = {
  readonly active?: InputMaybe<Scalars['Boolean']['input']>;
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
  readonly createShop: ShopPayload;
  readonly createShopType: ShopTypePayload;
  readonly createVoucher: VoucherPayload;
  readonly deleteShop: DeletePayload;
  readonly deleteShopType: DeletePayload;
  readonly deleteVoucher: DeletePayload;
  readonly invalidateAll: Scalars['Boolean']['output'];
  readonly invalidateShops: Scalars['Boolean']['output'];
  readonly updateShop: ShopPayload;
  readonly updateShopType: ShopTypePayload;
  readonly updateVoucher: VoucherPayload;
  readonly warmShops: Scalars['Int']['output'];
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
  id: Scalars['ID']['input'];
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
  id: Scalars['ID']['input'];
  input: UpdateVoucherInput;
};


export type MutationWarmShopsArgs = {
  ids: ReadonlyArray<Scalars['ID']['input']>;
};

export type NearbyShopConnection = {
  readonly edges: ReadonlyArray<NearbyShopEdge>;
  readonly nodes: ReadonlyArray<Shop>;
  readonly pageInfo: PageInfo;
  readonly totalCount: Scalars['Int']['output'];
};

export type NearbyShopEdge = {
  readonly cursor: Scalars['String']['output'];
  readonly distanceMeters: Scalars['Float']['output'];
  readonly node: Shop;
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
  readonly shop?: Maybe<Shop>;
  readonly shopByExternalId?: Maybe<Shop>;
  readonly shopType?: Maybe<ShopType>;
  readonly shopTypes: ReadonlyArray<ShopType>;
  readonly shops?: Maybe<ShopConnection>;
  readonly shopsByIds: ReadonlyArray<Maybe<Shop>>;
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
};


export type QueryShopArgs = {
  id: Scalars['ID']['input'];
};


export type QueryShopByExternalIdArgs = {
  externalId: Scalars['String']['input'];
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
  readonly avgPrice?: Maybe<Scalars['Decimal']['output']>;
  readonly commentCount: Scalars['Int']['output'];
  readonly createdAt: Scalars['DateTime']['output'];
  readonly distanceMeters?: Maybe<Scalars['Float']['output']>;
  readonly externalId?: Maybe<Scalars['String']['output']>;
  readonly featured: Scalars['Boolean']['output'];
  readonly id: Scalars['ID']['output'];
  readonly images: ReadonlyArray<Scalars['String']['output']>;
  readonly location?: Maybe<Point>;
  readonly name: Scalars['String']['output'];
  readonly openHours?: Maybe<Scalars['String']['output']>;
  readonly score?: Maybe<Scalars['Float']['output']>;
  readonly sold: Scalars['Int']['output'];
  readonly type?: Maybe<ShopType>;
  readonly updatedAt: Scalars['DateTime']['output'];
  readonly version: Scalars['Int']['output'];
  readonly vouchers?: Maybe<ReadonlyArray<Voucher>>;
};


export type ShopDistanceMetersArgs = {
  from: PointInput;
};


export type ShopVouchersArgs = {
  includeInactive?: Scalars['Boolean']['input'];
};

export type ShopConnection = {
  readonly edges: ReadonlyArray<ShopEdge>;
  readonly nodes: ReadonlyArray<Shop>;
  readonly pageInfo: PageInfo;
  readonly totalCount: Scalars['Int']['output'];
};

export type ShopEdge = {
  readonly cursor: Scalars['String']['output'];
  readonly node: Shop;
};

export type ShopFilter = {
  readonly area?: InputMaybe<Scalars['String']['input']>;
  readonly featured?: InputMaybe<Scalars['Boolean']['input']>;
  readonly maxAvgPrice?: InputMaybe<Scalars['Decimal']['input']>;
  readonly minScore?: InputMaybe<Scalars['Float']['input']>;
  readonly name?: InputMaybe<Scalars['String']['input']>;
  readonly typeId?: InputMaybe<Scalars['ID']['input']>;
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

export type UpdateShopInput = {
  readonly address?: InputMaybe<Scalars['String']['input']>;
  readonly area?: InputMaybe<Scalars['String']['input']>;
  readonly avgPrice?: InputMaybe<Scalars['Decimal']['input']>;
  readonly commentCount?: InputMaybe<Scalars['Int']['input']>;
  readonly externalId?: InputMaybe<Scalars['String']['input']>;
  readonly featured?: InputMaybe<Scalars['Boolean']['input']>;
  readonly images?: InputMaybe<ReadonlyArray<Scalars['String']['input']>>;
  readonly location?: InputMaybe<PointInput>;
  readonly name?: InputMaybe<Scalars['String']['input']>;
  readonly openHours?: InputMaybe<Scalars['String']['input']>;
  readonly score?: InputMaybe<Scalars['Float']['input']>;
  readonly sold?: InputMaybe<Scalars['Int']['input']>;
  readonly typeId?: InputMaybe<Scalars['ID']['input']>;
};

export type UpdateShopTypeInput = {
  readonly icon?: InputMaybe<Scalars['String']['input']>;
  readonly name?: InputMaybe<Scalars['String']['input']>;
  readonly sort?: InputMaybe<Scalars['Int']['input']>;
};

export type UpdateVoucherInput = {
  readonly active?: InputMaybe<Scalars['Boolean']['input']>;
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

export type Voucher = {
  readonly active: Scalars['Boolean']['output'];
  readonly id: Scalars['ID']['output'];
  readonly price: Scalars['Decimal']['output'];
  readonly rules?: Maybe<Scalars['String']['output']>;
  readonly shop: Shop;
  readonly subtitle?: Maybe<Scalars['String']['output']>;
  readonly title: Scalars['String']['output'];
  readonly value: Scalars['Decimal']['output'];
};

export type VoucherPayload = {
  readonly userErrors: ReadonlyArray<UserError>;
  readonly voucher?: Maybe<Voucher>;
};



export type ResolverTypeWrapper<T> = Promise<T> | T;


export type ResolverWithResolve<TResult, TParent, TContext, TArgs> = {
  resolve: ResolverFn<TResult, TParent, TContext, TArgs>;
};
export type Resolver<TResult, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>, TArgs = Record<PropertyKey, never>> = ResolverFn<TResult, TParent, TContext, TArgs> | ResolverWithResolve<TResult, TParent, TContext, TArgs>;

export type ResolverFn<TResult, TParent, TContext, TArgs> = (
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo
) => Promise<TResult> | TResult;

export type SubscriptionSubscribeFn<TResult, TParent, TContext, TArgs> = (
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo
) => AsyncIterable<TResult> | Promise<AsyncIterable<TResult>>;

export type SubscriptionResolveFn<TResult, TParent, TContext, TArgs> = (
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo
) => TResult | Promise<TResult>;

export interface SubscriptionSubscriberObject<TResult, TKey extends string, TParent, TContext, TArgs> {
  subscribe: SubscriptionSubscribeFn<{ [key in TKey]: TResult }, TParent, TContext, TArgs>;
  resolve?: SubscriptionResolveFn<TResult, { [key in TKey]: TResult }, TContext, TArgs>;
}

export interface SubscriptionResolverObject<TResult, TParent, TContext, TArgs> {
  subscribe: SubscriptionSubscribeFn<any, TParent, TContext, TArgs>;
  resolve: SubscriptionResolveFn<TResult, any, TContext, TArgs>;
}

export type SubscriptionObject<TResult, TKey extends string, TParent, TContext, TArgs> =
  | SubscriptionSubscriberObject<TResult, TKey, TParent, TContext, TArgs>
  | SubscriptionResolverObject<TResult, TParent, TContext, TArgs>;

export type SubscriptionResolver<TResult, TKey extends string, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>, TArgs = Record<PropertyKey, never>> =
  | ((...args: any[]) => SubscriptionObject<TResult, TKey, TParent, TContext, TArgs>)
  | SubscriptionObject<TResult, TKey, TParent, TContext, TArgs>;

export type TypeResolveFn<TTypes, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>> = (
  parent: TParent,
  context: TContext,
  info: GraphQLResolveInfo
) => Maybe<TTypes> | Promise<Maybe<TTypes>>;

export type IsTypeOfResolverFn<T = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>> = (obj: T, context: TContext, info: GraphQLResolveInfo) => boolean | Promise<boolean>;

export type NextResolverFn<T> = () => Promise<T>;

export type DirectiveResolverFn<TResult = Record<PropertyKey, never>, TParent = Record<PropertyKey, never>, TContext = Record<PropertyKey, never>, TArgs = Record<PropertyKey, never>> = (
  next: NextResolverFn<TResult>,
  parent: TParent,
  args: TArgs,
  context: TContext,
  info: GraphQLResolveInfo
) => TResult | Promise<TResult>;





/** Mapping between all available schema types and the resolvers types */
export type ResolversTypes = {
  Boolean: ResolverTypeWrapper<Scalars['Boolean']['output']>;
  BoundsInput: BoundsInput;
  CacheCopy: ResolverTypeWrapper<CacheCopy>;
  CacheEntry: ResolverTypeWrapper<CacheEntry>;
  CacheStrategy: CacheStrategy;
  CreateShopInput: CreateShopInput;
  CreateShopTypeInput: CreateShopTypeInput;
  CreateVoucherInput: CreateVoucherInput;
  DateTime: ResolverTypeWrapper<Scalars['DateTime']['output']>;
  Decimal: ResolverTypeWrapper<Scalars['Decimal']['output']>;
  DeletePayload: ResolverTypeWrapper<DeletePayload>;
  Float: ResolverTypeWrapper<Scalars['Float']['output']>;
  ID: ResolverTypeWrapper<Scalars['ID']['output']>;
  Int: ResolverTypeWrapper<Scalars['Int']['output']>;
  Mutation: ResolverTypeWrapper<Record<PropertyKey, never>>;
  NearbyShopConnection: ResolverTypeWrapper<Connection>;
  NearbyShopEdge: ResolverTypeWrapper<Edge>;
  PageInfo: ResolverTypeWrapper<Page>;
  Point: ResolverTypeWrapper<Point>;
  PointInput: PointInput;
  Query: ResolverTypeWrapper<Record<PropertyKey, never>>;
  Shop: ResolverTypeWrapper<ShopModel>;
  ShopConnection: ResolverTypeWrapper<Connection>;
  ShopEdge: ResolverTypeWrapper<Edge>;
  ShopFilter: ShopFilter;
  ShopOrder: ShopOrder;
  ShopPayload: ResolverTypeWrapper<Omit<ShopPayload, 'shop'> & { shop?: Maybe<ResolversTypes['Shop']> }>;
  ShopType: ResolverTypeWrapper<ShopTypeModel>;
  ShopTypePayload: ResolverTypeWrapper<Omit<ShopTypePayload, 'shopType'> & { shopType?: Maybe<ResolversTypes['ShopType']> }>;
  String: ResolverTypeWrapper<Scalars['String']['output']>;
  UpdateShopInput: UpdateShopInput;
  UpdateShopTypeInput: UpdateShopTypeInput;
  UpdateVoucherInput: UpdateVoucherInput;
  UserError: ResolverTypeWrapper<UserError>;
  UserErrorCode: UserErrorCode;
  Voucher: ResolverTypeWrapper<VoucherModel>;
  VoucherPayload: ResolverTypeWrapper<Omit<VoucherPayload, 'voucher'> & { voucher?: Maybe<ResolversTypes['Voucher']> }>;
};

/** Mapping between all available schema types and the resolvers parents */
export type ResolversParentTypes = {
  Boolean: Scalars['Boolean']['output'];
  BoundsInput: BoundsInput;
  CacheCopy: CacheCopy;
  CacheEntry: CacheEntry;
  CreateShopInput: CreateShopInput;
  CreateShopTypeInput: CreateShopTypeInput;
  CreateVoucherInput: CreateVoucherInput;
  DateTime: Scalars['DateTime']['output'];
  Decimal: Scalars['Decimal']['output'];
  DeletePayload: DeletePayload;
  Float: Scalars['Float']['output'];
  ID: Scalars['ID']['output'];
  Int: Scalars['Int']['output'];
  Mutation: Record<PropertyKey, never>;
  NearbyShopConnection: Connection;
  NearbyShopEdge: Edge;
  PageInfo: Page;
  Point: Point;
  PointInput: PointInput;
  Query: Record<PropertyKey, never>;
  Shop: ShopModel;
  ShopConnection: Connection;
  ShopEdge: Edge;
  ShopFilter: ShopFilter;
  ShopPayload: Omit<ShopPayload, 'shop'> & { shop?: Maybe<ResolversParentTypes['Shop']> };
  ShopType: ShopTypeModel;
  ShopTypePayload: Omit<ShopTypePayload, 'shopType'> & { shopType?: Maybe<ResolversParentTypes['ShopType']> };
  String: Scalars['String']['output'];
  UpdateShopInput: UpdateShopInput;
  UpdateShopTypeInput: UpdateShopTypeInput;
  UpdateVoucherInput: UpdateVoucherInput;
  UserError: UserError;
  Voucher: VoucherModel;
  VoucherPayload: Omit<VoucherPayload, 'voucher'> & { voucher?: Maybe<ResolversParentTypes['Voucher']> };
};

export type CacheCopyResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['CacheCopy'] = ResolversParentTypes['CacheCopy']> = {
  expiresAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  isNull?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  refreshAt?: Resolver<Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  valid?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
};

export type CacheEntryResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['CacheEntry'] = ResolversParentTypes['CacheEntry']> = {
  key?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  local?: Resolver<Maybe<ResolversTypes['CacheCopy']>, ParentType, ContextType>;
  redis?: Resolver<Maybe<ResolversTypes['CacheCopy']>, ParentType, ContextType>;
  strategy?: Resolver<ResolversTypes['CacheStrategy'], ParentType, ContextType>;
};

export interface DateTimeScalarConfig extends GraphQLScalarTypeConfig<ResolversTypes['DateTime'], any> {
  name: 'DateTime';
}

export interface DecimalScalarConfig extends GraphQLScalarTypeConfig<ResolversTypes['Decimal'], any> {
  name: 'Decimal';
}

export type DeletePayloadResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['DeletePayload'] = ResolversParentTypes['DeletePayload']> = {
  deletedId?: Resolver<Maybe<ResolversTypes['ID']>, ParentType, ContextType>;
  userErrors?: Resolver<ReadonlyArray<ResolversTypes['UserError']>, ParentType, ContextType>;
};

export type MutationResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['Mutation'] = ResolversParentTypes['Mutation']> = {
  createShop?: Resolver<ResolversTypes['ShopPayload'], ParentType, ContextType, RequireFields<MutationCreateShopArgs, 'input'>>;
  createShopType?: Resolver<ResolversTypes['ShopTypePayload'], ParentType, ContextType, RequireFields<MutationCreateShopTypeArgs, 'input'>>;
  createVoucher?: Resolver<ResolversTypes['VoucherPayload'], ParentType, ContextType, RequireFields<MutationCreateVoucherArgs, 'input'>>;
  deleteShop?: Resolver<ResolversTypes['DeletePayload'], ParentType, ContextType, RequireFields<MutationDeleteShopArgs, 'id'>>;
  deleteShopType?: Resolver<ResolversTypes['DeletePayload'], ParentType, ContextType, RequireFields<MutationDeleteShopTypeArgs, 'id'>>;
  deleteVoucher?: Resolver<ResolversTypes['DeletePayload'], ParentType, ContextType, RequireFields<MutationDeleteVoucherArgs, 'id'>>;
  invalidateAll?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  invalidateShops?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType, RequireFields<MutationInvalidateShopsArgs, 'ids'>>;
  updateShop?: Resolver<ResolversTypes['ShopPayload'], ParentType, ContextType, RequireFields<MutationUpdateShopArgs, 'id' | 'input'>>;
  updateShopType?: Resolver<ResolversTypes['ShopTypePayload'], ParentType, ContextType, RequireFields<MutationUpdateShopTypeArgs, 'id' | 'input'>>;
  updateVoucher?: Resolver<ResolversTypes['VoucherPayload'], ParentType, ContextType, RequireFields<MutationUpdateVoucherArgs, 'id' | 'input'>>;
  warmShops?: Resolver<ResolversTypes['Int'], ParentType, ContextType, RequireFields<MutationWarmShopsArgs, 'ids'>>;
};

export type NearbyShopConnectionResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['NearbyShopConnection'] = ResolversParentTypes['NearbyShopConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['NearbyShopEdge']>, ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['Shop']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
  totalCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type NearbyShopEdgeResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['NearbyShopEdge'] = ResolversParentTypes['NearbyShopEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  distanceMeters?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Shop'], ParentType, ContextType>;
};

export type PageInfoResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['PageInfo'] = ResolversParentTypes['PageInfo']> = {
  endCursor?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  hasNextPage?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  hasPreviousPage?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  startCursor?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type PointResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['Point'] = ResolversParentTypes['Point']> = {
  latitude?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  longitude?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
};

export type QueryResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['Query'] = ResolversParentTypes['Query']> = {
  cacheEntry?: Resolver<ResolversTypes['CacheEntry'], ParentType, ContextType, RequireFields<QueryCacheEntryArgs, 'key'>>;
  nearbyShops?: Resolver<Maybe<ResolversTypes['NearbyShopConnection']>, ParentType, ContextType, RequireFields<QueryNearbyShopsArgs, 'center' | 'first' | 'radiusMeters'>>;
  shop?: Resolver<Maybe<ResolversTypes['Shop']>, ParentType, ContextType, RequireFields<QueryShopArgs, 'id'>>;
  shopByExternalId?: Resolver<Maybe<ResolversTypes['Shop']>, ParentType, ContextType, RequireFields<QueryShopByExternalIdArgs, 'externalId'>>;
  shopType?: Resolver<Maybe<ResolversTypes['ShopType']>, ParentType, ContextType, RequireFields<QueryShopTypeArgs, 'id'>>;
  shopTypes?: Resolver<ReadonlyArray<ResolversTypes['ShopType']>, ParentType, ContextType>;
  shops?: Resolver<Maybe<ResolversTypes['ShopConnection']>, ParentType, ContextType, RequireFields<QueryShopsArgs, 'first' | 'orderBy'>>;
  shopsByIds?: Resolver<ReadonlyArray<Maybe<ResolversTypes['Shop']>>, ParentType, ContextType, RequireFields<QueryShopsByIdsArgs, 'ids'>>;
  voucher?: Resolver<Maybe<ResolversTypes['Voucher']>, ParentType, ContextType, RequireFields<QueryVoucherArgs, 'id'>>;
};

export type ShopResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['Shop'] = ResolversParentTypes['Shop']> = {
  address?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  area?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  avgPrice?: Resolver<Maybe<ResolversTypes['Decimal']>, ParentType, ContextType>;
  commentCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  createdAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  distanceMeters?: Resolver<Maybe<ResolversTypes['Float']>, ParentType, ContextType, RequireFields<ShopDistanceMetersArgs, 'from'>>;
  externalId?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  featured?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  images?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  location?: Resolver<Maybe<ResolversTypes['Point']>, ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  openHours?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  score?: Resolver<Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  sold?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  type?: Resolver<Maybe<ResolversTypes['ShopType']>, ParentType, ContextType>;
  updatedAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  version?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  vouchers?: Resolver<Maybe<ReadonlyArray<ResolversTypes['Voucher']>>, ParentType, ContextType, RequireFields<ShopVouchersArgs, 'includeInactive'>>;
};

export type ShopConnectionResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['ShopConnection'] = ResolversParentTypes['ShopConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['ShopEdge']>, ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['Shop']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
  totalCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type ShopEdgeResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['ShopEdge'] = ResolversParentTypes['ShopEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Shop'], ParentType, ContextType>;
};

export type ShopPayloadResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['ShopPayload'] = ResolversParentTypes['ShopPayload']> = {
  shop?: Resolver<Maybe<ResolversTypes['Shop']>, ParentType, ContextType>;
  userErrors?: Resolver<ReadonlyArray<ResolversTypes['UserError']>, ParentType, ContextType>;
};

export type ShopTypeResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['ShopType'] = ResolversParentTypes['ShopType']> = {
  icon?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  shops?: Resolver<Maybe<ResolversTypes['ShopConnection']>, ParentType, ContextType, RequireFields<ShopTypeShopsArgs, 'first' | 'orderBy'>>;
  sort?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type ShopTypePayloadResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['ShopTypePayload'] = ResolversParentTypes['ShopTypePayload']> = {
  shopType?: Resolver<Maybe<ResolversTypes['ShopType']>, ParentType, ContextType>;
  userErrors?: Resolver<ReadonlyArray<ResolversTypes['UserError']>, ParentType, ContextType>;
};

export type UserErrorResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['UserError'] = ResolversParentTypes['UserError']> = {
  code?: Resolver<ResolversTypes['UserErrorCode'], ParentType, ContextType>;
  field?: Resolver<Maybe<ReadonlyArray<ResolversTypes['String']>>, ParentType, ContextType>;
  message?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type VoucherResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['Voucher'] = ResolversParentTypes['Voucher']> = {
  active?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  price?: Resolver<ResolversTypes['Decimal'], ParentType, ContextType>;
  rules?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  shop?: Resolver<ResolversTypes['Shop'], ParentType, ContextType>;
  subtitle?: Resolver<Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  title?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  value?: Resolver<ResolversTypes['Decimal'], ParentType, ContextType>;
};

export type VoucherPayloadResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['VoucherPayload'] = ResolversParentTypes['VoucherPayload']> = {
  userErrors?: Resolver<ReadonlyArray<ResolversTypes['UserError']>, ParentType, ContextType>;
  voucher?: Resolver<Maybe<ResolversTypes['Voucher']>, ParentType, ContextType>;
};

export type Resolvers<ContextType = CatalogContext> = {
  CacheCopy?: CacheCopyResolvers<ContextType>;
  CacheEntry?: CacheEntryResolvers<ContextType>;
  DateTime?: GraphQLScalarType;
  Decimal?: GraphQLScalarType;
  DeletePayload?: DeletePayloadResolvers<ContextType>;
  Mutation?: MutationResolvers<ContextType>;
  NearbyShopConnection?: NearbyShopConnectionResolvers<ContextType>;
  NearbyShopEdge?: NearbyShopEdgeResolvers<ContextType>;
  PageInfo?: PageInfoResolvers<ContextType>;
  Point?: PointResolvers<ContextType>;
  Query?: QueryResolvers<ContextType>;
  Shop?: ShopResolvers<ContextType>;
  ShopConnection?: ShopConnectionResolvers<ContextType>;
  ShopEdge?: ShopEdgeResolvers<ContextType>;
  ShopPayload?: ShopPayloadResolvers<ContextType>;
  ShopType?: ShopTypeResolvers<ContextType>;
  ShopTypePayload?: ShopTypePayloadResolvers<ContextType>;
  UserError?: UserErrorResolvers<ContextType>;
  Voucher?: VoucherResolvers<ContextType>;
  VoucherPayload?: VoucherPayloadResolvers<ContextType>;
};

