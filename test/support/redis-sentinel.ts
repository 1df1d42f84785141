import { loopback } from '../../src/local-stack/ports.ts';
import {
  credentials,
  type LocalRedis,
  startRedis,
  startRedisProcess,
} from '../../src/local-stack/redis.ts';
import { allStarted, randomSecret, type ServerOptions } from '../../src/local-stack/server.ts';
import { waitUntil } from '../../src/local-stack/wait-until.ts';
import { hostList, waitUntilSynced } from './redis-nodes.ts';

export interface SentinelOptions extends Pick<ServerOptions, 'password' | 'tls'> {
  /** The sentinels' own password. Default: none. */
  sentinelPassword?: string | undefined;
}

export interface LocalRedisSentinel {
  /** A `redis+sentinel://` URL, with the data servers' password. */
  readonly url: string;
  /** The server that began as the master. Kill it, and the replica takes over within seconds. */
  readonly master: LocalRedis;
  readonly replica: LocalRedis;
  readonly sentinels: readonly LocalRedis[];
  /** Whichever of the two the sentinels report as the master now. */
  currentMaster(): Promise<LocalRedis>;
  stop(): Promise<void>;
}

const name = 'shopgraph';
const sentinelCount = 3;
const quorum = 2;

export async function startRedisSentinel(
  options: SentinelOptions = {},
): Promise<LocalRedisSentinel> {
  const { password = randomSecret(), sentinelPassword = '', tls } = options;
  const config = [['masterauth', password]];
  const start = (): Promise<LocalRedis> => startRedis({ password, tls, config });
  const [master, replica] = await allStarted<[LocalRedis, LocalRedis]>([start(), start()]);
  let sentinels: LocalRedis[] = [];

  async function stop(): Promise<void> {
    await Promise.all([master, replica, ...sentinels].map((server) => server.stop()));
  }

  async function currentMaster(): Promise<LocalRedis> {
    const [, port] = (await Promise.any(
      sentinels.map((sentinel) => sentinel.command('SENTINEL', 'GET-MASTER-ADDR-BY-NAME', name)),
    )) as [host: string, port: string];
    return Number(port) === master.port ? master : replica;
  }

  try {
    // First, since a sentinel asks the master for its replicas only every ten seconds.
    await replica.command('REPLICAOF', loopback, master.port);
    await waitUntilSynced(replica);
    const monitor = [
      ['sentinel', 'monitor', name, loopback, master.port, quorum],
      ['sentinel', 'down-after-milliseconds', name, 1_000],
      ['sentinel', 'failover-timeout', name, 3_000],
      ...(password === '' ? [] : [['sentinel', 'auth-pass', name, password]]),
    ];
    sentinels = await allStarted<LocalRedis[]>(
      Array.from({ length: sentinelCount }, () =>
        startRedisProcess({ password: sentinelPassword, tls, config: monitor }, ['--sentinel']),
      ),
    );
    await Promise.all(sentinels.map(waitUntilAbleToFailOver));
  } catch (error) {
    await stop();
    throw error;
  }
  const url = `redis+sentinel://${credentials(password)}${hostList(sentinels)}/${name}`;
  return { url, master, replica, sentinels, currentMaster, stop };
}

function waitUntilAbleToFailOver(sentinel: LocalRedis): Promise<void> {
  return waitUntil('the sentinels to meet', async () =>
    String(await sentinel.command('INFO', 'sentinel')).includes(
      `slaves=1,sentinels=${sentinelCount}`,
    ),
  );
}
