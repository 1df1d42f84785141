import type { Stamp } from '../ports.ts';
import { bytesOfInputs, type Inputs, type Matcher, mergeInputs } from './inputs.ts';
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

/** What a key is called, and what it depends on. The first of `dependsOn` is its own name. */
export interface Address extends Inputs {
  readonly keyString: string;
  readonly name: string;
  /** From `Definition.variantOf`. */
  readonly variant: string | undefined;
  /** Those of its inputs that the key does not tell, such as what its load read from other caches. */
  readonly nested?: Inputs | undefined;
}

export function withNested(address: Address, nested: Inputs | undefined): Address {
  return nested ? { ...address, ...mergeInputs([address, nested]), nested } : address;
}

/** What a tier holds for one key. The value and the stamp never change; its lifetime may. */
export class Entry<V = unknown> implements Address, Stamp, Lifetime {
  // A hit uses only these five. They come first and need no pointer followed, so that it touches one
  // line of the processor's cache.
  readonly value: V | null;
  /** The cursor at which it was last found valid. Only a new cursor can change that. */
  validAt: Stamp | undefined;
  /** Until this second it cannot expire, and the sampler may skip its reads. V8 would box milliseconds. */
  sampleAtSecond = 0;
  /** How often this copy was read, and how many of those reads the sampler has handled. */
  reads = 0;
  readsSampled = 0;

  readonly keyString: string;
  readonly name: string;
  readonly dependsOn: readonly NameHash[];
  readonly matchers: readonly Matcher[];
  readonly nested: Inputs | undefined;
  readonly variant: string | undefined;
  readonly logId: string;
  readonly seq: number;
  readonly loadedAt: number;
  /** An estimate: its objects, and half as much again for the gaps that evictions leave in the heap. */
  readonly bytes: number;
  mode: ExpiryMode;
  refreshAt: number;
  expiresAt: number;
  /** No rebuild is asked for before this time. */
  rebuildAt = 0;
  failedRebuilds = 0;
  /** Its key, if it is to be loaded again as soon as a write replaces it. */
  warmKey: unknown;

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
    this.matchers = address.matchers;
    this.nested = address.nested;
    this.logId = stamp.logId;
    this.seq = stamp.seq;
    this.value = value;
    this.loadedAt = loadedAt;
    this.bytes = 700 + 3 * (encodedLength + address.name.length) + bytesOfInputs(address);
    this.mode = lifetime.mode;
    this.refreshAt = lifetime.refreshAt;
    this.expiresAt = lifetime.expiresAt;
  }

  /** A key that is only hot needs no help: its next reader is about to come. */
  keepWarm(key: unknown): void {
    if (this.mode !== 'ttl' && this.mode !== 'hot') this.warmKey = key;
  }
}
