import type { ReadScope, Receipt, Tier, TracedRead } from './api.ts';
import type { Clock } from './clock.ts';
import type { Position } from './coherence/change-log.ts';
import type { Coherence } from './coherence/coherence.ts';
import type { Slot } from './coherence/last-changed.ts';
import type { Entry } from './tiers/entry.ts';

const DEPTH: Record<Tier, number> = { lru: 0, redis: 1, source: 2 };

/** A receipt passes its uses on to its keys once this many have gathered, or this much time. */
const SAMPLE_USES = 16;
const SAMPLE_MS = 250;

/** A cache, as far as a receipt needs it. */
export interface ReadCounter<K> {
  countReads(key: K, reads: number, now: number): void;
}

interface Read {
  readonly cache: ReadCounter<unknown>;
  readonly key: unknown;
}

export class Scope implements ReadScope {
  tier: Tier | undefined;
  stale = false;
  readonly trace: TracedRead[] | undefined;

  readonly #clock: Clock;
  readonly #coherence: Coherence;
  /** Taken before the first read, so every answer reflects the writes up to it. */
  readonly #stamp: Position;
  readonly #reads: (Read & { readonly entry: Entry })[] = [];
  #bypassed = false;

  constructor(clock: Clock, coherence: Coherence, trace: boolean) {
    this.#clock = clock;
    this.#coherence = coherence;
    this.#stamp = coherence.follower.cursor;
    this.trace = trace ? [] : undefined;
  }

  get expiresAt(): number {
    return this.#reads.reduce(
      (earliest, { entry }) => Math.min(earliest, entry.refreshAt, entry.expiresAt),
      Number.POSITIVE_INFINITY,
    );
  }

  get names(): string[] {
    return [...new Set(this.#reads.map(({ entry }) => entry.name))];
  }

  note<K>(cache: ReadCounter<K>, key: K, entry: Entry, tier: Tier): void {
    this.#reads.push({ cache, key, entry });
    this.#reached(tier);
  }

  bypassed(): void {
    this.#bypassed = true;
    this.#reached('source');
  }

  receipt(): Receipt | undefined {
    if (this.stale || this.#bypassed) return undefined;
    const reads = new Map<string, Read>();
    const slots = new Set<Slot>();
    for (const { cache, key, entry } of this.#reads) {
      reads.set(entry.name, { cache, key });
      for (const slot of entry.slots) slots.add(slot);
    }
    return new ScopeReceipt(this.#clock, this.#coherence, {
      stamp: this.#stamp,
      expiresAt: this.expiresAt,
      slots: [...slots],
      reads: [...reads.values()],
    });
  }

  #reached(tier: Tier): void {
    if (this.tier === tier) return;
    if (this.tier === undefined || DEPTH[tier] > DEPTH[this.tier]) this.tier = tier;
  }
}

interface Covered {
  readonly stamp: Position;
  readonly expiresAt: number;
  readonly slots: readonly Slot[];
  readonly reads: readonly Read[];
}

class ScopeReceipt implements Receipt {
  readonly bytes: number;

  readonly #clock: Clock;
  readonly #coherence: Coherence;
  readonly #covered: Covered;
  /** The rule's answer can change only when the cursor does. */
  #heldAt: Position | undefined;
  #uses = 0;
  #passOnAt = 0;

  constructor(clock: Clock, coherence: Coherence, covered: Covered) {
    this.#clock = clock;
    this.#coherence = coherence;
    this.#covered = covered;
    this.bytes = 300 + 8 * covered.slots.length + 64 * covered.reads.length;
  }

  holds(): boolean {
    const { follower, lease } = this.#coherence;
    const { stamp, slots, expiresAt, reads } = this.#covered;
    const now = this.#clock.wallMs();
    if (now >= expiresAt || !lease.isSure(now)) return false;
    if (this.#heldAt !== follower.cursor) {
      if (!follower.accepts(stamp, slots)) return false;
      this.#heldAt = follower.cursor;
    }
    // Without this, the keys that are read most would look as if nobody read them.
    if (++this.#uses >= SAMPLE_USES || now >= this.#passOnAt) {
      for (const { cache, key } of reads) cache.countReads(key, this.#uses, now);
      this.#uses = 0;
      this.#passOnAt = now + SAMPLE_MS;
    }
    return true;
  }
}
