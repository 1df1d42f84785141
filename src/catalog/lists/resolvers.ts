import type {
  PageInfoResolvers,
  QueryResolvers,
  ShopClusterResolvers,
  ShopConnectionResolvers,
  ShopEdgeResolvers,
  ShopFacetsResolvers,
} from '../generated/resolvers.ts';
import { indexOfTypes, readShopTypes } from '../shop-types/reads.ts';
import { andThen } from '../store/reader.ts';
import { Connection, type Page } from './connection.ts';
import { encodeCursor } from './cursor.ts';
import { readFilter } from './filters.ts';
import { positionAt } from './orders.ts';

export const queries = {
  shops: (_, args, context) =>
    new Connection(context, readFilter(args.filter, context.reader), args.orderBy, args),
} satisfies QueryResolvers;

export const ShopConnection: ShopConnectionResolvers = {
  edges: (connection) => connection.edges(),
  nodes: (connection) => connection.nodes(),
  pageInfo: (connection) => connection.page(),
  totalCount: (connection) => connection.totalCount(),
  isPartialMatch: (connection) => connection.isPartialMatch(),
  facets: (connection) => connection,
};

export const ShopFacets: ShopFacetsResolvers = {
  // A type that was deleted since the shops were counted is left out.
  types: (connection, _, context) =>
    andThen(connection.facet('types'), (counts) =>
      andThen(readShopTypes(context), (types) => {
        const byId = indexOfTypes(types);
        return counts.flatMap(({ value, count }) => {
          const type = byId.get(Number(value));
          return type ? { type, count } : [];
        });
      }),
    ),
  tags: (connection) => connection.facet('tags'),
  cities: (connection) => connection.facet('cities'),
  areas: (connection) => connection.facet('areas'),
};

export const ShopCluster: ShopClusterResolvers = {
  shop: ({ count, shopId }, _, { store, reader }) =>
    count === 1 ? reader.get(store.caches.shops, shopId) : null,
};

export const ShopEdge: ShopEdgeResolvers = {
  cursor: (edge) => encodeCursor(edge.order, edge),
};

export const PageInfo: PageInfoResolvers = {
  startCursor: (page) => cursorAt(page, 0),
  endCursor: (page) => cursorAt(page, -1),
};

function cursorAt(page: Page, index: number): string | null {
  const position = positionAt(page, index);
  return position ? encodeCursor(page.order, position) : null;
}
