/** Keeps track of whether the database has this release's triggers, for the log and the metrics. */
import type { TriggerStatus } from '../../cache/index.ts';
import type { Catalog } from '../../catalog/index.ts';
import type { Logger } from '../monitoring/logging/index.ts';

const CHECK_EVERY_MS = 15_000;

export type TriggerState = TriggerStatus['state'];

const MESSAGES: Record<TriggerState, string> = {
  installed: 'The triggers are installed, so changes made in SQL show within a second',
  missing:
    'The triggers are missing, so changes made in SQL show only when entries expire. ' +
    'If anyone else writes to this database, run `shopgraph triggers install`',
  outdated:
    "The triggers are not this release's, so some changes made in SQL may not show. " +
    'Run `shopgraph triggers install`',
};

export interface TriggerWatch {
  /** What the last check found. Undefined until one has succeeded. */
  state(): TriggerState | undefined;
  stop(): void;
}

/** Resolves after the first check. It logs the state then, and whenever it changes. */
export async function watchTriggers(catalog: Catalog, logger: Logger): Promise<TriggerWatch> {
  const stopped = new AbortController();
  let last: TriggerState | undefined;

  async function check(): Promise<void> {
    const signal = AbortSignal.any([stopped.signal, AbortSignal.timeout(CHECK_EVERY_MS)]);
    try {
      const { state } = await catalog.triggerStatus(signal);
      if (state !== last) logger[state === 'installed' ? 'info' : 'warn'](MESSAGES[state]);
      last = state;
    } catch (err) {
      // An outage of MySQL has a warning of its own.
      logger.debug({ err }, 'The triggers could not be checked');
    }
  }

  await check();
  const timer = setInterval(check, CHECK_EVERY_MS);
  return {
    state: () => last,
    stop(): void {
      clearInterval(timer);
      stopped.abort();
    },
  };
}
