import { setTimeout as sleep } from 'node:timers/promises';
import { check, type Verdict } from './checker.ts';
import { type Build, type Deployment, deploy } from './deployment.ts';
import { FAULTS, type Fault, REDIS_FAULTS } from './faults.ts';
import { readCommits, watchCommits } from './history.ts';
import { count, Load, type LoadOptions, type Tally } from './load.ts';
import { Random } from './random.ts';

/** As promised, and not imported: a longer lease in the library should fail this run. */
const LEASE_MS = 1_000;

export interface ChaosOptions extends Build, LoadOptions {
  /** It goes on until every fault has struck, and it has run this long and checked this many. */
  readonly durationMs?: number | undefined;
  readonly reads?: number | undefined;
  /** Leaves out the faults whose names do not match. */
  readonly only?: RegExp | undefined;
  onFault?(name: string, load: Load): void;
}

export interface Report extends Verdict {
  readonly load: Load;
  readonly faults: Tally;
  readonly startedAt: number;
  readonly durationMs: number;
}

/** Rejects if an instance crashes, or does not serve again by itself after a fault. */
export async function runChaos(options: ChaosOptions): Promise<Report> {
  const deployment = await deploy(options);
  const { members, pool } = deployment;
  const startedAt = performance.now();
  const ended = new AbortController();
  const watching = watchCommits(pool, ended.signal);
  const load = new Load(
    members.map(({ instance }) => instance.origin),
    options,
  );
  try {
    const faults = await strikeFaults(deployment, load, options);
    await load.stop();
    const durationMs = performance.now() - startedAt;
    ended.abort();
    // Only a log that commits with the data can promise anything of an unacknowledged write.
    const seen = options.log === 'mysql' ? [...(await watching)] : [];
    const deadlines = new Map(seen.map(([name, seenAt]) => [name, seenAt + LEASE_MS]));
    const verdict = check({ ...load.trace, commits: await readCommits(pool), deadlines });
    return { ...verdict, load, faults, startedAt, durationMs };
  } finally {
    ended.abort();
    await Promise.all([load.stop(), deployment.stop()]);
  }
}

async function strikeFaults(
  deployment: Deployment,
  load: Load,
  { seed, log, only, durationMs = 0, reads = 0, onFault }: ChaosOptions,
): Promise<Tally> {
  const chosen = (fault: Fault): boolean =>
    (fault.log ?? log) === log && only?.test(fault.name) !== false;
  const decks = [FAULTS.filter(chosen), REDIS_FAULTS.filter(chosen)];
  if (decks.flat().length === 0) throw new Error(`No fault's name matches ${only}.`);
  const struck: Tally = {};
  const endsAt = performance.now() + durationMs;
  let failed = false;
  const isOver = (): boolean =>
    failed ||
    (decks.flat().every(({ name }) => name in struck) &&
      performance.now() >= endsAt &&
      load.trace.reads.length >= reads);

  async function recover(): Promise<void> {
    for (const { instance } of deployment.members) if (instance.crash) throw instance.crash;
    await load.served();
  }

  async function deal(deck: Fault[], track: number): Promise<void> {
    const random = new Random(seed, `faults ${track}`);
    let hand: Fault[] = [];
    while (deck.length > 0 && !isOver()) {
      if (hand.length === 0) hand = random.shuffled(deck);
      const fault = hand.pop() as Fault;
      onFault?.(fault.name, load);
      await fault.strike(deployment, random);
      count(struck, fault.name);
      await recover();
      // Redis's few faults come less often, so that the others also strike on their own.
      if (track > 0 && !isOver()) await sleep(random.between(500, 3_000));
    }
  }

  await recover();
  const tracks = decks.map(deal);
  await Promise.all(tracks).catch(async (error: unknown) => {
    failed = true;
    await Promise.allSettled(tracks);
    throw error;
  });
  await recover();
  return struck;
}
