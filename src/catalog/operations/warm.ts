/**
 * Loads shops ahead of their readers. The cache skips what Redis already holds with logical expiry,
 * and locks the rest, so instances that start together load each shop once between them.
 */
import { eq } from 'drizzle-orm';
import { type Read, shops } from '../../db/index.ts';
import { shopIdPages } from '../shops/caches.ts';
import type { JobOptions } from '../store/job.ts';
import type { Store } from '../store/store.ts';

export type ShopSet = 'featured' | 'all';

const BATCH_SIZE = 250;

export async function warm(
  { database, caches }: Store,
  which: ShopSet,
  { onProgress, signal }: JobOptions = {},
): Promise<number> {
  const where = which === 'featured' ? eq(shops.featured, true) : undefined;
  const read: Read = (query) => database.read(query);
  const total = onProgress ? await read((db) => db.$count(shops, where)) : 0;
  let found = 0;
  for await (const ids of shopIdPages(read, BATCH_SIZE, where)) {
    signal?.throwIfAborted();
    found += await caches.shops.warm(ids);
    onProgress?.(found, Math.max(found, total));
  }
  return found;
}
