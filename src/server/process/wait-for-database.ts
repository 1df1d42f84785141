/** What `serve` does while MySQL is down at its start: it is alive, but not ready. */
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { createConnection } from 'mysql2/promise';
import { connectionOptions } from '../../db/connection-options.ts';
import type { Logger } from '../monitoring/logging/index.ts';
import type { Settings } from '../settings/settings.ts';
import { listen } from './listen.ts';

const RETRY_MS = 500;
const MESSAGE = 'The server is waiting for MySQL.';

/** The driver's codes for a server that is not there yet. A wrong password will not mend itself. */
const DOWN =
  /^(?:ECONN|ETIMEDOUT|E(?:HOST|NET)(?:UNREACH|DOWN)|ENOTFOUND|EAI_AGAIN|ENOENT|EPIPE|PROTOCOL_CONNECTION_LOST|ER_CON_COUNT_ERROR|ER_SERVER_SHUTDOWN)/;

/** Resolves once MySQL answers, if only with a refusal, or `signal` aborts. */
export async function waitForDatabase(
  settings: Settings,
  logger: Logger,
  signal: AbortSignal,
): Promise<void> {
  let outage = await findOutage(settings);
  if (!outage) return;
  const server = standIn();
  const url = await listen(server, settings);
  logger.warn({ url, reason: outage }, 'MySQL is unreachable: waiting for it, and not ready');
  while (outage && !signal.aborted) {
    await sleep(RETRY_MS);
    outage = await findOutage(settings);
  }
  server.close().closeAllConnections();
  await once(server, 'close');
}

async function findOutage({ database }: Settings): Promise<string | undefined> {
  const options = connectionOptions(database);
  try {
    const connection = await createConnection(options);
    await connection.on('error', () => {}).end();
    return undefined;
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    return DOWN.test(code) ? message || code : undefined;
  }
}

function standIn(): Server {
  return createServer(({ url }, response) => {
    const isAlive = url === '/healthz';
    const errors = [{ message: MESSAGE, extensions: { code: 'UNAVAILABLE' } }];
    response.writeHead(isAlive ? 200 : 503, {
      'content-type': 'application/json',
      'cache-control': 'no-store',
      connection: 'close',
    });
    response.end(JSON.stringify(isAlive ? { status: 'ok' } : { status: 'waiting', errors }));
  });
}
