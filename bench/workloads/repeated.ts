import { send } from '../load/client.ts';
import { Random } from '../support/random.ts';
import type { Target } from '../support/report.ts';
import { checkAnswers, type Fleet, fleet, race, urlFor } from './http.ts';
import { oneShop, someIds } from './requests.ts';
import { SHOPS, type Workload } from './workload.ts';

export const repeated: Workload = {
  title: '2,000 different one-shop requests, repeated',

  async run(rig, options): Promise<Target[]> {
    const trace = someIds(new Random(1), 2_000, SHOPS).map(oneShop);
    const [own, shared] = [await rig.stores(SHOPS), await rig.stores(SHOPS)];
    const ours = fleet('shopgraph', own, await rig.shopgraph(own));
    const peers = [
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
    const fixedBytes = async (name: string, args: string[]): Promise<Fleet> =>
      fleet(name, shared, await rig.servers('fixed-bytes', shared, 1, { env, args }));
    const ceilings = [
      await fixedBytes('`node:http`, fixed bytes', []),
      await fixedBytes("`node:http`, fixed bytes and shopgraph's outbox", ['outbox']),
    ];

    const traffic = { trace: () => trace, repeats: true };
    const comparison = await race([ours, ...ceilings, ...peers], traffic, options);
    // By now the answers come from the memo, the response cache and compiled queries.
    await checkAnswers([ours, ...peers], trace.slice(0, 200));
    comparison.print('request');
    return ceilings.map((ceiling) => comparison.speedTarget('repeated', ours, ceiling, 0.8));
  },
};
