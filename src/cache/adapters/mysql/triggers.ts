/** Installs, checks and removes the triggers that tell the cache what any writer has changed. */
import type { Connection, Pool, RowDataPacket } from 'mysql2/promise';
import { checkOptions, describe, invalid } from '../../api/check.ts';
import { CacheUsageError } from '../../api/errors.ts';
import {
  aWord,
  inShortTries,
  statusOf,
  type TriggerStatus,
  tableInUse,
} from '../trigger-install.ts';
import { readTables, type Table, type TriggerTables } from '../trigger-tables.ts';
import { INVALIDATE_EVERYTHING, namePattern, quoteName, triggersFor } from './trigger-sql.ts';

export interface TriggerOptions {
  /** Starts each trigger's name. Declarations that share a database need one each. Default `cache`. */
  readonly prefix?: string;
  /**
   * A user variable, without its `@`. The triggers skip a connection that has set it, so set it only
   * on one whose every write, for as long as it is open, names its changes through `write`.
   */
  readonly skipIfSet?: string;
}

/** Each method takes a pool or a connection from `mysql2/promise`. */
export interface MysqlTriggers {
  /** Creates the inbox and the triggers, for a migration tool. They can be run more than once. */
  readonly statements: readonly string[];
  /** The same for the `mysql` client. It ends by listing outdated triggers to drop. */
  readonly script: string;
  /** Creates what is missing, and only then drops what is outdated. Gives the status from before. */
  install(mysql: Pool | Connection): Promise<TriggerStatus>;
  status(mysql: Pool | Connection): Promise<TriggerStatus>;
  /** Drops the triggers and leaves the inbox. Gives the status from before. */
  remove(mysql: Pool | Connection): Promise<TriggerStatus>;
}

const CREATE_INBOX = `CREATE TABLE IF NOT EXISTS cache_inbox (
  id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  changes LONGTEXT CHARACTER SET utf8mb4 NOT NULL
) ENGINE = InnoDB`;
const CHECK_INBOX = "INSERT INTO cache_inbox (changes) SELECT '' FROM DUAL WHERE FALSE";

/** While a change of triggers waits for a table, so does every query of that table. */
const LIMIT_LOCK_WAIT =
  'SET @cache_lock_wait = @@SESSION.lock_wait_timeout, SESSION lock_wait_timeout = 1';
const RESTORE_LOCK_WAIT = 'SET SESSION lock_wait_timeout = @cache_lock_wait';

const ERRNO = {
  tableDenied: 1142,
  columnDenied: 1143,
  noSuchTable: 1146,
  lockWaitTimeout: 1205,
  accessDenied: 1227,
  noSuchTrigger: 1360,
  binaryLogNeedsSuper: 1419,
} as const;

/**
 * Triggers that invalidate the caches after any writer's commit, with or without `write`.
 *
 * @example
 * await mysqlTriggers({
 *   products: { keys: { product: 'id' }, tags: ['category:{category_id}'] },
 * }).install(pool);
 */
export function mysqlTriggers(tables: TriggerTables, options: TriggerOptions = {}): MysqlTriggers {
  checkOptions('mysqlTriggers', options, { prefix: aWord, skipIfSet: aWord });
  const { prefix = 'cache', skipIfSet } = options;
  const declared = readTables('mysqlTriggers', tables);
  const triggers = triggersFor(declared, prefix, skipIfSet);
  const names = triggers.map(({ name }) => name);
  const checks = declared.flatMap(checksOf);
  const ours = `FROM information_schema.triggers
WHERE trigger_schema = DATABASE() AND trigger_name REGEXP '${namePattern(prefix)}'`;

  async function status(connection: Connection): Promise<TriggerStatus> {
    const sql = `SELECT trigger_name ${ours} ORDER BY 1`;
    const [rows] = await connection.query<RowDataPacket[][]>({ sql, rowsAsArray: true });
    const listed = rows.map(([name]) => String(name));
    const current: string[] = [];
    for (const name of names) {
      if (listed.includes(name) || (await existsUnlisted(connection, name))) current.push(name);
    }
    return statusOf(names, current, listed);
  }

  async function install(connection: Connection): Promise<TriggerStatus> {
    const before = await status(connection);
    for (const check of checks) await connection.query(check);
    // Even with IF NOT EXISTS, creating the inbox would take the CREATE privilege.
    await connection.query(CHECK_INBOX).catch((error: unknown) => {
      if (errnoOf(error) !== ERRNO.noSuchTable) throw error;
      return connection.query(CREATE_INBOX).then(() => connection.query(CHECK_INBOX));
    });
    const missing = triggers.filter(({ name }) => before.missing.includes(name));
    await alter(connection, [
      ...missing.map(({ create }) => create),
      // What changed while a trigger was missing was never named.
      ...(missing.length > 0 ? [INVALIDATE_EVERYTHING] : []),
      ...before.outdated.map(drop),
    ]);
    return before;
  }

  async function remove(connection: Connection): Promise<TriggerStatus> {
    const before = await status(connection);
    await alter(connection, [...before.current, ...before.outdated].map(drop));
    return before;
  }

  const statements = Object.freeze([
    ...checks,
    CREATE_INBOX,
    CHECK_INBOX,
    ...triggers.map(({ create }) => create),
    INVALIDATE_EVERYTHING,
  ]);
  const listOutdated = `SELECT CONCAT('DROP TRIGGER ', trigger_name, ';') AS '-- These are outdated. Run:'
${ours}
AND trigger_name NOT IN (\n  '${names.join("',\n  '")}')`;
  const steps = [LIMIT_LOCK_WAIT, ...statements, RESTORE_LOCK_WAIT, listOutdated];

  return {
    statements,
    script: `DELIMITER ;;\n\n${steps.map((step) => `${step};;\n\n`).join('')}DELIMITER ;\n`,
    install: (mysql) => onOneConnection(mysql, install),
    status: (mysql) => onOneConnection(mysql, status),
    remove: (mysql) => onOneConnection(mysql, remove),
  };
}

/**
 * Triggers run with the rights of the account that created them. The server checks neither those nor
 * all columns until one fires, and then fails the write. These statements fail first, and touch no row.
 */
function checksOf({
  name,
  keys,
  tags,
  columns = [],
  cascades,
  version,
  updatedAt,
}: Table): string[] {
  const select = (table: string, read: readonly string[]): string =>
    `SELECT ${[...new Set(read)].map(quoteName).join(', ') || 1} FROM ${quoteName(table)} LIMIT 0`;
  const read = [
    ...columns,
    ...[...keys, ...tags].flatMap((each) => each.when ?? each.columns),
    ...cascades.map(({ column }) => column),
  ];
  const set = [version, updatedAt].flatMap((column) => (column ? quoteName(column) : []));
  return [
    select(name, read),
    ...cascades.map(({ parent, parentColumn }) => select(parent, [parentColumn])),
    ...set.map((column) => `UPDATE ${quoteName(name)} SET ${column} = ${column} WHERE FALSE`),
  ];
}

/** MySQL lists no triggers to an account without the TRIGGER privilege, but says if one exists. */
async function existsUnlisted(connection: Connection, name: string): Promise<boolean> {
  try {
    await connection.query(`SHOW CREATE TRIGGER ${name}`);
    return true;
  } catch (error) {
    if (errnoOf(error) === ERRNO.noSuchTrigger) return false;
    if (errnoOf(error) === ERRNO.accessDenied) return true;
    throw error;
  }
}

function drop(name: string): string {
  return `DROP TRIGGER IF EXISTS ${quoteName(name)}`;
}

/** Runs statements that need a table to themselves, in short tries that let other queries through. */
async function alter(connection: Connection, statements: readonly string[]): Promise<void> {
  await connection.query(LIMIT_LOCK_WAIT);
  try {
    for (const statement of statements) {
      await inShortTries(
        () => connection.query(statement),
        (error) => errnoOf(error) === ERRNO.lockWaitTimeout,
      );
    }
  } finally {
    // If this fails the connection is gone, and its session with it.
    await connection.query(RESTORE_LOCK_WAIT).catch(() => {});
  }
}

async function onOneConnection<T>(
  mysql: Pool | Connection,
  work: (connection: Connection) => Promise<T>,
): Promise<T> {
  const { query, promise } = Object(mysql);
  // Only the driver's callback API has `promise`.
  if (typeof query !== 'function' || promise) {
    throw invalid(`Expected a pool or a connection of mysql2/promise, but got ${describe(mysql)}.`);
  }
  const borrowed = 'getConnection' in mysql ? await mysql.getConnection() : undefined;
  try {
    return await work(borrowed ?? mysql);
  } catch (error) {
    throw explain(error);
  } finally {
    borrowed?.release();
  }
}

function explain(error: unknown): unknown {
  const refused = (message: string): Error =>
    new CacheUsageError('INVALID_ARGUMENT', message, { cause: error });
  switch (errnoOf(error)) {
    case ERRNO.tableDenied:
    case ERRNO.columnDenied: {
      const { message } = error as Error;
      return refused(`The account lacks the ${message.split(' ')[0]} privilege: ${message}.`);
    }
    case ERRNO.binaryLogNeedsSuper:
      return refused(
        'The binary log is on, so changing triggers takes the SUPER privilege, or the server ' +
          'setting log_bin_trust_function_creators = 1.',
      );
    case ERRNO.lockWaitTimeout:
      return tableInUse();
    default:
      return error;
  }
}

function errnoOf(error: unknown): unknown {
  return Object(error).errno;
}
