import type { Snapshot } from './snapshot.ts';

type Tier = keyof Snapshot['requests'];
type Outcome = keyof Snapshot['outcomes'];

/** Rates are taken over this many snapshots, so that even light traffic draws a line. */
const WINDOW = 5;
const KEPT_MOMENTS = 300;
/** A longer wait between snapshots, as in a tab that slept, is a gap. */
const GAP_SECONDS = 5;

/** What happened between two snapshots. A figure is null where no request gives it a meaning. */
export interface Rates {
  /** A request that failed or was stale counts as that, and not for its tier. */
  requestsPerSecond: Record<Tier | Outcome, number>;
  /** Of the fresh answers that read anything, the share that did not reach MySQL. */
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
  const requestsPerSecond = { memo: 0, lru: 0, redis: 0, mysql: 0, none: 0, stale: 0, failed: 0 };

  for (const tier of Object.keys(later.requests) as Tier[]) {
    for (const [bucket, count] of later.requests[tier].entries()) {
      const added = count - (earlier.requests[tier][bucket] ?? 0);
      counts[bucket] = (counts[bucket] ?? 0) + added;
      requestsPerSecond[tier] += added;
    }
    for (const outcome of ['stale', 'failed'] as const) {
      const added = later.outcomes[outcome][tier] - earlier.outcomes[outcome][tier];
      requestsPerSecond[outcome] += added / seconds;
      requestsPerSecond[tier] -= added;
    }
    requestsPerSecond[tier] /= seconds;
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

export interface Moment {
  epochSeconds: number;
  /** Null in a gap, where nothing is known. */
  rates: Rates | null;
}

/** What the charts draw: the rates of one instance over the last minutes. */
export class Timeline {
  readonly moments: Moment[] = [];
  #window: Snapshot[] = [];
  #instance: string | undefined;

  add(snapshot: Snapshot, epochSeconds: number): void {
    const last = this.moments.at(-1);
    if (snapshot.instance !== this.#instance) {
      // Another process's counters have nothing to do with those before.
      this.#instance = snapshot.instance;
      this.moments.length = this.#window.length = 0;
    } else if (
      epochSeconds - (last?.epochSeconds ?? 0) > GAP_SECONDS ||
      // A container's process keeps its name across a restart.
      snapshot.uptimeMs <= (this.#window.at(-1)?.uptimeMs ?? 0)
    ) {
      this.#window = [];
    }
    const [earliest] = this.#window;
    this.#window = [...this.#window, snapshot].slice(-WINDOW);
    this.#push({ epochSeconds, rates: earliest ? ratesBetween(earliest, snapshot) : null });
  }

  addGap(epochSeconds: number): void {
    this.#window = [];
    this.#push({ epochSeconds, rates: null });
  }

  #push(moment: Moment): void {
    if (this.moments.push(moment) > KEPT_MOMENTS) this.moments.shift();
  }
}
