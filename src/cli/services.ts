/** Gives one-shot commands their settings and connections. */
import type { Database } from '../db/index.ts';
import type { Environment, Services } from '../server/index.ts';

/** Opens the database, the cache (as a non-member) and the catalog while `use` runs. */
export async function withServices<T>(use: (services: Services) => Promise<T>): Promise<T> {
  // Not through the server's index, which would load Fastify and Apollo for nothing.
  const { readSettings } = await import('../server/settings/settings.ts');
  const settings = readSettings(await commandEnvironment());
  const { openServices } = await import('../server/process/services.ts');
  const services = await openServices(settings);
  try {
    return await use(services);
  } finally {
    for (const { message } of services.cache.stats().redis.warnings) {
      console.error(`warning: ${message}`);
    }
    await services.close();
  }
}

/** Opens only the database, for the commands that must work without Redis. */
export async function withDatabase<T>(use: (database: Database) => Promise<T>): Promise<T> {
  const { readDatabaseSettings } = await import('../server/settings/settings.ts');
  const { openDatabase } = await import('../db/index.ts');
  const database = openDatabase(readDatabaseSettings(await commandEnvironment()));
  try {
    return await use(database);
  } finally {
    await database.close();
  }
}

/**
 * The environment, with the servers of `dev` if it names none. If it names only one, the other is
 * not filled in: a production database must not be paired with a development Redis.
 */
export async function commandEnvironment(): Promise<Environment> {
  const { env } = process;
  if (env.DATABASE_URL || env.REDIS_URL) return env;
  const { devEnvironment, readRunningState } = await import('./dev/state.ts');
  const state = await readRunningState();
  if (state) return { ...env, ...devEnvironment(state) };
  throw new Error(
    'Set DATABASE_URL and REDIS_URL, or start "shopgraph dev" in this directory to use its servers.',
  );
}
