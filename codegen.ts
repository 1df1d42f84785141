import type { CodegenConfig } from '@graphql-codegen/cli';

const config: CodegenConfig = {
  schema: 'schema.graphql',
  generates: {
    'src/catalog/generated/graphql.ts': {
      plugins: ['typescript', 'typescript-resolvers'],
      config: {
        contextType: '../context.ts#CatalogContext',
        // What each type's resolvers get as their parent.
        mappers: {
          Shop: '../shops/model.ts#Shop as ShopModel',
          ShopType: '../shop-types/model.ts#ShopType as ShopTypeModel',
          Voucher: '../vouchers/model.ts#Voucher as VoucherModel',
          ShopConnection: '../lists/connection.ts#Connection',
          NearbyShopConnection: '../lists/connection.ts#Connection',
          ShopEdge: '../lists/connection.ts#Edge',
          NearbyShopEdge: '../lists/connection.ts#Edge',
          PageInfo: '../lists/connection.ts#Page',
        },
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
    },
  },
};

export default config;
