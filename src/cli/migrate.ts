import { Command } from 'commander';
import { type ConfigOptions, configOption, extensionsOf } from './config.ts';
import { counted } from './format.ts';
import { withLoggedProgress } from './progress.ts';
import { withDatabase } from './services.ts';
import { install } from './triggers.ts';
import { examples } from './usage.ts';

export function migrateCommand(): Command {
  return new Command('migrate')
    .summary('create or update the tables and their triggers')
    .description(
      'Create or update the tables, index shops for search, and install the triggers unless SOLE_WRITER is set. It is safe to run several at once, or again if it is cut off.',
    )
    .addOption(configOption())
    .addHelpText('after', examples('migrate'))
    .action(async (options: ConfigOptions) => {
      const extensions = await extensionsOf(options);
      const { journalsOf, tablesOf } = await import('../extensions/index.ts');
      const { migrate } = await import('../db/index.ts');
      const { deriveAfterMigration } = await import('../catalog/derived/job.ts');
      const { readSoleWriter } = await import('../server/settings/settings.ts');
      const soleWriter = readSoleWriter(process.env);
      await withDatabase(async (database) => {
        const applied = await migrate(database, journalsOf(extensions));
        console.log(
          applied === 0
            ? 'The tables are up to date.'
            : `Applied ${counted(applied, 'migration')}.`,
        );
        const indexed = await withLoggedProgress('Indexing shops', (onProgress) =>
          deriveAfterMigration(database, { onProgress }),
        );
        if (indexed > 0) console.log(`Indexed ${counted(indexed, 'shop')}.`);
        if (!soleWriter) await install(database, tablesOf(extensions));
      });
    });
}
