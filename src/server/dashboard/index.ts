import { hostname } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import type { CacheClient, CacheStatus } from '../../cache/index.ts';
import type { Report } from '../monitoring/metrics/report.ts';
import { BOUNDS_MS, REQUEST_TIERS, type RequestTier } from '../monitoring/metrics/request-times.ts';
import type { Snapshot } from './snapshot.ts';

const HOT_KEYS_SHOWN = 10;
const MEMBERS_WAIT_MS = 750;
/** The worst comes first, since workers may differ for some seconds. */
const TRIGGER_STATES = ['missing', 'outdated', 'installed', 'unneeded'];

/** A link that opens the dashboard signed in. Browsers never send a fragment, so no log sees it. */
export function dashboardLink(origin: string, token: string): string {
  return new URL(`/dashboard#token=${encodeURIComponent(token)}`, origin).href;
}

/** The charts matter most in an outage, so they never wait long for MySQL. */
function readStatus(cache: CacheClient): Promise<CacheStatus | null> {
  const status = cache.status().catch(() => null);
  return Promise.race([status, setTimeout(MEMBERS_WAIT_MS, null, { ref: false })]);
}

/** What `/dashboard/data` serves. */
export async function takeSnapshot(
  cache: CacheClient,
  takeReport: () => Promise<Report>,
): Promise<Snapshot> {
  const status = cache.stats().log.reachable ? await readStatus(cache) : null;
  const report = await takeReport();
  const value = (name: string, labels = {}): number => valuesOf(report, name, labels)[0] ?? 0;
  const requestCounts = (tier: string): number[] =>
    valuesOf(report, 'request_duration_seconds', { tier })
      .slice(0, BOUNDS_MS.length + 1)
      .map((upToBound, bucket, all) => upToBound - (all[bucket - 1] ?? 0));
  return {
    instance: `${hostname()}:${report.pid}`,
    uptimeMs: report.uptimeMs,
    boundsMs: BOUNDS_MS,
    requests: byTier(requestCounts),
    outcomes: {
      failed: byTier((tier) => value('requests_failed_total', { tier })),
      stale: byTier((tier) => value('requests_stale_total', { tier })),
    },
    queries: {
      read: value('mysql_queries_total', { pool: 'read' }),
      write: value('mysql_queries_total', { pool: 'write' }),
    },
    lru: {
      bytes: value('lru_bytes'),
      maxBytes: value('lru_max_bytes'),
      entries: value('lru_entries'),
    },
    health: {
      mysql: value('log_reachable') === 1,
      redis: value('redis_breaker_open') === 0,
      redisRefusesWrites: value('redis_refuses_writes') === 1,
      lease: value('lease_held') === 1,
      triggers: TRIGGER_STATES.find((state) => value('triggers', { state })) ?? 'not checked',
    },
    hotKeys: report.hotKeys.slice(0, HOT_KEYS_SHOWN),
    members: status?.members ?? null,
    lost: status ? notReplaced(status) : [],
  };
}

/** An instance that was started again on its host and port is no longer missed. */
function notReplaced({ members, lost }: CacheStatus): CacheStatus['lost'] {
  const hostOf = (label: string): string => label.replace(/:\d+$/, '');
  return lost.filter(
    ({ label, port }) =>
      port === undefined ||
      !members.some((member) => member.port === port && hostOf(member.label) === hostOf(label)),
  );
}

function byTier<T>(read: (tier: RequestTier) => T): Record<RequestTier, T> {
  const entries = REQUEST_TIERS.map((tier) => [tier, read(tier)]);
  return Object.fromEntries(entries);
}

/** The values of a metric's samples that have these labels, in order. */
function valuesOf({ metrics }: Report, name: string, wanted: Record<string, string>): number[] {
  const samples = metrics.find((metric) => metric.name === `shopgraph_${name}`)?.values ?? [];
  return samples
    .filter(({ labels }) => Object.entries(wanted).every(([key, text]) => labels[key] === text))
    .map(({ value }) => value);
}
