import type { InspectedCopy } from '../../cache/index.ts';
import { READ_RIGHTS } from '../access/rights.ts';
import type { CacheCopy } from '../generated/graphql.ts';
import type { MutationResolvers, QueryResolvers } from '../generated/resolvers.ts';
import { rethrowForClient } from '../graphql/errors.ts';
import { distinctIds } from '../values/ids.ts';
import { invalidateAll, invalidateShops } from './invalidate.ts';
import { inspect, invalidateKey } from './keys.ts';
import { sync } from './sync.ts';

const STRATEGY_NAMES = {
  'pass-through': 'PASS_THROUGH',
  mutex: 'MUTEX',
  logical: 'LOGICAL',
  pinned: 'PINNED',
} as const;

function toCacheCopy(copy: InspectedCopy<unknown> | null): CacheCopy | null {
  return (
    copy && {
      valid: copy.valid,
      isNull: copy.value === null,
      refreshAt: copy.refreshAt?.toISOString(),
      expiresAt: copy.expiresAt?.toISOString(),
    }
  );
}

export const queries = {
  cacheEntry: async (_, args, { store, reader, requireToken, inspectExtension }) => {
    READ_RIGHTS.cacheEntry(requireToken());
    // The tiers' contents change without any write, so this response is out of date at once.
    reader.scope.expireBy(0);
    const inspection = inspectExtension?.(args.key) ?? inspect(store, args.key);
    const entry = await inspection.catch(rethrowForClient);
    return {
      ...entry,
      strategy: STRATEGY_NAMES[entry.strategy],
      local: toCacheCopy(entry.local),
      redis: toCacheCopy(entry.redis),
    };
  },
} satisfies QueryResolvers;

export const mutations = {
  warmShops: (_, { ids }, { store }) => store.caches.shops.warm(distinctIds(ids)),
  invalidateShops: (_, { ids }, { store }) =>
    invalidateShops(store, distinctIds(ids)).then(() => true),
  invalidateKey: (_, { key }, { store }) => invalidateKey(store, key).then(() => true),
  invalidateAll: (_, __, { store }) => invalidateAll(store).then(() => true),
  syncCache: (_, __, { store }) => sync(store).then(() => true),
} satisfies MutationResolvers;
