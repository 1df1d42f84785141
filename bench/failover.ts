/**
 * How soon two instances recover once their address leads to the new primary.
 *
 *     npm run bench:failover
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { startRedis } from '../src/local-stack/index.ts';
import { startFaultProxy } from '../test/support/fault-proxy.ts';
import { startMysqlReplicaSet } from '../test/support/mysql-replicas.ts';
import { send } from './load/client.ts';
import { body } from './load/trace.ts';
import { built } from './support/build.ts';
import { print, rounded, table } from './support/report.ts';
import { ADMIN_TOKEN, Rig, type Server } from './support/rig.ts';
import { describeSetup } from './support/setup.ts';

const SWITCHOVERS = 3;
/** Longer than a lease, so that every answer says `stale` by the time that the address moves. */
const OUTAGE_MS = 1_500;
const GIVE_UP_MS = 30_000;

async function msUntil(succeeds: () => Promise<boolean>): Promise<number> {
  const start = performance.now();
  while (!(await succeeds().catch(() => false))) {
    if (performance.now() - start > GIVE_UP_MS) throw new Error('An instance did not recover.');
    await sleep(10);
  }
  return performance.now() - start;
}

async function readsFresh({ url }: Server): Promise<boolean> {
  const response = await fetch(`${url}/graphql?query={shop(id:1){name}}`, {
    headers: { 'content-type': 'application/json' },
  });
  const { errors, extensions } = (await response.json()) as Record<string, { stale?: true }>;
  return !errors && !extensions?.stale;
}

function writes({ url }: Server): Promise<boolean> {
  const mutation = 'mutation ($n: Int!) { updateShop(id: 2, input: { sold: $n }) { shop { id } } }';
  return send(url, body(mutation, { n: Math.floor(performance.now()) })).then(Boolean);
}

print(await describeSetup());
const [set, redis] = await Promise.all([startMysqlReplicaSet(), startRedis()]);
let [primary, standby] = set.servers;
const address = await startFaultProxy(primary.applicationUrl);

async function failOver(servers: Server[], end: 'demote' | 'kill'): Promise<number[]> {
  await standby.catchUpWith(primary);
  await primary[end]();
  await sleep(OUTAGE_MS);
  if (end === 'demote') await standby.catchUpWith(primary);
  await standby.promote();
  [primary, standby] = [standby, primary];
  address.redirect(primary.url);

  const slowest = async (check: (server: Server) => Promise<boolean>): Promise<number> =>
    Math.max(...(await Promise.all(servers.map((server) => msUntil(() => check(server))))));
  return Promise.all([slowest(readsFresh), slowest(writes)]);
}

try {
  const env = { DATABASE_URL: address.url, REDIS_URL: redis.url, ADMIN_TOKEN };
  for (const args of [['migrate'], ['seed', '--shops=1000']]) {
    await execa(process.execPath, [await built('cli'), ...args], { env, extendEnv: false });
  }
  await new Rig().run(async (rig) => {
    const servers = await rig.shopgraph({ env }, 2, { LOG_LEVEL: 'fatal' });
    const rows: string[][] = [];
    for (let round = 1; round <= SWITCHOVERS; round++) {
      rows.push([`switchover ${round}`, ...(await failOver(servers, 'demote')).map(rounded)]);
      await standby.follow(primary);
    }
    rows.push(['a killed primary', ...(await failOver(servers, 'kill')).map(rounded)]);
    print(table(['ms after the address moves', 'fresh reads', 'writes'], rows));
  });
} finally {
  await Promise.all([address.close(), redis.stop(), set.stop()]);
}
