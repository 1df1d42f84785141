/** Installs, checks and removes the triggers that tell the cache what any writer has changed. */
import type { Connection, Pool } from 'mysql2/promise';
import { checkOptions, describe, invalid, rule } from '../../api/check.ts';
import type { Query } from '../tables/catalog.ts';
import { checkTables, type TriggerTables } from '../tables/declaration.ts';
import { aWord, type ColumnTypes, Installer, type TriggerStatus } from '../tables/install.ts';
import { mysqlDialect } from './dialect.ts';
import { query } from './driver.ts';
import { LIMIT_LOCK_WAIT, RESTORE_LOCK_WAIT } from './trigger-sql.ts';

export interface TriggerOptions {
  /** Starts each trigger's name. Default `cache`. */
  readonly prefix?: string;
  /**
   * A user variable, without its `@`. The triggers skip a connection that has set it, so set it only
   * on one whose every write, for as long as it is open, reports its changes through `write`.
   */
  readonly skipIfSet?: string;
  /** By table, the SQL type of each stored column. With it, `statements` and `script` report whole rows. */
  readonly columnTypes?: ColumnTypes;
}

/** Each method takes a pool or a connection from `mysql2/promise`. */
export interface MysqlTriggers {
  /**
   * Creates the triggers and their tables, for a migration tool. They can be run more than once.
   * Without `columnTypes` those triggers serve only the declaration's keys, tags and caches.
   */
  readonly statements: readonly string[];
  /** The same for the `mysql` client. It ends by listing outdated triggers to drop. */
  readonly script: string;
  /** What `install` would do to this database now, as a script. */
  scriptFor(mysql: Pool | Connection): Promise<string>;
  /** Creates what is missing, and only then drops what is outdated. Gives the status from before. */
  install(mysql: Pool | Connection): Promise<TriggerStatus>;
  /** MySQL shows triggers only to an account with the TRIGGER privilege. */
  status(mysql: Pool | Connection): Promise<TriggerStatus>;
  /** Drops the triggers and ends the watch on their tables. Gives the status from before. */
  remove(mysql: Pool | Connection): Promise<TriggerStatus>;
}

/**
 * Triggers that invalidate the caches after any writer's commit, with or without `write`.
 *
 * @example
 * await mysqlTriggers({
 *   products: { keys: { product: 'id' }, tags: ['category:{category_id}'] },
 * }).install(pool);
 */
export function mysqlTriggers(tables: TriggerTables, options: TriggerOptions = {}): MysqlTriggers {
  checkOptions('mysqlTriggers', options, {
    prefix: aWord,
    skipIfSet: aWord,
    columnTypes: rule('an object of tables by name', (value) => Object(value) === value),
  });
  checkTables('mysqlTriggers', tables);
  const { prefix = 'cache', skipIfSet, columnTypes } = options;
  const sql = mysqlDialect();
  const installer = new Installer(sql, { tables, prefix, skipIfSet });
  const statements = Object.freeze(installer.statements(columnTypes));
  const listOutdated = `SELECT CONCAT('DROP TRIGGER ', trigger_name, ';') AS '-- These are outdated. Run:'
FROM information_schema.triggers
WHERE trigger_schema = DATABASE() AND trigger_name REGEXP '${sql.triggers.namePattern(prefix).source}'
AND NOT EXISTS (SELECT 1 FROM cache_tables WHERE INSTR(CAST(entry AS BINARY), CAST(trigger_name AS BINARY)))`;
  function scriptOf(installing: readonly string[]): string {
    const steps = [LIMIT_LOCK_WAIT, ...installing, RESTORE_LOCK_WAIT, listOutdated];
    return `DELIMITER ;;\n\n${steps.map((step) => `${step};;\n\n`).join('')}DELIMITER ;\n`;
  }

  return {
    statements,
    script: scriptOf(statements),
    scriptFor: (mysql) =>
      onOneConnection(mysql, (run) => installer.statementsFor(run).then(scriptOf)),
    install: (mysql) => onOneConnection(mysql, (run) => installer.install(run)),
    status: (mysql) => onOneConnection(mysql, (run) => installer.status(run)),
    remove: (mysql) => onOneConnection(mysql, (run) => installer.remove(run)),
  };
}

async function onOneConnection<T>(
  mysql: Pool | Connection,
  work: (query: Query) => Promise<T>,
): Promise<T> {
  // Only the driver's callback API has `promise`.
  if (typeof Object(mysql).query !== 'function' || 'promise' in mysql) {
    throw invalid(`Expected a pool or a connection of mysql2/promise, but got ${describe(mysql)}.`);
  }
  const borrowed = 'getConnection' in mysql ? await mysql.getConnection() : undefined;
  try {
    return await work((sql) => query(borrowed ?? mysql, sql));
  } finally {
    borrowed?.release();
  }
}
