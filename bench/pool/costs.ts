/** What the pool costs where it cannot help, on loopback and with one query at a time. */
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { and, eq, lt, sql } from 'drizzle-orm';
import { drizzle, type MySql2Database } from 'drizzle-orm/mysql2';
import { createPool } from 'mysql2/promise';
import pLimit from 'p-limit';
import { cachePool } from '../../src/cache/index.ts';
import { percent, rounded, type Target, table } from '../support/report.ts';
import { interleave, median } from '../support/statistics.ts';
import type { Setup } from './instance.ts';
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

/** One other instance must be running, so that a write has somebody to wait for. */
export async function measureCosts(
  { urls, redis }: Setup,
  scale: number,
): Promise<{ report: string; targets: Target[] }> {
  const pools = [createPool(urls.plain), createPool(urls.pool)] as const;
  const cached = await cachePool(createPool(urls.pool), { redis });
  const [plain, triggered, db] = [drizzle(pools[0]), drizzle(pools[1]), drizzle(cached)];

  const [direct = 0, bypassed = 0] = await timeEach([triggered, db], 10_000 * scale, (each, id) =>
    each.select({ title: posts.title, at: sql`now()` }).from(posts).where(eq(posts.id, id)),
  );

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
  const { entries, maxBytes } = cached.cache.stats().lru;
  const grown = heldBytes() - emptyBytes;
  await Promise.all([...pools, cached].map((pool) => pool.end()));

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
        measured: mib(grown),
        wanted: `at most ${mib(maxBytes)}`,
        met: grown <= maxBytes,
      },
    ],
  };
}
