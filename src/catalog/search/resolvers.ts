import { maxLengthOf, shops } from '../../db/index.ts';
import type { QueryResolvers } from '../generated/resolvers.ts';
import type { CatalogContext } from '../graphql/context.ts';
import { checked, readBox, readPoint } from '../lists/arguments.ts';
import type { Cluster, ClusterRequest } from '../lists/clusters.ts';
import { Connection } from '../lists/connection.ts';
import { type Criteria, readFilter } from '../lists/filters.ts';
import { readShopTypes } from '../shop-types/reads.ts';
import { type Awaitable, andThen } from '../store/reader.ts';
import type { Point } from '../values/geography.ts';
import { text as textRule } from '../values/rules.ts';
import type { Found } from './find.ts';
import { readQuery, typeWordsOf } from './query.ts';

const fitsAName = textRule(maxLengthOf(shops.name));

export const queries = {
  searchShops: (_, args, context) => {
    const criteria = readFilter(args.filter, context.reader);
    const near = args.near ? readPoint(args.near, 'near') : undefined;
    const order = args.orderBy ?? 'RELEVANCE';
    return andThen(
      readMatches(context, args.text, criteria, args.orderBy ? undefined : near),
      (found) => new Connection(context, { ...criteria, text: found.match }, order, args, found),
    );
  },

  shopClusters: (_, args, context) => {
    const { store, reader } = context;
    const filter = readFilter(args.filter, reader);
    const criteria = {
      ...filter,
      within: readBox(args.within, 'within'),
      alsoWithin: filter.within,
    };
    const read = (request: ClusterRequest): Awaitable<Cluster[]> =>
      reader.getAlone(store.caches.searchCounts, request) as Awaitable<Cluster[]>;
    if (!args.text?.trim()) return read({ clustersOf: criteria });
    return andThen(readMatches(context, args.text, criteria), ({ match }) =>
      read({ clustersOf: { ...criteria, text: match } }),
    );
  },
} satisfies QueryResolvers;

function readMatches(
  context: CatalogContext,
  text: string,
  criteria: Criteria,
  near?: Point,
): Awaitable<Found> {
  const query = readQuery(checked(text, fitsAName, 'text'));
  return andThen(readShopTypes(context), (types) => {
    const search = { query, types: typeWordsOf(types), criteria, near };
    // The loader answers every search, and a text search with a `Found`.
    return context.reader.get(context.store.caches.searches, search) as Awaitable<Found>;
  });
}
