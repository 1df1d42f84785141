import type { IncomingMessage } from 'node:http';
import proxyAddr from '@fastify/proxy-addr';
import ipaddr from 'ipaddr.js';
import type { Settings } from '../settings/settings.ts';

export type ClientOf = (request: IncomingMessage) => string;

/** Finds a client's address. Only the part of `X-Forwarded-For` from trusted proxies counts. */
export function clientAddresses(trustProxy: Settings['trustProxy']): ClientOf {
  const trusted =
    typeof trustProxy === 'number'
      ? (_address: string, hop: number): boolean => hop < trustProxy
      : proxyAddr.compile([...trustProxy]);

  return (request) => {
    // Some proxies add the client's port, which is new with each connection.
    const address = String(proxyAddr(request, trusted)).replace(WITH_PORT, '$1$2');
    if (!ipaddr.isValid(address)) return 'unknown';
    const ip = ipaddr.process(address);
    // An IPv6 client has a whole /64 to choose from.
    return ip.kind() === 'ipv4' ? `${ip}` : `${ipaddr.IPv6.networkAddressFromCIDR(`${ip}/64`)}`;
  };
}

const WITH_PORT = /^(?:([\d.]+):\d+|\[(.+)\](?::\d+)?)$/;
