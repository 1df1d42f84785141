/** The drills: each is a load, and the options that defend against it. */
import type { CacheOptions } from '../../cache/index.ts';

/** A drill's table holds the shops 1 to `shopCount`. */
export const shopCount = 2_000;

export const durationMs = 6_000;

/** One request. Requests are sent on time, whether or not earlier ones have been answered. */
export interface Step {
  readonly atMs: number;
  /** `sql` is a write that tells no cache. */
  readonly action: 'read' | 'write' | 'sql';
  readonly id: number;
  /** If this read goes to MySQL, it pauses this long with the row in hand. */
  readonly pauseMs?: number;
}

export interface Drill {
  readonly title: string;
  readonly story: string;
  /** What the second run has that the first lacks. */
  readonly defence: string;
  /** How the defence works. */
  readonly remedy: string;
  /** The TTL of both runs. */
  readonly ttlMs: number;
  /** How long MySQL takes over each query, by sleeping in it. */
  readonly queryMs: number;
  /** The shops that are cached just before the load begins. */
  readonly cachedAtStart: number;
  readonly options: Pick<CacheOptions<number, unknown>, 'strategy' | 'jitterMs'>;
  /** If set, the first run is this cache too, with these options, and not a plain one. */
  readonly optionsWithout?: Drill['options'];
  readonly bloom?: true;
  readonly triggers?: true;
  /** `pick(n)` gives a seeded whole number from 1 to n. */
  steps(pick: (n: number) => number): Step[];
}

function every(intervalMs: number, step: (atMs: number) => Step | Step[]): Step[] {
  const length = Math.floor(durationMs / intervalMs);
  return Array.from({ length }, (_, i) => step(i * intervalMs)).flat();
}

const penetration: Drill = {
  title: 'Penetration',
  story:
    'A crawler sends 500 reads a second for ids that no shop has. A plain cache has nothing to\n' +
    'keep for them, so each one goes through to MySQL.',
  defence: 'a Bloom filter and cached nulls',
  remedy:
    'Each instance holds a Bloom filter of all ids, which turns nearly every unknown id away. The\n' +
    'few that pass it are loaded once, and cached as null.',
  ttlMs: 60_000,
  queryMs: 5,
  cachedAtStart: 0,
  options: {},
  bloom: true,
  steps: (pick) => every(2, (atMs) => ({ atMs, action: 'read', id: shopCount + pick(1_000_000) })),
};

const breakdown: Drill = {
  title: 'Breakdown',
  story:
    'One shop is read 500 times a second. It expires every 1.5 s and takes 100 ms to load, and\n' +
    'with a plain cache every reader in that gap runs the same query.',
  defence: 'one loader at a time, and logical expiry',
  remedy:
    'The entry outlives its TTL. When that is up, one instance takes a lock and loads it again in\n' +
    'the background, while readers are still answered from the cache.',
  ttlMs: 1_500,
  queryMs: 100,
  cachedAtStart: 1,
  options: { strategy: 'logical', jitterMs: 0 },
  steps: () => every(2, (atMs) => ({ atMs, action: 'read', id: 1 })),
};

const avalanche: Drill = {
  title: 'Avalanche',
  story:
    '300 shops were cached at the same moment for 2 s, and are read 1,000 times a second. With\n' +
    'one TTL they all expire together, and MySQL, at 30 ms a query, falls behind.',
  defence: 'up to 4 s of jitter on each TTL',
  remedy:
    'Each entry lives a random time longer than its TTL, so the loads are spread out, and fewer\n' +
    'fall within the run. Nothing else differs: both runs load each shop under a mutex.',
  ttlMs: 2_000,
  queryMs: 30,
  cachedAtStart: 300,
  options: { strategy: 'mutex', jitterMs: 4_000 },
  optionsWithout: { strategy: 'mutex', jitterMs: 0 },
  steps: (pick) => every(1, (atMs) => ({ atMs, action: 'read', id: pick(300) })),
};

const staleSet: Drill = {
  title: 'Stale set',
  story:
    'A reader loads a shop and stalls for 150 ms. Meanwhile a write commits and deletes the key.\n' +
    'The reader then stores the old row, and a plain cache serves it until its TTL ends.',
  defence: 'stamps, checked against the change log',
  remedy:
    'Each entry is stamped with the position that the change log had before its load began. The\n' +
    'write comes later in the log, so every instance refuses the old row and loads the shop again.\n' +
    'Those loads are why the defence sends more queries.',
  ttlMs: 60_000,
  queryMs: 0,
  cachedAtStart: 0,
  options: {},
  steps(pick): Step[] {
    const roundMs = 250;
    const idAt = (atMs: number): number => Math.floor(atMs / roundMs) + 1;
    const races = every(roundMs, (atMs) => [
      { atMs, action: 'read', id: idAt(atMs), pauseMs: 150 },
      { atMs: atMs + 50, action: 'write', id: idAt(atMs) },
    ]);
    // The other readers ask only for shops whose race is over.
    const readers = every(4, (atMs) =>
      atMs < roundMs ? [] : { atMs, action: 'read', id: pick(idAt(atMs) - 1) },
    );
    return [...races, ...readers].sort((a, b) => a.atMs - b.atMs);
  },
};

const outsideWriter: Drill = {
  title: 'Outside writer',
  story:
    '20 shops are read 500 times a second, while a back office changes one every 200 ms in SQL.\n' +
    'Nobody tells a plain cache, so it serves the old rows until their TTL ends. A read counts as\n' +
    'stale from a second after the commit.',
  defence: 'triggers that feed the change log',
  remedy:
    'A trigger records each changed row in the same transaction. The instances move those records\n' +
    'into the change log, and load the shop again. Those loads are why the defence sends more queries.',
  ttlMs: 60_000,
  queryMs: 0,
  cachedAtStart: 20,
  options: {},
  triggers: true,
  steps(pick): Step[] {
    const changes = every(200, (atMs) => ({ atMs, action: 'sql', id: atMs / 200 + 1 }));
    const readers = every(2, (atMs) => ({ atMs, action: 'read', id: pick(20) }));
    return [...changes.slice(0, 20), ...readers].sort((a, b) => a.atMs - b.atMs);
  },
};

export const drills = {
  penetration,
  breakdown,
  avalanche,
  'stale-set': staleSet,
  'outside-writer': outsideWriter,
};

export type DrillName = keyof typeof drills;
