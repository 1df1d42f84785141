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
 * The range lies below the ports that the kernel gives to outgoing connections, since those
 * ignore our claims. So does the range of Redis Cluster's bus, 10,000 higher.
 */
export async function freePort(preferred?: number): Promise<number> {
  let port = preferred ?? randomInt(10_000, 20_000);
  while (!(await claim(port))) port = randomInt(10_000, 20_000);
  return port;
}

/**
 * Reserves a TCP port by binding the UDP port of the same number. That does not block a TCP server,
 * only one socket can hold it, and the kernel releases it however this process ends. Claim before
 * probing, or the probe could listen for a moment on a port that another process is about to use.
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
