/**
 * Transactions that are not shared, unlike those of `write-queue.ts`. They go through the cache,
 * which orders the steps.
 */
import { getTableName } from 'drizzle-orm';
import type { Changes } from '../../cache/index.ts';
import {
  derivedShops,
  inTransaction,
  type Session,
  shops,
  shopTags,
  shopTypes,
  vouchers,
} from '../../db/index.ts';
import { deriveWritten } from '../derived/derive.ts';
import type { Store } from './store.ts';

/** How long a bulk job may pause between two statements before MySQL drops it and its locks. */
const BULK_STALL_SECONDS = 60;

const TABLES = [shops, shopTypes, vouchers, shopTags, derivedShops].map(getTableName);

export interface Write extends Pick<Session, 'db' | 'connection'> {
  readonly changes: Changes;
  /** The last step: logs the changes, and commits. */
  commit(): Promise<void>;
}

/**
 * A short transaction, which is rolled back unless `work` commits it. Either way, it resolves once
 * every instance shows all that was committed before: a client that is told "no such shop" must not
 * find the shop in a cache afterwards.
 */
export function write<T>(store: Store, work: (write: Write) => Promise<T>): Promise<T> {
  return store.cache.write((changes) =>
    store.database.transaction(({ db, connection }, { committed }) =>
      work({ db, connection, changes, commit: () => changes.commit(connection).then(committed) }),
    ),
  );
}

/**
 * One transaction, of any length, on the caller's own session. It derives the shops that `work` has
 * left stale, and reports that any of the catalog's rows may have changed.
 */
export function writeAll<T>(store: Store, session: Session, work: () => Promise<T>): Promise<T> {
  return store.cache.write((changes) =>
    inTransaction(session, BULK_STALL_SECONDS, async () => {
      const result = await work();
      await deriveWritten(session.connection);
      for (const table of TABLES) changes.table(table);
      await changes.commit(session.connection);
      return result;
    }),
  );
}
