import type { Cache, InspectedCopy, Inspection, ReadScope, WriteOptions } from './api.ts';
import type { Writable } from './change-set.ts';
import { checkKeys } from './check.ts';
import type { CacheStats, ClientStats } from './observe.ts';
import type { Definition } from './options.ts';
import { Reader, type ReaderParts } from './reader.ts';
import type { Scope } from './scope.ts';
import { KnownKeys } from './strategies/bloom-filter.ts';
import { Evictor } from './strategies/evictor.ts';
import { Fetcher } from './strategies/fetcher.ts';
import { Flight } from './strategies/flight.ts';
import type { CacheParts } from './strategies/parts.ts';
import { Policy } from './strategies/policy.ts';
import { Rebuilder } from './strategies/rebuilder.ts';
import { Upkeep } from './strategies/upkeep.ts';
import { type Entry, NEVER } from './tiers/entry.ts';
import { type TierParts, Tiers } from './tiers/tiers.ts';
import type { Writer } from './writer.ts';

const WARM_BATCH_KEYS = 500;

/** What all the caches of one client share. */
export type SharedParts = Omit<CacheParts<never, never>, 'definition' | 'tiers' | 'counts'> &
  TierParts & { readonly writer: Writer };

/** One defined cache: its pieces, put together behind the public interface. */
export class DefinedCache<K, V> implements Cache<K, V>, Writable<K> {
  readonly name: string;
  readonly evictor: Evictor<K, V>;

  readonly #parts: ReaderParts<K, V>;
  readonly #reader: Reader<K, V>;
  readonly #rebuilder: Rebuilder<K, V>;
  readonly #writer: Writer;

  constructor(definition: Definition<K, V>, shared: SharedParts) {
    const tiers = new Tiers(definition, shared);
    const parts: CacheParts<K, V> = { ...shared, definition, tiers, counts: noCounts() };
    const policy = new Policy(definition, shared.clock);
    const fetcher = new Fetcher(parts, policy);
    this.#rebuilder = new Rebuilder(parts, fetcher);
    const upkeep = new Upkeep(parts, policy, this.#rebuilder);
    const knownKeys = definition.bloom && new KnownKeys(parts, definition.bloom);

    this.name = definition.name;
    this.evictor = new Evictor(parts, this.#rebuilder);
    this.#parts = { ...parts, policy, fetcher, upkeep, knownKeys };
    this.#reader = new Reader(this.#parts);
    this.#writer = shared.writer;
  }

  peek(key: K, scope?: ReadScope): V | null | undefined {
    return this.#reader.peek(key, scope as Scope | undefined);
  }

  // Not an async function, whose frame would cost a hit as much as the rest of it.
  get(key: K, scope?: ReadScope): Promise<V | null> {
    try {
      const value = this.peek(key, scope);
      if (value !== undefined) return Promise.resolve(value);
    } catch (error) {
      return Promise.reject(error);
    }
    return this.getMany([key], scope).then(([value]) => value as V | null);
  }

  async getMany(keys: readonly K[], scope?: ReadScope): Promise<(V | null)[]> {
    checkKeys(this.name, keys);
    // A copy, because the read may have to wait for the log before it looks at them.
    return await this.#reader.getMany([...keys], scope as Scope | undefined);
  }

  async warm(keys: readonly K[]): Promise<number> {
    checkKeys(this.name, keys);
    const { coherence, fetcher, tiers } = this.#parts;
    const distinct = [...new Map(keys.map((key) => [this.text(key), key]))];
    let existing = 0;
    for (let start = 0; start < distinct.length; start += WARM_BATCH_KEYS) {
      if ((await this.#reader.standing()) !== 'sure') await coherence.requireLog();
      const flights = distinct
        .slice(start, start + WARM_BATCH_KEYS)
        .map(
          ([text, key]) =>
            new Flight<K, V>(key, tiers.address(key, text), coherence.follower, { wish: 'warmed' }),
        );
      await fetcher.fly(flights, 'sure');
      existing += flights.filter((flight) => flight.result().value !== null).length;
    }
    return existing;
  }

  async invalidate(keys: readonly K[], options?: WriteOptions): Promise<void> {
    await this.#writer.write(async (changes) => changes.keys(this, keys), options);
  }

  async inspect(key: K): Promise<Inspection<V>> {
    const { clock, coherence, policy, tiers } = this.#parts;
    const address = tiers.address(key, this.text(key));
    const redisKey = tiers.sharedKey(address.text);
    await this.#reader.standing();
    const [text] = (await tiers.shared?.read([redisKey])) ?? [];
    const { logId } = coherence.follower.cursor;
    const shared = text ? tiers.format.read(address, text, logId) : undefined;
    const local = tiers.shelf.get(address.text);

    const now = clock.wallMs();
    const isValid = (entry: Entry<V> | undefined): boolean =>
      entry !== undefined && this.#reader.isUsable(entry, now);
    return {
      key: address.name,
      redisKey,
      strategy: policy.current(key, address.name, [shared, local].find(isValid), now),
      local: local ? describeCopy(local, isValid(local)) : null,
      redis: shared ? describeCopy(shared, isValid(shared)) : null,
    };
  }

  text(key: K): string {
    return this.#parts.definition.text(key);
  }

  /** The log has named this key. */
  changed(text: string): void {
    const { knownKeys, tiers } = this.#parts;
    knownKeys?.learn(text);
    tiers.dropLocally(text);
  }

  /** The log has named the whole cache, or has a new `logId`. */
  allChanged(): void {
    const { tiers } = this.#parts;
    tiers.lru.clear(tiers.shelf);
    this.buildFilter();
  }

  buildFilter(): void {
    this.#parts.knownKeys?.rebuild();
  }

  close(): void {
    this.#parts.knownKeys?.close();
  }

  stats(): { counts: CacheStats; hotKeys: ClientStats['hotKeys']; ownLru: ClientStats['lru'][] } {
    const { clock, counts, definition, knownKeys, policy, tiers } = this.#parts;
    const bloomReady = knownKeys?.isReady ?? false;
    return {
      counts: { ...counts, rebuildQueue: this.#rebuilder.queued, bloomReady },
      hotKeys: policy.hotKeys.list(clock.wallMs()),
      ownLru: definition.localOnly ? [tiers.lru.stats()] : [],
    };
  }
}

function describeCopy<V>(entry: Entry<V>, valid: boolean): InspectedCopy<V> {
  const date = (at: number): Date | null => (at === NEVER ? null : new Date(at));
  return {
    value: entry.value,
    valid,
    stamp: { logId: entry.logId, seq: entry.seq },
    loadedAt: new Date(entry.loadedAt),
    refreshAt: date(entry.refreshAt),
    expiresAt: date(entry.expiresAt),
  };
}

function noCounts(): CacheParts<never, never>['counts'] {
  return {
    lruHits: 0,
    lruMisses: 0,
    redisHits: 0,
    redisMisses: 0,
    nulls: 0,
    bloomRejections: 0,
    stale: 0,
    loads: 0,
    loadFailures: 0,
    busy: 0,
    lockWaits: 0,
    rebuilds: 0,
  };
}
