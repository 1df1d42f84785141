import { setFlagsFromString } from 'node:v8';

/**
 * Once most objects from one place in the code have outlived a collection, as they do while a cache
 * fills, V8 allocates all later ones from that place in its old space. They then keep every request
 * that they refer to alive until a full collection, and a warm server spends up to a third of its
 * time in the collector. This flag has all objects start young.
 */
export const NO_PRETENURING = '--no-allocation-site-pretenuring';

/**
 * On a machine with much memory, V8 lets the heap grow to four times what is live before it collects
 * again. A full cache is mostly live, so that would be a gigabyte.
 */
const SLOW_GROWTH = '--heap-growing-percent=20';

/** This affects the whole process, which is why the library leaves it to the server. */
export function tuneHeap(): void {
  for (const flag of [NO_PRETENURING, SLOW_GROWTH]) setFlagsFromString(flag);
}
