export type { Extension } from './api.ts';
export { loadExtensions } from './config.ts';
export { type Contexts, openContexts } from './context.ts';
export { journalsOf, tablesOf } from './migrations.ts';
export { mergeResolvers } from './resolvers.ts';
export { mergeTypeDefs } from './type-defs.ts';
