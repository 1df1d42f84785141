/** What an extension's resolvers get besides the catalog's context, and the connections behind it. */
import { drizzle } from 'drizzle-orm/mysql2';
import { GraphQLError } from 'graphql';
import type { CacheClient } from '../cache/index.ts';
import {
  type Catalog,
  type CatalogContext,
  type CatalogSettings,
  cacheDefaults,
  cacheDefiner,
  parseId,
} from '../catalog/index.ts';
import { type Database, type Db, openPlainPool } from '../db/index.ts';
import type { Context } from './api.ts';
import { RowCaches } from './rows.ts';

/** What the server gives every resolver. */
interface ServerContext extends CatalogContext {
  readonly run: { isMemoisable: boolean };
}

export interface ResolverContext extends ServerContext, Context {
  /** Resolves once what the request has written so far shows everywhere, search included. */
  showWrites(): Promise<void>;
}

export interface Contexts {
  extend<Given extends ServerContext>(context: Given): Given & ResolverContext;
  close(): Promise<void>;
}

export async function openContexts(
  { database, cache, catalog }: { database: Database; cache: CacheClient; catalog: Catalog },
  settings: CatalogSettings,
): Promise<Contexts> {
  const rowCaches = new RowCaches(cacheDefiner(cache, database, cacheDefaults(settings)));
  const pool = openPlainPool(database.connectionOptions);

  function extend<Given extends ServerContext>(given: Given): Given & ResolverContext {
    const { store, reader } = given;
    let db: Db | undefined;
    let hasWritten = false;
    const logQuery = (statement: string): void => {
      reader.scope.bypassed();
      hasWritten ||= !/^\(*select\b/i.test(statement);
    };
    return {
      ...given,
      get db(): Db {
        db ??= drizzle({ client: pool, logger: { logQuery } });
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
      async showWrites(): Promise<void> {
        if (!hasWritten) return;
        hasWritten = false;
        reader.scope.bypassed();
        await catalog.sync().catch(() => Promise.reject(NOT_SHOWN));
      },
    };
  }
  return { extend, close: () => pool.end() };
}

const NOT_SHOWN = new GraphQLError(
  'The database was lost, so the change may have been made without showing yet. Look before you send it again.',
  { extensions: { code: 'UNAVAILABLE', commitUnknown: true } },
);
