/**
 * Writes a table's triggers. Each puts the changed row into `cache_inbox`, in the form that
 * `tables/report.ts` reads, where it commits or rolls back with the change. None reads or locks
 * another table. The SQL reads the same whatever the session's character set or quoting mode.
 */
import { CacheUsageError } from '../../api/errors.ts';
import { driverError } from '../sql/caller.ts';
import { findColumn } from '../tables/catalog.ts';
import type { TriggerSource, TriggerWriter } from '../tables/dialect.ts';
import { literal, quoteName } from './server.ts';

type Lines = readonly string[];

/**
 * On MariaDB, a write under LOCK TABLES fails with error 1442 if several of its triggers insert into
 * the inbox, but not if they all call one procedure that does. Dumps leave procedures out.
 */
export const PROCEDURE = 'cache_report';
const PROCEDURE_CHECK = 'cache_report_check';
const CREATE_PROCEDURE = [
  `CREATE PROCEDURE IF NOT EXISTS ${PROCEDURE}(reported LONGTEXT CHARACTER SET utf8mb4) MODIFIES SQL DATA
IF reported IS NOT NULL THEN INSERT INTO cache_inbox (changes) VALUES (reported); END IF`,
  `CALL ${PROCEDURE}(NULL)`,
  `CREATE TRIGGER IF NOT EXISTS ${PROCEDURE_CHECK} BEFORE UPDATE ON cache_tables FOR EACH ROW
BEGIN
  DECLARE EXIT HANDLER FOR 1305 BEGIN END;
  CALL ${PROCEDURE}(NULL);
  SET @cache_has_procedure = TRUE;
END`,
];
/** These write nothing, and set `@cache_has_procedure`. */
export const ASK_FOR_PROCEDURE: Lines = [
  'SET @cache_has_procedure = FALSE',
  'UPDATE cache_tables SET id = id LIMIT 1',
];

/** A trigger must never fail a write. The watch sees that the inbox (1146) or the procedure (1305) has gone. */
const IF_UNREPORTABLE = 'DECLARE EXIT HANDLER FOR 1146, 1305 BEGIN END;';
/** A column has gone, or a value cannot be read as text. No table is used where this is handled. */
const UNREADABLE = 'SQLEXCEPTION, SQLWARNING';

/**
 * Under `binlog_format = MIXED`, naming UUID() has the write sent to replicas as rows. MariaDB would
 * send some as statements, and a replica's own triggers would then take inbox ids that are in use.
 */
const REPLICATE_AS_ROWS = 'IF FALSE THEN DO UUID(); END IF;';

export const LIMIT_LOCK_WAIT =
  'SET @cache_lock_wait = @@SESSION.lock_wait_timeout, SESSION lock_wait_timeout = 1';
export const RESTORE_LOCK_WAIT = 'SET SESSION lock_wait_timeout = @cache_lock_wait';

const LOCK_WAIT_TIMEOUT = 1205;
const DATABASE_DENIED = 1044;
/** To a table, a column and a procedure. */
const COMMAND_DENIED: readonly unknown[] = [1142, 1143, 1370];
const BINARY_LOG_NEEDS_SUPER = 1419;

const NEEDED =
  'Triggers take TRIGGER, SELECT, INSERT and UPDATE, and on MariaDB CREATE ROUTINE and EXECUTE.';

const MAX_TEXT_LENGTH = 255;

export const mysqlTriggerWriter: TriggerWriter = {
  ddl: [
    `CREATE TABLE IF NOT EXISTS cache_inbox (
  id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  changes LONGTEXT CHARACTER SET utf8mb4 NOT NULL
) ENGINE = InnoDB`,
    `CREATE TABLE IF NOT EXISTS cache_tables (
  id CHAR(16) NOT NULL PRIMARY KEY,
  entry MEDIUMTEXT NOT NULL
) ENGINE = InnoDB`,
  ],
  checksFor,
  triggersFor,
  isReportedType,
  namePattern: (prefix) =>
    new RegExp(`^${prefix}_(before|after)_(insert|update|delete)_.*_[0-9a-f]{8}$`),
  drop: (name) => `DROP TRIGGER IF EXISTS ${quoteName(name)}`,
  shared: [PROCEDURE_CHECK],
  async alter(query, statement): Promise<void> {
    await query(LIMIT_LOCK_WAIT);
    // If the last one fails the connection is gone, and its session with it.
    await query(statement).finally(() => query(RESTORE_LOCK_WAIT).catch(() => {}));
  },
  isLockTimeout: (error) => driverError(error).errno === LOCK_WAIT_TIMEOUT,
  explain,
};

/** FLOAT and DOUBLE(M,D) are left out, as they do not compare as their text does. */
export function isReportedType(type: string): boolean {
  const [, text, length] = /^(char|varchar|varbinary)\((\d+)/.exec(type) ?? [];
  if (text) return Number(length) <= MAX_TEXT_LENGTH * (text === 'varbinary' ? 4 : 1);
  return /^(?:(?:tiny|small|medium|big)?int|bool|decimal|double(?!\()|date|enum|uuid)/.test(type);
}

/** Triggers run with their creator's rights, which the server checks only when one fires. */
function checksFor({ table, columns, declaration }: TriggerSource): string[] {
  const read = columns.map(({ name }) => quoteName(name));
  const set = [declaration.version ?? [], declaration.updatedAt ?? []]
    .flat()
    .filter((name) => findColumn({ columns }, name))
    .map(quoteName);
  return [
    `SELECT ${read.join(', ') || 1} FROM ${quoteName(table)} LIMIT 0`,
    ...set.map((column) => `UPDATE ${quoteName(table)} SET ${column} = ${column} WHERE FALSE`),
    "INSERT INTO cache_inbox (changes) SELECT '' FROM DUAL WHERE FALSE",
    'UPDATE cache_tables SET id = id WHERE FALSE',
  ];
}

function triggersFor(source: TriggerSource): ReturnType<TriggerWriter['triggersFor']> {
  const { table, id, columns, reported, skipIfSet, server } = source;
  const usesProcedure = server !== 'MySQL';

  function trigger(event: string, handler: string, lines: Lines): ReturnType<typeof triggersFor> {
    if (lines.length === 0) return [];
    const body = block([handler, ...ifThen(skipIfSet && isUnset(skipIfSet), lines)]);
    const definition = `${event} ON ${quoteName(table)} FOR EACH ROW\n${body.join('\n')}`;
    const name = source.nameOf(event, definition);
    const create = `CREATE TRIGGER IF NOT EXISTS ${name} ${definition}`;
    return [{ name, create: [...(usesProcedure ? CREATE_PROCEDURE : []), create] }];
  }

  // Only `INSERT … VALUES`: with a SELECT it would hold the inbox's auto-increment lock until the
  // writer's statement ends, and deadlock other writers.
  const insert = usesProcedure
    ? `CALL ${PROCEDURE}(cache_changes);`
    : 'INSERT INTO cache_inbox (changes) VALUES (cache_changes);';
  const rowOf = (...parts: Lines): string =>
    call('JSON_ARRAY', [literal(table), `'${id}'`, ...parts]);
  const reporting = (lines: Lines): Lines =>
    block(
      [
        'DECLARE cache_changes LONGTEXT CHARACTER SET utf8mb4;',
        REPLICATE_AS_ROWS,
        ...block(
          [`DECLARE EXIT HANDLER FOR ${UNREADABLE} SET cache_changes = ${rowOf()};`, ...lines],
          ';',
        ),
        ...ifThen('cache_changes IS NOT NULL', [insert]),
      ],
      ';',
    );
  const report = (...parts: Lines): string => `SET cache_changes = ${rowOf(...parts)};`;
  const image = (row: 'OLD' | 'NEW'): string =>
    call(
      'JSON_OBJECT',
      reported.map(
        ({ name, type }) => `${literal(name)}, ${asText(`${row}.${quoteName(name)}`, type)}`,
      ),
    );

  const flags = columns.map(({ name }) => `IF(${changed(name)}, ${literal(name)}, NULL)`);
  // Triggers fire for every row that an UPDATE matches, even if it stays as it was.
  const update = ifThen(
    source.reportsEveryUpdate ? undefined : anyChanged(columns.map(({ name }) => name)),
    [report(image('OLD'), image('NEW'), call('JSON_ARRAY', flags))],
  );
  return [
    ...trigger('AFTER INSERT', IF_UNREPORTABLE, reporting([report('NULL', image('NEW'))])),
    ...trigger('AFTER UPDATE', IF_UNREPORTABLE, reporting(update)),
    ...trigger('AFTER DELETE', IF_UNREPORTABLE, reporting([report(image('OLD'))])),
    ...trigger('BEFORE UPDATE', 'DECLARE EXIT HANDLER FOR 1054 BEGIN END;', touch(source)),
  ];
}

/** On MySQL 8.4 and 9.6, `@name IS NULL` can stay false for other connections once it was so for the first. */
function isUnset(variable: string): string {
  return `COALESCE(LENGTH(@${variable}), -1) < 0`;
}

function asText(value: string, type: string): string {
  return /^(?:\w*binary|\w*blob)\b/.test(type)
    ? `JSON_ARRAY(HEX(${value}))`
    : `CONVERT(${value} USING utf8mb4)`;
}

function touch(source: TriggerSource): Lines {
  const { columns, version, updatedAt, beforeUpdate } = source.declaration;
  const setIfSame = (column: string, value: string): Lines => {
    const name = quoteName(column);
    if (!findColumn(source, column)) return [];
    return ifThen(`NEW.${name} <=> OLD.${name}`, [`SET NEW.${name} = ${value};`]);
  };
  const sets = [
    ...(version ? setIfSame(version, `OLD.${quoteName(version)} + 1`) : []),
    ...(updatedAt ? setIfSame(updatedAt, 'UTC_TIMESTAMP(3)') : []),
    ...(beforeUpdate ? [beforeUpdate] : []),
  ];
  if (sets.length === 0 || !columns) return sets;
  const left = columns.filter((column) => findColumn(source, column));
  return ifThen(anyChanged(left), sets);
}

function anyChanged(columns: Lines): string {
  return columns.map(changed).join('\n  OR ') || 'FALSE';
}

/** By value alone, "cafe" would equal "Café". By bytes alone, a FLOAT would be cut to six digits. */
function changed(column: string): string {
  const [before, after] = [`OLD.${quoteName(column)}`, `NEW.${quoteName(column)}`];
  return `NOT (${before} <=> ${after} AND CAST(${before} AS BINARY) <=> CAST(${after} AS BINARY))`;
}

function explain(error: unknown): unknown {
  const { errno, message = '' } = Object(error);
  const refused = (reason: string): Error =>
    new CacheUsageError('INVALID_ARGUMENT', reason, { cause: error });
  if (errno === BINARY_LOG_NEEDS_SUPER) {
    return refused(
      'The binary log is on, so changing triggers takes the SUPER privilege, or the server ' +
        'setting log_bin_trust_function_creators = 1.',
    );
  }
  if (errno !== DATABASE_DENIED && !COMMAND_DENIED.includes(errno)) return error;
  const privilege = errno === DATABASE_DENIED ? 'CREATE ROUTINE' : message.split(' ')[0];
  return refused(
    `The account lacks the ${privilege.toUpperCase()} privilege: ${message}. ${NEEDED}`,
  );
}

function call(name: string, args: Lines): string {
  if (args.join().length < 80) return `${name}(${args.join(', ')})`;
  return `${name}(\n${indent(args).join(',\n')})`;
}

function ifThen(condition: string | undefined, lines: Lines): Lines {
  return condition ? [`IF ${condition} THEN`, ...indent(lines), 'END IF;'] : lines;
}

function block(lines: Lines, end = ''): Lines {
  return ['BEGIN', ...indent(lines), `END${end}`];
}

function indent(lines: Lines): Lines {
  return lines.map((line) => line.replace(/^/gm, '  '));
}
