/**
 * One trace, replayed against each strategy from a cold start. Strategies differ in what happens
 * when entries expire, so the TTL is short, and the pace is fixed so that all meet as many expiries.
 */
import { deepStrictEqual } from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { send } from '../load/client.ts';
import { MUTATION_START, type Trace } from '../load/trace.ts';
import { observe } from '../support/comparison.ts';
import { Random, zipf } from '../support/random.ts';
import { print, progress, rounded, type Target, table } from '../support/report.ts';
import type { Rig } from '../support/rig.ts';
import { percentile } from '../support/statistics.ts';
import { type Fleet, fleet, urlFor } from './http.ts';
import { manyShops, oneShop, write } from './requests.ts';
import { SHOPS, type Workload } from './workload.ts';

const STRATEGIES = ['no cache', 'pass-through', 'mutex', 'logical', 'pinned', 'auto'];
const EXPIRY = { CACHE_TTL_MS: '1000' };
/** Requests come in bursts, as they must for several readers to miss one key at once. */
const BURST = 25;
const BURST_EVERY_MS = 50;
const READ_SHOPS = 200;

/** Every 100th shop is featured, and would be `logical` whatever the setting. */
function ordinaryIds(from: number): number[] {
  return Array.from({ length: READ_SHOPS }, (_, at) => from + at).filter((id) => id % 100 !== 0);
}

function requests(ids: readonly number[], length: number): Trace {
  const random = new Random(1);
  const draw = zipf(ids);
  return Array.from({ length }, (_, at) => {
    const id = draw(random);
    return at % 100 === 99 ? write(random, { id: String(id), sold: 0, typeId: '1' }) : oneShop(id);
  });
}

interface Read {
  readonly ms: number;
  readonly waitedForMysql: boolean;
}

/** A burst waits for the one before, so a slow machine takes longer and is not overrun. */
async function replay(target: Fleet, trace: Trace): Promise<Read[]> {
  const reads: Read[] = [];
  for (let first = 0; first < trace.length; first += BURST) {
    const sentAt = performance.now();
    const burst = trace.slice(first, first + BURST).map(async (body, at) => {
      const { cacheStatus } = await send(urlFor(target, first + at), body);
      if (body.startsWith(MUTATION_START)) return;
      reads.push({ ms: performance.now() - sentAt, waitedForMysql: cacheStatus.endsWith('mysql') });
    });
    await Promise.all([...burst, sleep(BURST_EVERY_MS)]);
  }
  return reads;
}

async function measure(
  rig: Rig,
  strategy: string,
  trace: Trace,
): Promise<{ row: string[]; finalShops: unknown }> {
  const stores = await rig.stores(SHOPS);
  const servers =
    strategy === 'no cache'
      ? await rig.servers('uncached', stores, 2)
      : await rig.shopgraph(stores, 2, { ...EXPIRY, CACHE_STRATEGY: strategy });
  const target = fleet(strategy, stores, servers);
  // Other shops warm the code and the connections, and leave the trace's shops cold.
  await replay(target, requests(ordinaryIds(SHOPS / 2), 40 * BURST));

  let reads: Read[] = [];
  const sample = await observe(target, async () => {
    const startedAt = performance.now();
    reads = await replay(target, trace);
    const times = reads.map(({ ms }) => ms);
    return {
      count: trace.length,
      seconds: (performance.now() - startedAt) / 1_000,
      p50Ms: percentile(times, 0.5),
      p99Ms: percentile(times, 0.99),
    };
  });
  const figures = [
    sample.perSecond,
    sample.sqlReadsEach * trace.length,
    reads.filter(({ waitedForMysql }) => waitedForMysql).length,
    sample.p50Ms,
    sample.p99Ms,
    sample.cpuMicrosEach,
    sample.memoryMb,
  ];
  const { data: finalShops } = await send(urlFor(target), manyShops(ordinaryIds(1)));
  return { row: [strategy, ...figures.map(rounded)], finalShops };
}

export const strategies: Workload = {
  title: 'Each strategy: Zipf reads of 198 shops, two instances, 1% writes, a TTL of 1 s',

  async run(rig, { seconds }): Promise<Target[]> {
    const bursts = (2 * seconds * 1_000) / BURST_EVERY_MS;
    const trace = requests(ordinaryIds(1), bursts * BURST);
    const results = [];
    for (const strategy of STRATEGIES) {
      progress(`replaying against ${strategy}`);
      const result = await rig.run(() => measure(rig, strategy, trace));
      results.push(result);
      deepStrictEqual(result.finalShops, results[0]?.finalShops, `${strategy} ended differently.`);
    }
    const head = ['SQL reads', 'reads that went to MySQL', 'p50 ms', 'p99 ms', 'CPU µs a request'];
    print(
      `The same ${rounded(trace.length)} requests for each, ${BURST} every ${BURST_EVERY_MS} ms, once.`,
      table(
        ['', 'a second', ...head, 'memory MB'],
        results.map(({ row }) => row),
      ),
    );
    return [];
  },
};
