/** The two ways to change the catalog. Both go through the cache, which orders the steps. */
import type { Changes } from '../cache/index.ts';
import { type Db, inTransaction, type Session } from '../db/index.ts';
import { everyCache, type Store } from './store.ts';

/** A long job may think between statements, but must not hold its rows for ever. */
const BULK_STALL_SECONDS = 60;

export interface Write {
  readonly db: Db;
  /** The last step: logs what `name` names, and commits. */
  commit(name: (changes: Changes) => void): Promise<void>;
}

/**
 * A short transaction, which resolves once every instance knows of it.
 *
 * If `work` does not commit, it is rolled back, and the cache waits for every instance to know what
 * `work` may have seen. "No such shop" may be the answer to a retry of a delete whose first attempt
 * committed and died, and whoever hears it must not read that shop afterwards.
 */
export function write<T>(store: Store, work: (write: Write) => Promise<T>): Promise<T> {
  return store.cache.write((changes) =>
    store.database.transaction(({ db, connection }) =>
      work({
        db,
        commit(name) {
          name(changes);
          return changes.commit(connection);
        },
      }),
    ),
  );
}

/** One transaction, of any length, on the caller's own session. It names every cache. */
export function writeAll<T>(store: Store, session: Session, work: () => Promise<T>): Promise<T> {
  return store.cache.write((changes) =>
    inTransaction(session, BULK_STALL_SECONDS, async () => {
      const result = await work();
      for (const cache of everyCache(store)) changes.all(cache);
      await changes.commit(session.connection);
      return result;
    }),
  );
}

/** The row that a statement of this transaction has just written. */
export function written<T>(row: T | undefined): T {
  if (row === undefined) throw new Error('A row was missing just after it was written.');
  return row;
}
