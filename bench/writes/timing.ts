import type { Throughput } from '../support/comparison.ts';
import { percentile } from '../support/statistics.ts';

export const WRITERS = 32;

type Operation = () => Promise<unknown>;

/** Each operation's times in ms. They take turns, so that a slow moment falls on all alike. */
export async function oneAtATime<Name extends string>(
  durationMs: number,
  operations: Record<Name, Operation>,
): Promise<Record<Name, number[]>> {
  const names = Object.keys(operations) as Name[];
  const times = Object.fromEntries(names.map((name) => [name, [] as number[]]));
  const endsAt = performance.now() + durationMs;
  do {
    for (const name of names) {
      const startedAt = performance.now();
      await operations[name]();
      times[name]?.push(performance.now() - startedAt);
    }
  } while (performance.now() < endsAt);
  return times as Record<Name, number[]>;
}

/** What `WRITERS` clients get done, each sending when it is answered. */
export async function allAtOnce(durationMs: number, operation: Operation): Promise<Throughput> {
  const startedAt = performance.now();
  const clients = await Promise.all(
    Array.from({ length: WRITERS }, () => oneAtATime(durationMs, { operation })),
  );
  const timesMs = clients.flatMap((times) => times.operation);
  return {
    count: timesMs.length,
    seconds: (performance.now() - startedAt) / 1_000,
    p50Ms: percentile(timesMs, 0.5),
    p99Ms: percentile(timesMs, 0.99),
  };
}

export async function perSecond(durationMs: number, operation: Operation): Promise<number> {
  const { count, seconds } = await allAtOnce(durationMs, operation);
  return count / seconds;
}
