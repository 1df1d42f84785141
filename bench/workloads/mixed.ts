import { Random } from '../support/random.ts';
import { percent, type Target } from '../support/report.ts';
import { checkAnswers, fleet, race, urlFor } from './http.ts';
import { browse } from './pages.ts';
import { SHOPS, type Workload } from './workload.ts';

/** Sizes a round's trace. A repeated write would change nothing, so none may repeat. */
const MAX_PER_SECOND = 30_000;

export const mixed: Workload = {
  title: 'Zipf reads of pages with types and vouchers, two instances, 1% writes',

  async run(rig, options): Promise<Target[]> {
    const [own, other] = [await rig.stores(SHOPS), await rig.stores(SHOPS)];
    const ours = fleet('shopgraph', own, await rig.shopgraph(own, 2));
    const uncached = fleet('no cache', other, await rig.servers('uncached', other, 2));
    const browsing = await browse(urlFor(ours));

    function requests(seed: number, length: number, writeEvery: number): string[] {
      const random = new Random(seed);
      return Array.from({ length }, (_, at) =>
        // Pairs, so that both instances get their share of writes.
        (at >> 1) % writeEvery === 0 ? browsing.write(random) : browsing.read(random),
      );
    }
    // Compare before the rounds. In them the faster server writes more, so the data diverges.
    await checkAnswers([ours, uncached], requests(-1, 500, 10));

    const trace = (round: number): string[] =>
      requests(round, MAX_PER_SECOND * options.seconds, 100);
    const comparison = await race([ours, uncached], { trace, repeats: false }, options);
    comparison.print('request');

    const saved =
      1 - comparison.median(ours, 'sqlReadsEach') / comparison.median(uncached, 'sqlReadsEach');
    return [
      comparison.speedTarget('mixed', ours, uncached, 5),
      {
        name: 'mixed: fewer SQL reads a request',
        measured: percent(saved),
        wanted: '90% or more',
        met: saved >= 0.9,
      },
    ];
  },
};
