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

/** How many operations `WRITERS` clients finish in a second, each sending when it is answered. */
export async function perSecond(durationMs: number, operation: Operation): Promise<number> {
  const startedAt = performance.now();
  const clients = await Promise.all(
    Array.from({ length: WRITERS }, () => oneAtATime(durationMs, { operation })),
  );
  const finished = clients.reduce((sum, times) => sum + times.operation.length, 0);
  return finished / ((performance.now() - startedAt) / 1_000);
}
