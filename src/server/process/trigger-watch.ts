/** Refuses to start without triggers, and keeps track of their state for the log and the metrics. */
import type { TriggerStatus } from '../../cache/index.ts';
import {
  catalogTriggers,
  installCatalogTriggers,
  OPEN_TABLE_NAMES,
  WAYS_OUT,
} from '../../catalog/index.ts';
import type { Logger } from '../monitoring/logging/index.ts';
import type { Services } from './services.ts';

const CHECK_EVERY_MS = 1_000;

export type TriggerState = TriggerStatus['state'] | 'unneeded';

export interface TriggerWatch {
  state(): TriggerState;
  stop(): void;
}

export interface TriggerWatchOptions {
  readonly soleWriter: boolean;
  readonly extensionTables: readonly string[];
}

/** It logs the state at the start, and whenever it changes. */
export async function watchTriggers(
  services: Services,
  { soleWriter, extensionTables }: TriggerWatchOptions,
  logger: Logger,
): Promise<TriggerWatch> {
  if (soleWriter) {
    logger.info('SOLE_WRITER is set, so no triggers are needed. Nobody else may write');
    return { state: () => 'unneeded', stop: () => {} };
  }
  const { cache } = services;
  const tables = [...OPEN_TABLE_NAMES, ...extensionTables];
  const unwatched = (): string[] => tables.filter((name) => !cache.tables().get(name)?.isWatched);
  function state(): TriggerStatus['state'] {
    if (unwatched().length === 0) return 'installed';
    return tables.some((name) => cache.tables().has(name)) ? 'outdated' : 'missing';
  }

  let logged: string | undefined;
  function logState(): void {
    const names = unwatched().join(', ');
    if (names === logged) return;
    logged = names;
    if (!names) logger.info('The triggers are installed, so changes in SQL show within a second');
    else logger.warn(`The triggers are ${state()}, so nothing is cached from ${names}`);
  }

  if (state() !== 'installed') await requireTriggers(services, tables, extensionTables);
  logState();
  const timer = setInterval(logState, CHECK_EVERY_MS);
  return { state, stop: () => clearInterval(timer) };
}

/** Triggers that were installed and never removed are put back, as a restore may have lost them. */
async function requireTriggers(
  { database, cache }: Services,
  tables: readonly string[],
  extensionTables: readonly string[],
): Promise<void> {
  const triggers = catalogTriggers(extensionTables);
  const { missing } = await database.session(({ connection }) => triggers.status(connection));
  if (missing.length === 0) return;
  if (!tables.every((name) => cache.tables().has(name))) {
    throw new Error(
      `The triggers are missing, so a change made in SQL would not show. Run \`shopgraph migrate\`. ${WAYS_OUT}`,
    );
  }
  await installCatalogTriggers(database, extensionTables);
  await cache.sync();
}
