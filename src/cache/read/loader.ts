import { types } from 'node:util';
import { describe, invalid, MAX_TIMER_MS } from '../api/check.ts';
import { CacheBusyError, CacheUnavailableError, CacheUsageError } from '../api/errors.ts';
import type { Definition } from '../api/options.ts';
import type { Metrics } from '../observe/metrics.ts';
import { traced } from '../observe/tracing.ts';
import type { Clock, Stamp } from '../ports.ts';
import type { Inputs } from '../protocol/inputs.ts';
import type { Protocol, ReadMode } from '../protocol/protocol.ts';
import { NOWHERE } from '../protocol/validity.ts';
import { within } from '../runtime/timers.ts';
import { Frame, inNoRequest } from './context.ts';
import type { Flight } from './flight.ts';
import { Load } from './nesting.ts';
import { LoadScope } from './proof.ts';
import { Slots } from './slots.ts';

const RETRY_AFTER_MS = 250;
/** A load that has run for this many times its limit is taken for lost, and gives up its slot. */
const LOST_AFTER_LIMITS = 10;

interface Batch<V> {
  /** `NOWHERE` for values that no tier may keep. */
  readonly stamp: Stamp;
  /** By the string forms of their keys. */
  readonly values: ReadonlyMap<string, V | null | undefined>;
  /** Set if the load read other caches, or used its scope. */
  readonly nested?: { inputs: Inputs; expiresAt: number; stale: boolean };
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
        const work = traced('cache.load', attributes, () => load(flights, mode, call));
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

  async function load(flights: Flight<K, V>[], mode: ReadMode, call: Load): Promise<Batch<V>> {
    for (let attempt = 1; ; attempt++) {
      // Stamp first. Otherwise we could read the old row, apply a write's record, and then stamp
      // that row as if it were newer. An answer that says `stale` may come from any server.
      const scope = new LoadScope(clock, protocol, mode === 'fresh' ? flights.map(needOf) : []);
      const keys = flights.map(({ key }) => key);
      const start = (): Promise<unknown> => definition.load(keys, scope);
      const result = await inNoRequest(
        definition.leaf ? start : () => new Frame(scope, call).run(start),
      );
      if (scope.accepted === undefined && definition.proven) {
        throw wrong('must pass the rows of proof.sql to proof.accepts');
      }
      if (scope.accepted !== false) return toBatch(checkResult(result, flights), scope, mode);
      if (attempt > 1) {
        throw new CacheUnavailableError(
          `Cache "${name}": the server that answered is behind the change log, or has another history.`,
        );
      }
      // It may be this instance that is out of date.
      await protocol.requireCaughtUp();
    }
  }

  function toBatch(values: Batch<V>['values'], scope: LoadScope, mode: ReadMode): Batch<V> {
    // Without the log or a proof, the server may be one that was left behind.
    const isKept = scope.hasReceipt && (scope.accepted || mode === 'fresh');
    const stamp = isKept ? scope.provenStamp : NOWHERE;
    if (scope.isEmpty) return { stamp, values };
    const nested = { inputs: scope.inputs(), expiresAt: scope.expiresAt, stale: scope.stale };
    return { stamp, values, nested };
  }

  /** The oldest position that may answer. If the log was reset, it is computed again. */
  function needOf({ minStamp, address }: Flight<K, V>): Stamp {
    const { cursor } = validity;
    const need = minStamp.logId === cursor.logId ? minStamp : validity.minStamp(address);
    return need.seq > cursor.seq ? cursor : need;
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
