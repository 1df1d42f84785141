import type { Plan } from '../library/program.ts';
import type { ReaderName } from '../library/readers.ts';
import { Comparison, type Contender, type Throughput } from '../support/comparison.ts';
import { Random } from '../support/random.ts';
import type { Target } from '../support/report.ts';
import type { Rig } from '../support/rig.ts';
import { someIds } from './requests.ts';
import { type RunOptions, SHOPS, type Workload } from './workload.ts';

interface Library extends Contender {
  round(seconds: number): Promise<Throughput>;
}

type Start = (name: string, reader: ReaderName) => Promise<Library>;

/** Gives the function that starts a library, and checks that it reads what the others did. */
async function starter(rig: Rig, plan: Plan): Promise<Start> {
  const stores = await rig.stores(SHOPS);
  const digests = new Set<unknown>();
  return async (name, reader) => {
    const { child, pid } = await rig.launch('library', stores, { args: [reader] });
    const ask = async (message: Plan | number): Promise<unknown> =>
      (await Promise.all([child.getOneMessage(), child.sendMessage(message)]))[0];
    if (digests.add(await ask(plan)).size > 1) throw new Error(`${name} read other values.`);
    return { name, stores, pids: [pid], round: (seconds) => ask(seconds) as Promise<Throughput> };
  };
}

/** A library reaches a steady rate at once, so it gets three times as many, shorter rounds. */
function race(libraries: readonly Library[], { rounds, seconds }: RunOptions): Promise<Comparison> {
  return Comparison.of(libraries, 3 * rounds, async (library) => () => library.round(seconds / 8));
}

export const lruHits: Workload = {
  title: 'Library: awaited hits in the LRU, over 2,000 shops (times are means of 2,000 hits)',

  async run(rig, options): Promise<Target[]> {
    const reads = someIds(new Random(1), 2_000, SHOPS).map((id) => [id]);
    const start = await starter(rig, { reads, stride: reads.length });
    const byNumber = await start('shopgraph, number keys', 'shopgraph-hits');
    const byString = await start('shopgraph, string keys', 'shopgraph-string-hits');
    const layered = await start('layered-loader', 'layered-loader-hits');
    const bento = await start("bentocache's `getOrSet`", 'bentocache-hits');

    const comparison = await race([byNumber, byString, layered, bento], options);
    comparison.print('hit', 'µs');
    return [byNumber, byString].map((ours) =>
      comparison.speedTarget('lru-hits', ours, layered, 0.7),
    );
  },
};

export const redisBatches: Workload = {
  title: 'Library: batches of 100 from Redis, one at a time, with nothing kept in the process',

  async run(rig, options): Promise<Target[]> {
    const ids = someIds(new Random(1), SHOPS, SHOPS);
    const reads = Array.from({ length: SHOPS / 100 }, (_, at) =>
      ids.slice(100 * at, 100 * (at + 1)),
    );
    const start = await starter(rig, { reads, stride: 1 });
    const ours = await start('shopgraph', 'shopgraph-batches');
    const layered = await start('layered-loader', 'layered-loader-batches');
    const bare = await start('a bare MGET and parse', 'mget-batches');

    const comparison = await race([ours, layered, bare], options);
    comparison.print('batch');
    return [comparison.speedTarget('redis-batches', ours, layered, 0.8)];
  },
};
