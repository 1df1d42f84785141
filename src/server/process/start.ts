import type { OddValue } from '../../catalog/index.ts';
import { setupWarnings } from '../../db/index.ts';
import { type Extension, tablesOf } from '../../extensions/index.ts';
import { createApp } from '../app.ts';
import { createSchema, definitionOf } from '../graphql/schema.ts';
import {
  createLogger,
  createRepeatLog,
  type Logger,
  logCacheEvents,
  outageLog,
} from '../monitoring/logging/index.ts';
import { untraced } from '../monitoring/tracing.ts';
import type { Settings } from '../settings/settings.ts';
import { tuneHeap } from './heap.ts';
import { listen } from './listen.ts';
import { openServices, type Services } from './services.ts';
import { connectSharedRedis } from './shared-redis.ts';
import { watchTriggers } from './trigger-watch.ts';

export interface RunningServer {
  /** The origin, as in `http://127.0.0.1:4000`. */
  readonly url: string;
  readonly services: Services;
  /** Lets the requests under way finish, then leaves the cache's members and closes the pools. */
  close(): Promise<void>;
}

export interface StartOptions {
  readonly logger?: Logger | undefined;
  readonly extensions?: readonly Extension[] | undefined;
  /** JWTs that are signed with it are accepted too. Only `dev` gives one. */
  readonly devKey?: Uint8Array;
}

/** MySQL must be up and migrated, but Redis may be down. The caller handles signals. */
export async function startServer(
  settings: Settings,
  {
    logger = createLogger({ level: settings.logLevel }),
    extensions = [],
    devKey,
  }: StartOptions = {},
): Promise<RunningServer> {
  const schema = createSchema(settings.limits, definitionOf(extensions, settings.federation));
  tuneHeap();
  const closers: (() => unknown)[] = [];
  let closing: Promise<void> | undefined;
  const closeAll = async (): Promise<void> => {
    for (const closeOne of closers.toReversed()) await closeOne();
  };

  try {
    const onOddValue = logOddValues(logger);
    const services = await untraced(() =>
      openServices(settings, { member: true, extensions, onOddValue }),
    );
    closers.push(services.close, logCacheEvents(services.cache, logger));
    for (const warning of await setupWarnings(services.database)) logger.warn(warning);
    logReplica(services, logger);
    const watched = { soleWriter: settings.soleWriter, extensionTables: tablesOf(extensions) };
    const triggers = await untraced(() => watchTriggers(services, watched, logger));
    closers.push(triggers.stop);
    const redis = await connectSharedRedis(settings, services.cache, createRepeatLog(logger));
    closers.push(redis.close);

    const { server, close } = await createApp(settings, services, redis, logger, {
      schema,
      triggers,
      devKey,
    });
    closers.push(close);
    const url = await listen(server, settings);
    const jobs = untraced(() => [
      warmFeaturedShops(services, logger),
      keepDerived(services, logger),
    ]);
    // They stop after the server, which must say at once that it is no longer ready.
    closers.splice(-1, 0, ...jobs);

    return { url, services, close: () => (closing ??= closeAll()) };
  } catch (error) {
    await closeAll();
    throw error;
  }
}

/** Each column is logged at most once a minute, with one of the rows. */
function logOddValues(logger: Logger): (odd: OddValue) => void {
  const log = createRepeatLog(logger);
  return ({ table, column, id }) =>
    log({ table, id }, `${table}.${column} holds a value that cannot be served: correct it in SQL`);
}

function logReplica({ database }: Services, logger: Logger): void {
  const began = 'The replica is unreachable: misses go to the primary';
  database.replica?.watch(outageLog(logger, began, 'The replica is back'));
}

/** Runs in the background, since a cold shop is only slower. Returns a function that stops it. */
function warmFeaturedShops({ catalog }: Services, logger: Logger): () => void {
  const stop = new AbortController();
  catalog.warm('featured', { signal: stop.signal }).catch((err) => {
    if (!stop.signal.aborted) logger.warn({ err }, 'The featured shops were not warmed');
  });
  return () => stop.abort();
}

function keepDerived({ catalog }: Services, logger: Logger): () => Promise<void> {
  const warn = createRepeatLog(logger);
  return catalog.keepDerived((err) => warn({ err }, 'Shops changed in SQL were not indexed yet'));
}
