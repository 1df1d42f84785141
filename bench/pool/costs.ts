/** What the pool costs where it cannot help, on loopback and with one query at a time. */
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { and, eq, lt, sql } from 'drizzle-orm';
import { drizzle, type MySql2Database } from 'drizzle-orm/mysql2';
import { createPool, type Pool } from 'mysql2/promise';
import pLimit from 'p-limit';
import type { CachePool } from '../../src/cache/index.ts';
import { percent, rounded, type Target, table } from '../support/report.ts';
import { interleave, median } from '../support/statistics.ts';
import { like, POSTS, posts } from './service.ts';

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

/** The median time of each subject, in ms. They take turns, call by call. */
async function timeEach(
  subjects: MySql2Database[],
  calls: number,
  call: (db: MySql2Database, id: number) => PromiseLike<unknown>,
): Promise<number[]> {
  const samples = await interleave(subjects, calls, async (db, round) => {
    const start = performance.now();
    await call(db, 1 + (round % POSTS));
    return performance.now() - start;
  });
  return samples.map(median);
}

function heldBytes(): number {
  collectGarbage();
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

export interface Costs {
  readonly report: string;
  readonly targets: Target[];
}

/** `url` is the database of `cached`, which has triggers. That of `untriggered` has none. */
export async function measureCosts(
  untriggered: Pool,
  url: string,
  cached: CachePool<Pool>,
  scale: number,
): Promise<Costs> {
  const unwrapped = createPool(url);
  const [plain, triggered, db] = [drizzle(untriggered), drizzle(unwrapped), drizzle(cached)];

  const uncachable = (each: MySql2Database, id: number): PromiseLike<unknown> =>
    each.select({ title: posts.title, at: sql`now()` }).from(posts).where(eq(posts.id, id));
  // The first calls are for the compiler.
  await timeEach([triggered, db], 5_000, uncachable);
  const [direct = 0, bypassed = 0] = await timeEach([triggered, db], 10_000 * scale, uncachable);

  await timeEach([plain, triggered, db], 300 * scale, like);
  const emptyBytes = heldBytes();
  let filled = 0;
  /** The plain write is timed beside it each time, since the disk's speed drifts. */
  async function writeWith(queries: number): Promise<number[]> {
    const numbers = Array.from({ length: queries - filled }, () => filled++);
    await pLimit(10).map(numbers, async (n) => {
      await db
        .select({ title: posts.title })
        .from(posts)
        .where(and(eq(posts.id, 1 + (n % POSTS)), lt(posts.userId, 1e6 + n)));
    });
    return timeEach([plain, triggered, db], 500 * scale, like);
  }
  const [few, many] = [await writeWith(1_000), await writeWith(Math.max(100_000 * scale, 1_000))];
  const { entries, bytes, maxBytes } = cached.cache.stats().lru;
  const grown = heldBytes() - emptyBytes;
  await unwrapped.end();

  const ratio = ([plainMs = 0, , poolMs = 0]: number[]): number => poolMs / plainMs;
  const growth = ratio(many) / ratio(few) - 1;
  const mib = (bytes: number): string => `${rounded(bytes / 2 ** 20)} MiB`;
  return {
    report: table(
      ['ms, median', 'no triggers', 'triggers, plain pool', 'cachePool'],
      [
        ['a query that cannot be cached', '', rounded(direct), rounded(bypassed)],
        ['a write, with 1,000 queries cached', ...few.map(rounded)],
        [`a write, with ${rounded(filled)} (${rounded(entries)} in the LRU)`, ...many.map(rounded)],
      ],
    ),
    targets: [
      {
        name: 'more time for a query that cannot be cached',
        measured: percent(bypassed / direct - 1),
        wanted: 'at most 10%',
        met: bypassed <= 1.1 * direct,
      },
      {
        name: `more time for a write with ${rounded(filled)} queries cached`,
        measured: percent(growth),
        wanted: 'none, to within 5%',
        met: growth <= 0.05,
      },
      {
        name: 'memory that they take',
        measured: `${mib(grown)}, which the LRU counts as ${mib(bytes)}`,
        wanted: `at most ${mib(maxBytes)}`,
        met: grown <= maxBytes,
      },
    ],
  };
}
