import { expect, it } from 'vitest';
import { ratesBetween, Timeline } from '../../src/server/dashboard/rates.ts';
import type { Snapshot } from '../../src/server/dashboard/snapshot.ts';

function snapshot(uptimeMs: number, requests: Partial<Snapshot['requests']>, read = 0) {
  const idle = [0, 0, 0];
  const none = { memo: 0, lru: 0, redis: 0, mysql: 0, none: 0 };
  return {
    instance: 'a',
    outcomes: { failed: none, stale: none },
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
    requestsPerSecond: { memo: 30, lru: 0, redis: 0, mysql: 10, none: 10, stale: 0, failed: 0 },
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

it('counts a failed or stale request as that, and not for its tier', () => {
  const later = snapshot(1000, { lru: [4, 0, 0], mysql: [0, 0, 9] });
  const { failed, stale } = later.outcomes;
  later.outcomes = { failed: { ...failed, mysql: 9 }, stale: { ...stale, lru: 3 } };

  expect(ratesBetween(snapshot(0, {}), later).requestsPerSecond).toMatchObject({
    lru: 1,
    mysql: 0,
    stale: 3,
    failed: 9,
  });
});

/** One request every three seconds, seen at these times. Null is a poll that failed. */
function hitRatios(seconds: (number | null)[]) {
  const timeline = new Timeline();
  for (const at of seconds) {
    if (at === null) timeline.addGap(timeline.moments.at(-1).epochSeconds + 1);
    else timeline.add(snapshot(at * 1000, { lru: [Math.floor(at / 3), 0, 0] }), at);
  }
  return timeline.moments.map(({ rates }) => rates?.hitRatio ?? null);
}

it('gives an unbroken line for one request every three seconds', () => {
  expect(hitRatios([2, 3, 4, 5, 6, 7, 8, 9, 10, 11])).toEqual([null, ...Array(9).fill(1)]);
});

it('leaves a gap where a poll failed, the tab slept or the process started again', () => {
  expect(hitRatios([2, 3, null, 5, 6])).toEqual([null, 1, null, null, 1]);
  expect(hitRatios([2, 3, 62, 63])).toEqual([null, 1, null, 1]);
  expect(hitRatios([8, 9, 2, 3])).toEqual([null, 1, null, 1]);
});
