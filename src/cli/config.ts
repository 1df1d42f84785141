import { Option } from 'commander';
import type { Extension } from '../extensions/index.ts';

export interface ConfigOptions {
  readonly config?: string | undefined;
}

export function configOption(): Option {
  return new Option(
    '--config <file>',
    'a file of extensions (default: shopgraph.config.ts, .js or .mjs)',
  );
}

/** Throws if they do not fit the schema, so that no command acts on a config that `serve` refuses. */
export async function extensionsOf({ config }: ConfigOptions): Promise<Extension[]> {
  const { loadExtensions, mergeResolvers, mergeTypeDefs } = await import('../extensions/index.ts');
  const extensions = await loadExtensions(config);
  if (extensions.length > 0) mergeResolvers(extensions, mergeTypeDefs(extensions));
  return extensions;
}
