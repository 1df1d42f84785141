import type { Snapshot } from './snapshot.ts';

/** What happened between two snapshots. A figure is null where no request gives it a meaning. */
export interface Rates {
  requestsPerSecond: Record<keyof Snapshot['requests'], number>;
  /** Of the requests that read anything, the share that did not reach MySQL. */
  hitRatio: number | null;
  queriesPerSecond: Snapshot['queries'];
  p50Ms: number | null;
  p99Ms: number | null;
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Interpolates within a bucket, as Prometheus's `histogram_quantile` does. */
function quantileMs(share: number, counts: number[], boundsMs: readonly number[]): number | null {
  let rank = share * sum(counts);
  for (const [bucket, count] of counts.entries()) {
    if (count > 0 && rank <= count) {
      const lowerMs = boundsMs[bucket - 1] ?? 0;
      const upperMs = boundsMs[bucket] ?? lowerMs;
      return lowerMs + (upperMs - lowerMs) * (rank / count);
    }
    rank -= count;
  }
  return null;
}

export function ratesBetween(earlier: Snapshot, later: Snapshot): Rates {
  const seconds = (later.uptimeMs - earlier.uptimeMs) / 1000;
  const counts = new Array<number>(later.boundsMs.length + 1).fill(0);
  const requestsPerSecond = { memo: 0, lru: 0, redis: 0, mysql: 0, none: 0 };

  for (const tier of Object.keys(requestsPerSecond) as (keyof Snapshot['requests'])[]) {
    for (const [bucket, count] of later.requests[tier].entries()) {
      const added = count - (earlier.requests[tier][bucket] ?? 0);
      counts[bucket] = (counts[bucket] ?? 0) + added;
      requestsPerSecond[tier] += added / seconds;
    }
  }

  const { memo, lru, redis, mysql } = requestsPerSecond;
  const hits = memo + lru + redis;
  return {
    requestsPerSecond,
    hitRatio: hits + mysql > 0 ? hits / (hits + mysql) : null,
    queriesPerSecond: {
      read: (later.queries.read - earlier.queries.read) / seconds,
      write: (later.queries.write - earlier.queries.write) / seconds,
    },
    p50Ms: quantileMs(0.5, counts, later.boundsMs),
    p99Ms: quantileMs(0.99, counts, later.boundsMs),
  };
}
