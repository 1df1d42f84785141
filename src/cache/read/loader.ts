import pLimit from 'p-limit';
import { describe } from '../check.ts';
import { CacheBusyError, CacheUnavailableError, CacheUsageError } from '../errors.ts';
import type { Metrics } from '../metrics.ts';
import type { Definition } from '../options.ts';
import type { Clock, Stamp } from '../ports.ts';
import type { Protocol } from '../protocol/protocol.ts';
import { within } from '../timers.ts';
import type { Flight } from './flight.ts';

const RETRY_AFTER_MS = 250;

interface Batch<V> {
  readonly stamp: Stamp;
  /** By the string forms of their keys. */
  readonly values: ReadonlyMap<string, V | null | undefined>;
}

/** `waitedMs`, the time already spent waiting for locks, comes off the time limit. */
export type Loader<K, V> = (flights: Flight<K, V>[], waitedMs: number) => Promise<Batch<V>>;

/** Calls a cache's `load`: a bounded number at once, from a bounded queue, for a bounded time. */
export function createLoader<K, V>(
  definition: Definition<K, V>,
  clock: Clock,
  protocol: Protocol,
  metrics: Metrics,
): Loader<K, V> {
  const { name, loadConcurrency, loadQueueLimit, loadTimeoutMs } = definition;
  const limit = pLimit(loadConcurrency);
  let admitted = 0;
  let successes = 0;

  return async (flights, waitedMs) => {
    if (admitted >= loadConcurrency + loadQueueLimit) {
      throw overloaded(`${loadQueueLimit} loads are already waiting`);
    }
    const deadline = clock.monotonicMs() + Math.max(loadTimeoutMs - waitedMs, loadTimeoutMs / 4);
    const successesBefore = successes;
    const queued = admitted++ >= loadConcurrency;

    // If other loads succeeded while this one queued, the source is overloaded, not down.
    const late = (): Error =>
      queued && successes > successesBefore
        ? overloaded('a load waited too long for its turn')
        : new CacheUnavailableError(
            `Cache "${name}": load did not answer within ${loadTimeoutMs} ms.`,
          );
    // Loads ahead of us have earlier deadlines, so our turn comes before ours has passed.
    return await limit(() => run(flights, deadline, late)).finally(() => admitted--);
  };

  async function run(flights: Flight<K, V>[], endAt: number, late: () => Error): Promise<Batch<V>> {
    const startedAt = clock.monotonicMs();
    if (startedAt >= endAt) throw late();
    let failure: { error: unknown } | undefined;
    metrics.counts.loads++;
    try {
      // Stamp first. Otherwise we could read the old row, apply a write's record, and then stamp
      // that row as if it were newer.
      const stamp = protocol.validity.cursor;
      const loading = Promise.resolve(definition.load(flights.map(({ key }) => key)));
      const values = checkResult(await within(clock, endAt - startedAt, loading, late), flights);
      successes++;
      return { stamp, values };
    } catch (error) {
      metrics.counts.loadFailures++;
      failure = { error };
      throw error;
    } finally {
      const durationMs = clock.monotonicMs() - startedAt;
      metrics.ended('load', { keys: flights.length, durationMs, ...failure });
    }
  }

  function checkResult(result: unknown, flights: Flight<K, V>[]): Batch<V>['values'] {
    const wrong = (problem: string): Error =>
      new CacheUsageError('INVALID_LOADER_RESULT', `Cache "${name}": load ${problem}.`);
    if (!(result instanceof Map)) {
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
      values.set(keyString, value);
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
