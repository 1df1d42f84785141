/** Sets a database up for caches that go by rows, in one call. */
import type { Pool as CallbackPool } from 'mysql2';
import type { Pool } from 'mysql2/promise';
import { checkOptions, describe, invalid } from '../api/check.ts';
import { query as queryMysql } from './mysql/driver.ts';
import { mysqlChangeLogDdl } from './mysql/log.ts';
import { mysqlTriggers } from './mysql/triggers.ts';
import { type PostgresPool, query as queryPostgres } from './postgres/driver.ts';
import { postgresChangeLogDdl } from './postgres/log.ts';
import { postgresTriggers } from './postgres/triggers.ts';
import { someTables, type TriggerTables } from './tables/declaration.ts';
import type { TriggerStatus } from './tables/install.ts';

/** Apart from the triggers of any declaration. */
const OPTIONS = { prefix: 'cache_rows' };
const CACHE_TABLE = /^cache_(?:clock|log|members|inbox|tables)$/;

const MYSQL_TABLES = `SELECT table_name name FROM information_schema.tables
  WHERE table_schema = DATABASE() AND table_type <> 'VIEW' AND engine = 'InnoDB'`;
/** Those on the search path, less the tables of extensions and those that the role may not alter. */
const POSTGRES_TABLES = `SELECT relname AS name FROM pg_class c
  WHERE relkind IN ('r', 'p') AND NOT relispartition AND relpersistence = 'p' AND pg_table_is_visible(oid)
    AND relnamespace <> 'pg_catalog'::regnamespace AND pg_has_role(relowner, 'USAGE') AND relname NOT LIKE '%.%'
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = c.tableoid AND objid = c.oid AND deptype = 'e')`;

/**
 * Creates the change log's tables, and triggers on every table of the pool's database, or on
 * `tables`. Run it again after a migration that adds a table. Gives the status from before.
 *
 * @param pool A pool of `mysql2`, `mysql2/promise` or `pg`.
 */
export async function installTriggers(
  pool: Pool | CallbackPool | PostgresPool,
  options: { readonly tables?: readonly string[] } = {},
): Promise<TriggerStatus> {
  checkOptions('installTriggers', options, { tables: someTables });

  async function prepare(
    query: (sql: string) => Promise<{ name: string }[]>,
    listTables: string,
    ddl: readonly string[],
  ): Promise<TriggerTables> {
    const all = (await query(listTables)).map(({ name }) => name);
    // Even with IF NOT EXISTS, creating a table that exists would take the right to create one.
    const isMissing = (statement: string): boolean =>
      statement.startsWith('CREATE') && !all.some((name) => statement.includes(`EXISTS ${name} (`));
    if (ddl.some(isMissing)) for (const statement of ddl) await query(statement);
    const tables = options.tables ?? all.filter((name) => !CACHE_TABLE.test(name));
    return Object.fromEntries(tables.map((name) => [name, {}]));
  }

  if ('getConnection' in Object(pool)) {
    const mysql = 'promise' in pool ? pool.promise() : (pool as Pool);
    const tables = await prepare((sql) => queryMysql(mysql, sql), MYSQL_TABLES, mysqlChangeLogDdl);
    return mysqlTriggers(tables, OPTIONS).install(mysql);
  }
  if (!('totalCount' in Object(pool))) {
    throw invalid(`installTriggers takes a pool of mysql2 or pg, but got ${describe(pool)}.`);
  }
  const postgres = pool as PostgresPool;
  const query = (sql: string): Promise<{ name: string }[]> => queryPostgres(postgres, sql);
  const tables = await prepare(query, POSTGRES_TABLES, postgresChangeLogDdl);
  return postgresTriggers(tables, OPTIONS).install(postgres);
}
