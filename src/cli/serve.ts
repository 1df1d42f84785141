import cluster from 'node:cluster';
import { Command } from 'commander';
import { WORKER_VARIABLE } from '../server/process/workers/worker.ts';
import { type ConfigOptions, configOption, extensionsOf } from './config.ts';
import { aborted, stopSignal } from './signals.ts';

const example = `
Example:
  DATABASE_URL=mysql://shop:secret@db/shop REDIS_URL=redis://cache shopgraph serve`;

interface ServeOptions extends ConfigOptions {
  readonly workers?: string | undefined;
}

export function serveCommand(): Command {
  return new Command('serve')
    .summary('serve the API with DATABASE_URL and REDIS_URL')
    .description('Serve the API with DATABASE_URL and REDIS_URL. SIGTERM drains requests first.')
    .option('--workers <n>', 'how many processes share the port, or auto (default: WORKERS, or 1)')
    .addOption(configOption())
    .addHelpText('after', example)
    .action(async (options: ServeOptions) => {
      // A worker's channel to its primary, ours or any other, would keep the process alive.
      await serve(options).finally(() => cluster.worker?.disconnect());
    });
}

async function serve({ workers = process.env.WORKERS, config }: ServeOptions): Promise<void> {
  const signal = stopSignal();
  const { readSettings } = await import('../server/settings/settings.ts');
  const { createLogger } = await import('../server/monitoring/logging/index.ts');
  const settings = readSettings({ ...process.env, WORKERS: workers });
  const extensions = await extensionsOf({ config });
  const logger = createLogger({ level: settings.logLevel });
  // A worker that finds MySQL down exits, and its primary tries again.
  if (!process.env[WORKER_VARIABLE]) {
    const { waitForDatabase } = await import('../server/process/wait-for-database.ts');
    await waitForDatabase(settings, logger, signal);
    if (signal.aborted) return;
  }
  if (settings.workers > 1 && cluster.isPrimary) {
    const { runWorkers } = await import('../server/process/workers/primary.ts');
    return runWorkers(settings.workers, signal, logger);
  }

  const { startServer } = await import('../server/index.ts');
  const server = await startServer(settings, { logger, extensions });
  logger.info({ url: server.url }, 'Serving');
  await aborted(signal);
  logger.info('Draining');
  await server.close();
}
