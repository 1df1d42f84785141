import { once } from 'node:events';
import { type AddressInfo, isIPv6 } from 'node:net';
import { createApp } from './app.ts';
import { createEndpoint } from './graphql/endpoint.ts';
import { tuneHeap } from './heap.ts';
import { createLogger, type Logger, logCacheEvents } from './logging/index.ts';
import { openServices, type Services } from './services.ts';
import type { Settings } from './settings/settings.ts';
import { connectSharedRedis } from './shared-redis.ts';

/** Node's 511 would have the kernel reset part of a burst of connections, which should get BUSY. */
const BACKLOG = 4_096;

export interface RunningServer {
  /** The origin, as in `http://127.0.0.1:4000`. */
  readonly url: string;
  readonly services: Services;
  /** Lets the requests under way finish, then leaves the members and closes the pools. */
  close(): Promise<void>;
}

/** It needs MySQL, migrated. Redis may be down. Signals are for the caller to handle. */
export async function startServer(
  settings: Settings,
  { logger = createLogger({ level: settings.logLevel }) }: { logger?: Logger } = {},
): Promise<RunningServer> {
  tuneHeap();
  const { host, port, shutdownDelayMs, limits } = settings;
  const closers: (() => unknown)[] = [];
  let closing: Promise<void> | undefined;
  const closeAll = async (): Promise<void> => {
    for (const closeOne of closers.toReversed()) await closeOne();
  };

  try {
    const services = await openServices(settings, { member: true });
    closers.push(services.close, logCacheEvents(services.cache, logger));
    const redis = await connectSharedRedis(settings);
    closers.push(redis.close);

    const endpoint = createEndpoint(settings, services, redis, logger);
    const app = await createApp(endpoint);
    closers.push(() => app.close());

    const { server } = app;
    endpoint.drain.watch(server);
    await once(server.listen(port, host, BACKLOG), 'listening').catch((error) => {
      throw new Error(`Cannot listen on HOST ${host} and PORT ${port}: ${reasonOf(error)}.`);
    });
    closers.push(() => endpoint.drain.close(server, shutdownDelayMs, limits.timeMs));
    closers.push(warmFeaturedShops(services, logger));

    const bound = (server.address() as AddressInfo).port;
    return {
      url: `http://${isIPv6(host) ? `[${host}]` : host}:${bound}`,
      services,
      close: () => (closing ??= closeAll()),
    };
  } catch (error) {
    await closeAll();
    throw error;
  }
}

/** In the background, since a cold shop is only slower. Gives the function that stops it. */
function warmFeaturedShops({ catalog }: Services, logger: Logger): () => void {
  const stop = new AbortController();
  catalog.warm('featured', { signal: stop.signal }).catch((err) => {
    if (!stop.signal.aborted) logger.warn({ err }, 'The featured shops were not warmed');
  });
  return () => stop.abort();
}

function reasonOf({ code, message }: NodeJS.ErrnoException): string {
  return code === 'EADDRINUSE' ? 'another program is listening there' : message;
}
