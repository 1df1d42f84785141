import type { CodegenConfig } from '@graphql-codegen/cli';

// The resolvers' types import the catalog's models, and the models import the schema's types. Two
// files keep that from being a circle.
const config: CodegenConfig = {
  schema: 'schema.graphql',
  config: {
    scalars: {
      ID: { input: 'string', output: 'number' },
      DateTime: 'string',
      Decimal: 'string',
    },
    strictScalars: true,
    enumsAsTypes: true,
    immutableTypes: true,
    useTypeImports: true,
    skipTypename: true,
    disableDescriptions: true,
  },
  generates: {
    'src/catalog/generated/graphql.ts': { plugins: ['typescript'] },
    'src/catalog/generated/resolvers.ts': {
      plugins: [
        { add: { content: "import type * as Schema from './graphql.ts';" } },
        'typescript-resolvers',
      ],
      config: {
        namespacedImportName: 'Schema',
        contextType: '../graphql/context.ts#CatalogContext',
        // What each type's resolvers get as their parent.
        mappers: {
          Shop: '../shops/model.ts#Shop as ShopModel',
          ShopType: '../shop-types/model.ts#ShopType as ShopTypeModel',
          Viewer: '../access/caller.ts#Viewer as ViewerModel',
          Voucher: '../vouchers/model.ts#Voucher as VoucherModel',
          OpeningPeriod: '../hours/week.ts#Period',
          ShopConnection: '../lists/connection.ts#Connection',
          NearbyShopConnection: '../lists/connection.ts#Connection',
          ShopEdge: '../lists/connection.ts#Edge',
          NearbyShopEdge: '../lists/connection.ts#Edge',
          ShopFacets: '../lists/connection.ts#Connection',
          ShopCluster: '../lists/clusters.ts#Cluster',
          PageInfo: '../lists/connection.ts#Page',
        },
      },
    },
  },
};

export default config;
