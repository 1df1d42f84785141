/**
 * A Drizzle service on `cachePool`, beside the plain pool and Drizzle's own cache. Each has a
 * database of its own, and only ours has triggers. `--scale 0.1` makes the run a tenth as long.
 *
 *     npm run bench:pool -- [--scale 1] [--only far|near|costs]
 */
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { createPool, type RowDataPacket } from 'mysql2/promise';
import { installTriggers } from '../src/cache/index.ts';
import { allStarted, startMysql, startRedis } from '../src/local-stack/index.ts';
import type { Costs } from './pool/costs.ts';
import { atDistance } from './pool/distance.ts';
import type { Contender, Order, Setup, Tally } from './pool/instance.ts';
import { COUNTERS, createTables } from './pool/service.ts';
import { built } from './support/build.ts';
import { cpuMicros } from './support/processes.ts';
import {
  hardware,
  print,
  progress,
  rounded,
  type Target,
  table,
  targetTable,
} from './support/report.ts';
import { interleave, median } from './support/statistics.ts';

const { values: flags } = parseArgs({
  options: { only: { type: 'string' }, scale: { type: 'string', default: '1' } },
});
const scale = Number(flags.scale);
const runs = (part: string): boolean => part === (flags.only ?? part);

const NAMES: Record<Contender, string> = {
  plain: 'the plain pool',
  drizzle: "Drizzle's cache",
  pool: 'cachePool',
};
const CONTENDERS = Object.keys(NAMES) as Contender[];
const [ROUNDS, SECONDS] = [3, 1.5 * scale];
/** For each instance. One client waits for the database, and this many wait for the processors. */
const MANY_CLIENTS = 32;

const forEachContender = <T>(make: (contender: Contender) => T): Record<Contender, T> =>
  Object.fromEntries(CONTENDERS.map((each) => [each, make(each)])) as Record<Contender, T>;

const [mysql, redis] = await allStarted([startMysql(), startRedis()]);
const admin = createPool(mysql.url);
const acknowledged = forEachContender(() => ({
  counts: new Int32Array(new SharedArrayBuffer(4 * COUNTERS)),
  times: new BigInt64Array(new SharedArrayBuffer(8 * COUNTERS)),
}));

function setupAt(port: number): Setup {
  const urls = forEachContender(
    (each) => Object.assign(new URL(`/${each}`, mysql.url), { port }).href,
  );
  return { urls, redis: redis.url, acknowledged };
}

async function ask<Answer>(instance: Worker, order: Order): Promise<Answer> {
  instance.postMessage(order);
  return (await once(instance, 'message'))[0];
}

async function withInstances<T>(
  setup: Setup,
  use: (instances: Worker[]) => Promise<T>,
): Promise<T> {
  const program = await built('pool');
  const instances = [1, 2].map(() => new Worker(program, { workerData: setup, execArgv: [] }));
  await Promise.all(instances.map((instance) => once(instance, 'message')));
  const result = await use(instances);
  await Promise.all(
    instances.map((instance) => ask(instance, 'end').then(() => instance.terminate())),
  );
  return result;
}

async function statementsSoFar(): Promise<number> {
  const [[row]] = await admin.query<RowDataPacket[]>("SHOW GLOBAL STATUS LIKE 'Questions'");
  return Number(row?.Value);
}

async function roundTripMs(url: string): Promise<number> {
  const pool = createPool(url);
  const [times = []] = await interleave([pool], 200, async () => {
    const start = performance.now();
    await pool.query('DO 1');
    return performance.now() - start;
  });
  await pool.end();
  return median(times);
}

interface Figures extends Tally {
  readonly rate: number;
  readonly statements: number;
  /** In microseconds. The instances' includes the proxy's. */
  readonly instanceCpu: number;
  readonly databaseCpu: number;
}

/** Every round has a seed of its own, or it would repeat the queries that the last one had cached. */
let seed = 0;

async function measure(
  instances: Worker[],
  contender: Contender,
  clients: number,
): Promise<Figures> {
  const cpuSoFar = (): number[] =>
    [process.pid, mysql.pid() as number].map((pid) => cpuMicros(pid));
  const cpuBefore = cpuSoFar();
  const [before, start] = [await statementsSoFar(), performance.now()];
  const tallies = await Promise.all(
    instances.map((each) =>
      ask<Tally>(each, { contender, clients, seconds: SECONDS, seed: seed++ }),
    ),
  );
  const seconds = (performance.now() - start) / 1_000;
  const [instanceCpu = 0, databaseCpu = 0] = cpuSoFar().map((now, i) => now - (cpuBefore[i] ?? 0));
  const [queries, loads, stale] = [
    sum(tallies, 'queries'),
    sum(tallies, 'loads'),
    sum(tallies, 'stale'),
  ];
  return {
    queries,
    loads,
    stale,
    rate: queries / seconds,
    instanceCpu,
    databaseCpu,
    statements: (await statementsSoFar()) - before,
  };
}

function sum<Name extends string>(items: readonly Record<Name, number>[], name: Name): number {
  return items.reduce((total, item) => total + item[name], 0);
}

/** Prints a table, and gives the targets that it bears on. */
async function compare(instances: Worker[], clients: number, distance: string): Promise<Target[]> {
  const samples = await interleave(CONTENDERS, ROUNDS, (each) => measure(instances, each, clients));
  const figures = forEachContender((contender) => {
    const rounds = samples[CONTENDERS.indexOf(contender)] ?? [];
    const queries = sum(rounds, 'queries');
    return {
      rate: median(rounds.map(({ rate }) => rate)),
      loads: (1_000 * sum(rounds, 'loads')) / queries,
      statements: (1_000 * sum(rounds, 'statements')) / queries,
      cpu: `${rounded(sum(rounds, 'instanceCpu') / queries)} + ${rounded(sum(rounds, 'databaseCpu') / queries)}`,
      stale: `${rounded(sum(rounds, 'stale'))} of ${rounded(queries)}`,
    };
  });
  const load = `${2 * clients} clients`;
  const rows = CONTENDERS.map((each) => {
    const { rate, loads, statements, cpu, stale } = figures[each];
    return [NAMES[each], ...[rate, loads, statements].map(rounded), cpu, stale];
  });
  const head = [
    'queries a second',
    'reads sent, per 1,000 queries',
    'all statements, per 1,000',
    'CPU µs a query: instances + database',
    'stale answers',
  ];
  print(table([`${load}, the database ${distance}`, ...head], rows));

  const { loads, rate } = figures.pool;
  const outruns = (other: Contender, times: number): Target => ({
    name: `throughput, against ${NAMES[other]}, with ${load}`,
    measured: `${rounded(rate / figures[other].rate)} times`,
    wanted: `at least ${times}`,
    met: rate >= times * figures[other].rate,
  });
  return [
    {
      name: `reads sent, per 1,000 queries, with ${load}`,
      measured: rounded(loads),
      wanted: 'at most 20',
      met: loads <= 20,
    },
    outruns('drizzle', 2),
    outruns('plain', 5),
  ];
}

async function compareAt(setup: Setup): Promise<Target[]> {
  const distance = `${rounded(await roundTripMs(setup.urls.plain))} ms away`;
  return withInstances(setup, async (instances) => {
    progress(`Warming up, ${distance}`);
    await Promise.all(instances.map((instance) => ask(instance, 'fill')));
    for (const contender of CONTENDERS) await measure(instances, contender, MANY_CLIENTS);
    progress('Measuring');
    return [
      ...(await compare(instances, 1, distance)),
      ...(await compare(instances, MANY_CLIENTS, distance)),
    ];
  });
}

try {
  const [[server]] = await admin.query<RowDataPacket[]>('SELECT VERSION() AS version');
  print(
    `${hardware()}, MySQL ${server?.version}. Two instances, the database, Redis and the delaying proxy share all cores.`,
  );
  const near = setupAt(mysql.port);
  for (const contender of CONTENDERS) {
    await admin.query(`CREATE DATABASE ${contender} CHARACTER SET utf8mb4`);
    const pool = createPool(near.urls[contender]);
    await createTables(pool);
    if (contender === 'pool') await installTriggers(pool);
    await pool.end();
  }

  const targets: Target[] = [];
  if (runs('near')) await compareAt(near);
  if (runs('far')) targets.push(...(await compareAt(setupAt(await atDistance(mysql.url)))));
  if (runs('costs')) {
    progress('Measuring costs');
    const costs = await withInstances(near, ([first]) => ask<Costs>(first as Worker, { scale }));
    print(costs.report);
    targets.push(...costs.targets);
  }
  print(targetTable(targets));
} finally {
  await admin.end();
  await Promise.all([mysql.stop(), redis.stop()]);
}
