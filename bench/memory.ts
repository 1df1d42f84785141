/** Whether one instance's memory levels off, with default settings, under a long mixed load. */
import { Command } from 'commander';
import { wholeNumber } from '../src/cli/usage.ts';
import { ROOMY_BUFFER_POOL_MIB } from '../src/local-stack/index.ts';
import { LOAD_TOOLS, type LoadToolName, loadOption } from './load/index.ts';
import { writeLanes } from './load/trace.ts';
import { memoryMb } from './support/processes.ts';
import { Random } from './support/random.ts';
import { percent, print, progress, rounded, table, targetTable } from './support/report.ts';
import { Rig, type Server } from './support/rig.ts';
import { scratchDirectory } from './support/scratch.ts';
import { describeSetup, takeLoadCore } from './support/setup.ts';
import { median } from './support/statistics.ts';
import { everything, MIX } from './workloads/everything.ts';

const LIMIT_MB = 450;
/** Memory has levelled off if its last quarter is no more than this above the one before. */
const MAX_GROWTH = 0.05;
const SLICES = 20;
const MAX_PER_SECOND = 10_000;

interface Flags {
  readonly seconds: number;
  readonly shops: number;
  readonly load: LoadToolName;
}

async function measure(rig: Rig, { seconds, shops, load }: Flags): Promise<void> {
  progress(`seeding ${rounded(shops)} shops`);
  const stores = await rig.stores(shops, { bufferPoolMib: ROOMY_BUFFER_POOL_MIB });
  await takeLoadCore();
  const [server] = (await rig.shopgraph(stores)) as [Server];
  const directory = await scratchDirectory();
  const request = await everything(server.url, shops);

  const sliceSeconds = Math.ceil(seconds / SLICES);
  const residentMb: number[] = [];
  const rows: string[][] = [];
  for (let slice = 1; slice <= SLICES; slice++) {
    const random = new Random(slice);
    const trace = Array.from({ length: MAX_PER_SECOND * sliceSeconds }, () => request(random));
    const lanes = await writeLanes(directory, trace, [server]);
    const result = await LOAD_TOOLS[load](lanes, sliceSeconds);
    const { now, peak } = memoryMb(server.pid);
    const elapsedSeconds = slice * sliceSeconds;
    residentMb.push(now);
    rows.push(
      [elapsedSeconds, result.count / result.seconds, result.failures, now, peak].map(rounded),
    );
    progress(`${rounded(now)} MB after ${elapsedSeconds} s of load`);
  }

  const { peak } = memoryMb(server.pid);
  const quarter = SLICES / 4;
  const growth =
    median(residentMb.slice(-quarter)) / median(residentMb.slice(-2 * quarter, -quarter)) - 1;
  print(
    table(['after s', 'requests a second', 'failed', 'resident MB', 'peak MB'], rows),
    targetTable([
      {
        name: 'peak resident memory',
        measured: `${rounded(peak)} MB`,
        wanted: `under ${LIMIT_MB} MB`,
        met: peak < LIMIT_MB,
      },
      {
        name: 'growth from the third quarter to the last',
        measured: percent(growth),
        wanted: `${percent(MAX_GROWTH)} or less`,
        met: growth <= MAX_GROWTH,
      },
    ]),
  );
}

async function main(flags: Flags): Promise<void> {
  const mix = MIX.map(({ name, percent }) => `${percent}% ${name}`).join(', ');
  print(await describeSetup(), `${rounded(flags.shops)} shops. Load from ${flags.load}: ${mix}.`);
  await new Rig().run((rig) => measure(rig, flags));
}

await new Command('npm run bench:memory --')
  .description("Watch one instance's memory under a long mixed load.")
  .option('--seconds <n>', 'how long the load lasts', wholeNumber(SLICES, 1_800), 600)
  .option('--shops <n>', 'how many shops are seeded', wholeNumber(1_000, 5_000_000), 1_000_000)
  .addOption(loadOption())
  .action(main)
  .parseAsync();
