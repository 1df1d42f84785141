import type { Trace } from '../load/trace.ts';
import { Random } from '../support/random.ts';
import { print, type Target, table } from '../support/report.ts';
import { baselineFleets, checkAnswers, fleet, race, sqlWritten, urlFor, warm } from './http.ts';
import { type Browsing, browse } from './pages.ts';
import { countStaleReads } from './stale-reads.ts';
import { SHOPS, type Workload } from './workload.ts';

/** Sizes a round's trace. A repeated write would change nothing, so none may repeat. */
export const MAX_PER_SECOND = 40_000;
/** Only one request in a hundred runs the code of a write, so V8 takes long to compile that. */
export const WARM_UPS = 4;
const MAX_SQL_READS = 50;

export function withWrites(
  requests: Browsing,
  seed: number,
  length: number,
  writeEvery = 100,
): Trace {
  const random = new Random(seed);
  return Array.from({ length }, (_, at) =>
    // Pairs, so that both instances get their share of writes.
    (at >> 1) % writeEvery === 0 ? requests.write(random) : requests.read(random),
  );
}

export const mixed: Workload = {
  title: 'Zipf reads of pages with types and vouchers, two instances, 1% writes',

  async run(rig, options): Promise<Target[]> {
    const start = () => rig.stores(SHOPS);
    const [own, theirs, other] = [await start(), await start(), await start()];
    const ours = fleet('shopgraph', own, await rig.shopgraph(own, 2));
    const baselines = await baselineFleets(rig, 2);
    const mercurius = fleet(
      'Mercurius with `mercurius-cache`',
      theirs,
      await rig.servers('mercurius-cache', theirs, 2),
    );
    const uncached = fleet('no cache', other, await rig.servers('uncached', other, 2));
    const cached = [ours, ...baselines, mercurius];
    const inSql = await sqlWritten(rig, 2);
    const fleets = [...cached, inSql, uncached];
    const browsing = await browse(urlFor(ours));

    for (const one of [...cached, inSql]) await warm(one, browsing.pages);
    // Compare before the rounds. In them the faster server writes more, so the data diverges.
    await checkAnswers(fleets, withWrites(browsing, -1, 300, 10));

    const length = MAX_PER_SECOND * options.seconds;
    const trace = (round: number): Trace => withWrites(browsing, round, length);
    const comparison = await race(fleets, { trace, repeats: false, warmUps: WARM_UPS }, options);
    comparison.print('request');
    options.chart('List pages, with 1% writes', comparison.rates([ours, mercurius]));

    const rows: string[][] = [];
    for (const one of cached) {
      const { reads, stale } = await countStaleReads(one, trace(-2), 4 * options.seconds);
      rows.push([one.name, ...[reads, stale].map((count) => count.toLocaleString('en-US'))]);
    }
    print(table(['', 'pages checked', 'stale'], rows));

    return [
      ...baselines.map((baseline) => comparison.speedTarget('mixed', ours, baseline, 1)),
      comparison.speedTarget('mixed', ours, mercurius, 1),
      comparison.speedTarget('mixed', ours, uncached, 5),
      comparison.speedTarget('mixed', inSql, ours, 0.8),
      comparison.sqlReadsTarget('mixed', ours, MAX_SQL_READS),
    ];
  },
};
