import { LRUCache } from 'lru-cache';
import { hashName } from '../protocol/names.ts';
import { FrequencySketch } from './frequency-sketch.ts';

const LISTED = 1_000;

/** Which keys of a cache this instance reads often. */
export class HotKeys {
  readonly #threshold: number;
  readonly #halfLifeMs: number;
  /** Both are made at the first count, which a cache that never uses `auto` does not reach. */
  #sketch: FrequencySketch | undefined;
  /** A sketch cannot list its keys, so the latest hot ones are noted for operators. */
  #listed: LRUCache<string, true> | undefined;

  constructor({ hotReads, hotHalfLifeMs }: { hotReads: number; hotHalfLifeMs: number }) {
    this.#threshold = hotReads;
    this.#halfLifeMs = hotHalfLifeMs;
  }

  /** Returns whether the key is hot now. */
  count(name: string, reads: number, now: number): boolean {
    this.#sketch ??= new FrequencySketch(this.#halfLifeMs, now);
    if (this.#sketch.add(hashName(name), reads, now) < this.#threshold) return false;
    this.#listed ??= new LRUCache({ max: LISTED });
    this.#listed.set(name, true);
    return true;
  }

  isHot(name: string, now: number): boolean {
    return this.#reads(name, now) >= this.#threshold;
  }

  list(now: number): { key: string; reads: number }[] {
    return [...(this.#listed?.keys() ?? [])]
      .map((key) => ({ key, reads: this.#reads(key, now) }))
      .filter(({ reads }) => reads >= this.#threshold);
  }

  #reads(name: string, now: number): number {
    return this.#sketch?.count(hashName(name), now) ?? 0;
  }
}
