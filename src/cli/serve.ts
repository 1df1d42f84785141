import { Command } from 'commander';
import { aborted, stopSignal } from './signals.ts';

const example = `
Example:
  DATABASE_URL=mysql://shop:secret@db/shop REDIS_URL=redis://cache shopgraph serve`;

export function serveCommand(): Command {
  return new Command('serve')
    .summary('serve the API with DATABASE_URL and REDIS_URL')
    .description('Serve the API with DATABASE_URL and REDIS_URL. SIGTERM drains requests first.')
    .addHelpText('after', example)
    .action(async () => {
      const signal = stopSignal();
      const { readSettings, startServer } = await import('../server/index.ts');
      const { createLogger } = await import('../server/logging/index.ts');
      const settings = readSettings(process.env);
      const logger = createLogger({ level: settings.logLevel });
      const server = await startServer(settings, { logger });
      logger.info({ url: server.url }, 'Serving');
      await aborted(signal);
      logger.info('Draining');
      await server.close();
    });
}
