import { Comparison, type Throughput } from '../support/comparison.ts';
import { print, rounded, type Target, table } from '../support/report.ts';
import { interleave, median } from '../support/statistics.ts';
import { Operations } from '../writes/operations.ts';
import { allAtOnce, oneAtATime, WRITERS } from '../writes/timing.ts';
import { baselineFleets, type Fleet, fleet } from './http.ts';
import { type RunOptions, SHOPS, type Workload } from './workload.ts';

const INSTANCES = 3;
/** V8 takes thousands of writes to compile their code in every instance. */
const WARM_UPS = 8;
const MAX_LONE_RATIO = 3;

interface Writing extends Fleet {
  readonly operations: Operations;
}

function writing(one: Fleet): Writing {
  return { ...one, operations: new Operations(one.stores.env.DATABASE_URL as string) };
}

export const writes: Workload = {
  title: `\`updateShop\` on ${INSTANCES} instances: ${WRITERS} writers, and then one`,

  async run(rig, options): Promise<Target[]> {
    const stores = await rig.stores(SHOPS);
    const ours = writing(fleet('shopgraph', stores, await rig.shopgraph(stores, INSTANCES)));
    const baselines = (await baselineFleets(rig, INSTANCES)).map(writing);
    const fleets = [ours, ...baselines];
    try {
      const prepare =
        async ({ operations, servers }: Writing) =>
        (): Promise<Throughput> =>
          allAtOnce(1_000 * options.seconds, () => operations.updateShop(servers));
      const comparison = await Comparison.of(fleets, options.rounds, prepare, WARM_UPS);
      comparison.print('write');

      const counting = await compareCounters(ours, options);
      const [ratio = Number.NaN] = await compareLoneWrites(fleets, options);
      return [
        ...baselines.map((baseline) =>
          comparison.speedTarget(`${WRITERS} writers`, ours, baseline, 1),
        ),
        counting,
        {
          name: 'a lone `updateShop` against a bare UPDATE plus a cached read',
          measured: rounded(ratio),
          wanted: `${MAX_LONE_RATIO} or less`,
          met: ratio <= MAX_LONE_RATIO,
        },
      ];
    } finally {
      await Promise.all(fleets.map(({ operations }) => operations.pool.end()));
    }
  },
};

/** Sales of one shop wait for its row, and those of different shops do not. */
async function compareCounters(ours: Writing, { rounds, seconds }: RunOptions): Promise<Target> {
  const one = { ...ours, name: '`addToShop` on one shop', shops: 1 };
  const many = { ...ours, name: `\`addToShop\` on ${WRITERS} shops`, shops: WRITERS };
  const comparison = await Comparison.of(
    [one, many],
    rounds,
    async ({ shops }) =>
      () =>
        allAtOnce(1_000 * seconds, () => ours.operations.addToShop(ours.servers, shops)),
  );
  comparison.print('write');
  return comparison.speedTarget(`${WRITERS} writers`, one, many, 1);
}

/** Prints the median times, and gives each fleet's ratio. */
async function compareLoneWrites(
  fleets: readonly Writing[],
  { rounds, seconds }: RunOptions,
): Promise<number[]> {
  const samples = await interleave(fleets, rounds, ({ operations, servers }) =>
    oneAtATime(500 * seconds, {
      update: () => operations.updateShop(servers),
      bare: () => operations.bareUpdate(),
      read: () => operations.cachedRead(servers),
    }),
  );
  const figures = samples.map((own) => {
    const ms = (name: keyof (typeof own)[number]): number =>
      median(own.flatMap((round) => round[name]));
    return [ms('update'), ms('bare'), ms('read'), ms('update') / (ms('bare') + ms('read'))];
  });
  const rows = figures.map((own, at) => [fleets[at]?.name ?? '', ...own.map(rounded)]);
  print(
    table(['one at a time', '`updateShop` ms', 'bare UPDATE ms', 'cached read ms', 'ratio'], rows),
  );
  return figures.map((own) => own.at(-1) as number);
}
