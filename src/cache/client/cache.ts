import { checkKeys } from '../api/check.ts';
import type { Definition } from '../api/options.ts';
import type {
  Cache,
  InspectedCopy,
  Inspection,
  ReadScope,
  Tier,
  WriteOptions,
} from '../api/types.ts';
import { type CountReads, createReadSampler } from '../expiry/read-sampler.ts';
import { createRebuilder, type Rebuilder } from '../expiry/rebuilder.ts';
import { Strategies } from '../expiry/strategies.ts';
import { BloomFilter } from '../local/bloom-filter.ts';
import type { Lru } from '../local/lru.ts';
import { LruNamespace } from '../local/lru-namespace.ts';
import type { Events } from '../observe/events.ts';
import { Metrics } from '../observe/metrics.ts';
import type { CacheStats } from '../observe/stats.ts';
import type { Clock, SharedStore } from '../ports.ts';
import { type Entry, NEVER } from '../protocol/entry.ts';
import type { Protocol, ReadMode } from '../protocol/protocol.ts';
import { NOWHERE } from '../protocol/validity.ts';
import { Addresses } from '../read/addresses.ts';
import { batched } from '../read/batching.ts';
import { bypassFrames, currentFrame } from '../read/context.ts';
import { entryOf, type Result } from '../read/flight.ts';
import { createLoader } from '../read/loader.ts';
import type { Locks } from '../read/locks.ts';
import { createReadThrough, type ReadThrough } from '../read/read-through.ts';
import type { ReadCounter } from '../read/receipt.ts';
import type { Scope } from '../read/scope.ts';
import { SharedEntries } from '../read/shared-entries.ts';
import type { Background } from '../runtime/background.ts';
import type { Writable } from '../write/change-set.ts';
import { createEvictor, type Evict } from '../write/evictor.ts';
import type { Writer } from '../write/writer.ts';

const WARM_BATCH_KEYS = 500;

/** One defined cache. It answers hits itself, and sends all other reads to `readThrough`. */
export class DefinedCache<K, V> implements Cache<K, V>, Writable<K>, ReadCounter<K> {
  readonly name: string;
  readonly keyToString: (key: K) => string;
  readonly evict: Evict<K>;
  readonly rows: Writable<K>['rows'];

  readonly #definition: Definition<K, V>;
  readonly #clock: Clock;
  readonly #protocol: Protocol;
  readonly #writer: Writer;
  readonly #metrics: Metrics;
  readonly #strategies: Strategies<K, V>;
  readonly #lru: LruNamespace<K, V>;
  readonly #bloom: BloomFilter<K, V> | undefined;
  readonly #shared: SharedEntries<K, V>;
  readonly #addresses: Addresses<K, V>;
  readonly #readThrough: ReadThrough<K, V>;
  /** `#readThrough`. With the `batch` option, it first gathers the reads of one tick into one. */
  readonly #readMisses: ReadThrough<K, V>;
  readonly #rebuilder: Rebuilder<K>;
  readonly #countReads: CountReads<K, V>;

  constructor(
    definition: Definition<K, V>,
    uses: {
      clock: Clock;
      protocol: Protocol;
      writer: Writer;
      lru: Lru;
      store: SharedStore;
      locks: Locks;
      events: Events;
      background: Background;
    },
  ) {
    const { clock, protocol, locks, background } = uses;
    const { validity } = protocol;
    const metrics = new Metrics(definition.name, uses.events);
    const strategies = new Strategies(definition, clock);
    const lru = new LruNamespace(definition, uses.lru, validity, strategies);
    const addresses = new Addresses(definition, protocol.tables);
    const bloom =
      definition.bloom && new BloomFilter(definition, addresses, clock, protocol, background);
    const shared = new SharedEntries(definition, addresses, protocol.tables, clock, uses.store);
    const loader = createLoader(definition, clock, protocol, metrics);
    const steps = { addresses, lru, bloom, shared, locks, loader, strategies };
    const readThrough = createReadThrough({ definition, clock, protocol, metrics, ...steps });
    const rebuilder = createRebuilder(
      definition,
      readThrough,
      () => protocol.backgroundMode(),
      clock,
      background,
      metrics,
    );

    this.name = definition.name;
    this.keyToString = definition.keyToString;
    this.evict = createEvictor(definition, lru, shared, rebuilder, background);
    this.rows = definition.rows;
    this.#addresses = addresses;
    this.#definition = definition;
    this.#clock = clock;
    this.#protocol = protocol;
    this.#writer = uses.writer;
    this.#metrics = metrics;
    this.#strategies = strategies;
    this.#lru = lru;
    this.#bloom = bloom;
    this.#shared = shared;
    this.#readThrough = readThrough;
    this.#readMisses = definition.batch ? batched(readThrough) : readThrough;
    this.#rebuilder = rebuilder;
    this.#countReads = createReadSampler(uses.lru, shared, strategies, rebuilder, background);
    bloom?.rebuild();
  }

  peek(key: K, scope?: ReadScope): V | null | undefined {
    const now = this.#clock.wallMs();
    const mode = this.#protocol.readModeNow(now, this.#definition.allowStale);
    if (mode === undefined || mode === 'uncached') return undefined;
    const hit = this.#lru.get(key, now);
    if (hit !== undefined) return this.#answer(key, hit, 'lru', mode, now, scope);
    // A filter that cannot follow the log may lack a new key.
    const absent = mode === 'fresh' ? this.#bloom?.ruleOut(key, now) : undefined;
    return absent && this.#answer(key, absent, 'bloom', mode, now, scope);
  }

  // Not an async function, whose frame would double the cost of a hit.
  get(key: K, scope?: ReadScope): Promise<V | null> {
    try {
      const value = this.peek(key, scope);
      if (value !== undefined) return Promise.resolve(value);
    } catch (error) {
      return Promise.reject(error);
    }
    return this.getMany([key], scope).then(([value]) => value as V | null);
  }

  getMany(keys: readonly K[], scope?: ReadScope): Promise<(V | null)[]> {
    return this.#read(keys, scope, false);
  }

  getExisting(keys: readonly K[], scope?: ReadScope): Promise<(V | null)[]> {
    return this.#read(keys, scope, true);
  }

  async warm(keys: readonly K[]): Promise<number> {
    checkKeys(this.name, keys);
    const distinct = [...new Map(keys.map((key) => [this.keyToString(key), key])).values()];
    let existing = 0;
    for (let start = 0; start < distinct.length; start += WARM_BATCH_KEYS) {
      await this.#protocol.requireFresh();
      const batch = distinct.slice(start, start + WARM_BATCH_KEYS);
      const refreshes = batch.map(() => ({ mode: 'warmed' }) as const);
      const results = await this.#readThrough(batch, 'fresh', refreshes);
      const entries = results.map(entryOf);
      for (const [i, entry] of entries.entries()) entry.keepWarm(batch[i]);
      existing += entries.filter(({ value }) => value !== null).length;
    }
    return existing;
  }

  async invalidate(keys: readonly K[], options?: WriteOptions): Promise<void> {
    await this.#writer.write(async (changes) => changes.keys(this, keys), options);
  }

  async inspect(key: K): Promise<Inspection<V>> {
    await this.#protocol.readMode(this.#definition.allowStale);
    const address = this.#addresses.of(key);
    const texts = await this.#shared.read([{ address }]);
    const text = texts?.[0];
    const read = {
      key,
      address,
      options: this.#definition,
      cursor: this.#protocol.validity.cursor,
    };
    const shared = text ? this.#shared.parse(read, text) : undefined;
    const local = this.#lru.find(address.keyString);

    const now = this.#clock.wallMs();
    const isValid = (entry?: Entry<V>): boolean => !!entry && this.#lru.isUsable(entry, now);
    return {
      key: address.name,
      redisKey: this.#shared.keyOf(address.keyString),
      strategy: this.#strategies.current(key, address.name, [shared, local].find(isValid), now),
      local: local ? describeCopy(local, isValid(local)) : null,
      redis: shared ? describeCopy(shared, isValid(shared)) : null,
      redisAnswered: texts !== undefined,
    };
  }

  namesOf(keyString: string): string[] {
    return this.#addresses.namesOf(keyString);
  }

  countReads(key: K, reads: number, now: number): void {
    const entry = this.#lru.get(key, now);
    if (entry) this.#countReads(key, entry, reads, now);
  }

  /** The log has named this key, or with `*` the whole cache. */
  changed(keyString: string): void {
    if (keyString === '*') {
      this.#lru.clear();
      this.#bloom?.rebuild();
    } else {
      const old = this.#lru.remove(keyString);
      if (old?.warmKey !== undefined) this.#rebuilder.rewarm(old.warmKey as K, keyString, old.mode);
      this.#bloom?.add(keyString);
    }
  }

  stats(): CacheStats {
    const bloomReady = this.#bloom?.isReady ?? false;
    return { ...this.#metrics.counts, rebuildQueue: this.#rebuilder.queued(), bloomReady };
  }

  hotKeys(): { key: string; reads: number }[] {
    return this.#strategies.hotKeys.list(this.#clock.wallMs());
  }

  async #read(
    given: readonly K[],
    scope: ReadScope | undefined,
    exist: boolean,
  ): Promise<(V | null)[]> {
    checkKeys(this.name, given);
    // A copy, because the caller may change its array while we wait.
    const keys = [...given];
    const { allowStale } = this.#definition;
    try {
      const mode =
        this.#protocol.readModeNow(this.#clock.wallMs(), allowStale) ??
        (await this.#protocol.readMode(allowStale));
      if (mode === 'uncached') bypass(scope);
      const results = await this.#readMisses(keys, mode);
      if (exist && mode === 'fresh') await this.#reloadNulls(keys, results);
      const now = this.#clock.wallMs();
      return results.map((result, i) => {
        const entry = entryOf(result);
        if (entry.logId === NOWHERE.logId) bypass(scope);
        const trust = result.stale ? 'stale' : mode;
        return this.#answer(keys[i] as K, entry, result.from, trust, now, scope);
      });
    } catch (error) {
      bypass(scope);
      throw error;
    }
  }

  async #reloadNulls(keys: readonly K[], results: Result<V>[]): Promise<void> {
    const doubted = results.flatMap(({ entry, from }, i) =>
      entry?.value === null && from !== 'source' ? i : [],
    );
    if (doubted.length === 0) return;
    const doubtedKeys = doubted.map((i) => keys[i] as K);
    for (const key of doubtedKeys) this.#bloom?.add(this.keyToString(key));
    const refreshes = doubted.map(() => ({ mode: undefined, exists: true }) as const);
    (await this.#readThrough(doubtedKeys, 'fresh', refreshes)).forEach((result, i) => {
      results[doubted[i] as number] = result;
    });
  }

  /** Every answer passes through here, to be counted and noted in its scope and those that it is inside. */
  #answer(
    key: K,
    entry: Entry<V>,
    from: Tier | 'bloom',
    mode: ReadMode,
    now: number,
    scope: ReadScope | undefined,
  ): V | null {
    if (from !== 'bloom' && mode !== 'uncached') this.#countReads(key, entry, 1, now);
    // A source that shares the log's database is no more to be trusted than the log.
    const stale = mode !== 'fresh' && this.#protocol.log.inSource;
    this.#metrics.answered(entry, from, stale);
    if (scope) this.#note(scope as Scope, key, entry, from, stale, now);
    for (let frame = currentFrame(); frame; frame = frame.outer) {
      if (frame.scope !== scope) this.#note(frame.scope as Scope, key, entry, from, stale, now);
    }
    return entry.value;
  }

  #note(
    scope: Scope,
    key: K,
    entry: Entry<V>,
    from: Tier | 'bloom',
    stale: boolean,
    now: number,
  ): void {
    // The scope of another client follows another log, and would never hear of a write to this entry.
    if (scope.protocol !== this.#protocol) scope.bypassed();
    const tier = from === 'bloom' ? 'lru' : from;
    scope.note(this, key, entry, tier);
    if (stale) scope.stale = true;
    scope.trace?.push({
      key: entry.name,
      tier,
      strategy: this.#strategies.current(key, entry.name, entry, now),
      ageMs: Math.max(now - entry.loadedAt, 0),
    });
  }
}

function bypass(scope: ReadScope | undefined): void {
  scope?.bypassed();
  bypassFrames();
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
