/** One instance of the service, in a thread of its own. It has each contender, and its own clients. */
import { parentPort, workerData } from 'node:worker_threads';
import { drizzle, type MySql2Database } from 'drizzle-orm/mysql2';
import { createPool } from 'mysql2/promise';
import pLimit from 'p-limit';
import { cachePool } from '../../src/cache/index.ts';
import { Random } from '../support/random.ts';
import { measureCosts } from './costs.ts';
import { mixOf, READS, WRITE_SHARE, WRITES } from './service.ts';
import { TableCache } from './table-cache.ts';

export type Contender = 'plain' | 'drizzle' | 'pool';

export interface Setup {
  readonly urls: Readonly<Record<Contender, string>>;
  readonly redis: string;
  /** For each contender and counter: how many writes have been acknowledged, and when the last was. */
  readonly acknowledged: Readonly<Record<Contender, { counts: Int32Array; times: BigInt64Array }>>;
}

export interface Round {
  readonly contender: Contender;
  /** Each sends its next query once it has the last one's answer. */
  readonly clients: number;
  readonly seconds: number;
  readonly seed: number;
}

export type Order = Round | { scale: number } | 'fill' | 'end';

export interface Tally {
  queries: number;
  /** Reads that went to the database. */
  loads: number;
  stale: number;
}

const { urls, redis, acknowledged } = workerData as Setup;
const [read, write] = [mixOf(READS), mixOf(WRITES)];

const pools = {
  plain: createPool(urls.plain),
  drizzle: createPool(urls.drizzle),
  pool: await cachePool(createPool(urls.pool), { redis }),
};
const databases: Record<Contender, MySql2Database> = {
  plain: drizzle(pools.plain),
  drizzle: drizzle(pools.drizzle, { cache: new TableCache() }),
  pool: drizzle(pools.pool),
};

/** Without our cache, each statement takes a connection once. */
let checkouts = 0;
for (const { pool } of [pools.plain, pools.drizzle]) {
  const getConnection = pool.getConnection.bind(pool);
  pool.getConnection = (callback) => {
    checkouts++;
    getConnection(callback);
  };
}
const sentByPool = (): number =>
  pools.pool.stats().reduce((sum, { misses, bypasses }) => sum + misses + bypasses, 0);

async function run({ contender, clients, seconds, seed }: Round): Promise<Tally> {
  const [db, { counts, times }] = [databases[contender], acknowledged[contender]];
  const [random, endsAt] = [new Random(seed), performance.now() + seconds * 1_000];
  const [checkoutsBefore, sentBefore] = [checkouts, sentByPool()];
  let [queries, writes, stale] = [0, 0, 0];

  async function client(): Promise<void> {
    for (; performance.now() < endsAt; queries++) {
      if (random.fraction() < WRITE_SHARE) {
        const counter = await write(db, random);
        // The time first, so that no reader pairs the new count with the old time.
        Atomics.store(times, counter, process.hrtime.bigint());
        Atomics.add(counts, counter, 1);
        writes++;
      } else {
        const startedAt = process.hrtime.bigint();
        const isOld = ([counter, value]: [number, number]): boolean =>
          value < Atomics.load(counts, counter) && Atomics.load(times, counter) < startedAt;
        if ((await read(db, random)).some(isOld)) stale++;
      }
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
  const loads =
    contender === 'pool' ? sentByPool() - sentBefore : checkouts - checkoutsBefore - writes;
  return { queries, loads, stale };
}

async function obey(order: Order): Promise<unknown> {
  if (order === 'end') return Promise.all(Object.values(pools).map((pool) => pool.end()));
  if (order !== 'fill') {
    return 'scale' in order
      ? measureCosts(pools.plain, urls.pool, pools.pool, order.scale)
      : run(order);
  }
  for (const { ids, run } of READS) await pLimit(10).map(ids, (id) => run(databases.pool, id));
  return undefined;
}

parentPort?.on('message', async (order: Order) => parentPort?.postMessage(await obey(order)));
parentPort?.postMessage('ready');
