import { loopback } from '../../src/local-stack/ports.ts';
import { credentials, type LocalRedis, startRedis } from '../../src/local-stack/redis.ts';
import { allStarted, randomSecret, type ServerOptions } from '../../src/local-stack/server.ts';
import { waitUntil } from '../../src/local-stack/wait-until.ts';
import { hostList, waitUntilSynced } from './redis-nodes.ts';

export interface ClusterOptions extends Pick<ServerOptions, 'password' | 'tls'> {
  /** Gives each master a replica, which takes over a few seconds after it dies. Default false. */
  replicas?: boolean | undefined;
}

export interface LocalRedisCluster {
  /** A `redis+cluster://` URL. */
  readonly url: string;
  /** The three nodes that began as masters, in the order of their slots. */
  readonly masters: readonly LocalRedis[];
  /** `replicas[i]` began as the replica of `masters[i]`. */
  readonly replicas: readonly LocalRedis[];
  stop(): Promise<void>;
}

const masterCount = 3;
const slotCount = 16_384;

export async function startRedisCluster(options: ClusterOptions = {}): Promise<LocalRedisCluster> {
  const { password = randomSecret(), tls } = options;
  const config = [
    ['cluster-enabled', 'yes'],
    ['cluster-node-timeout', 1_000],
    // A replica may take over however long ago it last heard from its master.
    ['cluster-replica-validity-factor', 0],
    ['masterauth', password],
  ];
  const length = options.replicas ? 2 * masterCount : masterCount;
  const nodes = await allStarted<LocalRedis[]>(
    Array.from({ length }, () => startRedis({ password, tls, config })),
  );
  const masters = nodes.slice(0, masterCount);
  const replicas = nodes.slice(masterCount);
  const stop = async (): Promise<void> => void (await Promise.all(nodes.map((n) => n.stop())));

  try {
    await Promise.all(masters.map(assignSlots));
    await introduce(nodes);
    await Promise.all(replicas.map((replica, i) => follow(replica, masters[i] as LocalRedis)));
    await everyNode(nodes, 'the cluster to form', async (node) => {
      const roles = String(await node.command('CLUSTER', 'NODES'));
      const info = String(await node.command('CLUSTER', 'INFO'));
      return info.includes('cluster_state:ok') && roles.split('slave').length > replicas.length;
    });
  } catch (error) {
    await stop();
    throw error;
  }
  const url = `redis+cluster://${credentials(password)}${hostList(masters)}`;
  return { url, masters, replicas, stop };
}

async function assignSlots(master: LocalRedis, index: number): Promise<void> {
  const slots = Array.from({ length: slotCount }, (_, slot) => slot).filter(
    (slot) => Math.floor((slot * masterCount) / slotCount) === index,
  );
  await master.command('CLUSTER', 'SET-CONFIG-EPOCH', index + 1);
  await master.command('CLUSTER', 'ADDSLOTS', ...slots);
}

async function introduce(nodes: readonly LocalRedis[]): Promise<void> {
  for (const [i, node] of nodes.entries()) {
    for (const { port } of nodes.slice(0, i)) await node.command('CLUSTER', 'MEET', loopback, port);
  }
  await everyNode(nodes, 'the nodes to meet', async (node) => {
    const known = String(await node.command('CLUSTER', 'NODES')).trim();
    return !known.includes('handshake') && known.split('\n').length === nodes.length;
  });
}

async function follow(replica: LocalRedis, master: LocalRedis): Promise<void> {
  await replica.command('CLUSTER', 'REPLICATE', String(await master.command('CLUSTER', 'MYID')));
  await waitUntilSynced(replica);
}

function everyNode(
  nodes: readonly LocalRedis[],
  what: string,
  check: (node: LocalRedis) => Promise<boolean>,
): Promise<void> {
  return waitUntil(what, async () => (await Promise.all(nodes.map(check))).every(Boolean));
}
