import type { Definition, KeyOptions } from '../api/options.ts';
import { dueBy, type Strategies } from '../expiry/strategies.ts';
import type { BloomFilter } from '../local/bloom-filter.ts';
import type { LruNamespace } from '../local/lru-namespace.ts';
import type { Metrics } from '../observe/metrics.ts';
import type { Clock, LockOwner } from '../ports.ts';
import { Entry, withNested } from '../protocol/entry.ts';
import { NO_INPUTS } from '../protocol/inputs.ts';
import { randomId } from '../protocol/names.ts';
import type { Protocol, ReadMode } from '../protocol/protocol.ts';
import { covers, NOWHERE } from '../protocol/validity.ts';
import type { Addresses } from './addresses.ts';
import { decodeValue, encodeValue } from './codec.ts';
import { Flight, Flights, type Refresh, type Result } from './flight.ts';
import type { Loader } from './loader.ts';
import { type Locks, type LockWait, startLockWait } from './locks.ts';
import { createMender } from './mend.ts';
import { Read } from './nesting.ts';
import type { SharedEntries } from './shared-entries.ts';

/** Reads a batch, and gives a result for each key. A rebuild passes a `Refresh` for each too. */
export type ReadThrough<K, V> = (
  keys: readonly K[],
  mode: ReadMode,
  refreshes?: readonly Refresh[],
) => Promise<Result<V>[]>;

/** Each value of a load depends on all that the load read from caches, so such batches are kept small. */
const NESTING_BATCH_KEYS = 100;

interface Loaded<K, V> {
  readonly flight: Flight<K, V>;
  readonly entry: Entry<V>;
  readonly json: string;
  readonly options: KeyOptions<V>;
}

export function createReadThrough<K, V>(uses: {
  definition: Definition<K, V>;
  clock: Clock;
  protocol: Protocol;
  addresses: Addresses<K, V>;
  lru: LruNamespace<K, V>;
  bloom: BloomFilter<K, V> | undefined;
  shared: SharedEntries<K, V>;
  locks: Locks;
  loader: Loader<K, V>;
  strategies: Strategies<K, V>;
  metrics: Metrics;
}): ReadThrough<K, V> {
  const { definition, clock, protocol, addresses, lru, bloom, shared, locks, loader } = uses;
  const { strategies, metrics } = uses;
  const { validity } = protocol;
  const mend = createMender(uses);
  /** A fresh read must not join a stale one, whose load may go to any server. */
  const inFlight = { fresh: new Flights<K, V>(), stale: new Flights<K, V>() };
  let maxBatchSize = definition.maxBatchSize;
  if (definition.tracked) maxBatchSize ??= NESTING_BATCH_KEYS;

  return async (keys, mode, refreshes) => {
    const { found, results } = await readOnce(keys, mode, refreshes);
    // A flight that we joined may turn out to have read another cache before a write that we must
    // see. Any flight that we can join now began after we did.
    const late = results.flatMap((result, i) => (isTooOld(result, found[i] as Result<V>) ? i : []));
    if (late.length === 0) return results;
    const lateKeys = late.map((i) => keys[i] as K);
    const again = await readOnce(lateKeys, mode, undefined);
    for (const [at, i] of late.entries()) results[i] = again.results[at] as Result<V>;
    return results;
  };

  function isTooOld(joined: Result<V>, own: Result<V>): boolean {
    if (joined === own || !joined.entry?.nested) return false;
    const [theirs, ours] = [joined, own] as [Flight<K, V>, Flight<K, V>];
    return !covers(theirs.cursor, ours.cursor) && !validity.isValid(joined.entry);
  }

  async function readOnce(
    keys: readonly K[],
    mode: ReadMode,
    refreshes: readonly Refresh[] | undefined,
  ): Promise<{ found: Result<V>[]; results: Result<V>[] }> {
    // 1. The LRU and the Bloom filter. A miss joins the flight of its key, or starts one.
    const read = new Read();
    const found = lookUpLocally(keys, mode, read, refreshes);
    // Without the log nobody can tell whether another read's flight is recent enough.
    const flights = mode === 'uncached' ? new Flights<K, V>() : inFlight[mode];
    const results = found.map((each) =>
      each instanceof Flight ? flights.joinOrStart(each) : each,
    );
    // No `[]` here: after slow loads V8 would put it in its old space, where it keeps flights alive.
    const started = found.filter(
      (each, i): each is Flight<K, V> => each instanceof Flight && each === results[i],
    );
    read.begin();
    try {
      if (mend && mode === 'fresh') await Promise.all(started.map(mend));
      const unmended = mend ? started.filter(({ isSettled }) => !isSettled) : started;
      // 2. The shared store. If it is down, the rest of the read does without it.
      const texts = mode === 'uncached' ? undefined : await shared.read(unmended);
      const now = clock.wallMs();
      let missing = unmended.filter((flight, i) => !resolveFromStore(flight, texts?.[i], now));
      if (mode !== 'uncached') countStoreMisses(missing);
      let useLocks = texts !== undefined && mode === 'fresh';
      let wait: LockWait | undefined;

      while (missing.length > 0) {
        // 3. The locks. We load our own keys before we wait for others', or two overlapping
        // batches would each hold what the other is waiting for.
        const { owner, ours, theirs } = await lock(missing, useLocks);
        // 4. The source.
        const loaded = await load(ours, mode, wait?.waitedMs() ?? 0);
        // 5. Both tiers get the new entries, and the locks are released.
        await store(loaded, owner, texts !== undefined);

        missing = theirs;
        if (!missing[0]) break;
        wait ??= startLockWait(missing[0].options, clock, metrics, missing.length);
        // The holder may be waiting for a key of the load that we are in.
        if (read.outer && wait.isOver()) useLocks = false;
        else await wait.pause();
        // With the source down the holder is about to fail, and taking turns would only add delay.
        if (protocol.sourceOutage()) useLocks = false;
      }
      wait?.end(false);
    } catch (error) {
      for (const flight of started) flight.reject(error);
    }
    flights.remove(started);
    for (const each of results) if (each instanceof Flight && !each.isSettled) await each.settled();
    const resumed = read.end();
    if (resumed) await resumed;
    return { found, results };
  }

  /** Checks all keys against one cursor. They come from different callers, so a bad one fails alone. */
  function lookUpLocally(
    keys: readonly K[],
    mode: ReadMode,
    read: Read,
    refreshes: readonly Refresh[] | undefined,
  ): Result<V>[] {
    const now = clock.wallMs();
    const cached = mode !== 'uncached' && !refreshes;
    return keys.map((key, i): Result<V> => {
      try {
        const hit = cached ? lru.get(key, now) : undefined;
        if (hit) return { entry: hit, from: 'lru' };
        const absent = cached && mode === 'fresh' ? bloom?.ruleOut(key, now) : undefined;
        if (absent) return { entry: absent, from: 'bloom' };
        const address = addresses.of(key);
        if (!refreshes) metrics.missed(address.name, 'lru');
        return new Flight(key, address, definition.optionsOf(key), validity, read, refreshes?.[i]);
      } catch (error) {
        return { from: 'source', failure: { error } };
      }
    });
  }

  /** Returns whether the text was an entry that the flight can use. */
  function resolveFromStore(
    flight: Flight<K, V>,
    text: string | null | undefined,
    now: number,
  ): boolean {
    if (!text) return false;
    const entry = shared.parse(flight, text);
    if (!entry || !strategies.isAlive(entry, now)) return false;
    if (!flight.accepts(entry, validity, now)) return false;
    lru.put(entry, now);
    flight.resolve(entry, 'redis');
    return true;
  }

  function countStoreMisses(flights: readonly Flight<K, V>[]): void {
    if (definition.localOnly) return;
    for (const { address, refresh } of flights) if (!refresh) metrics.missed(address.name, 'redis');
  }

  /** Splits the flights into those that we are to load, and those whose locks others hold. */
  async function lock(
    flights: Flight<K, V>[],
    useLocks: boolean,
  ): Promise<{ owner?: LockOwner; ours: Flight<K, V>[]; theirs: Flight<K, V>[] }> {
    const ours: Flight<K, V>[] = [];
    const theirs: Flight<K, V>[] = [];
    const toLock: Flight<K, V>[] = [];
    for (const flight of flights) {
      const wantsLock = useLocks && (flight.refresh || strategies.takesLock(flight.key));
      (wantsLock && flight.isCacheable && !flight.skipsLock ? toLock : ours).push(flight);
    }
    if (toLock.length === 0) return { ours, theirs };

    const stamp = validity.cursor;
    const owner = { token: randomId(), stamp, ttlMs: definition.lockTtlMs };
    const requests = toLock.map(({ address, minStamp }) => ({
      key: shared.keyOf(address.keyString),
      minSeq: minStamp.seq,
    }));
    (await locks.claim(requests, owner)).forEach(({ locked, text }, i) => {
      // The second look matters even with the lock in hand: we miss, the holder stores its entry
      // and releases the lock, and only then do we take it.
      const flight = toLock[i] as Flight<K, V>;
      if (!resolveFromStore(flight, text, clock.wallMs())) (locked ? ours : theirs).push(flight);
    });
    return { owner, ours, theirs };
  }

  /** A failed load rejects all of these flights. A value that cannot be kept rejects its own. */
  async function load(
    flights: Flight<K, V>[],
    mode: ReadMode,
    waitedMs: number,
  ): Promise<Loaded<K, V>[]> {
    if (flights.length === 0) return [];
    const size = maxBatchSize ?? flights.length;
    if (flights.length > size) {
      const parts = Array.from({ length: Math.ceil(flights.length / size) }, (_, i) =>
        load(flights.slice(i * size, (i + 1) * size), mode, waitedMs),
      );
      return (await Promise.all(parts)).flat();
    }
    const batch = await loader(flights, mode, waitedMs).catch((error: unknown) => {
      for (const flight of flights) flight.reject(error);
    });
    if (!batch) return [];
    const now = clock.wallMs();
    const { values, nested } = batch;
    // The first sign that this cache's loads read others may come with a batch that is too large to keep.
    if (nested?.inputs.dependsOn.length) maxBatchSize ??= NESTING_BATCH_KEYS;
    const isKept = flights.length <= (maxBatchSize ?? size);
    return flights.flatMap((flight) => {
      const { key, address, options, refresh } = flight;
      flight.stale = nested?.stale ?? false;
      try {
        const json = encodeValue(options, address.name, values.get(address.keyString));
        const value = decodeValue(options, JSON.parse(json));
        const own = strategies.lifetime(key, address.name, value, now, refresh?.mode);
        const lifetime = nested ? dueBy(nested.expiresAt, own) : own;
        const ofValue = addresses.withValue(address, key, value, json.length);
        const whole = withNested(ofValue, nested && (isKept ? nested.inputs : NO_INPUTS));
        const stamp = isKept && flight.isCacheable ? batch.stamp : NOWHERE;
        const entry = new Entry(whole, stamp, value, now, lifetime, json.length);
        return { flight, entry, json, options };
      } catch (error) {
        flight.reject(error);
        return [];
      }
    });
  }

  async function store(
    loaded: readonly Loaded<K, V>[],
    owner: LockOwner | undefined,
    storeIsUp: boolean,
  ): Promise<void> {
    const now = clock.wallMs();
    // A rebuild's entry is stored even if it has expired, because it must displace the old one.
    const kept = loaded.filter(
      ({ flight, entry }) =>
        entry.logId !== NOWHERE.logId && (entry.expiresAt > now || flight.refresh),
    );
    for (const { entry } of kept) lru.put(entry, now);
    // Awaited, so that once a reader has its answer no other instance has to load it.
    if (storeIsUp) await shared.store(kept, owner);
    for (const { flight, entry } of loaded) flight.resolve(entry, 'source');
    const stored = new Set(kept.map(({ entry }) => shared.keyOf(entry.keyString)));
    if (owner) await locks.release(owner, stored);
  }
}
