import { send } from '../load/client.ts';
import { Random } from '../support/random.ts';
import type { Target } from '../support/report.ts';
import { baselineFleets, checkAnswers, fleet, race, urlFor } from './http.ts';
import { oneShop, someIds } from './requests.ts';
import { SHOPS, type Workload } from './workload.ts';

export const repeated: Workload = {
  title: '2,000 different one-shop requests, repeated',

  async run(rig, options): Promise<Target[]> {
    const trace = someIds(new Random(1), 2_000, SHOPS).map(oneShop);
    const [own, shared] = [await rig.stores(SHOPS), await rig.stores(SHOPS)];
    const ours = fleet('shopgraph', own, await rig.shopgraph(own));
    const baselines = await baselineFleets(rig);
    const peers = [
      ...baselines,
      fleet('Mercurius, JIT and an LRU', shared, await rig.servers('mercurius', shared)),
      fleet(
        "Apollo's response cache",
        shared,
        await rig.servers('apollo', shared, 1, { args: ['response-cache'] }),
      ),
      fleet('Apollo, DataLoader and an LRU', shared, await rig.servers('apollo', shared)),
    ];
    await checkAnswers([ours, ...peers], trace);

    const { data } = await send(urlFor(ours), trace[0] as string);
    const env = { ANSWER: JSON.stringify({ data }) };
    const bare = fleet(
      '`node:http`, fixed bytes',
      shared,
      await rig.servers('fixed-bytes', shared, 1, { env }),
    );

    const traffic = { trace: () => trace, repeats: true };
    const comparison = await race([ours, bare, ...peers], traffic, options);
    // By now the answers come from the memo, the response cache and compiled queries.
    await checkAnswers([ours, ...peers], trace.slice(0, 200));
    comparison.print('request');
    options.chart(
      'One shop, in requests that repeat',
      comparison.rates([ours, bare, ...peers.slice(baselines.length)]),
    );
    return [
      ...baselines.map((baseline) => comparison.speedTarget('repeated', ours, baseline, 1)),
      comparison.speedTarget('repeated', ours, bare, 0.8),
    ];
  },
};
