import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

export const loopback = '127.0.0.1';

/**
 * A loopback port that nothing listens on: `preferred`, if it is free. While this process lives,
 * no other call gives the same port, here or in another process. So it stays free while its server
 * starts, and between a kill and a restart.
 *
 * The range lies below the ports that the kernel hands to outgoing connections, which heed no
 * claim. So does the range of Redis Cluster's bus, 10,000 higher.
 */
export async function freePort(preferred?: number): Promise<number> {
  let port = preferred ?? randomInt(10_000, 20_000);
  while (!(await claim(port))) port = randomInt(10_000, 20_000);
  return port;
}

/**
 * The claim is the UDP port of the same number: it is not in a TCP server's way, one socket alone
 * can hold it, and the kernel lets go of it however we die. It comes before the probe, which would
 * otherwise listen for a moment on a port that another process is about to use.
 */
async function claim(port: number): Promise<boolean> {
  const marker = createSocket('udp4').unref();
  const probe = createServer();
  try {
    await once(marker.bind(port, loopback), 'listening');
    await once(probe.listen(port, loopback), 'listening');
    await once(probe.close(), 'close');
    return true;
  } catch (error) {
    marker.close();
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
    throw error;
  }
}
