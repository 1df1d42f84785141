/** Installs, checks and removes the triggers that tell the cache what any writer has changed. */
import { checkOptions, describe, invalid } from '../../api/check.ts';
import type { Query } from '../tables/catalog.ts';
import { checkTables, type TriggerTables } from '../tables/declaration.ts';
import { aWord, Installer, type TriggerStatus } from '../tables/install.ts';
import { postgresDialect } from './dialect.ts';
import { type PostgresQueryable, query } from './driver.ts';

/** Each method takes a `Pool` of `pg`, or a `Client` that is not inside a transaction. */
export interface PostgresTriggers {
  /**
   * Creates the triggers and their tables, for a migration tool. They can be run more than once.
   * Those triggers serve only the declaration's keys, tags and caches.
   */
  readonly statements: readonly string[];
  /** The same for `psql`. */
  readonly script: string;
  /** What `install` would do to this database now, as a script. */
  scriptFor(postgres: PostgresQueryable): Promise<string>;
  /** Creates what is missing, and only then drops what is outdated. Gives the status from before. */
  install(postgres: PostgresQueryable): Promise<TriggerStatus>;
  /** A trigger that would not fire for every writer, or on every partition, counts as missing. */
  status(postgres: PostgresQueryable): Promise<TriggerStatus>;
  /** Drops the triggers and ends the watch on their tables. Gives the status from before. */
  remove(postgres: PostgresQueryable): Promise<TriggerStatus>;
}

/**
 * Triggers that invalidate the caches after any writer's commit, with or without `write`.
 *
 * @param options `prefix` starts each trigger's name.
 * @example
 * await postgresTriggers({
 *   products: { keys: { product: 'id' }, tags: ['category:{category_id}'] },
 * }).install(pool);
 */
export function postgresTriggers(
  tables: TriggerTables,
  options: { readonly prefix?: string } = {},
): PostgresTriggers {
  checkOptions('postgresTriggers', options, { prefix: aWord });
  checkTables('postgresTriggers', tables);
  const declared = Object.entries(tables).map(([name, { cascades, ...table }]) => [name, table]);
  const installer = new Installer(postgresDialect, {
    // Cascades fire triggers here, so parents need none.
    tables: Object.fromEntries(declared),
    prefix: options.prefix ?? 'cache',
  });
  const statements = Object.freeze(installer.statements());

  return {
    statements,
    script: scriptOf(statements),
    scriptFor: async (postgres) => scriptOf(await installer.statementsFor(queryOn(postgres))),
    install: async (postgres) => installer.install(queryOn(postgres)),
    status: async (postgres) => installer.status(queryOn(postgres)),
    remove: async (postgres) => installer.remove(queryOn(postgres)),
  };
}

function scriptOf(statements: readonly string[]): string {
  return statements.map((statement) => `${statement};\n`).join('\n');
}

function queryOn(postgres: PostgresQueryable): Query {
  if (typeof Object(postgres).query !== 'function') {
    throw invalid(`Expected a Pool or a Client of pg, but got ${describe(postgres)}.`);
  }
  return (sql) => query(postgres, sql);
}
