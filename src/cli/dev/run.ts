import { join } from 'node:path';
import { deriveAfterMigration, installCatalogTriggers } from '../../catalog/index.ts';
import { migrate, openDatabase } from '../../db/index.ts';
import { type Extension, journalsOf, tablesOf } from '../../extensions/index.ts';
import {
  allStarted,
  freePort,
  type LocalMysql,
  type LocalRedis,
  ROOMY_BUFFER_POOL_MIB,
  randomSecret,
  startMysql,
  startRedis,
} from '../../local-stack/index.ts';
import { openServices, readSettings, type Settings, startServer } from '../../server/index.ts';
import { type ConfigOptions, extensionsOf } from '../config.ts';
import { withProgress } from '../progress.ts';
import { aborted } from '../signals.ts';
import {
  type DevState,
  dataDirectory,
  devEnvironment,
  devKeyOf,
  readRunningState,
  readState,
  writeState,
} from './state.ts';
import { welcome } from './welcome.ts';

const usualPort = 4000;

/** Serves until `signal` aborts, then stops the server before MySQL and Redis. */
export async function runDev(
  sampleShops: number,
  options: ConfigOptions,
  signal: AbortSignal,
): Promise<void> {
  const extensions = await extensionsOf(options);
  if (await readRunningState()) {
    throw new Error(
      '"shopgraph dev" is already running in this directory. ' +
        'For a second instance, use the "serve" command that it printed.',
    );
  }
  const previous = await readState();
  const [mysql, redis] = await startServers(previous);
  try {
    const state: DevState = {
      databaseUrl: mysql.url,
      redisUrl: redis.url,
      token: previous?.token ?? randomSecret(),
      seeded: previous?.seeded ?? false,
    };
    await writeState(state);
    const settings = readSettings({
      ...process.env,
      ...devEnvironment(state),
      ADMIN_TOKEN: process.env.ADMIN_TOKEN || state.token,
      PORT: process.env.PORT || String(await freePort(usualPort)),
    });

    await prepareDatabase(settings, extensions);
    if (!state.seeded) {
      await addSampleShops(settings, sampleShops, signal);
      await writeState({ ...state, seeded: true });
    }
    signal.throwIfAborted();

    const server = await startServer(settings, { extensions, devKey: devKeyOf(state) });
    // A token that the user supplied may be good elsewhere too, and output ends up in logs.
    const token = process.env.ADMIN_TOKEN ? undefined : state.token;
    console.log(await welcome(server.url, state, token, options.config));
    await aborted(signal);
    await server.close();
  } finally {
    await Promise.all([mysql.stop(), redis.stop()]);
  }
}

async function startServers(previous: DevState | undefined): Promise<[LocalMysql, LocalRedis]> {
  return allStarted<[LocalMysql, LocalRedis]>([
    startMysql({
      bufferPoolMib: ROOMY_BUFFER_POOL_MIB,
      directory: join(dataDirectory, 'mysql'),
      ...(await sameAddress(previous?.databaseUrl)),
    }),
    startRedis({
      directory: join(dataDirectory, 'redis'),
      ...(await sameAddress(previous?.redisUrl)),
      config: [
        ['maxmemory', '1gb'],
        ['maxmemory-policy', 'allkeys-lru'],
      ],
    }),
  ]);
}

/** Reuses the last start's port and password if it can, so that a second instance reconnects. */
async function sameAddress(url: string | undefined): Promise<{ port?: number; password?: string }> {
  if (url === undefined) return {};
  const { port, password } = new URL(url);
  return { port: await freePort(Number(port)), password };
}

async function prepareDatabase(settings: Settings, extensions: Extension[]): Promise<void> {
  const database = openDatabase(settings.database);
  try {
    await migrate(database, journalsOf(extensions));
    await installCatalogTriggers(database, tablesOf(extensions));
    await withProgress('Indexing shops', (onProgress) =>
      deriveAfterMigration(database, { onProgress }),
    );
  } finally {
    await database.close();
  }
}

async function addSampleShops(
  settings: Settings,
  count: number,
  signal: AbortSignal,
): Promise<void> {
  if (count === 0) return;
  const { catalog, close } = await openServices(settings);
  try {
    // The state file may have been lost while the shops were kept.
    if ((await catalog.countShops()) > 0) return;
    await withProgress('Seeding', (onProgress) => catalog.seed(count, { onProgress, signal }));
  } finally {
    await close();
  }
}
