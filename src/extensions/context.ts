/** What an extension's resolvers get besides the catalog's context, and the connections behind it. */
import { drizzle } from 'drizzle-orm/mysql2';
import { GraphQLError } from 'graphql';
import { type CacheClient, cachePool } from '../cache/index.ts';
import {
  type Catalog,
  type CatalogContext,
  type CatalogSettings,
  parseId,
} from '../catalog/index.ts';
import {
  type Database,
  DatabaseError,
  type Db,
  openPlainPool,
  retireConnections,
} from '../db/index.ts';
import type { Context } from './api.ts';
import { RowCaches } from './rows.ts';

const MAY_WRITE_SHOPS = /\b(shops|shop_types|call)\b/i;
const NO_PRIMARY = 'The change log cannot be read, or its server is read-only.';

/** What the server gives every resolver. */
interface ServerContext extends CatalogContext {
  readonly run: { isMemoisable: boolean };
}

export interface ResolverContext extends ServerContext, Context {
  /** The pool sees to it that a write shows everywhere. This adds what is derived, such as search. */
  deriveWritten(): Promise<void>;
}

export interface Contexts {
  extend<Given extends ServerContext>(context: Given): Given & ResolverContext;
  close(): Promise<void>;
}

export async function openContexts(
  { database, cache, catalog }: { database: Database; cache: CacheClient; catalog: Catalog },
  settings: CatalogSettings,
): Promise<Contexts> {
  const rowCaches = new RowCaches();
  const plain = openPlainPool(database.connectionOptions);
  const pool = await cachePool(plain, { cache, ttlMs: settings.ttlMs });
  // A new logId may mean a new primary, while the open connections still lead to the old one.
  cache.on('reset', () => retireConnections(plain));
  let isPrimaryKnown = cache.stats().log.reachable;
  cache.on('log', ({ reachable }) => {
    isPrimaryKnown = reachable;
  });

  function extend<Given extends ServerContext>(given: Given): Given & ResolverContext {
    const { store, reader } = given;
    let db: Db | undefined;
    let hasWrittenShops = false;
    const logQuery = (statement: string): void => {
      const isRead = /^[\s(]*select\b/i.test(statement);
      hasWrittenShops ||= !isRead && MAY_WRITE_SHOPS.test(statement);
      // The pool would ask the server, which may have been replaced, and could not say `stale`.
      if (isRead && !isPrimaryKnown) throw new DatabaseError('UNAVAILABLE', NO_PRIMARY);
    };
    return {
      ...given,
      get db(): Db {
        db ??= drizzle({ client: pool.withScope(reader.scope), logger: { logQuery } });
        return db;
      },
      get viewer(): Context['viewer'] {
        return given.readViewer();
      },
      rows: (column, value) => rowCaches.read(given, column, value) as never,
      async shop(id): ReturnType<Context['shop']> {
        const key = parseId(String(id));
        return key === undefined ? null : reader.get(store.caches.shops, key);
      },
      inspectExtension: (name) => rowCaches.inspect(name) ?? pool.inspect(name),
      async deriveWritten(): Promise<void> {
        if (!hasWrittenShops) return;
        hasWrittenShops = false;
        try {
          await catalog.deriveStale();
          // Another instance may have derived them first, and still be waiting at its barrier.
          await cache.write(async () => {});
        } catch {
          throw NOT_SHOWN;
        }
      },
    };
  }
  return { extend, close: () => pool.end() };
}

const NOT_SHOWN = new GraphQLError(
  'The database was lost, so the change may have been made without showing yet. Look before you send it again.',
  { extensions: { code: 'UNAVAILABLE', commitUnknown: true } },
);
