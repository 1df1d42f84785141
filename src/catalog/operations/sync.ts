import { deriveStale } from '../derived/job.ts';
import type { Store } from '../store/store.ts';
import { OPEN_TABLE_NAMES } from '../store/triggers.ts';

/** Resolves once all that was committed before shows on every instance. */
export async function sync(store: Store): Promise<void> {
  const { cache, soleWriter } = store;
  await cache.sync();
  // No trigger says what changed in these. An instance with SOLE_WRITER caches them all the same.
  const unreported = OPEN_TABLE_NAMES.filter(
    (name) => soleWriter || !cache.tables().get(name)?.isWatched,
  );
  if (unreported.length > 0) {
    await cache.invalidate({ tables: [...unreported, ...cache.tables().keys()] });
  }
  // Only now has this instance heard of every shop that came or went.
  await deriveStale(store);
  // This also covers the shops that another instance has just derived.
  await cache.write(async () => {});
}
