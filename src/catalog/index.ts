export { ADMIN, type Rights, type Viewer } from './access/caller.ts';
export { type Catalog, openCatalog } from './catalog.ts';
export { deriveAdded } from './derived/derive.ts';
export { DERIVED_COLUMNS, derivedValues } from './derived/derivers.ts';
export { deriveAfterMigration } from './derived/job.ts';
export type { CatalogContext } from './graphql/context.ts';
export { badInput, busy, rethrowForClient } from './graphql/errors.ts';
export { federation } from './graphql/federation.ts';
export { resolvers, typeDefs } from './graphql/schema.ts';
export { countryCodesOf } from './hours/countries.ts';
export { parseDays, parseHours } from './hours/parse.ts';
export { asciiDigits } from './search/text/fold.ts';
export { shopTypeRules } from './shop-types/model.ts';
export type { ShopRow } from './shops/fields.ts';
export { shopRules } from './shops/input.ts';
export { type Shop, shopColumns, WRITABLE_COLUMNS } from './shops/model.ts';
export type { CatalogSettings } from './store/cache-options.ts';
export { modelOf } from './store/model.ts';
export type { OddValue } from './store/row-caches.ts';
export {
  catalogLog,
  catalogTriggers,
  installCatalogTriggers,
  OPEN_TABLE_NAMES,
  triggers,
  WAYS_OUT,
} from './store/triggers.ts';
export { distanceMeters, type Point } from './values/geography.ts';
export { parseId } from './values/ids.ts';
export type { Rule } from './values/rules.ts';
export { voucherRules } from './vouchers/model.ts';
