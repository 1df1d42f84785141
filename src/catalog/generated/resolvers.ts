import type * as Schema from './graphql.ts';
import type { GraphQLResolveInfo, GraphQLScalarType, GraphQLScalarTypeConfig } from 'graphql';
import type { Shop as ShopModel } from '../shops/model.ts';
import type { ShopType as ShopTypeModel } from '../shop-types/model.ts';
import type { Viewer as ViewerModel } from '../access/caller.ts';
import type { Voucher as VoucherModel } from '../vouchers/model.ts';
import type { Period } from '../hours/week.ts';
import type { Connection, Edge, Page } from '../lists/connection.ts';
import type { Cluster } from '../lists/clusters.ts';
import type { CatalogContext } from '../graphql/context.ts';
export type Omit<T, K extends keyof T> = Pick<T, Exclude<keyof T, K>>;
export type RequireFields<T, K extends keyof T> = Omit<T, K> & { [P in K]-?: NonNullable<T[P]> };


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
) => Schema.Maybe<TTypes> | Promise<Schema.Maybe<TTypes>>;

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
  Attribute: ResolverTypeWrapper<Schema.Attribute>;
  AttributeInput: Schema.AttributeInput;
  Boolean: ResolverTypeWrapper<Schema.Scalars['Boolean']['output']>;
  BoundsInput: Schema.BoundsInput;
  CacheCopy: ResolverTypeWrapper<Schema.CacheCopy>;
  CacheEntry: ResolverTypeWrapper<Schema.CacheEntry>;
  CacheStrategy: Schema.CacheStrategy;
  CreateShopInput: Schema.CreateShopInput;
  CreateShopTypeInput: Schema.CreateShopTypeInput;
  CreateVoucherInput: Schema.CreateVoucherInput;
  DateTime: ResolverTypeWrapper<Schema.Scalars['DateTime']['output']>;
  Decimal: ResolverTypeWrapper<Schema.Scalars['Decimal']['output']>;
  DeletePayload: ResolverTypeWrapper<Schema.DeletePayload>;
  Float: ResolverTypeWrapper<Schema.Scalars['Float']['output']>;
  ID: ResolverTypeWrapper<Schema.Scalars['ID']['output']>;
  Int: ResolverTypeWrapper<Schema.Scalars['Int']['output']>;
  Mutation: ResolverTypeWrapper<Record<PropertyKey, never>>;
  NearbyShopConnection: ResolverTypeWrapper<Connection>;
  NearbyShopEdge: ResolverTypeWrapper<Edge>;
  OpeningPeriod: ResolverTypeWrapper<Period>;
  PageInfo: ResolverTypeWrapper<Page>;
  Point: ResolverTypeWrapper<Schema.Point>;
  PointInput: Schema.PointInput;
  Query: ResolverTypeWrapper<Record<PropertyKey, never>>;
  Shop: ResolverTypeWrapper<ShopModel>;
  ShopCluster: ResolverTypeWrapper<Cluster>;
  ShopConnection: ResolverTypeWrapper<Connection>;
  ShopEdge: ResolverTypeWrapper<Edge>;
  ShopFacets: ResolverTypeWrapper<Connection>;
  ShopFilter: Schema.ShopFilter;
  ShopOrder: Schema.ShopOrder;
  ShopPayload: ResolverTypeWrapper<Omit<Schema.ShopPayload, 'shop'> & { shop?: Schema.Maybe<ResolversTypes['Shop']> }>;
  ShopType: ResolverTypeWrapper<ShopTypeModel>;
  ShopTypePayload: ResolverTypeWrapper<Omit<Schema.ShopTypePayload, 'shopType'> & { shopType?: Schema.Maybe<ResolversTypes['ShopType']> }>;
  ShopsPayload: ResolverTypeWrapper<Omit<Schema.ShopsPayload, 'shops'> & { shops?: Schema.Maybe<ReadonlyArray<ResolversTypes['Shop']>> }>;
  String: ResolverTypeWrapper<Schema.Scalars['String']['output']>;
  Subscription: ResolverTypeWrapper<Record<PropertyKey, never>>;
  TypeCount: ResolverTypeWrapper<Omit<Schema.TypeCount, 'type'> & { type: ResolversTypes['ShopType'] }>;
  UpdateShopInput: Schema.UpdateShopInput;
  UpdateShopTypeInput: Schema.UpdateShopTypeInput;
  UpdateVoucherInput: Schema.UpdateVoucherInput;
  UserError: ResolverTypeWrapper<Schema.UserError>;
  UserErrorCode: Schema.UserErrorCode;
  ValueCount: ResolverTypeWrapper<Schema.ValueCount>;
  Viewer: ResolverTypeWrapper<ViewerModel>;
  Voucher: ResolverTypeWrapper<VoucherModel>;
  VoucherPayload: ResolverTypeWrapper<Omit<Schema.VoucherPayload, 'voucher'> & { voucher?: Schema.Maybe<ResolversTypes['Voucher']> }>;
  Weekday: Schema.Weekday;
};

/** Mapping between all available schema types and the resolvers parents */
export type ResolversParentTypes = {
  Attribute: Schema.Attribute;
  AttributeInput: Schema.AttributeInput;
  Boolean: Schema.Scalars['Boolean']['output'];
  BoundsInput: Schema.BoundsInput;
  CacheCopy: Schema.CacheCopy;
  CacheEntry: Schema.CacheEntry;
  CreateShopInput: Schema.CreateShopInput;
  CreateShopTypeInput: Schema.CreateShopTypeInput;
  CreateVoucherInput: Schema.CreateVoucherInput;
  DateTime: Schema.Scalars['DateTime']['output'];
  Decimal: Schema.Scalars['Decimal']['output'];
  DeletePayload: Schema.DeletePayload;
  Float: Schema.Scalars['Float']['output'];
  ID: Schema.Scalars['ID']['output'];
  Int: Schema.Scalars['Int']['output'];
  Mutation: Record<PropertyKey, never>;
  NearbyShopConnection: Connection;
  NearbyShopEdge: Edge;
  OpeningPeriod: Period;
  PageInfo: Page;
  Point: Schema.Point;
  PointInput: Schema.PointInput;
  Query: Record<PropertyKey, never>;
  Shop: ShopModel;
  ShopCluster: Cluster;
  ShopConnection: Connection;
  ShopEdge: Edge;
  ShopFacets: Connection;
  ShopFilter: Schema.ShopFilter;
  ShopPayload: Omit<Schema.ShopPayload, 'shop'> & { shop?: Schema.Maybe<ResolversParentTypes['Shop']> };
  ShopType: ShopTypeModel;
  ShopTypePayload: Omit<Schema.ShopTypePayload, 'shopType'> & { shopType?: Schema.Maybe<ResolversParentTypes['ShopType']> };
  ShopsPayload: Omit<Schema.ShopsPayload, 'shops'> & { shops?: Schema.Maybe<ReadonlyArray<ResolversParentTypes['Shop']>> };
  String: Schema.Scalars['String']['output'];
  Subscription: Record<PropertyKey, never>;
  TypeCount: Omit<Schema.TypeCount, 'type'> & { type: ResolversParentTypes['ShopType'] };
  UpdateShopInput: Schema.UpdateShopInput;
  UpdateShopTypeInput: Schema.UpdateShopTypeInput;
  UpdateVoucherInput: Schema.UpdateVoucherInput;
  UserError: Schema.UserError;
  ValueCount: Schema.ValueCount;
  Viewer: ViewerModel;
  Voucher: VoucherModel;
  VoucherPayload: Omit<Schema.VoucherPayload, 'voucher'> & { voucher?: Schema.Maybe<ResolversParentTypes['Voucher']> };
};

export type AttributeResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['Attribute'] = ResolversParentTypes['Attribute']> = {
  key?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  value?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type CacheCopyResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['CacheCopy'] = ResolversParentTypes['CacheCopy']> = {
  expiresAt?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  isNull?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  refreshAt?: Resolver<Schema.Maybe<ResolversTypes['DateTime']>, ParentType, ContextType>;
  valid?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
};

export type CacheEntryResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['CacheEntry'] = ResolversParentTypes['CacheEntry']> = {
  key?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  local?: Resolver<Schema.Maybe<ResolversTypes['CacheCopy']>, ParentType, ContextType>;
  redis?: Resolver<Schema.Maybe<ResolversTypes['CacheCopy']>, ParentType, ContextType>;
  redisAnswered?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  strategy?: Resolver<ResolversTypes['CacheStrategy'], ParentType, ContextType>;
};

export interface DateTimeScalarConfig extends GraphQLScalarTypeConfig<ResolversTypes['DateTime'], any> {
  name: 'DateTime';
}

export interface DecimalScalarConfig extends GraphQLScalarTypeConfig<ResolversTypes['Decimal'], any> {
  name: 'Decimal';
}

export type DeletePayloadResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['DeletePayload'] = ResolversParentTypes['DeletePayload']> = {
  deletedId?: Resolver<Schema.Maybe<ResolversTypes['ID']>, ParentType, ContextType>;
  userErrors?: Resolver<ReadonlyArray<ResolversTypes['UserError']>, ParentType, ContextType>;
};

export type MutationResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['Mutation'] = ResolversParentTypes['Mutation']> = {
  addToShop?: Resolver<ResolversTypes['ShopPayload'], ParentType, ContextType, RequireFields<Schema.MutationAddToShopArgs, 'id'>>;
  createShop?: Resolver<ResolversTypes['ShopPayload'], ParentType, ContextType, RequireFields<Schema.MutationCreateShopArgs, 'input'>>;
  createShopType?: Resolver<ResolversTypes['ShopTypePayload'], ParentType, ContextType, RequireFields<Schema.MutationCreateShopTypeArgs, 'input'>>;
  createVoucher?: Resolver<ResolversTypes['VoucherPayload'], ParentType, ContextType, RequireFields<Schema.MutationCreateVoucherArgs, 'input'>>;
  deleteShop?: Resolver<ResolversTypes['DeletePayload'], ParentType, ContextType, RequireFields<Schema.MutationDeleteShopArgs, 'id'>>;
  deleteShopType?: Resolver<ResolversTypes['DeletePayload'], ParentType, ContextType, RequireFields<Schema.MutationDeleteShopTypeArgs, 'id'>>;
  deleteVoucher?: Resolver<ResolversTypes['DeletePayload'], ParentType, ContextType, RequireFields<Schema.MutationDeleteVoucherArgs, 'id'>>;
  invalidateAll?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  invalidateKey?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType, RequireFields<Schema.MutationInvalidateKeyArgs, 'key'>>;
  invalidateShops?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType, RequireFields<Schema.MutationInvalidateShopsArgs, 'ids'>>;
  syncCache?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  updateShop?: Resolver<ResolversTypes['ShopPayload'], ParentType, ContextType, RequireFields<Schema.MutationUpdateShopArgs, 'id' | 'input'>>;
  updateShopType?: Resolver<ResolversTypes['ShopTypePayload'], ParentType, ContextType, RequireFields<Schema.MutationUpdateShopTypeArgs, 'id' | 'input'>>;
  updateVoucher?: Resolver<ResolversTypes['VoucherPayload'], ParentType, ContextType, RequireFields<Schema.MutationUpdateVoucherArgs, 'id' | 'input'>>;
  upsertShops?: Resolver<ResolversTypes['ShopsPayload'], ParentType, ContextType, RequireFields<Schema.MutationUpsertShopsArgs, 'inputs'>>;
  warmShops?: Resolver<ResolversTypes['Int'], ParentType, ContextType, RequireFields<Schema.MutationWarmShopsArgs, 'ids'>>;
};

export type NearbyShopConnectionResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['NearbyShopConnection'] = ResolversParentTypes['NearbyShopConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['NearbyShopEdge']>, ParentType, ContextType>;
  facets?: Resolver<ResolversTypes['ShopFacets'], ParentType, ContextType>;
  isPartialMatch?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['Shop']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
  totalCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type NearbyShopEdgeResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['NearbyShopEdge'] = ResolversParentTypes['NearbyShopEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  distanceMeters?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Shop'], ParentType, ContextType>;
};

export type OpeningPeriodResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['OpeningPeriod'] = ResolversParentTypes['OpeningPeriod']> = {
  closes?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  day?: Resolver<ResolversTypes['Weekday'], ParentType, ContextType>;
  isOpenEnded?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  opens?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type PageInfoResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['PageInfo'] = ResolversParentTypes['PageInfo']> = {
  endCursor?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  hasNextPage?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  hasPreviousPage?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  startCursor?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type PointResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['Point'] = ResolversParentTypes['Point']> = {
  latitude?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
  longitude?: Resolver<ResolversTypes['Float'], ParentType, ContextType>;
};

export type QueryResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['Query'] = ResolversParentTypes['Query']> = {
  cacheEntry?: Resolver<ResolversTypes['CacheEntry'], ParentType, ContextType, RequireFields<Schema.QueryCacheEntryArgs, 'key'>>;
  nearbyShops?: Resolver<Schema.Maybe<ResolversTypes['NearbyShopConnection']>, ParentType, ContextType, RequireFields<Schema.QueryNearbyShopsArgs, 'center' | 'first' | 'radiusMeters'>>;
  searchShops?: Resolver<Schema.Maybe<ResolversTypes['ShopConnection']>, ParentType, ContextType, RequireFields<Schema.QuerySearchShopsArgs, 'first' | 'text'>>;
  shop?: Resolver<Schema.Maybe<ResolversTypes['Shop']>, ParentType, ContextType, RequireFields<Schema.QueryShopArgs, 'id'>>;
  shopByExternalId?: Resolver<Schema.Maybe<ResolversTypes['Shop']>, ParentType, ContextType, RequireFields<Schema.QueryShopByExternalIdArgs, 'externalId'>>;
  shopClusters?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['ShopCluster']>>, ParentType, ContextType, RequireFields<Schema.QueryShopClustersArgs, 'within'>>;
  shopType?: Resolver<Schema.Maybe<ResolversTypes['ShopType']>, ParentType, ContextType, RequireFields<Schema.QueryShopTypeArgs, 'id'>>;
  shopTypes?: Resolver<ReadonlyArray<ResolversTypes['ShopType']>, ParentType, ContextType>;
  shops?: Resolver<Schema.Maybe<ResolversTypes['ShopConnection']>, ParentType, ContextType, RequireFields<Schema.QueryShopsArgs, 'first' | 'orderBy'>>;
  shopsByIds?: Resolver<ReadonlyArray<Schema.Maybe<ResolversTypes['Shop']>>, ParentType, ContextType, RequireFields<Schema.QueryShopsByIdsArgs, 'ids'>>;
  viewer?: Resolver<Schema.Maybe<ResolversTypes['Viewer']>, ParentType, ContextType>;
  voucher?: Resolver<Schema.Maybe<ResolversTypes['Voucher']>, ParentType, ContextType, RequireFields<Schema.QueryVoucherArgs, 'id'>>;
};

export type ShopResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['Shop'] = ResolversParentTypes['Shop']> = {
  address?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  area?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  attributes?: Resolver<ReadonlyArray<ResolversTypes['Attribute']>, ParentType, ContextType>;
  avgPrice?: Resolver<Schema.Maybe<ResolversTypes['Decimal']>, ParentType, ContextType>;
  city?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  commentCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  createdAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  distanceMeters?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType, RequireFields<Schema.ShopDistanceMetersArgs, 'from'>>;
  externalId?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  featured?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  hours?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['OpeningPeriod']>>, ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  images?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  isOpen?: Resolver<Schema.Maybe<ResolversTypes['Boolean']>, ParentType, ContextType, Partial<Schema.ShopIsOpenArgs>>;
  location?: Resolver<Schema.Maybe<ResolversTypes['Point']>, ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  openHours?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  phone?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  score?: Resolver<Schema.Maybe<ResolversTypes['Float']>, ParentType, ContextType>;
  sold?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  tags?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  timeZone?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  type?: Resolver<Schema.Maybe<ResolversTypes['ShopType']>, ParentType, ContextType>;
  updatedAt?: Resolver<ResolversTypes['DateTime'], ParentType, ContextType>;
  version?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  vouchers?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['Voucher']>>, ParentType, ContextType, RequireFields<Schema.ShopVouchersArgs, 'includeInactive'>>;
  website?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
};

export type ShopClusterResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['ShopCluster'] = ResolversParentTypes['ShopCluster']> = {
  center?: Resolver<ResolversTypes['Point'], ParentType, ContextType>;
  count?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  shop?: Resolver<Schema.Maybe<ResolversTypes['Shop']>, ParentType, ContextType>;
};

export type ShopConnectionResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['ShopConnection'] = ResolversParentTypes['ShopConnection']> = {
  edges?: Resolver<ReadonlyArray<ResolversTypes['ShopEdge']>, ParentType, ContextType>;
  facets?: Resolver<ResolversTypes['ShopFacets'], ParentType, ContextType>;
  isPartialMatch?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  nodes?: Resolver<ReadonlyArray<ResolversTypes['Shop']>, ParentType, ContextType>;
  pageInfo?: Resolver<ResolversTypes['PageInfo'], ParentType, ContextType>;
  totalCount?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type ShopEdgeResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['ShopEdge'] = ResolversParentTypes['ShopEdge']> = {
  cursor?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  node?: Resolver<ResolversTypes['Shop'], ParentType, ContextType>;
};

export type ShopFacetsResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['ShopFacets'] = ResolversParentTypes['ShopFacets']> = {
  areas?: Resolver<ReadonlyArray<ResolversTypes['ValueCount']>, ParentType, ContextType>;
  cities?: Resolver<ReadonlyArray<ResolversTypes['ValueCount']>, ParentType, ContextType>;
  tags?: Resolver<ReadonlyArray<ResolversTypes['ValueCount']>, ParentType, ContextType>;
  types?: Resolver<ReadonlyArray<ResolversTypes['TypeCount']>, ParentType, ContextType>;
};

export type ShopPayloadResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['ShopPayload'] = ResolversParentTypes['ShopPayload']> = {
  shop?: Resolver<Schema.Maybe<ResolversTypes['Shop']>, ParentType, ContextType>;
  userErrors?: Resolver<ReadonlyArray<ResolversTypes['UserError']>, ParentType, ContextType>;
};

export type ShopTypeResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['ShopType'] = ResolversParentTypes['ShopType']> = {
  icon?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  name?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  shops?: Resolver<Schema.Maybe<ResolversTypes['ShopConnection']>, ParentType, ContextType, RequireFields<Schema.ShopTypeShopsArgs, 'first' | 'orderBy'>>;
  sort?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type ShopTypePayloadResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['ShopTypePayload'] = ResolversParentTypes['ShopTypePayload']> = {
  shopType?: Resolver<Schema.Maybe<ResolversTypes['ShopType']>, ParentType, ContextType>;
  userErrors?: Resolver<ReadonlyArray<ResolversTypes['UserError']>, ParentType, ContextType>;
};

export type ShopsPayloadResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['ShopsPayload'] = ResolversParentTypes['ShopsPayload']> = {
  shops?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['Shop']>>, ParentType, ContextType>;
  userErrors?: Resolver<ReadonlyArray<ResolversTypes['UserError']>, ParentType, ContextType>;
};

export type SubscriptionResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['Subscription'] = ResolversParentTypes['Subscription']> = {
  nearbyShops?: SubscriptionResolver<Schema.Maybe<ResolversTypes['NearbyShopConnection']>, "nearbyShops", ParentType, ContextType, RequireFields<Schema.SubscriptionNearbyShopsArgs, 'center' | 'first' | 'radiusMeters'>>;
  searchShops?: SubscriptionResolver<Schema.Maybe<ResolversTypes['ShopConnection']>, "searchShops", ParentType, ContextType, RequireFields<Schema.SubscriptionSearchShopsArgs, 'first' | 'text'>>;
  shop?: SubscriptionResolver<Schema.Maybe<ResolversTypes['Shop']>, "shop", ParentType, ContextType, RequireFields<Schema.SubscriptionShopArgs, 'id'>>;
  shopClusters?: SubscriptionResolver<Schema.Maybe<ReadonlyArray<ResolversTypes['ShopCluster']>>, "shopClusters", ParentType, ContextType, RequireFields<Schema.SubscriptionShopClustersArgs, 'within'>>;
  shops?: SubscriptionResolver<Schema.Maybe<ResolversTypes['ShopConnection']>, "shops", ParentType, ContextType, RequireFields<Schema.SubscriptionShopsArgs, 'first' | 'orderBy'>>;
  shopsByIds?: SubscriptionResolver<ReadonlyArray<Schema.Maybe<ResolversTypes['Shop']>>, "shopsByIds", ParentType, ContextType, RequireFields<Schema.SubscriptionShopsByIdsArgs, 'ids'>>;
  viewer?: SubscriptionResolver<Schema.Maybe<ResolversTypes['Viewer']>, "viewer", ParentType, ContextType>;
  voucher?: SubscriptionResolver<Schema.Maybe<ResolversTypes['Voucher']>, "voucher", ParentType, ContextType, RequireFields<Schema.SubscriptionVoucherArgs, 'id'>>;
};

export type TypeCountResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['TypeCount'] = ResolversParentTypes['TypeCount']> = {
  count?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  type?: Resolver<ResolversTypes['ShopType'], ParentType, ContextType>;
};

export type UserErrorResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['UserError'] = ResolversParentTypes['UserError']> = {
  code?: Resolver<ResolversTypes['UserErrorCode'], ParentType, ContextType>;
  field?: Resolver<Schema.Maybe<ReadonlyArray<ResolversTypes['String']>>, ParentType, ContextType>;
  message?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type ValueCountResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['ValueCount'] = ResolversParentTypes['ValueCount']> = {
  count?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
  value?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
};

export type ViewerResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['Viewer'] = ResolversParentTypes['Viewer']> = {
  id?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  scopes?: Resolver<ReadonlyArray<ResolversTypes['String']>, ParentType, ContextType>;
  shops?: Resolver<ReadonlyArray<ResolversTypes['Shop']>, ParentType, ContextType>;
};

export type VoucherResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['Voucher'] = ResolversParentTypes['Voucher']> = {
  active?: Resolver<ResolversTypes['Boolean'], ParentType, ContextType>;
  externalId?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  id?: Resolver<ResolversTypes['ID'], ParentType, ContextType>;
  price?: Resolver<ResolversTypes['Decimal'], ParentType, ContextType>;
  rules?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  shop?: Resolver<ResolversTypes['Shop'], ParentType, ContextType>;
  subtitle?: Resolver<Schema.Maybe<ResolversTypes['String']>, ParentType, ContextType>;
  title?: Resolver<ResolversTypes['String'], ParentType, ContextType>;
  value?: Resolver<ResolversTypes['Decimal'], ParentType, ContextType>;
  version?: Resolver<ResolversTypes['Int'], ParentType, ContextType>;
};

export type VoucherPayloadResolvers<ContextType = CatalogContext, ParentType extends ResolversParentTypes['VoucherPayload'] = ResolversParentTypes['VoucherPayload']> = {
  userErrors?: Resolver<ReadonlyArray<ResolversTypes['UserError']>, ParentType, ContextType>;
  voucher?: Resolver<Schema.Maybe<ResolversTypes['Voucher']>, ParentType, ContextType>;
};

export type Resolvers<ContextType = CatalogContext> = {
  Attribute?: AttributeResolvers<ContextType>;
  CacheCopy?: CacheCopyResolvers<ContextType>;
  CacheEntry?: CacheEntryResolvers<ContextType>;
  DateTime?: GraphQLScalarType;
  Decimal?: GraphQLScalarType;
  DeletePayload?: DeletePayloadResolvers<ContextType>;
  Mutation?: MutationResolvers<ContextType>;
  NearbyShopConnection?: NearbyShopConnectionResolvers<ContextType>;
  NearbyShopEdge?: NearbyShopEdgeResolvers<ContextType>;
  OpeningPeriod?: OpeningPeriodResolvers<ContextType>;
  PageInfo?: PageInfoResolvers<ContextType>;
  Point?: PointResolvers<ContextType>;
  Query?: QueryResolvers<ContextType>;
  Shop?: ShopResolvers<ContextType>;
  ShopCluster?: ShopClusterResolvers<ContextType>;
  ShopConnection?: ShopConnectionResolvers<ContextType>;
  ShopEdge?: ShopEdgeResolvers<ContextType>;
  ShopFacets?: ShopFacetsResolvers<ContextType>;
  ShopPayload?: ShopPayloadResolvers<ContextType>;
  ShopType?: ShopTypeResolvers<ContextType>;
  ShopTypePayload?: ShopTypePayloadResolvers<ContextType>;
  ShopsPayload?: ShopsPayloadResolvers<ContextType>;
  Subscription?: SubscriptionResolvers<ContextType>;
  TypeCount?: TypeCountResolvers<ContextType>;
  UserError?: UserErrorResolvers<ContextType>;
  ValueCount?: ValueCountResolvers<ContextType>;
  Viewer?: ViewerResolvers<ContextType>;
  Voucher?: VoucherResolvers<ContextType>;
  VoucherPayload?: VoucherPayloadResolvers<ContextType>;
};

