/**
 * shopgraph without a cache. It keeps all else that makes shopgraph quick: the fast path, compiled
 * queries, DataLoader's batches, the pools and the indexes. A write is a plain transaction.
 */
import type { QueryShopsArgs } from '../../src/catalog/generated/graphql.ts';
import type { RequireFields } from '../../src/catalog/generated/resolvers.ts';
import { type CatalogContext, openCatalog, resolvers } from '../../src/catalog/index.ts';
import { Connection, type Page } from '../../src/catalog/lists/connection.ts';
import { decodeCursor } from '../../src/catalog/lists/cursor.ts';
import { readFilter } from '../../src/catalog/lists/filters.ts';
import { openDatabase } from '../../src/db/index.ts';
import { createApp } from '../../src/server/app.ts';
import { readSettings } from '../../src/server/index.ts';
import { createLogger } from '../../src/server/monitoring/logging/index.ts';
import { connectSharedRedis } from '../../src/server/process/shared-redis.ts';
import { noCache } from './no-cache.ts';

type ShopsArguments = RequireFields<QueryShopsArgs, 'first' | 'orderBy'>;

/**
 * The catalog reads the first ten pages of a list at once, in order to cache them. With nowhere to
 * keep them that would be a handicap, so this reads only the page that was asked for.
 */
function shops(_: unknown, args: ShopsArguments, context: CatalogContext): Connection {
  const { first, orderBy: order } = args;
  const criteria = readFilter(args.filter, context.reader);
  const after = typeof args.after === 'string' ? decodeCursor(order, args.after) : undefined;
  const search = { criteria, order, after, limit: first + 1 };
  const page = context.store.caches.filteredLists.getMany([search]).then(
    ([found]): Page => ({
      order,
      ids: found?.ids.slice(0, first) ?? [],
      ranks: found?.ranks.slice(0, first) ?? [],
      hasNextPage: (found?.ids.length ?? 0) > first,
      hasPreviousPage: after !== undefined,
    }),
  );
  return Object.assign(new Connection(context, criteria, order, args), { page: () => page });
}
Object.assign(resolvers.Query as object, { shops });

const settings = readSettings({ ...process.env, RESPONSE_MEMO: 'off' });
const database = openDatabase(settings.database);
const catalog = openCatalog({ database, cache: noCache });
const services = { database, cache: noCache, catalog, close: () => database.close() };
const logger = createLogger({ level: settings.logLevel });
const redis = await connectSharedRedis(settings, noCache, () => {});
const { server } = await createApp(settings, services, redis, logger);
server.listen(settings.port, settings.host);
