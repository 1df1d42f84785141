import { once } from 'node:events';
import { type AddressInfo, isIPv6, type Server } from 'node:net';
import type { Settings } from '../settings/settings.ts';

/** With Node's default of 511, the kernel would reset part of a burst that should get BUSY. */
const BACKLOG = 4_096;

/** Resolves to the origin, as in `http://127.0.0.1:4000`. */
export async function listen(server: Server, { host, port }: Settings): Promise<string> {
  await once(server.listen(port, host, BACKLOG), 'listening').catch(({ code, message }) => {
    const reason = code === 'EADDRINUSE' ? 'another program is listening there' : message;
    throw new Error(`Cannot listen on HOST ${host} and PORT ${port}: ${reason}.`);
  });
  return `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}
