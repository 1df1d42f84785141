/**
 * Catches up with the shops that others left stale: writers in SQL, a restore, or a
 * migration. Each batch is a transaction of its own, so any number of jobs can run at once, and one
 * that is cut off loses only its last batch.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { type Database, inTransaction } from '../../db/index.ts';
import type { JobOptions } from '../store/job.ts';
import type { Store } from '../store/store.ts';
import { catalogLog } from '../store/triggers.ts';
import { write } from '../store/write.ts';
import { deriveShops, type WhenLocked } from './derive.ts';
import { batchesOf, outdatedIds } from './outdated.ts';

const POLL_MS = 1_000;
const STALL_SECONDS = 60;

/** Every shop that this instance could know to be outdated at the start is current at the end. */
export async function deriveStale(store: Store): Promise<void> {
  await deriveAll(store, store.outdatedShops.stale(), 'wait');
  await deriveAll(store, store.outdatedShops.mismatched(), 'wait');
}

/** Looks for outdated shops every second, until the function that it returns is called. */
export function keepDerived(store: Store, onError: (error: unknown) => void): () => Promise<void> {
  const stop = new AbortController();
  const { signal } = stop;
  const report = (error: unknown): unknown => signal.aborted || onError(error);
  // Each kind has a loop of its own, since comparing all shops can take seconds.
  const running = (['stale', 'mismatched'] as const).map(async (kind) => {
    while (!signal.aborted) {
      await deriveAll(store, store.outdatedShops[kind](signal), 'skip', signal).catch(report);
      await sleep(POLL_MS, undefined, { signal }).catch(() => {});
    }
  });
  return async () => {
    stop.abort();
    await Promise.all(running);
  };
}

async function deriveAll(
  store: Store,
  batches: AsyncIterable<number[]>,
  whenLocked: WhenLocked,
  signal?: AbortSignal,
): Promise<void> {
  for await (const ids of batches) {
    if (signal?.aborted) return;
    await write(store, async ({ connection, changes, commit }) => {
      for (const change of await deriveShops(connection, ids, whenLocked)) changes.row(change);
      await commit();
    });
  }
}

/**
 * The same for `migrate`, which has no Redis and so no cache. It writes to the log directly, where
 * running instances find it at their next heartbeat. Resolves to the number of shops derived.
 */
export async function deriveAfterMigration(
  database: Database,
  { onProgress, signal }: JobOptions = {},
): Promise<number> {
  return database.session(async (session) => {
    const { connection } = session;
    const outdated = await outdatedIds((text) => connection.query(text));
    const total = outdated.length;
    if (total === 0) return 0;

    const log = catalogLog(database);
    log.open?.();
    let done = 0;
    try {
      // The first read of a log starts its clock.
      await log.read(Number.MAX_SAFE_INTEGER, 'reader');
      for (const ids of batchesOf(outdated)) {
        await inTransaction(session, STALL_SECONDS, async () => {
          await deriveShops(connection, ids, 'wait');
          await log.commit?.(connection, ['shops:*', 'shop_tags:*', 'derived_shops:*']);
        });
        done += ids.length;
        onProgress?.(done, total);
      }
    } finally {
      log.close?.();
    }
    return done;
  }, signal);
}
