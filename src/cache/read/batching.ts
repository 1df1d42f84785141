import DataLoader from 'dataloader';
import type { ReadMode } from '../protocol/protocol.ts';
import { currentFrame } from './context.ts';
import type { Result } from './flight.ts';
import type { ReadThrough } from './read-through.ts';

/** Gives each caller its own part of the results. */
type Batcher<K, V> = DataLoader<readonly K[], Result<V>[]>;

/**
 * Gathers the reads of one tick into one, whichever requests made them. Those made inside a load
 * are gathered apart, since they belong to that load.
 */
export function batched<K, V>(readThrough: ReadThrough<K, V>): ReadThrough<K, V> {
  const byLoad = new WeakMap<object, Partial<Record<ReadMode, Batcher<K, V>>>>();

  function batcherFor(mode: ReadMode): Batcher<K, V> {
    async function readAll(reads: readonly (readonly K[])[]): Promise<Result<V>[][]> {
      if (reads.length === 1) return [await readThrough(reads[0] as K[], mode)];
      const results = await readThrough(reads.flat(), mode);
      let end = 0;
      return reads.map(({ length }) => {
        end += length;
        return results.slice(end - length, end);
      });
    }
    return new DataLoader(readAll, { cache: false, batchScheduleFn: atEndOfTick });
  }

  return (keys, mode) => {
    const owner = currentFrame()?.load ?? byLoad;
    const batchers = byLoad.get(owner) ?? {};
    byLoad.set(owner, batchers);
    batchers[mode] ??= batcherFor(mode);
    return batchers[mode].load(keys);
  };
}

/** Taken now, because fake timers that are installed later would stop every read. */
const { nextTick } = process;

/** Once the promises that are already resolved, and those that they resolve, have run. */
function atEndOfTick(call: () => void): void {
  void Promise.resolve().then(() => nextTick(call));
}
