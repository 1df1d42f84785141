import { types } from 'node:util';
import { describe, invalid, MAX_TIMER_MS } from '../api/check.ts';
import { CacheBusyError, CacheUnavailableError, CacheUsageError } from '../api/errors.ts';
import type { Definition } from '../api/options.ts';
import type { Metrics } from '../observe/metrics.ts';
import { traced } from '../observe/tracing.ts';
import type { ChangeLog, Clock, Stamp } from '../ports.ts';
import type { NameHash } from '../protocol/names.ts';
import type { Protocol, ReadMode } from '../protocol/protocol.ts';
import { NOWHERE } from '../protocol/validity.ts';
import { within } from '../runtime/timers.ts';
import type { Flight } from './flight.ts';
import { Load } from './nesting.ts';
import { LoadProof } from './proof.ts';
import { Scope } from './scope.ts';
import { Slots } from './slots.ts';

const RETRY_AFTER_MS = 250;
/** A load that has run for this many times its limit is taken for lost, and gives up its slot. */
const LOST_AFTER_LIMITS = 10;

interface Batch<V> {
  /** `NOWHERE` for values that no tier may keep. */
  readonly stamp: Stamp;
  /** By the string forms of their keys. */
  readonly values: ReadonlyMap<string, V | null | undefined>;
  /** What a tracked load read from caches. */
  readonly inputs?: { dependsOn: readonly NameHash[]; expiresAt: number; stale: boolean };
}

/** `waitedMs`, the time already spent waiting for locks, comes off the time limit. */
export type Loader<K, V> = (
  flights: Flight<K, V>[],
  mode: ReadMode,
  waitedMs: number,
) => Promise<Batch<V>>;

/** Calls a cache's `load`: a bounded number at once, from a bounded queue, for a bounded time. */
export function createLoader<K, V>(
  definition: Definition<K, V>,
  clock: Clock,
  protocol: Protocol,
  metrics: Metrics,
): Loader<K, V> {
  const { name, loadConcurrency, loadQueueLimit } = definition;
  const { validity } = protocol;
  const logProof = definition.proven ? protocol.log.proof : undefined;
  const slots = new Slots(loadConcurrency);
  let admitted = 0;
  let successes = 0;

  return async (flights, mode, waitedMs) => {
    const { read, options } = flights[0] as Flight<K, V>;
    const { loadTimeoutMs } = options;
    const names = flights.map(({ address }) => address.name);
    const cycle = read.cycleOf(definition, names);
    if (cycle) throw invalid(`Cache "${name}": its loads form a cycle: ${cycle.join(' -> ')}.`);
    // A nested load is part of one that has been admitted.
    if (!read.outer && admitted >= loadConcurrency + loadQueueLimit) {
      throw overloaded(`${loadQueueLimit} loads are already waiting`);
    }
    const limitMs = Math.max(loadTimeoutMs - waitedMs, loadTimeoutMs / 4);
    const successesBefore = successes;
    const queued = admitted++ >= loadConcurrency;
    let startedAt: number | undefined;
    let tooLate: Error | undefined;

    // The caller gives up at the deadline, but the slot is held for as long as the source works.
    const loading = slots.take(read.outer ? 'first' : 'last').then(async () => {
      const call = new Load(read, definition, names, slots);
      try {
        if (tooLate) throw tooLate;
        startedAt = clock.monotonicMs();
        metrics.counts.loads++;
        const attributes = { 'shopgraph.cache': name, 'shopgraph.keys': flights.length };
        const start = (): Promise<Batch<V>> =>
          traced('cache.load', attributes, () => load(flights, mode, options.tracked));
        const work = definition.leaf ? start() : call.run(start);
        const lostAfterMs = Math.min(loadTimeoutMs * LOST_AFTER_LIMITS, MAX_TIMER_MS);
        return await within(clock, lostAfterMs, work, () => tooLate as Error);
      } finally {
        call.end();
        admitted--;
      }
    });

    let failure: { error: unknown } | undefined;
    try {
      const batch = await within(clock, limitMs, loading, () => {
        // If other loads succeeded while this one queued, the source is overloaded, not down.
        tooLate =
          queued && successes > successesBefore
            ? overloaded('a load waited too long for its turn')
            : new CacheUnavailableError(
                `Cache "${name}": load did not answer within ${loadTimeoutMs} ms.`,
              );
        return tooLate;
      });
      successes++;
      return batch;
    } catch (error) {
      failure = { error };
      throw error;
    } finally {
      if (startedAt !== undefined) {
        if (failure) metrics.counts.loadFailures++;
        const durationMs = clock.monotonicMs() - startedAt;
        metrics.ended('load', { keys: flights.length, durationMs, ...failure });
      }
    }
  };

  async function load(
    flights: Flight<K, V>[],
    mode: ReadMode,
    tracked: boolean,
  ): Promise<Batch<V>> {
    const scope = tracked ? new Scope(clock, protocol, false) : undefined;
    const batch = await (logProof
      ? loadProven(flights, mode, scope, logProof)
      : loadUnproven(flights, mode, scope));
    if (!scope) return batch;
    const inputs = { dependsOn: scope.dependsOn(), expiresAt: scope.expiresAt, stale: scope.stale };
    return { ...batch, inputs, stamp: scope.hasReceipt ? batch.stamp : NOWHERE };
  }

  async function loadUnproven(
    flights: Flight<K, V>[],
    mode: ReadMode,
    scope: Scope | undefined,
  ): Promise<Batch<V>> {
    // Stamp first. Otherwise we could read the old row, apply a write's record, and then stamp
    // that row as if it were newer. Without the log, the server may be one that was left behind.
    const stamp = mode === 'fresh' ? validity.cursor : NOWHERE;
    const keys = flights.map(({ key }) => key);
    const result = await (scope ? definition.load(keys, scope) : definition.load(keys));
    return { stamp, values: checkResult(result, flights) };
  }

  /** For a `proven` cache. The stamp is the cursor before the load, which the proof may lower. */
  async function loadProven(
    flights: Flight<K, V>[],
    mode: ReadMode,
    scope: Scope | undefined,
    log: NonNullable<ChangeLog['proof']>,
  ): Promise<Batch<V>> {
    for (let attempt = 1; ; attempt++) {
      // An answer that says `stale` may come from any server. It is kept if it proves to be good.
      const needs = mode === 'fresh' ? flights.map(needOf) : [];
      const proof = new LoadProof(log, validity.cursor, needs);
      const keys = flights.map(({ key }) => key);
      const result = await definition.load(keys, Object.assign(scope ?? {}, { proof }));
      if (proof.accepted) return { stamp: proof.stamp, values: checkResult(result, flights) };
      if (proof.accepted === undefined)
        throw wrong('must pass the rows of proof.sql to proof.accepts');
      if (attempt > 1) {
        throw new CacheUnavailableError(
          `Cache "${name}": the server that answered is behind the change log, or has another history.`,
        );
      }
      // It may be this instance that is out of date.
      await protocol.requireCaughtUp();
    }
  }

  /** A new logId stands for every write before it. */
  function needOf({ minStamp, address }: Flight<K, V>): Stamp {
    return minStamp.logId === validity.cursor.logId
      ? minStamp
      : validity.minStamp(address.dependsOn);
  }

  function wrong(problem: string): Error {
    return new CacheUsageError('INVALID_LOADER_RESULT', `Cache "${name}": load ${problem}.`);
  }

  function checkResult(result: unknown, flights: Flight<K, V>[]): Batch<V>['values'] {
    if (!types.isMap(result)) {
      throw wrong(`must resolve to a Map of key to value, but gave ${describe(result)}`);
    }
    const asked = new Set(flights.map(({ address }) => address.keyString));
    const values = new Map<string, V>();
    for (const [key, value] of result) {
      const keyString = definition.loadedKeyToString(key);
      // Ignoring a stray key would cache a null for the key that the loader meant by it.
      if (keyString === undefined || !asked.has(keyString)) {
        throw wrong(`must give only keys that it was asked for, but gave ${describe(key)}`);
      }
      values.set(keyString, value as V);
    }
    return values;
  }

  function overloaded(reason: string): Error {
    const outage = protocol.sourceOutage();
    if (outage) return outage;
    metrics.counts.busy++;
    const retryAfterMs = Math.round(RETRY_AFTER_MS * (1 + clock.random()));
    return new CacheBusyError(`Cache "${name}" is busy: ${reason}.`, retryAfterMs);
  }
}
