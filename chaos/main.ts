import { randomInt } from 'node:crypto';
import { Command, Option } from 'commander';
import { wholeNumber } from '../src/cli/usage.ts';
import { DEFENCES, LOGS } from './deployment.ts';
import { type ChaosOptions, runChaos } from './run.ts';
import { summarise } from './summary.ts';

const command = new Command('npm run chaos --')
  .description(
    'Check every read of three instances against MySQL while faults strike. ' +
      'Every fault strikes at least once, on private servers.',
  )
  .option('--seed <n>', 'draws the faults and the requests (default: any)', wholeNumber(0, 2 ** 32))
  .option('--seconds <n>', 'run for at least this long', wholeNumber(0, 3_600))
  .option('--reads <n>', 'check at least this many reads', wholeNumber(0, 10_000_000))
  .addOption(
    new Option('--log <log>', 'mysql runs the server; redis runs the library on its stream log')
      .choices(LOGS)
      .default('mysql'),
  )
  .option('--only <pattern>', 'strike only the faults that match', (text) => new RegExp(text, 'i'))
  .addOption(
    new Option('--without <defence>', 'take a defence away, to see the run fail').choices(DEFENCES),
  )
  .parse();

const {
  seed = randomInt(1_000_000),
  seconds = 0,
  ...flags
} = command.opts<Omit<ChaosOptions, 'seed'> & { seed?: number; seconds?: number }>();

console.log(`Seed ${seed}, with the ${flags.log} log.\n`);
const report = await runChaos({
  ...flags,
  seed,
  durationMs: seconds * 1_000,
  flatOut: true,
  onFault: (name, load) =>
    console.error(`${String(load.trace.reads.length).padStart(9)} reads  ${name}`),
}).catch((error: Error) => command.error(`error: ${error.message}`));
console.log(`\n${summarise(report)}`);
process.exitCode = report.wrongReads.length + report.lostWrites.length > 0 ? 1 : 0;
