import type { CacheClient } from '../../../cache/index.ts';
import { currentRequestId } from '../../http/request-id.ts';
import type { Logger } from './logger.ts';
import { outageLog } from './outage-log.ts';
import { createRepeatLog } from './repeat-log.ts';

type Unsubscribe = () => void;

/** Logs what the cache reports, until the function that it returns is called. */
export function logCacheEvents(cache: CacheClient, logger: Logger): Unsubscribe {
  const subscriptions = [
    ...logHealth(cache, logger),
    // A listener for hits slows every read, so there is none unless its lines would be written.
    ...(logger.isLevelEnabled('debug') ? logBranches(cache, logger) : []),
  ];
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
  };
}

function logHealth(cache: CacheClient, logger: Logger): Unsubscribe[] {
  const redis = outageLog(
    logger,
    'Redis is unreachable: misses go straight to MySQL',
    'Redis is back',
  );
  const mysql = outageLog(
    logger,
    'MySQL is unreachable or read-only: answers are marked stale',
    'MySQL is back',
  );
  const lease = outageLog(
    logger,
    'The lease has lapsed: reads check the change log first',
    'The lease is held again',
  );
  const warn = createRepeatLog(logger);

  // An outage may have begun while the client connected, before anyone could listen.
  if (cache.stats().redis.breaker === 'open') redis(true);
  for (const { code, message } of cache.stats().redis.warnings) warn({ code }, message);

  return [
    cache.on('breaker', ({ state, error }) => redis(state === 'open', error)),
    cache.on('log', ({ reachable, error }) => mysql(!reachable, error)),
    cache.on('lease', ({ sure: hasLease }) => lease(!hasLease)),
    cache.on('reset', ({ logId }) =>
      logger.warn({ logId }, 'The change log was reset: everything cached is void'),
    ),
    cache.on('barrier', ({ seq, timedOut }) => {
      if (timedOut) warn({ seq }, 'A write waited a whole lease for an instance to confirm it');
    }),
    cache.on('rebuild', ({ cache, error }) => {
      if (error) warn({ cache, err: error }, 'A rebuild failed: the old value is still served');
    }),
    cache.on('warning', ({ code, message }) => warn({ code }, message)),
    cache.on('backgroundError', ({ task, error }) =>
      warn({ err: error }, `Background work failed: ${task}`),
    ),
  ];
}

const TIER_NAMES = { lru: 'LRU', redis: 'Redis' };

function logBranches(cache: CacheClient, logger: Logger): Unsubscribe[] {
  const debug = (fields: object, message: string): void =>
    logger.debug({ reqId: currentRequestId.getStore(), ...fields }, message);
  const timed = <T extends { durationMs: number; error?: unknown }>(event: T): object => ({
    ...event,
    durationMs: Number(event.durationMs.toFixed(2)),
    error: undefined,
    err: event.error,
  });

  return [
    cache.on('hit', ({ key, tier }) => debug({ key }, `${TIER_NAMES[tier]} hit`)),
    cache.on('miss', ({ key, tier }) => debug({ key }, `${TIER_NAMES[tier]} miss`)),
    cache.on('null', ({ key, from }) =>
      debug({ key, from }, from === 'bloom' ? 'Turned away by the Bloom filter' : 'No such key'),
    ),
    cache.on('stale', ({ key }) => debug({ key }, 'Answered stale')),
    cache.on('load', (event) =>
      debug(timed(event), event.error ? 'Load from MySQL failed' : 'Loaded from MySQL'),
    ),
    cache.on('lockWait', (event) => debug(timed(event), "Waited for another instance's load")),
    cache.on('rebuild', (event) => debug(timed(event), 'Rebuild ended')),
    cache.on('barrier', (event) => debug(timed(event), 'Barrier passed')),
  ];
}
