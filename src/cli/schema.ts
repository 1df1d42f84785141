import { Command } from 'commander';
import { type ConfigOptions, configOption } from './config.ts';
import { examples } from './usage.ts';

export function schemaCommand(): Command {
  return new Command('schema')
    .summary('print the GraphQL schema, with that of the extensions')
    .description('Print the whole GraphQL schema, with that of the extensions. It needs no server.')
    .addOption(configOption())
    .addHelpText('after', examples('schema > schema.graphql'))
    .action(async ({ config }: ConfigOptions) => {
      const { printSchema } = await import('graphql');
      const { loadExtensions, mergeTypeDefs } = await import('../extensions/index.ts');
      // Resolvers are not checked, since their types are generated from what this prints.
      console.log(printSchema(mergeTypeDefs(await loadExtensions(config)).schema));
    });
}
