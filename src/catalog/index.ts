export { type Catalog, openCatalog } from './catalog.ts';
export type { CatalogContext } from './context.ts';
export { parseId } from './ids.ts';
export type { Rule } from './rules.ts';
export { resolvers, typeDefs } from './schema.ts';
export { shopTypeRules } from './shop-types/model.ts';
export { shopRules } from './shops/rules.ts';
export type { CatalogSettings } from './store.ts';
export { voucherRules } from './vouchers/model.ts';
