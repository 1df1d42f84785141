import type { Inspection, ReadScope, TriggerStatus } from '../cache/index.ts';
import { type Session, shops } from '../db/index.ts';
import { deriveStale, keepDerived } from './derived/job.ts';
import type { CatalogContext, RequireToken } from './graphql/context.ts';
import { invalidateAll, invalidateShops } from './operations/invalidate.ts';
import { inspect } from './operations/keys.ts';
import { sync } from './operations/sync.ts';
import { type ShopSet, warm } from './operations/warm.ts';
import { type Seeded, type SeedOptions, seed } from './seed/seed.ts';
import type { JobOptions } from './store/job.ts';
import { Reader } from './store/reader.ts';
import { type CatalogOptions, createStore } from './store/store.ts';
import { triggers } from './store/triggers.ts';
import { writeAll } from './store/write.ts';

export interface Catalog {
  /** The context for one GraphQL request. Every read of the request is recorded in `scope`. */
  context(
    scope: ReadScope,
    requireToken: RequireToken,
    readViewer?: CatalogContext['readViewer'],
  ): CatalogContext;
  /**
   * Runs `work` in one transaction on `session`, and resolves once all of the catalog's caches are
   * invalidated on every instance. If `work` throws, nothing changes. A deadlock runs it again.
   */
  writeAll<T>(session: Session, work: () => Promise<T>): Promise<T>;
  /** Makes what others have written in SQL show in searches and in the filters on hours and tags. */
  deriveStale(): Promise<void>;
  /** Does that every second, until the function that it returns is called. */
  keepDerived(onError: (error: unknown) => void): () => Promise<void>;
  /** Asks MySQL, not the cache. */
  countShops(): Promise<number>;
  /** Adds made-up shops, with types and vouchers. */
  seed(count: number, options?: SeedOptions): Promise<Seeded>;
  /** Loads shops with logical expiry. Resolves to how many of them exist. */
  warmShops(ids: readonly number[]): Promise<number>;
  warm(which: ShopSet, options?: JobOptions): Promise<number>;
  invalidateShops(ids: readonly number[]): Promise<void>;
  invalidateAll(): Promise<void>;
  /** Resolves once what others have committed in SQL shows everywhere. */
  sync(): Promise<void>;
  triggerStatus(signal?: AbortSignal): Promise<TriggerStatus>;
  /** What each tier holds under a key such as `shop:7`. */
  inspect(name: string): Promise<Inspection<unknown>>;
}

/** Defines the catalog's caches on `cache`. The caller still owns it, and the database. */
export function openCatalog(options: CatalogOptions): Catalog {
  const store = createStore(options);
  return {
    context: (scope, requireToken, readViewer = () => null) => ({
      store,
      reader: new Reader(scope),
      requireToken,
      readViewer,
    }),
    writeAll: (session, work) => writeAll(store, session, work),
    deriveStale: () => deriveStale(store),
    keepDerived: (onError) => keepDerived(store, onError),
    countShops: () => store.database.read((db) => db.$count(shops)),
    seed: (count, job) => seed(store, count, job),
    warmShops: (ids) => store.caches.shops.warm(ids),
    warm: (which, job) => warm(store, which, job),
    invalidateShops: (ids) => invalidateShops(store, ids),
    invalidateAll: () => invalidateAll(store),
    sync: () => sync(store),
    triggerStatus: (signal) =>
      store.database.session(({ connection }) => triggers.status(connection), signal),
    inspect: (name) => inspect(store, name),
  };
}
