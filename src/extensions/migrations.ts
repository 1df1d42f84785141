/** What the extensions' folders of migrations say. */
import { readMigrationFiles } from 'drizzle-orm/migrator';
import type { Migrations } from '../db/index.ts';
import type { Extension } from './api.ts';

const NAME = '`?([^`\\s(;]+)`?';
const CREATED = new RegExp(`\\bCREATE TABLE (?:IF NOT EXISTS )?${NAME}`, 'gi');
const DROPPED = new RegExp(`\\bDROP TABLE (?:IF EXISTS )?${NAME}`, 'gi');
const RENAMED = new RegExp(`\\b(?:RENAME|ALTER) TABLE ${NAME} (?:RENAME )?TO ${NAME}`, 'gi');

/**
 * Each folder has a journal table of its own. That is named after the time of its first migration,
 * which stays the same when the folder moves, or the config lists it elsewhere.
 */
export function journalsOf(extensions: readonly Extension[]): Migrations[] {
  return foldersOf(extensions).flatMap((folder) => {
    const [first] = readMigrationFiles({ migrationsFolder: folder });
    return first ? { folder, journal: `extension_migrations_${first.folderMillis}` } : [];
  });
}

/** The tables that exist once every migration has run. They get triggers. */
export function tablesOf(extensions: readonly Extension[]): string[] {
  const tables = new Set<string>();
  const statements = foldersOf(extensions)
    .flatMap((migrationsFolder) => readMigrationFiles({ migrationsFolder }))
    .flatMap(({ sql }) => sql.map((statement) => statement.replaceAll(/(?:--.*|\s)+/g, ' ')));
  for (const statement of statements) {
    for (const [, name = ''] of statement.matchAll(DROPPED)) tables.delete(name);
    for (const [, name = ''] of statement.matchAll(CREATED)) tables.add(name);
    for (const [, from = '', to = ''] of statement.matchAll(RENAMED)) {
      if (tables.delete(from)) tables.add(to);
    }
  }
  return [...tables];
}

function foldersOf(extensions: readonly Extension[]): string[] {
  return [...new Set(extensions.flatMap(({ migrations }) => migrations ?? []))];
}
