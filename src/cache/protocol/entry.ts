import type { AsyncResource } from 'node:async_hooks';
import type { Stamp } from '../ports.ts';
import type { NameHash } from './names.ts';

/**
 * How an entry ages. `ttl` is gone when its time is up, and `pinned` never expires. The others
 * expire logically, and differ in why: by their strategy, because `auto` found them hot, or
 * because somebody warmed them.
 */
export const EXPIRY_MODES = ['ttl', 'logical', 'hot', 'warmed', 'pinned'] as const;
export type ExpiryMode = (typeof EXPIRY_MODES)[number];

export const NEVER: number = Number.POSITIVE_INFINITY;

/** Times are by this instance's wall clock. */
export interface Lifetime {
  mode: ExpiryMode;
  refreshAt: number;
  expiresAt: number;
}

/** What a key is called, and what it depends on. */
export interface Address {
  readonly keyString: string;
  readonly name: string;
  /** Its own name, then its cache's, then its tags, then what a tracked load read. */
  readonly dependsOn: readonly NameHash[];
  /** From `Definition.variantOf`. */
  readonly variant?: string | undefined;
  /** The cache's `affectedBy`, for this key. */
  readonly affectedBy?: ((value: unknown, detail: unknown) => boolean) | undefined;
}

/** The result has no `affectedBy`, which knows only the details of the key's own tags. */
export function dependingOn(address: Address, more: readonly NameHash[] | undefined): Address {
  if (!more) return address;
  const dependsOn = [...new Set([...address.dependsOn, ...more])];
  return { ...address, dependsOn, affectedBy: undefined };
}

/** A key, and the async context of a request that asked for it. */
export interface Asker<K = unknown> {
  readonly key: K;
  readonly context: AsyncResource | undefined;
}

/** What a tier holds for one key. The value and the stamp never change; its lifetime may. */
export class Entry<V = unknown> implements Address, Stamp, Lifetime {
  readonly keyString: string;
  readonly name: string;
  readonly dependsOn: readonly NameHash[];
  readonly variant: string | undefined;
  readonly affectedBy: Address['affectedBy'];
  readonly logId: string;
  readonly seq: number;
  readonly value: V | null;
  readonly loadedAt: number;
  /** An estimate: its objects, and half as much again for the gaps that evictions leave in the heap. */
  readonly bytes: number;
  mode: ExpiryMode;
  refreshAt: number;
  expiresAt: number;

  /** How often this copy was read, and how many of those reads the sampler has handled. */
  reads = 0;
  readsSampled = 0;
  /** Until this time it cannot expire, and the sampler may skip its reads. */
  sampleAt = 0;
  /** The cursor at which it was last found valid. Only a new cursor can change that. */
  validAt: Stamp | undefined;
  /** No rebuild is asked for before this time. */
  rebuildAt = 0;
  failedRebuilds = 0;
  /** Set if it is to be loaded again, in that context, when a write replaces it. */
  asker: Asker | undefined;

  constructor(
    address: Address,
    stamp: Stamp,
    value: V | null,
    loadedAt: number,
    lifetime: Lifetime,
    encodedLength: number,
  ) {
    this.keyString = address.keyString;
    this.name = address.name;
    this.dependsOn = address.dependsOn;
    this.variant = address.variant;
    this.affectedBy = address.affectedBy;
    this.logId = stamp.logId;
    this.seq = stamp.seq;
    this.value = value;
    this.loadedAt = loadedAt;
    this.bytes = 700 + 3 * (encodedLength + address.name.length) + 8 * address.dependsOn.length;
    this.mode = lifetime.mode;
    this.refreshAt = lifetime.refreshAt;
    this.expiresAt = lifetime.expiresAt;
  }
}
