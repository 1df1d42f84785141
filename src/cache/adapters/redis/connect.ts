/** ioredis clients that fail fast. Its defaults would hide an outage, and replay old commands. */
import type { ConnectionOptions } from 'node:tls';
import { Cluster, type ClusterOptions, Redis, type RedisOptions } from 'ioredis';
import { invalid } from '../../api/check.ts';
import { withServerNames } from './server-name.ts';
import { parseRedisUrl } from './url.ts';

export type RedisClient = Redis | Cluster;

const retryDelayMs = (attempt: number): number => Math.min(attempt * 50, 500);

const NODE_OPTIONS = {
  maxRetriesPerRequest: 0,
  // A timed-out SET that is sent again after a reconnect would overwrite a newer one.
  autoResendUnfulfilledCommands: false,
  // A resubscription that fails crashes the process. Subscribers are replaced instead.
  autoResubscribe: false,
  connectTimeout: 2_000,
  disconnectTimeout: 200,
  // Closes a connection that has not answered for this long, so that ioredis reconnects.
  socketTimeout: 3_000,
  // After a failover, the old master is a replica.
  reconnectOnError: (error: Error): boolean => error.message.includes('READONLY'),
} satisfies RedisOptions;

const SINGLE_OPTIONS = {
  ...NODE_OPTIONS,
  lazyConnect: true,
  enableOfflineQueue: false,
  enableAutoPipelining: false,
  retryStrategy: retryDelayMs,
  sentinelRetryStrategy: retryDelayMs,
} satisfies RedisOptions;

const CLUSTER_OPTIONS = {
  lazyConnect: true,
  enableOfflineQueue: false,
  // A script that is defined while an automatic pipeline fills shifts that pipeline's answers by
  // one, and then crashes the process.
  enableAutoPipelining: false,
  scaleReads: 'master',
  maxRedirections: 3,
  retryDelayOnFailover: 20,
  retryDelayOnClusterDown: 20,
  slotsRefreshInterval: 5_000,
  clusterRetryStrategy: retryDelayMs,
} satisfies ClusterOptions;

/**
 * An ioredis client for any URL that `CacheClient.connect` takes. Its commands fail at once while
 * Redis is down, and it reconnects by itself. It is not connected yet: call `connect()`.
 */
export function createRedis(url: string, tlsOptions?: ConnectionOptions): Redis | Cluster {
  return withServerNames(clientFor(url, tlsOptions));
}

function clientFor(url: string, tlsOptions: ConnectionOptions | undefined): RedisClient {
  const address = parseRedisUrl(url);
  const { nodes, username, password, db, family } = address;
  const tls = tlsOptions ?? (address.tls ? {} : undefined);
  const common = { username, password, family, tls };
  switch (address.topology) {
    case 'single':
      return withReconnectFixes(new Redis({ ...SINGLE_OPTIONS, ...common, ...nodes[0], db }));
    case 'cluster':
      return new Cluster(nodes, {
        ...CLUSTER_OPTIONS,
        // A certificate names a host, which would be lost if ioredis resolved it first.
        ...(tls && { dnsLookup: (host, done) => done(null, host) }),
        redisOptions: { ...NODE_OPTIONS, ...common },
      });
    case 'sentinel':
      return withReconnectFixes(
        new Redis({
          ...SINGLE_OPTIONS,
          ...common,
          db,
          sentinels: nodes,
          name: address.masterName,
          sentinelUsername: address.sentinelUsername,
          sentinelPassword: address.sentinelPassword,
          sentinelTLS: tls,
          enableTLSForSentinelMode: tls !== undefined,
          sentinelCommandTimeout: 1_000,
          failoverDetector: true,
        }),
      );
  }
}

/** A new, unconnected client with the same address, and the same fail-fast options. */
export function sameAddress(client: RedisClient): RedisClient {
  if (client.options.keyPrefix) {
    throw invalid('connect: the Redis client has a keyPrefix. Use the option prefix instead.');
  }
  if (!client.isCluster) {
    return withServerNames(withReconnectFixes((client as Redis).duplicate(SINGLE_OPTIONS)));
  }
  const cluster = client as Cluster;
  const redisOptions = { ...cluster.options.redisOptions, ...NODE_OPTIONS };
  return withServerNames(cluster.duplicate([], { ...CLUSTER_OPTIONS, redisOptions }));
}

export function isFailedSelect(error: unknown): error is Error {
  const { name, command } = Object(error);
  return name === 'ReplyError' && command?.name === 'select';
}

/**
 * Works around three faults in how ioredis connects. `test/faults/reconnect.test.ts` fails if the
 * private fields that this uses move.
 */
function withReconnectFixes(redis: Redis): Redis {
  // When SELECT fails it goes on in database 0, which may be another deployment's.
  redis.on('error', (error) => {
    if (isFailedSelect(error)) redis.disconnect(true);
  });
  // It leaves the socket timeout of a lost connection running, which then cuts the next one.
  redis.on('close', () => {
    clearTimeout(Reflect.get(redis, 'socketTimeoutTimer'));
    Reflect.set(redis, 'socketTimeoutTimer', undefined);
  });
  // It gives up for good if a failover is announced while it is asking the sentinels.
  redis.on('error', ({ message }: Error) => {
    if (redis.status !== 'connecting' || message !== 'Connection is closed.') return;
    redis.once('end', () => {
      if (!Reflect.get(redis, 'manuallyClosing')) redis.connect().catch(() => {});
    });
  });
  return redis;
}
