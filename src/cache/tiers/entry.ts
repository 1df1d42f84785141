import type { Stamp } from '../coherence/change-log.ts';
import type { Slot } from '../coherence/last-changed.ts';

/**
 * How an entry ages. `ttl` is gone when its time is up, and `pinned` has no such time. The others
 * expire logically, and differ in why: by their strategy, because `auto` found them hot, or
 * because somebody warmed them.
 */
export const MODES = ['ttl', 'logical', 'hot', 'warmed', 'pinned'] as const;
export type Mode = (typeof MODES)[number];

export const NEVER: number = Number.POSITIVE_INFINITY;

/** Times are by this instance's wall clock. */
export interface Lifetime {
  mode: Mode;
  refreshAt: number;
  expiresAt: number;
}

/** Where a key lives, and what it depends on. */
export interface Address {
  /** The key's text, as names.ts makes it. */
  readonly text: string;
  readonly name: string;
  /** Of its name, its cache's name and its tags. */
  readonly slots: readonly Slot[];
}

/** What a tier holds for one key. The value and the stamp never change; its lifetime may. */
export class Entry<V = unknown> implements Address, Stamp, Lifetime {
  readonly text: string;
  readonly name: string;
  readonly slots: readonly Slot[];
  readonly logId: string;
  readonly seq: number;
  readonly value: V | null;
  readonly loadedAt: number;
  /** An estimate: its objects, and half as much again for the gaps that evictions leave in the heap. */
  readonly bytes: number;
  mode: Mode;
  refreshAt: number;
  expiresAt: number;

  /** How often this copy was read, and how many of those reads upkeep has seen. */
  reads = 0;
  readsSeen = 0;
  /** Until this time it is alive and needs no upkeep, however few reads there have been. */
  dueAt = 0;
  /** The cursor at which it last passed the rule, whose answer changes only when the cursor does. */
  acceptedAt: Stamp | undefined;
  /** No rebuild is asked for before this time. */
  rebuildAt = 0;
  failedRebuilds = 0;

  constructor(
    address: Address,
    stamp: Stamp,
    value: V | null,
    loadedAt: number,
    lifetime: Lifetime,
    encodedLength: number,
  ) {
    this.text = address.text;
    this.name = address.name;
    this.slots = address.slots;
    this.logId = stamp.logId;
    this.seq = stamp.seq;
    this.value = value;
    this.loadedAt = loadedAt;
    this.bytes = 700 + 3 * (encodedLength + address.name.length);
    this.mode = lifetime.mode;
    this.refreshAt = lifetime.refreshAt;
    this.expiresAt = lifetime.expiresAt;
  }
}
