import { hostname } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import type { CacheClient } from '../../cache/index.ts';
import type { Metrics } from '../metrics/metrics.ts';
import { BOUNDS_MS, REQUEST_TIERS } from '../metrics/request-times.ts';
import type { Snapshot } from './snapshot.ts';

const HOT_KEYS_SHOWN = 10;
const MEMBERS_WAIT_MS = 750;

/** A link that opens the dashboard signed in. Browsers never send a fragment, so no log sees it. */
export function dashboardLink(origin: string, token: string): string {
  return new URL(`/dashboard#token=${encodeURIComponent(token)}`, origin).href;
}

/** The charts matter most in an outage, so they never wait long for MySQL. */
function readMembers(cache: CacheClient): Promise<Snapshot['members']> {
  const members = cache.status().then(
    (status) => status.members,
    () => null,
  );
  return Promise.race([members, setTimeout(MEMBERS_WAIT_MS, null, { ref: false })]);
}

/** What `/dashboard/data` serves. */
export async function takeSnapshot(cache: CacheClient, metrics: Metrics): Promise<Snapshot> {
  const members = cache.stats().log.reachable ? await readMembers(cache) : null;
  const { requests, mysql, cache: stats } = metrics.read();
  return {
    instance: `${hostname()}:${process.pid}`,
    uptimeMs: performance.now(),
    boundsMs: BOUNDS_MS,
    requests: Object.fromEntries(
      REQUEST_TIERS.map((tier) => [tier, Array.from(requests[tier].counts)]),
    ) as Snapshot['requests'],
    queries: { read: mysql.read.queries, write: mysql.write.queries },
    lru: stats.lru,
    health: {
      mysql: stats.log.reachable,
      redis: stats.redis.breaker === 'closed',
      redisRefusesWrites: stats.redis.refusesWrites,
      lease: stats.log.sure,
    },
    hotKeys: stats.hotKeys.slice(0, HOT_KEYS_SHOWN),
    members,
  };
}
