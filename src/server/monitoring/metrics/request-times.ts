/** The slowest tier that a request reached. `none` is for one that read nothing, as in a refusal. */
export const REQUEST_TIERS = ['memo', 'lru', 'redis', 'mysql', 'none'] as const;
export type RequestTier = (typeof REQUEST_TIERS)[number];

/** A response is `failed` if it has errors, and otherwise `stale` if it says so. */
export type Outcome = 'fresh' | 'stale' | 'failed';

/** Upper bounds of the buckets, from a memo hit to a timeout. One more bucket takes the rest. */
export const BOUNDS_MS: readonly number[] = [
  0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000,
];

/**
 * A histogram of request times. prom-client's own checks and hashes labels on each observation,
 * which would be a noticeable part of a memo hit. This one allocates nothing.
 */
export class RequestTimes {
  /** How many requests fell in each bucket. Unlike Prometheus's, these are not cumulative. */
  readonly counts = new Float64Array(BOUNDS_MS.length + 1);
  readonly outcomes: Record<Outcome, number> = { fresh: 0, stale: 0, failed: 0 };
  sumMs = 0;

  observe(durationMs: number, outcome: Outcome): void {
    let bucket = 0;
    while (bucket < BOUNDS_MS.length && durationMs > (BOUNDS_MS[bucket] as number)) bucket++;
    (this.counts[bucket] as number)++;
    this.outcomes[outcome]++;
    this.sumMs += durationMs;
  }
}
