/** The two ways to change the catalog. Both go through the cache, which orders the steps. */
import type { Table } from 'drizzle-orm';
import type { Changes } from '../../cache/index.ts';
import {
  type Db,
  inTransaction,
  type RawRow,
  type Row,
  runAll,
  type Session,
  type Statement,
} from '../../db/index.ts';
import { deriveShops, deriveWritten, type WhenLocked } from '../derived/derive.ts';
import type { ShopChange } from '../lists/changes.ts';
import { DERIVED_TAG } from '../lists/tags.ts';
import { everyCache, type Store } from './store.ts';

/** How long a bulk job may pause between two statements before MySQL drops it and its locks. */
const BULK_STALL_SECONDS = 60;

export interface Write {
  readonly db: Db;
  /** The `columns` of the write's row, if it asked for some and the row exists. */
  readonly locked: RawRow | undefined;
  /** Runs many statements in few round trips, and stops at the first that fails. */
  runAll(statements: readonly Statement[]): Promise<void>;
  /**
   * Brings what is derived from these shops up to date, and resolves to how many needed it. For a
   * single shop, its `change` spares the lists that it does not affect.
   */
  derive(ids: readonly number[], whenLocked?: WhenLocked, change?: ShopChange): Promise<number>;
  /** The last step: logs the keys and tags that `invalidate` gives, and commits. */
  commit(invalidate: (changes: Changes) => void): Promise<void>;
}

/**
 * A short transaction, which resolves once every instance has applied its record.
 *
 * `work` should commit and name its row even if it finds that row missing, or with nothing to change.
 * Somebody may have made the change in SQL, and a client that is told "no such shop" must not find
 * the shop in a cache afterwards. If `work` does not commit, it is rolled back, and the call waits
 * until every instance has caught up with the log.
 */
export function write<T>(store: Store, work: (write: Write) => Promise<T>, row?: Row): Promise<T> {
  return store.cache.write((changes) =>
    store.database.transaction(
      ({ db, connection }, { locked, committed }) =>
        work({
          db,
          locked,
          runAll: (statements) => runAll(connection, statements),
          async derive(ids, whenLocked = 'wait', change) {
            const derived = (await deriveShops(connection, ids, whenLocked)).length;
            if (derived > 0) changes.tags([DERIVED_TAG], change);
            return derived;
          },
          commit(invalidate) {
            invalidate(changes);
            return changes.commit(connection).then(committed);
          },
        }),
      row,
    ),
  );
}

/** A `write` that begins by locking one row. If others hold that, it delays no write to the rest. */
export function writeRow<T>(
  store: Store,
  table: Table,
  id: number,
  work: (write: Write) => Promise<T>,
): Promise<T> {
  return write(store, work, { table, id });
}

/**
 * One transaction, of any length, on the caller's own session. It derives the shops that `work` has
 * left stale, and invalidates every cache.
 */
export function writeAll<T>(store: Store, session: Session, work: () => Promise<T>): Promise<T> {
  return store.cache.write((changes) =>
    inTransaction(session, BULK_STALL_SECONDS, async () => {
      const result = await work();
      await deriveWritten(session.connection);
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
