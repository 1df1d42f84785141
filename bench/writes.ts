/**
 * What the promise costs: the time of a write, writes a second, and the load on an idle MySQL.
 * Commits are synced, so most figures depend on how long the disk takes to do that.
 *
 *     npm run bench:writes -- [--seconds 5]
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { wholeNumber } from '../src/cli/usage.ts';
import { print, progress, rounded, table } from './support/report.ts';
import { Rig, type Server, type Stores } from './support/rig.ts';
import { describeSetup, takeLoadCore } from './support/setup.ts';
import { median, percentile } from './support/statistics.ts';
import { idleLoad } from './writes/idle-load.ts';
import { Operations, SHOPS } from './writes/operations.ts';
import { oneAtATime, perSecond, WRITERS } from './writes/timing.ts';

/** A dead instance's row lasts this long. */
const MOURNING_MS = 2_000;

const { values: flags } = parseArgs({ options: { seconds: { type: 'string', default: '5' } } });
const durationMs = 1_000 * wholeNumber(1, 600)(flags.seconds);

const latencies: string[][] = [];
const rates: string[][] = [];
const idleLoads: string[][] = [];

function noteLatency(name: string, timesMs: readonly number[]): void {
  const figures = [median(timesMs), percentile(timesMs, 0.99), Math.max(...timesMs)];
  latencies.push([name, ...figures.map(rounded), timesMs.length.toLocaleString('en-US')]);
}

async function measureFleet(stores: Stores, run: Operations, servers: Server[]): Promise<void> {
  const name = servers.length === 1 ? '1 instance' : `${servers.length} instances`;
  const update = (): Promise<unknown> => run.updateShop(servers);
  progress(name);
  // Also lets the JIT compiler finish.
  await perSecond(durationMs, update);
  rates.push([`\`updateShop\`, ${name}`, rounded(await perSecond(durationMs, update))]);
  idleLoads.push([name, ...(await idleLoad(stores.mysql, run.pool, durationMs)).map(rounded)]);
  noteLatency(`\`updateShop\`, ${name}`, (await oneAtATime(durationMs, { update })).update);
}

async function measureFaults(stores: Stores, run: Operations, servers: Server[]): Promise<void> {
  const updateOn = async (some: Server[], forMs: number): Promise<number[]> =>
    (await oneAtATime(forMs, { update: () => run.updateShop(some) })).update;

  progress('Redis down');
  await stores.redis.kill();
  noteLatency('`updateShop`, 3 instances, Redis down', await updateOn(servers, durationMs));
  await stores.redis.restart();
  await updateOn(servers, 4_000);

  progress('an instance dies');
  const [victim, ...survivors] = servers as [Server, ...Server[]];
  process.kill(victim.pid, 'SIGKILL');
  // One write at a time would give two slow samples, and then many from after the row expired.
  const afterDeath = await Promise.all(
    Array.from({ length: MOURNING_MS / 100 }, async (_, i) => {
      await sleep(i * 100);
      return updateOn(survivors, 0);
    }),
  );
  noteLatency('`updateShop`, in the 2 s after 1 of 3 is killed', afterDeath.flat());
  noteLatency('`updateShop`, from then on', await updateOn(survivors, durationMs));
}

print(await describeSetup());
await takeLoadCore();
await new Rig().run(async (rig) => {
  const stores = await rig.stores(SHOPS);
  const run = new Operations(stores.mysql.url);
  try {
    for (const instances of [1, 8, 3]) {
      await new Rig().run(async (fleet) => {
        const servers = await fleet.shopgraph(stores, instances, { LOG_LEVEL: 'error' });
        await measureFleet(stores, run, servers);
        if (instances === 3) await measureFaults(stores, run, servers);
      });
    }
    progress('SQL alone');
    for (const logged of [true, false]) {
      const name = logged ? 'SQL alone, with the clock row' : 'SQL alone, without it';
      rates.push([name, rounded(await perSecond(durationMs, () => run.transaction(logged)))]);
    }
  } finally {
    await run.pool.end();
  }
});

print(
  table(['one at a time', 'median ms', 'p99 ms', 'longest ms', 'samples'], latencies),
  table([`${WRITERS} writers`, 'writes a second'], rates),
  table(['idle', 'statements a second', 'binary log bytes a second', "MySQL's CPU %"], idleLoads),
);
