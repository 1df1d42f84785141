import { randomInt } from 'node:crypto';
import { Command, Option } from 'commander';
import { wholeNumber } from '../src/cli/usage.ts';
import { type Build, DEFENCES, LOGS, type Log } from './deployment.ts';
import { runOnPostgres } from './postgres/run.ts';
import { type RunOptions, runChaos } from './run.ts';
import { hasPassed, number, summarise } from './summary.ts';
import { total } from './tally.ts';

const command = new Command('npm run chaos --')
  .description(
    'Check every read of three instances against the database while faults strike. ' +
      'Every fault strikes at least once, on private servers.',
  )
  .option('--seed <n>', 'draws the faults and the requests (default: any)', wholeNumber(0, 2 ** 32))
  .option('--seconds <n>', 'run for at least this long', wholeNumber(0, 3_600))
  .option('--reads <n>', 'check at least this many reads', wholeNumber(0, 50_000_000))
  .option('--writes <n>', 'have at least this many writes acknowledged', wholeNumber(0, 500_000))
  .option('--writers <n>', 'clients that send mutations to each instance', wholeNumber(1, 100), 6)
  .option('--cli <path>', 'run this built dist/cli.js, which starts sooner than the source')
  .addOption(
    new Option('--log <log>', 'mysql runs the server; the others run the library on that log')
      .choices([...LOGS, 'postgres'])
      .default('mysql'),
  )
  .option('--pool', 'run small services on cachePool, with the mysql or the postgres log')
  .option('--only <pattern>', 'strike only the faults that match', (text) => new RegExp(text, 'i'))
  .addOption(
    new Option('--without <defence>', 'take a defence away, to see the run fail').choices(DEFENCES),
  )
  .parse();

const {
  seed = randomInt(1_000_000),
  seconds = 0,
  log,
  ...flags
} = command.opts<
  Partial<RunOptions> & Omit<Build, 'log'> & { log: Log | 'postgres'; seconds?: number }
>();

if (flags.pool && log === 'redis') command.error('error: --pool needs a SQL log.');
console.log(`Seed ${seed}, with the ${log} log.\n`);
const options: RunOptions & Omit<Build, 'log'> = {
  ...flags,
  seed,
  durationMs: seconds * 1_000,
  onFault(name, { readers, acknowledgedWrites }): void {
    const seconds = `${Math.round(performance.now() / 1_000)} s`.padStart(7);
    const reads = `${number(total(readers.byKind))} reads`.padStart(17);
    const writes = `${number(total(acknowledgedWrites))} writes`.padStart(15);
    console.error(`${seconds}${reads}${writes}  ${name}`);
  },
};
const running = log === 'postgres' ? runOnPostgres(options) : runChaos({ ...options, log });
const report = await running.catch((error: Error) => command.error(`error: ${error.message}`));
console.log(`\n${summarise(report)}`);
process.exitCode = hasPassed(report) ? 0 : 1;
