/** Finds the config file, loads it, and checks what it exports. */
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Extension } from './api.ts';

const DEFAULT_FILES = ['ts', 'js', 'mjs'].map((type) => `shopgraph.config.${type}`);

/** What each member of an extension must be. */
const MEMBERS: Record<keyof Extension, [expected: string, accepts: (value: unknown) => boolean]> = {
  typeDefs: ['SDL', (value) => typeof value === 'string' || Object(value).kind === 'Document'],
  resolvers: ['an object', (value) => value === undefined || value === Object(value)],
  migrations: ['a path', (value) => value === undefined || typeof value === 'string'],
  pure: ['true or false', (value) => value === undefined || typeof value === 'boolean'],
};

/** Without `file`, it looks in the working directory. Each `migrations` comes back absolute. */
export async function loadExtensions(file = DEFAULT_FILES.find(existsSync)): Promise<Extension[]> {
  if (file === undefined) return [];
  if (!existsSync(file)) throw new Error(`The config file ${file} does not exist.`);
  const { createJiti } = await import('jiti');
  // So that the file gets this very release, however that was installed.
  const virtualModules = { shopgraph: await import('./public.ts') };
  const { extensions } = await createJiti(import.meta.url, { virtualModules, fsCache: false })
    .import<{ extensions?: unknown }>(resolve(file), { default: true })
    .catch((cause: Error) => {
      throw new Error(`${file} cannot be loaded: ${cause.message}`, { cause });
    });
  if (!Array.isArray(extensions)) throw new Error(`${file} must export { extensions: [...] }.`);
  return extensions.map((each, at) => checked(Object(each), `In ${file}, extensions[${at}]`, file));
}

function checked(extension: Extension, label: string, file: string): Extension {
  const unknown = Object.keys(extension).find((name) => !Object.hasOwn(MEMBERS, name));
  if (unknown) {
    throw new Error(`${label} has ${unknown}, but may have ${Object.keys(MEMBERS).join(', ')}.`);
  }
  for (const [name, [expected, accepts]] of Object.entries(MEMBERS)) {
    if (accepts(extension[name as keyof Extension])) continue;
    throw new Error(`${label}.${name} must be ${expected}.`);
  }
  if (extension.migrations === undefined) return extension;
  const migrations = resolve(dirname(file), extension.migrations);
  if (existsSync(join(migrations, 'meta', '_journal.json'))) return { ...extension, migrations };
  throw new Error(
    `${label}.migrations has no meta/_journal.json in ${migrations}. Run "drizzle-kit generate".`,
  );
}
