/** The queries that take a text. */
import type { QueryResolvers } from '../generated/resolvers.ts';
import type { CatalogContext } from '../graphql/context.ts';
import type { Cluster } from '../lists/clusters.ts';
import { Connection } from '../lists/connection.ts';
import { type Criteria, readFilter } from '../lists/filters.ts';
import { type Awaitable, andThen } from '../store/reader.ts';
import { readBox, readPoint } from '../values/arguments.ts';
import { type SearchResults, searchText } from './results.ts';

export const queries = {
  searchShops: (_, args, context) => {
    const filter = readFilter(args.filter, context.reader);
    const near = args.near ? readPoint(args.near, 'near') : undefined;
    return andThen(
      searchText(context, args.text, filter, near),
      (found) => new Connection(context, found.criteria, args.orderBy ?? 'RELEVANCE', args, found),
    );
  },

  nearbyShops: (_, args, context) => {
    const { center, radiusMeters } = args;
    const filter = readFilter({ ...args.filter, near: { center, radiusMeters } }, context.reader);
    const order = args.orderBy ?? 'NEAREST';
    return andThen(
      searchUnlessBlank(context, args.text, filter),
      (found) => new Connection(context, found?.criteria ?? filter, order, args, found),
    );
  },

  shopClusters: (_, args, context) => {
    const { store, reader } = context;
    const filter = readFilter(args.filter, reader);
    const within = readBox(args.within, 'within');
    return andThen(searchUnlessBlank(context, args.text, filter), (found) => {
      const clustersOf = { ...(found?.criteria ?? filter), within, alsoWithin: filter.within };
      return reader.get(store.caches.clusters, clustersOf) as Awaitable<Cluster[]>;
    });
  },
} satisfies QueryResolvers;

function searchUnlessBlank(
  context: CatalogContext,
  text: string | null | undefined,
  filter: Criteria,
): Awaitable<SearchResults | undefined> {
  return text?.trim() ? searchText(context, text, filter) : undefined;
}
