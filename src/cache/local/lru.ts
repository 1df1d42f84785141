import { LRUCache } from 'lru-cache';
import type { ClientStats } from '../observe/stats.ts';
import type { Entry } from '../protocol/entry.ts';

/** An entry read this often, its load included, is not part of a scan. */
const PROMOTION_READS = 3;
/** An entry left unread for this long may make way for a new one. */
const IDLE_MS = 60_000;

export interface LruOwner {
  evicted(entry: Entry): void;
}

type Segment = LRUCache<Entry, LruOwner>;

/**
 * Decides which entries the process keeps: a segmented LRU, bounded in bytes, that several caches
 * share. Each finds its hits in its own `LruNamespace`, and reports only a sample of them here.
 *
 * Once `main` is full, new entries wait in `probation` until they are read again, so one pass over
 * every key churns that segment alone. Nulls have a segment of their own for the same reason.
 */
export class Lru {
  readonly #main: Segment;
  readonly #probation: Segment;
  readonly #nulls: Segment;
  readonly #maxBytes: number;
  #evictions = 0;

  constructor(maxBytes: number) {
    const segment = (share: number): Segment =>
      new LRUCache({
        maxSize: Math.floor(maxBytes * share),
        sizeCalculation: (_owner, entry) => entry.bytes,
        dispose: (owner, entry, reason) => {
          if (reason !== 'evict') return;
          owner.evicted(entry);
          this.#evictions++;
        },
      });
    this.#maxBytes = maxBytes;
    this.#main = segment(0.8);
    this.#probation = segment(0.15);
    this.#nulls = segment(0.05);
  }

  /** Returns false if the entry is too large to keep. `replaced` is deleted either way. */
  add(entry: Entry, owner: LruOwner, replaced: Entry | undefined, now: number): boolean {
    const wasInMain = replaced !== undefined && this.#main.has(replaced);
    if (replaced) this.delete(replaced);

    let segment = this.#probation;
    if (entry.value === null) segment = this.#nulls;
    else if (wasInMain || this.#mainHasRoom(entry, now)) segment = this.#main;
    if (entry.bytes > segment.maxSize) return false;
    segment.set(entry, owner);
    return true;
  }

  /** Marks an entry as recently read. A sample of its reads is enough. */
  touch(entry: Entry): void {
    if (entry.value === null) this.#nulls.get(entry);
    else if (this.#main.get(entry) === undefined) {
      const owner = this.#probation.get(entry);
      if (owner === undefined || entry.reads < PROMOTION_READS) return;
      this.#probation.delete(entry);
      this.#main.set(entry, owner);
    }
  }

  delete(entry: Entry): void {
    if (!this.#main.delete(entry) && !this.#probation.delete(entry)) this.#nulls.delete(entry);
  }

  /** The figures of several LRUs, added up. */
  static stats(lrus: Iterable<Lru>): ClientStats['lru'] {
    const total = { bytes: 0, maxBytes: 0, entries: 0, evictions: 0 };
    for (const lru of lrus) {
      total.maxBytes += lru.#maxBytes;
      total.evictions += lru.#evictions;
      for (const segment of [lru.#main, lru.#probation, lru.#nulls]) {
        total.bytes += segment.calculatedSize;
        total.entries += segment.size;
      }
    }
    return total;
  }

  #mainHasRoom(entry: Entry, now: number): boolean {
    if (this.#main.calculatedSize + entry.bytes <= this.#main.maxSize) return true;
    if (this.#main.size === 0) return false;
    const oldest = this.#main.rkeys().next().value;
    return (
      oldest !== undefined &&
      now - Math.max(1_000 * oldest.sampleAtSecond, oldest.loadedAt) > IDLE_MS
    );
  }
}
