import { setTimeout as sleep } from 'node:timers/promises';
import { check, type Verdict } from './checker.ts';
import { type Build, type Deployment, deploy } from './deployment.ts';
import { FAULTS, type Fault, REDIS_FAULTS } from './faults.ts';
import { readCommits, watchCommits } from './history.ts';
import { Load, type LoadOptions } from './load.ts';
import { Random } from './random.ts';
import { count, type Tally, total } from './tally.ts';
import { LEASE_MS, setDeadline } from './trace.ts';

export interface ChaosOptions extends Build, Omit<LoadOptions, 'primary'> {
  /** It goes on until every fault has struck, and each of these is reached. */
  readonly durationMs?: number | undefined;
  readonly reads?: number | undefined;
  readonly writes?: number | undefined;
  /** Leaves out the faults whose names do not match. */
  readonly only?: RegExp | undefined;
  onFault?(name: string, load: Load): void;
}

export interface Report extends Verdict {
  readonly load: Load;
  readonly faults: Tally;
  readonly startedAt: number;
  readonly durationMs: number;
  /** Why it ended early: an instance crashed, say, or did not serve again by itself. */
  readonly failure: string | undefined;
}

export async function runChaos(options: ChaosOptions): Promise<Report> {
  const deployment = await deploy(options);
  const { members, mysql, history } = deployment;
  // Only a log that commits with the data can promise anything of a write that no instance answered.
  const anyWriter = options.log === 'mysql';
  const startedAt = performance.now();
  const load = new Load(
    members.map(({ instance }) => instance.origin),
    { ...options, primary: anyWriter ? () => mysql.primary.asWriter : undefined },
  );
  const ended = new AbortController();
  const seen = (mark: string): void => setDeadline(load.trace, mark, performance.now() + LEASE_MS);
  if (anyWriter) void watchCommits(() => mysql.primary.asRoot, seen, ended.signal);
  try {
    const faults: Tally = {};
    const failure = await strikeFaults(deployment, load, faults, options).then(
      () => undefined,
      (error: Error) => error.message,
    );
    await load.stop();
    const durationMs = performance.now() - startedAt;
    history.add(await readCommits(mysql.primary.asRoot));
    const verdict = check({ ...load.trace, commits: history.commits });
    return { ...verdict, load, faults, startedAt, durationMs, failure };
  } finally {
    ended.abort();
    await Promise.all([load.stop(), deployment.stop()]);
  }
}

async function strikeFaults(
  deployment: Deployment,
  load: Load,
  struck: Tally,
  { seed, log, only, durationMs = 0, reads = 0, writes = 0, onFault }: ChaosOptions,
): Promise<void> {
  const chosen = (fault: Fault): boolean =>
    (fault.log ?? log) === log && only?.test(fault.name) !== false;
  const decks = [FAULTS.filter(chosen), REDIS_FAULTS.filter(chosen)];
  if (decks.flat().length === 0) throw new Error(`No fault's name matches ${only}.`);
  const endsAt = performance.now() + durationMs;
  let failed = false;
  const isOver = (): boolean =>
    failed ||
    (decks.flat().every(({ name }) => name in struck) &&
      performance.now() >= endsAt &&
      total(load.readers.byKind) >= reads &&
      total(load.acknowledgedWrites) >= writes);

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
      if (track > 0 && !isOver()) await sleep(random.between(1_000, 8_000));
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
}
