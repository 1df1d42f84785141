import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';

export const loopback = '127.0.0.1';

/**
 * A loopback port that nothing listens on: `preferred`, if it is free.
 *
 * The range lies below the ports that the kernel hands to outgoing connections, so that a killed
 * server finds its port still free. So does the range of Redis Cluster's bus, 10,000 higher.
 */
export async function freePort(preferred?: number): Promise<number> {
  let port = preferred ?? randomInt(10_000, 20_000);
  while (!(await isFree(port))) port = randomInt(10_000, 20_000);
  return port;
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const probe = createServer();
    probe.once('error', (error: NodeJS.ErrnoException) =>
      error.code === 'EADDRINUSE' ? resolve(false) : reject(error),
    );
    probe.listen(port, loopback, () => probe.close(() => resolve(true)));
  });
}
