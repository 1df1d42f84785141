import type { Entry } from '../tiers/entry.ts';
import type { CacheParts } from './parts.ts';
import type { Policy } from './policy.ts';
import type { Rebuilder } from './rebuilder.ts';

const FIRST_READS = 3;
const SAMPLE_READS = 16;
const SAMPLE_MS = 5_000;

/**
 * What a read sets in motion besides its answer: recency in the LRU, heat, a sliding TTL, a
 * rebuild. A hit only counts; the work is done for a sample of hits, on behalf of them all.
 */
export class Upkeep<K, V> {
  readonly #parts: CacheParts<K, V>;
  readonly #policy: Policy<K, V>;
  readonly #rebuilder: Rebuilder<K, V>;
  #extended: { entry: Entry<V> }[] = [];

  constructor(parts: CacheParts<K, V>, policy: Policy<K, V>, rebuilder: Rebuilder<K, V>) {
    this.#parts = parts;
    this.#policy = policy;
    this.#rebuilder = rebuilder;
  }

  count(key: K, entry: Entry<V>, reads: number, now: number): void {
    entry.reads += reads;
    const unseen = entry.reads - entry.readsSeen;
    if (unseen >= SAMPLE_READS || now >= entry.dueAt || entry.reads <= FIRST_READS) {
      this.#attend(key, entry, unseen, now);
    }
  }

  #attend(key: K, entry: Entry<V>, reads: number, now: number): void {
    entry.readsSeen = entry.reads;
    this.#parts.tiers.lru.touch(entry);
    const longer = this.#policy.afterReads(key, entry, reads, now);
    if (longer) this.#extend(Object.assign(entry, longer));
    if (now >= entry.refreshAt) this.#rebuilder.refresh(key, entry, now);

    // The first read after any of these moments must not be left to the sampling.
    entry.dueAt = Math.min(now + SAMPLE_MS, entry.refreshAt, entry.expiresAt);
    const slidesAt = this.#policy.slidesAt(key, entry);
    if (slidesAt > now) entry.dueAt = Math.min(entry.dueAt, slidesAt);
  }

  /** Stores the same value and stamp with the new times, which takes no load. */
  #extend(entry: Entry<V>): void {
    if (this.#extended.push({ entry }) > 1) return;
    const shared = Promise.resolve().then(() => this.#parts.tiers.share(this.#extended.splice(0)));
    void this.#parts.background.run('extend entries in Redis', shared);
  }
}
