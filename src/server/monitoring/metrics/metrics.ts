import { Histogram, Registry } from 'prom-client';
import type { CacheClient } from '../../../cache/index.ts';
import { metricsOf, type Report } from './report.ts';
import { type Outcome, type RequestTier, RequestTimes } from './request-times.ts';
import { LiveCounts, type Readings, SERIES } from './series.ts';

export interface MetricsSources {
  cache: CacheClient;
  mysql(): Readings['mysql'];
  triggers?(): Readings['triggers'];
}

type ErrorExtensions = Readonly<Record<string, unknown>>;

export interface Metrics {
  /** Call it once for each GraphQL request, on every path. It allocates nothing. */
  observeRequest(tier: RequestTier, durationMs: number, outcome?: Outcome): void;
  /** Call it with the top-level errors of each result. */
  observeErrors(errors: readonly { readonly extensions?: ErrorExtensions }[] | undefined): void;
  readonly live: LiveCounts;
  /** What this process has counted. */
  report(): Promise<Report>;
}

const ERROR_CODES: readonly unknown[] = [
  'BAD_USER_INPUT',
  'UNAUTHENTICATED',
  'FORBIDDEN',
  'BUSY',
  'UNAVAILABLE',
  'INTERNAL_SERVER_ERROR',
];

/** A throttled client is told `BUSY` too, but that says nothing about the server's health. */
function labelOf({ code, limit }: ErrorExtensions = {}): string {
  if (Object(limit).name === 'RATE_LIMIT') return 'RATE_LIMITED';
  return ERROR_CODES.includes(code) ? String(code) : 'OTHER';
}

const WAIT_BOUNDS_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5];

/** These events fire once a batch. Listening for single hits would slow every read. */
function timeCacheWork(cache: CacheClient, registry: Registry): void {
  const histogram = (name: string, help: string, labelNames: string[]): Histogram =>
    new Histogram({
      name: `shopgraph_${name}_duration_seconds`,
      help,
      labelNames,
      buckets: WAIT_BOUNDS_SECONDS,
      registers: [registry],
    });
  const loads = histogram('cache_load', 'Time to load a batch from MySQL.', ['cache']);
  const waits = histogram('cache_lock_wait', "Time waiting for another's load.", ['cache']);
  const barriers = histogram('barrier', 'Time for every instance to confirm a write.', []);

  cache.on('load', ({ cache, durationMs }) => loads.observe({ cache }, durationMs / 1000));
  cache.on('lockWait', ({ cache, durationMs }) => waits.observe({ cache }, durationMs / 1000));
  cache.on('barrier', ({ durationMs }) => barriers.observe(durationMs / 1000));
}

export function createMetrics({ cache, mysql, triggers }: MetricsSources): Metrics {
  const requests: Record<RequestTier, RequestTimes> = {
    memo: new RequestTimes(),
    lru: new RequestTimes(),
    redis: new RequestTimes(),
    mysql: new RequestTimes(),
    none: new RequestTimes(),
  };

  const observed = new Registry();
  timeCacheWork(cache, observed);
  // A series that first appears with its first error would hide that error from `rate`.
  const errors = Object.fromEntries(
    [...ERROR_CODES, 'RATE_LIMITED', 'OTHER'].map((code) => [code, 0]),
  );
  const live = new LiveCounts();

  return {
    observeRequest: (tier, durationMs, outcome = 'fresh') =>
      requests[tier].observe(durationMs, outcome),
    observeErrors(found): void {
      if (found) for (const { extensions } of found) errors[labelOf(extensions)]++;
    },
    live,
    async report(): Promise<Report> {
      const stats = cache.stats();
      const readings: Readings = {
        requests,
        errors,
        live,
        cache: stats,
        mysql: mysql(),
        triggers: triggers?.(),
      };
      const scraped = SERIES.map(({ read, ...metric }) => ({ ...metric, values: read(readings) }));
      const metrics = [...scraped, ...(await metricsOf(observed))];
      return { pid: process.pid, uptimeMs: performance.now(), metrics, hotKeys: stats.hotKeys };
    },
  };
}
