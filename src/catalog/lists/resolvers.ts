import type {
  PageInfoResolvers,
  QueryResolvers,
  ShopConnectionResolvers,
  ShopEdgeResolvers,
} from '../generated/resolvers.ts';
import { Connection, type Page } from './connection.ts';
import { encodeCursor } from './cursor.ts';
import { readFilter } from './filters.ts';

export const queries = {
  shops: (_, args, context) => new Connection(context, readFilter(args.filter), args.orderBy, args),

  nearbyShops: (_, args, context) => {
    const { center, radiusMeters } = args;
    const criteria = readFilter({ ...args.filter, near: { center, radiusMeters } });
    return new Connection(context, criteria, args.orderBy ?? 'NEAREST', args);
  },
} satisfies QueryResolvers;

export const ShopConnection: ShopConnectionResolvers = {
  edges: (connection) => connection.edges(),
  nodes: (connection) => connection.nodes(),
  pageInfo: (connection) => connection.page(),
  totalCount: (connection) => connection.totalCount(),
};

export const ShopEdge: ShopEdgeResolvers = {
  cursor: (edge) => encodeCursor(edge.order, edge),
};

export const PageInfo: PageInfoResolvers = {
  startCursor: (page) => cursorAt(page, 0),
  endCursor: (page) => cursorAt(page, -1),
};

function cursorAt({ order, ids, ranks }: Page, index: number): string | null {
  const id = ids.at(index);
  const rank = ranks.at(index);
  return id === undefined || rank === undefined ? null : encodeCursor(order, { rank, id });
}
