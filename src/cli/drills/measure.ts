import { setTimeout as sleep } from 'node:timers/promises';
import { durationMs, type Step } from './drills.ts';
import type { Instance } from './instances.ts';
import type { ShopTable } from './shop-table.ts';

export const bucketMs = 100;

/** A change in SQL counts as acknowledged this long after its commit. */
const sqlShowsInMs = 1_000;

export interface Measurement {
  readonly reads: number;
  readonly failedReads: number;
  /** From when a read was due to be sent, so that time spent falling behind counts too. */
  readonly p99Ms: number;
  /** For each `bucketMs` of the run. */
  readonly queries: readonly number[];
  /** For each `bucketMs`: reads that gave a version which an acknowledged write had replaced. */
  readonly staleReads: readonly number[];
}

/** Sends the steps to the instances in turn. */
export async function measure(
  steps: readonly Step[],
  instances: readonly Instance[],
  table: ShopTable,
): Promise<Measurement> {
  const acknowledged = new Map<number, number>();
  const latenciesMs: number[] = [];
  const staleTimes: number[] = [];
  let failedReads = 0;
  const start = performance.now();

  async function read(instance: Instance, { atMs, id, pauseMs }: Step): Promise<void> {
    if (pauseMs) table.pauseNextLoad(id, pauseMs);
    const oldestAllowed = acknowledged.get(id) ?? 1;
    try {
      const row = await instance.read(id);
      if (row && row.version < oldestAllowed) staleTimes.push(start + atMs);
    } catch {
      failedReads++;
    }
    latenciesMs.push(performance.now() - start - atMs);
  }

  async function write(instance: Instance, { action, id }: Step): Promise<void> {
    if (action === 'sql') {
      await table.update(id, (connection) => connection.commit());
      await sleep(sqlShowsInMs);
    } else {
      await instance.write(id);
    }
    acknowledged.set(id, (acknowledged.get(id) ?? 1) + 1);
  }

  const requests: Promise<void>[] = [];
  for (const [i, step] of steps.entries()) {
    while (performance.now() < start + step.atMs) await sleep(1);
    const instance = instances[i % instances.length] as Instance;
    const request = (step.action === 'read' ? read : write)(instance, step);
    request.catch(() => {}); // A failed write is reported below.
    requests.push(request);
  }
  await Promise.all(requests);

  latenciesMs.sort((a, b) => a - b);
  return {
    reads: latenciesMs.length,
    failedReads,
    p99Ms: latenciesMs[Math.ceil(latenciesMs.length * 0.99) - 1] ?? 0,
    queries: histogram(table.queryTimes, start),
    staleReads: histogram(staleTimes, start),
  };
}

/** Times before the start are left out, and times after the end go in the last bucket. */
function histogram(times: readonly number[], start: number): number[] {
  const counts = new Array<number>(durationMs / bucketMs).fill(0);
  for (const time of times.filter((time) => time >= start)) {
    const bucket = Math.min(Math.floor((time - start) / bucketMs), counts.length - 1);
    counts[bucket] = (counts[bucket] ?? 0) + 1;
  }
  return counts;
}
