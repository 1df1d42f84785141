import type { ReadScope, Receipt, Tier, TracedRead, UsedPart } from '../api/types.ts';
import type { Clock, Stamp } from '../ports.ts';
import type { Entry } from '../protocol/entry.ts';
import { type Inputs, mergeInputs } from '../protocol/inputs.ts';
import type { Protocol } from '../protocol/protocol.ts';
import { Frame } from './context.ts';
import { createReceipt, type ReadCounter } from './receipt.ts';

const DEPTH: Record<Tier, number> = { lru: 0, redis: 1, source: 2 };

/** A guess at what a part's function keeps in memory. */
const PART_BYTES = 600;

interface Read {
  readonly cache: ReadCounter<unknown>;
  readonly key: unknown;
  readonly entry: Entry;
  /** Set if only a part of the value was used. */
  part: UsedPart | undefined;
}

export class Scope implements ReadScope {
  tier: Tier | undefined;
  stale = false;
  readonly trace: TracedRead[] | undefined;
  readonly protocol: Protocol;
  /** Taken before the first read, so every answer reflects the writes up to it. */
  readonly stamp: Stamp;

  readonly #clock: Clock;
  readonly #reads: Read[] = [];
  #bypassed = false;
  #expiresBy = Number.POSITIVE_INFINITY;

  constructor(clock: Clock, protocol: Protocol, trace = false) {
    this.#clock = clock;
    this.protocol = protocol;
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

  get isEmpty(): boolean {
    return this.tier === undefined && this.#expiresBy === Number.POSITIVE_INFINITY;
  }

  get names(): string[] {
    return [...new Set(this.#reads.map(({ entry }) => entry.name))];
  }

  run<T>(work: () => T | Promise<T>): Promise<T> {
    return new Frame(this).run(work);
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

  usedPart(value: object, part: UsedPart): void {
    const read = this.#reads.findLast(({ entry, part }) => entry.value === value && !part);
    if (read) read.part = part;
  }

  /** What outdates one of the reads. */
  inputs(): Inputs {
    return mergeInputs(
      this.#reads.map(({ entry, part }) => (part ? this.#inputsOfPart(entry, part) : entry)),
    );
  }

  receipt(): Receipt | undefined {
    if (!this.hasReceipt) return undefined;
    const reads = [...new Map(this.#reads.map((read) => [read.entry, read])).values()];
    return createReceipt(this.#clock, this.protocol, {
      stamp: this.stamp,
      inputs: this.inputs(),
      expiresAt: this.expiresAt,
      caches: reads.map(({ cache }) => cache),
      keys: reads.map(({ key }) => key),
    });
  }

  /** The part takes the place of the entry's own matchers of its kind: those of tags, or of tables. */
  #inputsOfPart({ dependsOn, matchers, nested }: Entry, part: UsedPart): Inputs {
    const isOfTags = typeof part === 'function';
    const kept = matchers.flatMap((matcher) => {
      if (nested?.matchers.includes(matcher) || !matcher.filter !== isOfTags) return matcher;
      return isOfTags ? { ...matcher, isAffected: part, bytes: PART_BYTES } : [];
    });
    const entry = { dependsOn, matchers: kept };
    return isOfTags ? entry : mergeInputs([entry, this.protocol.tables.inputsOf(part)]);
  }

  #reached(tier: Tier): void {
    if (this.tier === tier) return;
    if (this.tier === undefined || DEPTH[tier] > DEPTH[this.tier]) this.tier = tier;
  }
}
