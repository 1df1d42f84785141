import { expect, it } from 'vitest';
import { ratesBetween } from '../../src/server/dashboard/rates.ts';
import type { Snapshot } from '../../src/server/dashboard/snapshot.ts';

function snapshot(uptimeMs: number, requests: Partial<Snapshot['requests']>, read = 0) {
  const idle = [0, 0, 0];
  return {
    uptimeMs,
    boundsMs: [1, 11],
    requests: { memo: idle, lru: idle, redis: idle, mysql: idle, none: idle, ...requests },
    queries: { read, write: 0 },
  } as Partial<Snapshot> as Snapshot;
}

it('counts only what happened between two snapshots', () => {
  const rates = ratesBetween(
    snapshot(1000, { memo: [500, 0, 0], mysql: [0, 0, 7] }, 10),
    snapshot(3000, { memo: [560, 0, 0], mysql: [0, 20, 7], none: [20, 0, 0] }, 16),
  );

  expect(rates).toEqual({
    requestsPerSecond: { memo: 30, lru: 0, redis: 0, mysql: 10, none: 10 },
    hitRatio: 0.75,
    queriesPerSecond: { read: 3, write: 0 },
    p50Ms: 50 / 80,
    p99Ms: 10.5,
  });
});

it('has no hit ratio and no latency while nothing is asked', () => {
  const rates = ratesBetween(snapshot(0, { lru: [5, 0, 0] }), snapshot(1000, { lru: [5, 0, 0] }));

  expect(rates).toMatchObject({ hitRatio: null, p50Ms: null, p99Ms: null });
});

it('gives the last bound for requests that were slower still', () => {
  expect(ratesBetween(snapshot(0, {}), snapshot(1000, { mysql: [0, 0, 4] })).p99Ms).toBe(11);
});
