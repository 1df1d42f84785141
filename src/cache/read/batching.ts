import type { ReadMode } from '../protocol/protocol.ts';
import type { Result } from './flight.ts';
import { currentLoad, type Load } from './nesting.ts';
import type { ReadThrough } from './read-through.ts';

interface Batch<K, V> {
  readonly mode: ReadMode;
  readonly keys: K[];
  readonly results: Promise<Result<V>[]>;
}

/** Gathers the reads of one tick into one. Those made inside a load are gathered by that load. */
export function batched<K, V>(
  readThrough: ReadThrough<K, V>,
  checkKey: (key: K) => unknown,
): ReadThrough<K, V> {
  const open = new Map<Load | undefined, Batch<K, V>>();

  function begin(outer: Load | undefined, mode: ReadMode): Batch<K, V> {
    const keys: K[] = [];
    const results = endOfTick().then(() => {
      if (open.get(outer)?.keys === keys) open.delete(outer);
      return readThrough(keys, mode);
    });
    const batch = { mode, keys, results };
    open.set(outer, batch);
    return batch;
  }

  return async (keys, mode) => {
    // One caller's bad key must not fail the others.
    for (const key of keys) checkKey(key);
    const outer = currentLoad();
    const latest = open.get(outer);
    const batch = latest?.mode === mode ? latest : begin(outer, mode);
    const start = batch.keys.length;
    for (const key of keys) batch.keys.push(key);
    return (await batch.results).slice(start, start + keys.length);
  };
}

/** Taken now, because fake timers that are installed later would stop every read. */
const { nextTick } = process;

/** Once the promises that are already resolved, and those that they resolve, have run. */
async function endOfTick(): Promise<void> {
  await undefined;
  await new Promise<void>((resolve) => nextTick(resolve));
}
