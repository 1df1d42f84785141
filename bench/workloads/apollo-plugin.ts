import { Random } from '../support/random.ts';
import type { Target } from '../support/report.ts';
import { checkAnswers, fleet, race } from './http.ts';
import { manyShops, someIds } from './requests.ts';
import { SHOPS, type Workload } from './workload.ts';

export const apolloPlugin: Workload = {
  title: 'Library: a plain Apollo Server, and 500 different requests for 20 shops, repeated',

  async run(rig, options): Promise<Target[]> {
    const random = new Random(1);
    const trace = Array.from({ length: 500 }, () => manyShops(someIds(random, 20, SHOPS)));
    const [own, shared] = [await rig.stores(SHOPS), await rig.stores(SHOPS)];
    const ours = fleet('`apolloResponseCache`', own, await rig.servers('apollo-receipts', own));
    const theirs = fleet(
      "Apollo's response cache",
      shared,
      await rig.servers('apollo', shared, 1, { args: ['response-cache'] }),
    );
    const none = fleet('DataLoader and an LRU', shared, await rig.servers('apollo', shared));
    const fleets = [ours, theirs, none];
    await checkAnswers(fleets, trace);

    const comparison = await race(fleets, { trace: () => trace, repeats: true }, options);
    await checkAnswers(fleets, trace.slice(0, 100));
    comparison.print('request');
    return [comparison.speedTarget('apollo-plugin', ours, theirs, 1)];
  },
};
