/** `shopgraph`: what an extension imports. What is exported here is released, and keeps working. */
export type { Viewer } from '../catalog/access/caller.ts';
export type { Shop } from '../catalog/shops/model.ts';
export { exactText, looseText, strictText } from '../db/columns.ts';
export { shops, shopTypes, vouchers } from '../db/tables.ts';
export {
  type Config,
  type Context,
  defineConfig,
  type Extension,
  type Resolvers,
  type SignedInContext,
} from './api.ts';
