import { Command } from 'commander';
import { counted } from './format.ts';
import { commandEnvironment } from './services.ts';
import { examples } from './usage.ts';

export function migrateCommand(): Command {
  return new Command('migrate')
    .summary('create or update the tables')
    .description('Create or update the tables. It is safe to run several at once.')
    .addHelpText('after', examples('migrate'))
    .action(async () => {
      const { readDatabaseSettings } = await import('../server/settings/settings.ts');
      const { migrate, openDatabase } = await import('../db/index.ts');
      const database = openDatabase(readDatabaseSettings(await commandEnvironment()));
      try {
        const applied = await migrate(database);
        console.log(
          applied === 0
            ? 'The tables are up to date.'
            : `Applied ${counted(applied, 'migration')}.`,
        );
      } finally {
        await database.close();
      }
    });
}
