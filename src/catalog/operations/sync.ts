import { deriveStale } from '../derived/job.ts';
import type { Store } from '../store/store.ts';

/** Resolves once all that was committed before, and that the triggers saw, shows on every instance. */
export async function sync(store: Store): Promise<void> {
  try {
    await deriveStale(store, 'wait');
  } finally {
    // Last, so that it also covers the shops that another instance has just derived.
    await store.cache.sync();
  }
}
