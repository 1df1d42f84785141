import type { ReadScope, Receipt, Tier, TracedRead } from '../api.ts';
import type { Entry } from '../entry.ts';
import type { NameHash } from '../names.ts';
import type { Clock, Stamp } from '../ports.ts';
import type { Protocol } from '../protocol/protocol.ts';

const DEPTH: Record<Tier, number> = { lru: 0, redis: 1, source: 2 };

/** A receipt counts its uses as reads of its keys after this many uses, or this much time. */
const SAMPLE_USES = 16;
const SAMPLE_MS = 5_000;

/** What a receipt needs of a cache. */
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
  readonly #protocol: Protocol;
  /** Taken before the first read, so every answer reflects the writes up to it. */
  readonly stamp: Stamp;
  readonly #reads: (Read & { readonly entry: Entry })[] = [];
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
    this.#reads.push({ cache, key, entry });
    this.#reached(tier);
  }

  bypassed(): void {
    this.#bypassed = true;
    this.#reached('source');
  }

  expireBy(time: number): void {
    this.#expiresBy = Math.min(this.#expiresBy, time);
  }

  /** The names whose change outdates one of the reads. */
  dependsOn(): NameHash[] {
    return namesOf(this.#reads.map(({ entry }) => entry));
  }

  receipt(): Receipt | undefined {
    if (!this.hasReceipt) return undefined;
    const byEntry = new Map<Entry, Read>();
    for (const { cache, key, entry } of this.#reads) byEntry.set(entry, { cache, key });
    const entries = [...byEntry.keys()];
    return createReceipt(this.#clock, this.#protocol, {
      stamp: this.stamp,
      expiresAt: this.expiresAt,
      dependsOn: namesOf(entries.filter((entry) => !entry.affectedBy)),
      judges: entries.filter((entry) => entry.affectedBy).map((entry) => new WeakRef(entry)),
      reads: [...byEntry.values()],
    });
  }

  #reached(tier: Tier): void {
    if (this.tier === tier) return;
    if (this.tier === undefined || DEPTH[tier] > DEPTH[this.tier]) this.tier = tier;
  }
}

function namesOf(entries: readonly Entry[]): NameHash[] {
  const names = new Set<NameHash>();
  for (const { dependsOn } of entries) for (const name of dependsOn) names.add(name);
  return [...names];
}

interface Grounds {
  readonly stamp: Stamp;
  readonly expiresAt: number;
  readonly dependsOn: readonly NameHash[];
  /** The entries that judge for themselves whether a write affects them. */
  readonly judges: readonly WeakRef<Entry>[];
  readonly reads: readonly Read[];
}

/** A function of its own, so that a receipt keeps neither its scope nor any value in memory. */
function createReceipt(
  clock: Clock,
  { lease, validity }: Protocol,
  { stamp, expiresAt, dependsOn, judges, reads }: Grounds,
): Receipt {
  const isValid = (judge: WeakRef<Entry>): boolean => {
    const entry = judge.deref();
    return entry !== undefined && validity.isValid(entry);
  };
  /** The cursor at which it was last found valid. Only a new cursor can change that. */
  let validAt: Stamp | undefined;
  let uses = 0;
  let reportAt = 0;
  return {
    bytes: 300 + 8 * dependsOn.length + 64 * reads.length,
    holds(): boolean {
      const now = clock.wallMs();
      if (now >= expiresAt || !lease.isHeld(now)) return false;
      if (validAt !== validity.cursor) {
        if (!validity.accepts(stamp, dependsOn) || !judges.every(isValid)) return false;
        validAt = validity.cursor;
      }
      // Without this, the keys that are read most would look as if nobody read them.
      if (++uses >= SAMPLE_USES || now >= reportAt) {
        for (const { cache, key } of reads) cache.countReads(key, uses, now);
        uses = 0;
        // Sooner towards the end, so that a sliding TTL learns of its reads in time.
        reportAt = now + Math.min(SAMPLE_MS, (expiresAt - now) / 4);
      }
      return true;
    },
  };
}
