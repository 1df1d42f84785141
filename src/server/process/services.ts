import type { ConnectionOptions } from 'node:tls';
import { CacheClient } from '../../cache/index.ts';
import { type Catalog, catalogLog, type OddValue, openCatalog } from '../../catalog/index.ts';
import { type Database, openDatabase, requireMigrations } from '../../db/index.ts';
import { type Contexts, type Extension, journalsOf, openContexts } from '../../extensions/index.ts';
import type { Settings } from '../settings/settings.ts';

/** The database, the cache and the catalog. The server and the commands both use them. */
export interface Services {
  readonly database: Database;
  readonly cache: CacheClient;
  readonly catalog: Catalog;
  /** Undefined without extensions. */
  readonly contexts?: Contexts | undefined;
  close(): Promise<void>;
}

export function redisTls({ redis }: Settings): ConnectionOptions | undefined {
  return redis.ca === undefined ? undefined : { ca: redis.ca };
}

interface ServiceOptions {
  readonly member?: boolean;
  readonly extensions?: readonly Extension[];
  readonly onOddValue?: (odd: OddValue) => void;
}

/** Needs MySQL, but not Redis. Every write waits for each `member`, so only a server should be one. */
export async function openServices(
  settings: Settings,
  { member = false, extensions = [], onOddValue }: ServiceOptions = {},
): Promise<Services> {
  if (settings.soleWriter && extensions.length > 0) {
    throw new Error(
      'SOLE_WRITER cannot be used with an extension, whose writes only the triggers see. Unset it.',
    );
  }
  const database = openDatabase(settings.database);
  let cache: CacheClient | undefined;
  let contexts: Contexts | undefined;
  const close = async (): Promise<void> => {
    try {
      await Promise.all([contexts?.close(), cache?.close()]);
    } finally {
      await database.close();
    }
  };

  try {
    await requireMigrations(database, journalsOf(extensions));
    cache = await CacheClient.connect({
      redis: settings.redis.url,
      redisTls: redisTls(settings),
      prefix: settings.cache.prefix,
      lruMaxBytes: settings.cache.lruMaxBytes,
      log: catalogLog(database, settings),
      member,
      port: settings.port || undefined,
    });
    const catalog = openCatalog({
      database,
      cache,
      soleWriter: settings.soleWriter,
      settings: settings.cache,
      onOddValue,
    });
    const parts = { database, cache, catalog };
    if (extensions.length > 0) contexts = await openContexts(parts, settings.cache);
    return { ...parts, contexts, close };
  } catch (error) {
    await close();
    throw error;
  }
}
