import type { ReadScope, Receipt, Tier, TracedRead } from '../api/types.ts';
import type { Clock, Stamp } from '../ports.ts';
import type { IsAffected } from '../protocol/details.ts';
import type { Entry } from '../protocol/entry.ts';
import type { NameHash } from '../protocol/names.ts';
import type { Protocol } from '../protocol/protocol.ts';
import type { Stamped } from '../protocol/validity.ts';

const DEPTH: Record<Tier, number> = { lru: 0, redis: 1, source: 2 };

/** A receipt counts its uses as reads of its keys after this many uses, or this much time. */
const SAMPLE_USES = 16;
const SAMPLE_MS = 30_000;

/** A guess at what a part's `affectedBy`, or the key of an entry that has one, keeps in memory. */
const JUDGE_BYTES = 600;

/** What a receipt needs of a cache. */
export interface ReadCounter<K> {
  countReads(key: K, reads: number, now: number): void;
}

interface Read {
  readonly cache: ReadCounter<unknown>;
  readonly key: unknown;
  readonly entry: Entry;
  /** Stands for the entry in a receipt, if only a part of its value was used. */
  part: Stamped | undefined;
}

export class Scope implements ReadScope {
  tier: Tier | undefined;
  stale = false;
  readonly trace: TracedRead[] | undefined;

  readonly #clock: Clock;
  readonly #protocol: Protocol;
  /** Taken before the first read, so every answer reflects the writes up to it. */
  readonly stamp: Stamp;
  readonly #reads: Read[] = [];
  #bypassed = false;
  #expiresBy = Number.POSITIVE_INFINITY;

  constructor(clock: Clock, protocol: Protocol, trace: boolean) {
    this.#clock = clock;
    this.#protocol = protocol;
    this.stamp = protocol.validity.cursor;
    this.trace = trace ? [] : undefined;
  }

  get expiresAt(): number {
    return this.#reads.reduce(
      (earliest, { entry }) => Math.min(earliest, entry.refreshAt, entry.expiresAt),
      this.#expiresBy,
    );
  }

  get hasReceipt(): boolean {
    return !this.stale && !this.#bypassed;
  }

  get names(): string[] {
    return [...new Set(this.#reads.map(({ entry }) => entry.name))];
  }

  note<K>(cache: ReadCounter<K>, key: K, entry: Entry, tier: Tier): void {
    this.#reads.push({ cache, key, entry, part: undefined });
    this.#reached(tier);
  }

  bypassed(): void {
    this.#bypassed = true;
    this.#reached('source');
  }

  expireBy(time: number): void {
    this.#expiresBy = Math.min(this.#expiresBy, time);
  }

  usedPart(value: object, affectedBy: IsAffected): void {
    const read = this.#reads.findLast(({ entry, part }) => entry.value === value && !part);
    if (!read?.entry.affectedBy) return;
    const { logId, seq, dependsOn, validAt } = read.entry;
    read.part = { logId, seq, dependsOn, value: null, affectedBy: judging(affectedBy), validAt };
  }

  /** The names whose change outdates one of the reads. */
  dependsOn(): NameHash[] {
    return [...new Set(this.#reads.flatMap(({ entry }) => entry.dependsOn))];
  }

  receipt(): Receipt | undefined {
    if (!this.hasReceipt) return undefined;
    const byEntry = new Map<Entry, Read>();
    const dependsOn = new Set<NameHash>();
    const judges = new Set<Entry>();
    const parts: Stamped[] = [];
    for (const read of this.#reads) {
      const { entry, part } = read;
      byEntry.set(entry, read);
      if (part) parts.push(part);
      else if (entry.affectedBy) judges.add(entry);
      else for (const name of entry.dependsOn) dependsOn.add(name);
    }
    const reads = [...byEntry.values()];
    return createReceipt(this.#clock, this.#protocol, {
      stamp: this.stamp,
      expiresAt: this.expiresAt,
      dependsOn: [...dependsOn],
      judges: [...judges].map((entry) => new WeakRef(entry)),
      parts,
      caches: reads.map(({ cache }) => cache),
      keys: reads.map(({ key }) => key),
    });
  }

  #reached(tier: Tier): void {
    if (this.tier === tier) return;
    if (this.tier === undefined || DEPTH[tier] > DEPTH[this.tier]) this.tier = tier;
  }
}

/** Outside the class, so that the function does not keep its scope in memory. */
function judging(affectedBy: IsAffected): Stamped['affectedBy'] {
  return (_value, detail) => affectedBy(detail);
}

interface Grounds {
  readonly stamp: Stamp;
  readonly expiresAt: number;
  readonly dependsOn: readonly NameHash[];
  /** The entries that judge for themselves whether a write affects them. */
  readonly judges: readonly WeakRef<Entry>[];
  readonly parts: readonly Stamped[];
  /** Each read's cache and key. Two lists take a quarter of the room of a list of pairs. */
  readonly caches: readonly ReadCounter<unknown>[];
  readonly keys: readonly unknown[];
}

/** A function of its own, so that a receipt keeps neither its scope nor any value in memory. */
function createReceipt(
  clock: Clock,
  { lease, validity }: Protocol,
  { stamp, expiresAt, dependsOn, judges, parts, caches, keys }: Grounds,
): Receipt {
  const isValid = (judge: WeakRef<Entry>): boolean => {
    const entry = judge.deref();
    return entry !== undefined && validity.isValid(entry);
  };
  /** The cursor at which it was last found valid. Only a new cursor can change that. */
  let validAt: Stamp | undefined;
  let uses = 0;
  // Sooner towards the end, so that a sliding TTL learns of its reads in time.
  const nextReport = (now: number): number => now + Math.min(SAMPLE_MS, (expiresAt - now) / 4);
  let reportAt = nextReport(clock.wallMs());
  return {
    bytes:
      300 + 8 * dependsOn.length + 16 * keys.length + JUDGE_BYTES * (judges.length + parts.length),
    holds(): boolean {
      const now = clock.wallMs();
      if (now >= expiresAt || !lease.isHeld(now)) return false;
      if (validAt !== validity.cursor) {
        if (!validity.accepts(stamp, dependsOn) || !judges.every(isValid)) return false;
        if (!parts.every((part) => validity.isValid(part))) return false;
        validAt = validity.cursor;
      }
      // Without this, the keys that are read most would look as if nobody read them.
      if (++uses >= SAMPLE_USES || now >= reportAt) {
        for (const [i, cache] of caches.entries()) cache.countReads(keys[i], uses, now);
        uses = 0;
        reportAt = nextReport(now);
      }
      return true;
    },
  };
}
