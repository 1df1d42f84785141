import type { QueryResolvers, ViewerResolvers } from '../generated/resolvers.ts';
import { andThen } from '../store/reader.ts';

export const queries = {
  viewer: (_, __, { readViewer }) => readViewer(),
} satisfies QueryResolvers;

export const Viewer: ViewerResolvers = {
  shops: (_, __, { store, reader, requireToken }) =>
    andThen(reader.getMany(store.caches.shops, [...(requireToken().shopIds ?? [])]), (shops) =>
      shops.filter((shop) => shop !== null),
    ),
};
