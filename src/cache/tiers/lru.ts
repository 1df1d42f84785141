import { LRUCache } from 'lru-cache';
import type { ClientStats } from '../observe.ts';
import type { Entry } from './entry.ts';
import type { Shelf } from './shelf.ts';

/** An entry read this often, its load included, has shown that it is not part of a scan. */
const PROVEN_READS = 3;
/** An entry left unread for this long may make way for one that is unproven. */
const IDLE_MS = 60_000;

type Segment = LRUCache<Entry, Shelf>;

/**
 * The in-process tier: a segmented LRU, bounded in bytes, over the shelves of several caches. A hit
 * is found on its shelf, and only a sample of hits come here to be moved up.
 *
 * Once `main` is full, newcomers wait in `probation` until they are read again, so one pass over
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
        sizeCalculation: (_shelf, entry) => entry.bytes,
        dispose: (shelf, entry, reason) => {
          if (reason !== 'evict') return;
          shelf.delete(entry);
          this.#evictions++;
        },
      });
    this.#maxBytes = maxBytes;
    this.#main = segment(0.8);
    this.#probation = segment(0.15);
    this.#nulls = segment(0.05);
  }

  put(shelf: Shelf, entry: Entry, now: number): void {
    const old = shelf.get(entry.text);
    if (old && old.logId === entry.logId && old.seq > entry.seq) return;
    const wasProven = old !== undefined && this.#main.has(old);
    this.remove(shelf, old);

    let segment = this.#probation;
    if (entry.value === null) segment = this.#nulls;
    else if (wasProven || this.#mainHasRoom(entry, now)) segment = this.#main;
    if (entry.bytes > segment.maxSize) return;
    shelf.set(entry);
    segment.set(entry, shelf);
  }

  /** Marks an entry as recently read. A sample of its reads is enough. */
  touch(entry: Entry): void {
    if (entry.value === null) this.#nulls.get(entry);
    else if (this.#main.get(entry) === undefined) {
      const shelf = this.#probation.get(entry);
      if (shelf === undefined || entry.reads < PROVEN_READS) return;
      this.#probation.delete(entry);
      this.#main.set(entry, shelf);
    }
  }

  remove(shelf: Shelf, entry: Entry | undefined): void {
    if (entry === undefined) return;
    shelf.delete(entry);
    if (!this.#main.delete(entry) && !this.#probation.delete(entry)) this.#nulls.delete(entry);
  }

  clear(shelf: Shelf): void {
    for (const entry of shelf.entries()) this.remove(shelf, entry);
  }

  stats(): ClientStats['lru'] {
    const segments = [this.#main, this.#probation, this.#nulls];
    return {
      bytes: segments.reduce((sum, segment) => sum + segment.calculatedSize, 0),
      maxBytes: this.#maxBytes,
      entries: segments.reduce((sum, segment) => sum + segment.size, 0),
      evictions: this.#evictions,
    };
  }

  #mainHasRoom(entry: Entry, now: number): boolean {
    if (this.#main.calculatedSize + entry.bytes <= this.#main.maxSize) return true;
    const oldest = this.#main.rkeys().next().value;
    return oldest !== undefined && now - Math.max(oldest.dueAt, oldest.loadedAt) > IDLE_MS;
  }
}
