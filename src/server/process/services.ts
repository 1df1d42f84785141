import type { ConnectionOptions } from 'node:tls';
import { CacheClient, mysqlChangeLog } from '../../cache/index.ts';
import { type Catalog, openCatalog } from '../../catalog/index.ts';
import { type Database, openDatabase, requireMigrations } from '../../db/index.ts';
import type { Settings } from '../settings/settings.ts';

/** The database, the cache and the catalog. The server and the commands both use them. */
export interface Services {
  readonly database: Database;
  readonly cache: CacheClient;
  readonly catalog: Catalog;
  close(): Promise<void>;
}

export function redisTls({ redis }: Settings): ConnectionOptions | undefined {
  return redis.ca === undefined ? undefined : { ca: redis.ca };
}

/** Needs MySQL, but not Redis. Every write waits for each `member`, so only a server should be one. */
export async function openServices(settings: Settings, { member = false } = {}): Promise<Services> {
  const database = openDatabase(settings.database);
  let cache: CacheClient | undefined;
  const close = async (): Promise<void> => {
    try {
      await cache?.close();
    } finally {
      await database.close();
    }
  };

  try {
    await requireMigrations(database);
    cache = await CacheClient.connect({
      redis: settings.redis.url,
      redisTls: redisTls(settings),
      prefix: settings.cache.prefix,
      lruMaxBytes: settings.cache.lruMaxBytes,
      log: mysqlChangeLog(database.connectionOptions),
      member,
      port: settings.port || undefined,
    });
    const catalog = openCatalog({ database, cache, settings: settings.cache });
    return { database, cache, catalog, close };
  } catch (error) {
    await close();
    throw error;
  }
}
