import { describe, expect, it } from 'vitest';
import { LOGS, type Log } from '../../chaos/deployment.ts';
import type { LocalRedis } from '../../src/local-stack/index.ts';
import { makeCertificates } from '../support/certificates.ts';
import { startRedisCluster } from '../support/redis-cluster.ts';
import { startRedisSentinel } from '../support/redis-sentinel.ts';
import {
  type Cleanup,
  type Env,
  eventually,
  LONG,
  newDeployment,
  serve,
  startLoad,
  subscribers,
} from './fleet.ts';

/** Two servers on the MySQL log and two services on the Redis log, all under load. */
function startDeployments(context: Cleanup, redis: Env) {
  async function start(log: Log) {
    const env = { ...(await newDeployment()), ...redis, CACHE_PREFIX: `${log}:` };
    const instances = await Promise.all([serve(context, env, log), serve(context, env, log)]);
    return { log, load: startLoad(context, env, instances) };
  }
  return Promise.all(LOGS.map(start));
}

type Deployments = Awaited<ReturnType<typeof startDeployments>>;

/** Waits until instances share entries through Redis, and each of them hears announcements. */
async function expectRedisInUse(deployments: Deployments, nodes: readonly LocalRedis[]) {
  for (const { log, load } of deployments) {
    const before = load.readers.byTier.redis ?? 0;
    await eventually(() => expect(load.readers.byTier.redis ?? 0).toBeGreaterThan(before + 1));
    await eventually(async () => expect(await subscribers(nodes, `${log}:changes`)).toBe(2));
    await load.served();
  }
}

/** Kills `master`, and expects `heir` to take over with the promise kept and no read failed. */
async function expectFailover(
  deployments: Deployments,
  nodes: readonly LocalRedis[],
  master: LocalRedis,
  heir: LocalRedis,
) {
  // Processes that have only just started can time out on a busy machine.
  const before = deployments.map(({ load }) =>
    structuredClone([load.readers.failures, load.failedWrites]),
  );
  await master.kill();
  await eventually(async () => expect(await heir.command('ROLE')).toContain('master'));
  await expectRedisInUse(
    deployments,
    nodes.filter((node) => node !== master),
  );

  for (const [i, { log, load }] of deployments.entries()) {
    await load.expectPromiseKept();
    const [failedReads, failedWrites] = before[i];
    // The Redis log cannot take a record while it has no master, and says so.
    if (log === 'redis') failedWrites.UNAVAILABLE = expect.any(Number);
    expect([log, load.readers.failures, load.failedWrites]).toEqual([
      log,
      failedReads,
      failedWrites,
    ]);
  }
}

describe.concurrent('with TLS and passwords, under load, on both logs', LONG, () => {
  it('Redis Cluster loses the master that holds the Redis log', async (context) => {
    const tls = await makeCertificates();
    const cluster = await startRedisCluster({ tls, replicas: true });
    context.onTestFinished(cluster.stop);
    const nodes = [...cluster.masters, ...cluster.replicas];
    const deployments = await startDeployments(context, {
      REDIS_URL: cluster.url,
      REDIS_CA_FILE: tls.caFile,
    });
    await expectRedisInUse(deployments, nodes);
    for (const master of cluster.masters) {
      expect(await master.command('KEYS', 'mysql:shop@*')).not.toEqual([]);
    }

    const logs = await Promise.all(
      cluster.masters.map((master) => master.command('KEYS', 'redis:{log}:clock')),
    );
    const victim = logs.findIndex((keys) => (keys as string[]).length > 0);
    await expectFailover(deployments, nodes, cluster.masters[victim], cluster.replicas[victim]);
  });

  it('Sentinel replaces a master that is killed', async (context) => {
    const tls = await makeCertificates();
    const sentinel = await startRedisSentinel({ tls, sentinelPassword: 'watch word' });
    context.onTestFinished(sentinel.stop);
    const deployments = await startDeployments(context, {
      REDIS_URL: `${sentinel.url}?sentinelPassword=watch%20word`,
      REDIS_CA_FILE: tls.caFile,
    });
    const { master, replica } = sentinel;
    await expectRedisInUse(deployments, [master]);

    await expectFailover(deployments, [master, replica], master, replica);
  });
});
