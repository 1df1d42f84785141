import { Command } from 'commander';
import { counted } from './format.ts';
import { withLoggedProgress } from './progress.ts';
import { commandEnvironment } from './services.ts';
import { examples } from './usage.ts';

export function migrateCommand(): Command {
  return new Command('migrate')
    .summary('create or update the tables')
    .description(
      'Create or update the tables, and index shops for search. It is safe to run several at once, or again if it is cut off.',
    )
    .addHelpText('after', examples('migrate'))
    .action(async () => {
      const { readDatabaseSettings } = await import('../server/settings/settings.ts');
      const { migrate, openDatabase } = await import('../db/index.ts');
      const { deriveAfterMigration } = await import('../catalog/derived/job.ts');
      const database = openDatabase(readDatabaseSettings(await commandEnvironment()));
      try {
        const applied = await migrate(database);
        console.log(
          applied === 0
            ? 'The tables are up to date.'
            : `Applied ${counted(applied, 'migration')}.`,
        );
        const indexed = await withLoggedProgress('Indexing shops', (onProgress) =>
          deriveAfterMigration(database, { onProgress }),
        );
        if (indexed > 0) console.log(`Indexed ${counted(indexed, 'shop')}.`);
      } finally {
        await database.close();
      }
    });
}
