import { Random } from '../support/random.ts';
import type { Target } from '../support/report.ts';
import { baselineFleets, checkAnswers, type Fleet, fleet, race, warm } from './http.ts';
import { manyShops, someIds } from './requests.ts';
import { SHOPS, type Workload } from './workload.ts';

/** Sizes a round's trace. A contender that is quicker stops the run, so no request can repeat. */
const MAX_PER_SECOND = 40_000;
const WARMING_BATCH = 200;

function randomBatches(seed: number, length: number): string[] {
  const random = new Random(seed);
  return Array.from({ length }, () => manyShops(someIds(random, 20, SHOPS)));
}

export const batches: Workload = {
  title: 'Batches of 20 warm shops, never the same twice',

  async run(rig, options): Promise<Target[]> {
    const [own, shared] = [await rig.stores(SHOPS), await rig.stores(SHOPS)];
    const ours = fleet('shopgraph', own, await rig.shopgraph(own));
    const mercurius = fleet(
      'Mercurius, JIT and an LRU',
      shared,
      await rig.servers('mercurius', shared),
    );
    const apollo = fleet(
      'Apollo, DataLoader and an LRU',
      shared,
      await rig.servers('apollo', shared),
    );
    const baselines = await baselineFleets(rig);
    const compressed: Fleet[] = [];
    // Each has a server of its own. In a shared one a round's requests would repeat, and hit the memo.
    for (const encoding of ['gzip', 'br'] as const) {
      const name = `shopgraph, to clients that accept \`${encoding}\``;
      compressed.push({ ...fleet(name, own, await rig.shopgraph(own)), encoding });
    }
    const fleets = [ours, ...compressed, ...baselines, mercurius, apollo];

    const everyShop = Array.from({ length: SHOPS / WARMING_BATCH }, (_, batch) =>
      manyShops(Array.from({ length: WARMING_BATCH }, (_, at) => batch * WARMING_BATCH + at + 1)),
    );
    // In turn: all at once, on the one core that they share, they would time out.
    for (const one of fleets) await warm(one, everyShop);
    await checkAnswers(fleets, everyShop);

    const trace = (round: number): string[] =>
      randomBatches(round, MAX_PER_SECOND * options.seconds);
    const comparison = await race(fleets, { trace, repeats: false }, options);
    await checkAnswers(fleets, randomBatches(-1, 100));
    comparison.print('request');
    options.chart(
      '20 warm shops, never the same twice',
      comparison.rates([ours, mercurius, apollo]),
    );
    return [
      ...baselines.map((baseline) => comparison.speedTarget('batches', ours, baseline, 1)),
      comparison.speedTarget('batches', ours, mercurius, 2),
    ];
  },
};
