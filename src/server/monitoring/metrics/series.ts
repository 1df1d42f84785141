/**
 * The series that are read from counters kept elsewhere, at the time of a scrape. Every label
 * takes its values from a set that the code fixes: no key, query or client ever becomes one.
 */
import type { CacheStats, ClientStats } from '../../../cache/index.ts';
import type { DatabaseStats, PoolStats } from '../../../db/index.ts';
import type { TriggerState } from '../../process/trigger-watch.ts';
import type { Metric, Sample } from './report.ts';
import {
  BOUNDS_MS,
  type Outcome,
  REQUEST_TIERS,
  type RequestTier,
  type RequestTimes,
} from './request-times.ts';

export class LiveCounts {
  readonly connections = { websocket: 0, sse: 0 };
  readonly dropped = { silent: 0, flooding: 0 };
  subscriptions = 0;
  runs = 0;
  sent = 0;
  skipped = 0;
}

/** Everything that this instance has counted, at one moment. */
export interface Readings {
  readonly requests: Readonly<Record<RequestTier, RequestTimes>>;
  readonly errors: Readonly<Record<string, number>>;
  readonly live: LiveCounts;
  readonly cache: ClientStats;
  readonly mysql: DatabaseStats;
  readonly triggers: TriggerState | undefined;
}

export interface Series extends Omit<Metric, 'values'> {
  read(readings: Readings): Sample[];
}

type Read = (readings: Readings) => Sample[] | number | boolean;

function series(type: Series['type'], name: string, help: string, read: Read): Series {
  return {
    name: `shopgraph_${name}`,
    help,
    type,
    aggregator: 'sum',
    read(readings): Sample[] {
      const result = read(readings);
      return Array.isArray(result) ? result : [{ labels: {}, value: Number(result) }];
    },
  };
}

const counter = (name: string, help: string, read: Read): Series =>
  series('counter', `${name}_total`, help, read);

const gauge = (name: string, help: string, read: Read): Series => series('gauge', name, help, read);

/** Gauges that make no sense as a sum. An instance shows the value of its worst worker. */
const lowest = (name: string, help: string, read: Read): Series => ({
  ...gauge(name, help, read),
  aggregator: 'min',
});

const highest = (name: string, help: string, read: Read): Series => ({
  ...gauge(name, help, read),
  aggregator: 'max',
});

function byCache(field: keyof CacheStats, labels = {}): (readings: Readings) => Sample[] {
  return (readings) =>
    Object.entries(readings.cache.caches).map(([cache, stats]) => ({
      labels: { cache, ...labels },
      value: Number(stats[field]),
    }));
}

function byTier(lru: keyof CacheStats, redis: keyof CacheStats): Read {
  return (readings) => [
    ...byCache(lru, { tier: 'lru' })(readings),
    ...byCache(redis, { tier: 'redis' })(readings),
  ];
}

function byPool(field: keyof PoolStats): Read {
  return ({ mysql }) =>
    Object.entries(mysql).map(([pool, stats]) => ({ labels: { pool }, value: stats[field] }));
}

function by(label: string, counts: Readonly<Record<string, number>> = {}): Sample[] {
  return Object.entries(counts).map(([key, value]) => ({ labels: { [label]: key }, value }));
}

function byOutcome(outcome: Outcome): Read {
  return ({ requests }) =>
    REQUEST_TIERS.map((tier) => ({ labels: { tier }, value: requests[tier].outcomes[outcome] }));
}

function requestHistogram({ requests }: Readings): Sample[] {
  const name = 'shopgraph_request_duration_seconds';
  return REQUEST_TIERS.flatMap((tier) => {
    const { counts, sumMs } = requests[tier];
    let total = 0;
    const buckets = Array.from(counts, (count, bucket) => {
      const boundMs = BOUNDS_MS[bucket];
      const le = boundMs === undefined ? '+Inf' : boundMs / 1000;
      total += count;
      return { metricName: `${name}_bucket`, labels: { tier, le }, value: total };
    });
    return [
      ...buckets,
      { metricName: `${name}_sum`, labels: { tier }, value: sumMs / 1000 },
      { metricName: `${name}_count`, labels: { tier }, value: total },
    ];
  });
}

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

export const SERIES: readonly Series[] = [
  series(
    'histogram',
    'request_duration_seconds',
    'Time to answer a GraphQL request, by the slowest tier that it reached.',
    requestHistogram,
  ),
  counter('requests_failed', 'Requests that were answered with errors.', byOutcome('failed')),
  counter('requests_stale', 'Other requests that were answered as stale.', byOutcome('stale')),
  counter('request_errors', 'Top-level errors in GraphQL responses.', ({ errors }) =>
    by('code', errors),
  ),

  gauge('live_connections', 'Open connections.', ({ live }) => by('transport', live.connections)),
  counter('live_dropped', 'Connections that were cut.', ({ live }) => by('reason', live.dropped)),
  gauge('live_subscriptions', 'Open subscriptions.', ({ live }) => live.subscriptions),
  counter('live_runs', 'Runs of live queries. Identical ones share one.', ({ live }) => live.runs),
  counter('live_results_sent', 'Results sent to subscribers.', ({ live }) => live.sent),
  counter('live_results_skipped', 'Results replaced before sending.', ({ live }) => live.skipped),

  counter('cache_hits', 'Keys that a tier answered.', byTier('lruHits', 'redisHits')),
  counter('cache_misses', 'Keys that a tier could not answer.', byTier('lruMisses', 'redisMisses')),
  counter('cache_nulls', 'Reads answered with null.', byCache('nulls')),
  counter('cache_bloom_rejections', 'Keys the Bloom filter refused.', byCache('bloomRejections')),
  lowest(
    'cache_bloom_ready',
    '1 while the cache has a Bloom filter in use.',
    byCache('bloomReady'),
  ),
  counter('cache_stale_answers', 'Reads answered without the change log.', byCache('stale')),
  counter('cache_loads', 'Batches loaded from MySQL.', byCache('loads')),
  counter('cache_load_failures', 'Loads that failed.', byCache('loadFailures')),
  counter('cache_busy', 'Loads and lock waits that ended in BUSY.', byCache('busy')),
  counter('cache_lock_waits', "Waits for another instance's load.", byCache('lockWaits')),
  counter('cache_rebuilds', 'Keys rebuilt in the background.', byCache('rebuilds')),
  gauge('cache_rebuild_queue', 'Keys waiting for a rebuild.', byCache('rebuildQueue')),
  gauge('cache_hot_keys', 'Keys that are hot now.', ({ cache }) => cache.hotKeys.length),

  gauge('lru_bytes', 'Size of what the LRU holds.', ({ cache }) => cache.lru.bytes),
  gauge('lru_max_bytes', 'Size at which the LRU evicts.', ({ cache }) => cache.lru.maxBytes),
  gauge('lru_entries', 'Entries in the LRU.', ({ cache }) => cache.lru.entries),
  counter('lru_evictions', 'Entries pushed out of the LRU.', ({ cache }) => cache.lru.evictions),

  highest(
    'redis_breaker_open',
    '1 while the breaker is open, and Redis is not asked.',
    ({ cache }) => cache.redis.breaker === 'open',
  ),
  highest(
    'redis_refuses_writes',
    '1 while Redis answers but takes no new entries.',
    ({ cache }) => cache.redis.refusesWrites,
  ),
  counter('redis_commands', 'Commands sent to Redis.', ({ cache }) => cache.redis.commands),
  counter('redis_failures', 'Redis commands that failed.', ({ cache }) => cache.redis.failures),

  lowest(
    'log_reachable',
    '1 while the change log can be read.',
    ({ cache }) => cache.log.reachable,
  ),
  highest('log_read_only', '1 while MySQL is read-only.', ({ cache }) => cache.log.readOnly),
  lowest('log_cursor', 'The last record applied.', ({ cache }) => cache.log.cursor),
  highest(
    'log_lag_seconds',
    'Time since this instance last knew that it had caught up with the change log.',
    ({ cache }) => cache.log.lagMs / 1000,
  ),
  lowest('lease_held', '1 while this instance holds its lease.', ({ cache }) => cache.log.sure),
  counter('lease_lapses', 'Times that the lease lapsed.', ({ cache }) => cache.log.lapsedLeases),
  counter(
    'barrier_timeouts',
    'Writes that waited a whole lease.',
    ({ cache }) => cache.log.barrierTimeouts,
  ),
  highest('triggers', '1 for the state that the triggers are in.', ({ triggers }) =>
    ['installed', 'outdated', 'missing', 'unneeded'].map((state) => ({
      labels: { state },
      value: Number(state === triggers),
    })),
  ),

  gauge('mysql_connections_in_use', 'Connections handed out by a pool.', byPool('inUse')),
  gauge('mysql_connections_limit', 'The most connections that a pool opens.', byPool('limit')),
  counter('mysql_queries', 'Statements sent through a pool.', byPool('queries')),
  lowest(
    'replica_up',
    '1 unless the replica has failed its last check.',
    ({ mysql: { replica } }) => (replica ? replica.up : []),
  ),
  counter(
    'replica_loads',
    'Loads that the replica answered, or left to the primary.',
    ({ mysql }) => by('outcome', mysql.replica?.loads),
  ),

  gauge('workers', 'Processes that are serving.', () => 1),
  counter('process_cpu_seconds', 'User and system CPU time.', cpuSeconds),
  counter(
    'event_loop_busy_seconds',
    'Time that the event loop spent working. At a rate near 1 for each worker, the instance is saturated.',
    () => performance.eventLoopUtilization().active / 1000,
  ),
  gauge('process_resident_memory_bytes', 'Resident memory.', () => process.memoryUsage.rss()),
];
