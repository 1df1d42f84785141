import { isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import type { Cluster, Redis } from 'ioredis';

/**
 * Makes each TLS connection of a client name its own host (SNI), which neither Node nor ioredis
 * does. Hosted Redis often routes by that name. A `servername` in the TLS options is kept.
 */
export function withServerNames<Client extends Redis | Cluster>(client: Client): Client {
  if (client.isCluster) client.on('+node', nameServer);
  else if ((client as Redis).options.sentinels) nameSentinelsAndMaster(client as Redis);
  else nameServer(client as Redis);
  return client;
}

function nameServer({ options }: Redis): void {
  if (options.tls) options.tls = named(options.tls, options.host);
}

/** Its connector finds the hosts as it goes, and has no public hook for them. */
function nameSentinelsAndMaster(redis: Redis): void {
  const { tls, sentinelTLS } = redis.options;
  const connector = Reflect.get(redis, 'connector');
  const { connectToSentinel, resolveMaster } = connector;
  if (sentinelTLS) {
    connector.connectToSentinel = (address: { host: string }, options?: object): unknown =>
      connectToSentinel.call(connector, address, {
        ...options,
        tls: named(sentinelTLS, address.host),
      });
  }
  if (tls) {
    connector.resolveMaster = async (sentinel: Redis): Promise<unknown> => {
      const address = await resolveMaster.call(connector, sentinel);
      return address && named(address, address.host);
    };
  }
}

/** TLS does not allow an IP address as a name. */
function named(tls: ConnectionOptions, host: string | undefined): ConnectionOptions {
  return host && !isIP(host) ? { servername: host, ...tls } : tls;
}
