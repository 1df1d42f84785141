import type { Lru } from '../local/lru.ts';
import { type Entry, NEVER } from '../protocol/entry.ts';
import type { SharedEntries } from '../read/shared-entries.ts';
import type { Background } from '../runtime/background.ts';
import type { Rebuilder } from './rebuilder.ts';
import type { Strategies } from './strategies.ts';

const FIRST_READS = 3;
const SAMPLE_READS = 16;
const SAMPLE_MS = 5_000;

export type CountReads<K, V> = (key: K, entry: Entry<V>, reads: number, now: number) => void;

/**
 * A read has side effects: it moves its entry up the LRU, heats its key, slides its TTL, or starts
 * a rebuild. To keep hits fast, most only add to a counter, and a sample do this work for them all.
 */
export function createReadSampler<K, V>(
  lru: Lru,
  shared: SharedEntries<K, V>,
  strategies: Strategies<K, V>,
  rebuilder: Rebuilder<K>,
  background: Background,
): CountReads<K, V> {
  const extended: { entry: Entry<V> }[] = [];

  function sample(key: K, entry: Entry<V>, now: number): void {
    lru.touch(entry);
    const longer = strategies.afterReads(key, entry, entry.reads - entry.readsSampled, now);
    entry.readsSampled = entry.reads;
    // The same value and stamp are stored with the new times, in one batch for the tick.
    if (longer && extended.push({ entry: Object.assign(entry, longer) }) === 1) {
      const stored = Promise.resolve().then(() => shared.store(extended.splice(0)));
      void background.run('extend entries in Redis', stored);
    }
    entry.keepWarm(key);
    if (now >= entry.refreshAt) rebuilder.refresh(key, entry, now);

    // The first read after any of these moments must be sampled.
    const slidesAt = strategies.slidesAt(entry);
    const moments = [
      now + SAMPLE_MS,
      entry.refreshAt,
      entry.expiresAt,
      slidesAt > now ? slidesAt : NEVER,
    ];
    entry.sampleAtSecond = Math.floor(Math.min(...moments) / 1_000);
  }

  return (key, entry, reads, now) => {
    entry.reads += reads;
    const isDue =
      entry.reads - entry.readsSampled >= SAMPLE_READS || now >= 1_000 * entry.sampleAtSecond;
    if (isDue || entry.reads <= FIRST_READS) sample(key, entry, now);
  };
}
