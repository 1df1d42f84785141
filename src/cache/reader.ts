import type { Tier } from './api.ts';
import type { Clock } from './clock.ts';
import type { Standing } from './coherence/coherence.ts';
import type { Follower } from './coherence/follower.ts';
import type { Lease } from './coherence/lease.ts';
import { keyName } from './names.ts';
import type { ReadCounter, Scope } from './scope.ts';
import type { KnownKeys } from './strategies/bloom-filter.ts';
import type { Fetcher } from './strategies/fetcher.ts';
import { Flight } from './strategies/flight.ts';
import type { CacheParts } from './strategies/parts.ts';
import type { Policy } from './strategies/policy.ts';
import type { Upkeep } from './strategies/upkeep.ts';
import type { Entry } from './tiers/entry.ts';
import type { Shelf } from './tiers/shelf.ts';

export interface ReaderParts<K, V> extends CacheParts<K, V> {
  readonly policy: Policy<K, V>;
  readonly fetcher: Fetcher<K, V>;
  readonly upkeep: Upkeep<K, V>;
  readonly knownKeys: KnownKeys<K, V> | undefined;
}

/**
 * The path of a read. It first makes sure that the instance is sure. Then, in one tick, it holds
 * the LRU and the Bloom filter to the rule, and fixes the `need` of each key that is left.
 */
export class Reader<K, V> implements ReadCounter<K> {
  readonly #parts: ReaderParts<K, V>;
  // A hit takes about a hundred nanoseconds, so what it needs is kept one step away.
  readonly #clock: Clock;
  readonly #lease: Lease;
  readonly #follower: Follower;
  readonly #shelf: Shelf<V>;

  constructor(parts: ReaderParts<K, V>) {
    this.#parts = parts;
    this.#clock = parts.clock;
    this.#lease = parts.coherence.lease;
    this.#follower = parts.coherence.follower;
    this.#shelf = parts.tiers.shelf;
  }

  peek(key: K, scope: Scope | undefined): V | null | undefined {
    const now = this.#clock.wallMs();
    const standing = this.#standingNow(now);
    if (standing === undefined || standing === 'uncached') return undefined;
    return this.#fromProcess(key, standing, now, scope);
  }

  async getMany(keys: readonly K[], scope: Scope | undefined): Promise<(V | null)[]> {
    try {
      const standing = this.#standingNow(this.#clock.wallMs()) ?? (await this.standing());
      if (standing === 'uncached') scope?.bypassed();
      return await this.#read(keys, standing, scope);
    } catch (error) {
      scope?.bypassed();
      throw error;
    }
  }

  async standing(): Promise<Standing> {
    const { coherence, definition } = this.#parts;
    return this.#standingNow(this.#clock.wallMs()) ?? coherence.standing(definition.allowStale);
  }

  isUsable(entry: Entry<V>, now: number): boolean {
    const { cursor } = this.#follower;
    if (entry.acceptedAt !== cursor) {
      if (!this.#follower.accepts(entry, entry.slots)) return false;
      entry.acceptedAt = cursor;
    }
    return now < entry.dueAt || this.#parts.policy.isAlive(entry, now);
  }

  countReads(key: K, reads: number, now: number): void {
    const entry = this.#local(key, now);
    if (entry) this.#parts.upkeep.count(key, entry, reads, now);
  }

  /** The LRU's entry, if a read may have it. */
  #local(key: K, now: number): Entry<V> | undefined {
    const { definition } = this.#parts;
    const quick = definition.plainKeys ? this.#shelf.quickGet(key) : undefined;
    const entry = quick ?? this.#shelf.get(definition.text(key));
    return entry !== undefined && this.isUsable(entry, now) ? entry : undefined;
  }

  /** Undefined if it takes a read of the log to tell. */
  #standingNow(now: number): Standing | undefined {
    if (this.#lease.isSure(now)) return 'sure';
    const { closing, coherence, definition } = this.#parts;
    closing.throwIfAborted();
    return coherence.standingNow(definition.allowStale);
  }

  async #read(keys: readonly K[], standing: Standing, scope?: Scope): Promise<(V | null)[]> {
    const { counts, definition, events, fetcher, tiers } = this.#parts;
    const cached = standing !== 'uncached';
    const now = this.#clock.wallMs();
    const values: (V | null)[] = [];
    // Not a literal for each miss: after a cold start V8 would allocate those in its old space,
    // where they keep their values alive until a full collection.
    const awaited: (Flight<K, V> | undefined)[] = [];
    const flights = new Map<string, Flight<K, V>>();
    const ownFlights: Flight<K, V>[] = [];
    const ends: Promise<void>[] = [];

    for (const key of keys) {
      const value = cached ? this.#fromProcess(key, standing, now, scope) : undefined;
      const index = values.push(value ?? null) - 1;
      if (value !== undefined) continue;

      const text = definition.text(key);
      counts.lruMisses++;
      events.emit.miss?.({
        cache: definition.name,
        key: keyName(definition.name, text),
        tier: 'lru',
      });
      let flight = flights.get(text);
      if (flight === undefined) {
        const own = new Flight<K, V>(key, tiers.address(key, text), this.#follower);
        flight = (cached ? fetcher.joinable(own) : undefined) ?? own;
        flights.set(text, flight);
        if (flight === own) ownFlights.push(own);
        else ends.push(flight.ended());
      }
      awaited[index] = flight;
    }
    if (flights.size === 0) return values;

    if (ownFlights.length > 0) ends.push(fetcher.fly(ownFlights, standing));
    await Promise.all(ends);
    const landedAt = this.#clock.wallMs();
    for (let index = 0; index < awaited.length; index++) {
      const flight = awaited[index];
      if (flight === undefined) continue;
      const { key, tier } = flight;
      const entry = flight.result();
      if (cached) this.#parts.upkeep.count(key, entry, 1, landedAt);
      values[index] = this.#answer(key, entry, tier, standing, scope);
    }
    return values;
  }

  #fromProcess(
    key: K,
    standing: Standing,
    now: number,
    scope: Scope | undefined,
  ): V | null | undefined {
    const entry = this.#local(key, now);
    if (entry !== undefined) {
      this.#parts.upkeep.count(key, entry, 1, now);
      return this.#answer(key, entry, 'lru', standing, scope);
    }
    // A filter that cannot follow the log may lack a new key, and "no such key" would be a guess.
    const denial = standing === 'sure' && this.#parts.knownKeys?.deny(key, now);
    return denial ? this.#answer(key, denial, 'bloom', standing, scope) : undefined;
  }

  /** Every answer leaves through here, and is counted, announced and noted in its scope. */
  #answer(
    key: K,
    entry: Entry<V>,
    from: Tier | 'bloom',
    standing: Standing,
    scope: Scope | undefined,
  ): V | null {
    const { counts, definition, events } = this.#parts;
    if (from === 'lru' || from === 'redis') {
      if (from === 'lru') counts.lruHits++;
      else counts.redisHits++;
      events.emit.hit?.({ cache: definition.name, key: entry.name, tier: from });
    }
    if (entry.value === null) {
      counts.nulls++;
      if (from === 'bloom') counts.bloomRejections++;
      events.emit.null?.({ cache: definition.name, key: entry.name, from });
    }
    if (standing === 'stale') {
      counts.stale++;
      if (scope) scope.stale = true;
      events.emit.stale?.({ cache: definition.name, key: entry.name });
    }
    if (scope) this.#note(scope, key, entry, from === 'bloom' ? 'lru' : from);
    return entry.value;
  }

  #note(scope: Scope, key: K, entry: Entry<V>, tier: Tier): void {
    scope.note(this, key, entry, tier);
    if (!scope.trace) return;
    const now = this.#clock.wallMs();
    const strategy = this.#parts.policy.current(key, entry.name, entry, now);
    scope.trace.push({ key: entry.name, tier, strategy, ageMs: Math.max(now - entry.loadedAt, 0) });
  }
}
