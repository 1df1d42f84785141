/** shopgraph beside its peers. `npm run bench -- --help` lists the workloads and flags. */
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Argument, Command } from 'commander';
import { wholeNumber } from '../src/cli/usage.ts';
import { LOAD_TOOLS, type LoadToolName, loadOption } from './load/index.ts';
import { CONNECTIONS } from './load/trace.ts';
import { buildBaseline } from './support/baseline.ts';
import { type Bars, chart } from './support/chart.ts';
import { print, rounded, type Target, targetTable } from './support/report.ts';
import { Rig } from './support/rig.ts';
import { describeSetup, takeLoadCore } from './support/setup.ts';
import { apolloPlugin } from './workloads/apollo-plugin.ts';
import { batches } from './workloads/batches.ts';
import { lruHits, redisBatches } from './workloads/library.ts';
import { mixed } from './workloads/mixed.ts';
import { repeated } from './workloads/repeated.ts';
import { strategies } from './workloads/strategies.ts';
import { visits } from './workloads/visits.ts';
import { type RunOptions, SHOPS } from './workloads/workload.ts';
import { writes } from './workloads/writes.ts';

const WORKLOADS = {
  visits,
  mixed,
  batches,
  repeated,
  writes,
  'lru-hits': lruHits,
  'redis-batches': redisBatches,
  'apollo-plugin': apolloPlugin,
  strategies,
};
const NAMES = Object.keys(WORKLOADS) as (keyof typeof WORKLOADS)[];

interface Flags {
  readonly rounds: number;
  readonly seconds: number;
  readonly load: LoadToolName;
  readonly profile?: string;
  readonly baseline?: string;
  readonly chart?: string;
}

async function main(
  chosen: typeof NAMES,
  { rounds, seconds, load, profile, baseline: revision, chart: chartFile }: Flags,
): Promise<void> {
  const baseline = revision === undefined ? undefined : await buildBaseline(revision);
  print(
    await describeSetup(),
    `${rounded(SHOPS)} shops. Load from ${load}, on ${CONNECTIONS} connections. ` +
      `Medians of ${rounds} interleaved rounds of ${seconds} s, after warming up ` +
      `(libraries: ${3 * rounds} of ${seconds / 8} s). Memory is one process's resident set.`,
  );
  await takeLoadCore();

  const targets: Target[] = [];
  const bars: Bars[] = [];
  const options: RunOptions = {
    rounds,
    seconds,
    load: LOAD_TOOLS[load],
    chart: (title, rates) => bars.push({ title, rates }),
  };
  for (const name of chosen.length > 0 ? chosen : NAMES) {
    const profiles = profile && join(profile, name);
    if (profiles) await mkdir(profiles, { recursive: true });
    const workload = WORKLOADS[name];
    print(`### ${workload.title}`);
    targets.push(...(await new Rig(profiles, baseline).run((rig) => workload.run(rig, options))));
  }
  if (targets.length > 0) print('### Targets', targetTable(targets));
  if (chartFile) await writeFile(chartFile, chart(bars));
}

await new Command('npm run bench --')
  .description('Measure shopgraph beside its peers, and print Markdown tables.')
  .addArgument(new Argument('[workloads...]', 'all of them, if none is named').choices(NAMES))
  .option('--rounds <n>', 'how many rounds are counted', wholeNumber(1, 99), 15)
  .option('--seconds <n>', 'the length of a round', wholeNumber(1, 20), 2)
  .addOption(loadOption())
  .option('--profile <directory>', 'write CPU profiles of shopgraph and the libraries there')
  .option('--baseline <commit>', 'also measure this earlier commit, built from git into .data')
  .option('--chart <file>', 'draw shopgraph beside its peers there, as SVG')
  .action(main)
  .parseAsync();
