import { setTimeout as sleep } from 'node:timers/promises';
import { check, type Verdict } from './checker.ts';
import { type Build, deploy, type Fleet } from './deployment.ts';
import { type Fault, MYSQL_FAULTS, REDIS_FAULTS } from './faults.ts';
import { type Commit, readCommits, readLatestMarks } from './history.ts';
import { Load, type LoadOptions } from './load.ts';
import { Random } from './random.ts';
import { writeInSql } from './sql-writer.ts';
import { count, type Tally, total } from './tally.ts';
import { LEASE_MS, setDeadline } from './trace.ts';

const WATCH_EVERY_MS = 50;

export interface RunOptions extends Omit<LoadOptions, 'writeInSql' | 'isCatalog'> {
  /** It goes on until every fault has struck, and each of these is reached. */
  readonly durationMs?: number | undefined;
  readonly reads?: number | undefined;
  readonly writes?: number | undefined;
  /** Leaves out the faults whose names do not match. */
  readonly only?: RegExp | undefined;
  onFault?(name: string, load: Load): void;
}

/** A deployment with its faults, and how the run gets at its database. */
export interface Stage<Target extends Fleet> extends Pick<LoadOptions, 'writeInSql' | 'isCatalog'> {
  readonly deployment: Target;
  readonly faults: readonly Fault<Target>[];
  /** If given, a write is due a lease after it shows here, whether or not it is acknowledged. */
  readonly latestMarks?: (() => Promise<string[]>) | undefined;
  commits(): Promise<readonly Commit[]>;
}

export interface Report extends Verdict {
  readonly load: Load;
  readonly faults: Tally;
  readonly startedAt: number;
  readonly durationMs: number;
  /** Why it ended early: an instance crashed, say, or did not serve again by itself. */
  readonly failure: string | undefined;
}

export async function runChaos(options: RunOptions & Build): Promise<Report> {
  const deployment = await deploy(options);
  const { mysql, history } = deployment;
  const stage: Stage<typeof deployment> = {
    deployment,
    faults: MYSQL_FAULTS.filter(({ log = options.log }) => log === options.log),
    // Only a log that commits with the data can promise anything of a write that no instance answered.
    ...(options.log === 'mysql' && {
      isCatalog: !options.pool,
      writeInSql: (change, openMs) => writeInSql(mysql.primary.asWriter, change, openMs),
      latestMarks: () => readLatestMarks(mysql.primary.asRoot),
    }),
    async commits(): Promise<Commit[]> {
      history.add(await readCommits(mysql.primary.asRoot));
      return history.commits;
    },
  };
  return runOn(stage, options);
}

/** Stops the deployment when it is over. */
export async function runOn<Target extends Fleet>(
  stage: Stage<Target>,
  options: RunOptions,
): Promise<Report> {
  const { deployment, latestMarks } = stage;
  const startedAt = performance.now();
  const load = new Load(
    deployment.members.map(({ instance }) => instance.origin),
    { ...options, writeInSql: stage.writeInSql, isCatalog: stage.isCatalog },
  );
  const ended = new AbortController();
  if (latestMarks) void watchCommits(latestMarks, load, ended.signal);
  try {
    const faults: Tally = {};
    const failure = await strikeFaults(stage, load, faults, options).then(
      () => undefined,
      (error: Error) => error.message,
    );
    await load.stop();
    const durationMs = performance.now() - startedAt;
    const verdict = check({ ...load.trace, commits: await stage.commits() });
    return { ...verdict, load, faults, startedAt, durationMs, failure };
  } finally {
    ended.abort();
    await Promise.all([load.stop(), deployment.stop()]);
  }
}

async function watchCommits(
  latestMarks: () => Promise<string[]>,
  { trace }: Load,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    const marks = await latestMarks().catch(() => []); // The database is being restarted.
    for (const mark of marks) setDeadline(trace, mark, performance.now() + LEASE_MS);
    await sleep(WATCH_EVERY_MS);
  }
}

async function strikeFaults<Target extends Fleet>(
  { deployment, faults }: Stage<Target>,
  load: Load,
  struck: Tally,
  { seed, only, durationMs = 0, reads = 0, writes = 0, onFault }: RunOptions,
): Promise<void> {
  const chosen = (fault: Fault<Target>): boolean => only?.test(fault.name) !== false;
  const decks = [faults.filter(chosen), REDIS_FAULTS.filter(chosen)];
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

  async function deal(deck: Fault<Target>[], track: number): Promise<void> {
    const random = new Random(seed, `faults ${track}`);
    let hand: Fault<Target>[] = [];
    while (deck.length > 0 && !isOver()) {
      if (hand.length === 0) hand = random.shuffled(deck);
      const fault = hand.pop() as Fault<Target>;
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
  await load.settle();
}
