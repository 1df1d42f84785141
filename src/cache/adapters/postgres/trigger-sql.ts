/**
 * Writes a table's triggers. They put the changed row into `cache_inbox`, in the form that
 * `tables/report.ts` reads, where it commits or rolls back with the change.
 *
 * They fire for each row, so that they also see cascades, a write to one partition, and rows that
 * arrive by logical replication. Each has a function of its own, of the same name.
 */
import { driverError } from '../sql/caller.ts';
import { type Column, findColumn } from '../tables/catalog.ts';
import type { TriggerSource, TriggerWriter } from '../tables/dialect.ts';
import { wholeTableRow } from '../tables/report.ts';
import { kindOf, withDescendants } from './catalog.ts';
import { literal, quoteName, quoteTable } from './server.ts';

/** Stands for the inbox's schema, which is known only when the function is created. No name has it. */
const SCHEMA = '\0';

/**
 * A function runs with its owner's rights, so that writers need none to the inbox. No setting of the
 * writer's may then decide what its names refer to, or how a value reads as text.
 */
const FUNCTION_OPTIONS = `RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC' SET DateStyle = 'ISO'
SET extra_float_digits = 1 SET bytea_output = 'hex'`;

/** While a change of triggers waits for a table, so do its writers. Installers take turns. */
const BEFORE_ALTERING = `SET LOCAL lock_timeout = '1s';
SELECT pg_advisory_xact_lock(hashtext('cache_inbox triggers'))`;
const LOCK_NOT_AVAILABLE = '55P03';

/** A trigger must never fail a write, though a column that it reads has gone or has another type. */
const UNREADABLE = 'EXCEPTION WHEN syntax_error_or_access_rule_violation OR data_exception THEN';
const MAX_TEXT_BYTES = 255;

export const postgresTriggerWriter: TriggerWriter = {
  ddl: [
    `CREATE TABLE IF NOT EXISTS cache_inbox (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  changes text NOT NULL
)`,
    `CREATE TABLE IF NOT EXISTS cache_tables (
  id text PRIMARY KEY,
  entry text NOT NULL
)`,
    // A service whose role was given the log's tables before this one existed must be able to use it.
    `DO $$ DECLARE given record; BEGIN
FOR given IN SELECT grantee, privilege_type FROM pg_class, aclexplode(relacl)
  WHERE oid = to_regclass('cache_log') AND grantee <> 0 LOOP
  EXECUTE format('GRANT %s ON cache_tables TO %s', given.privilege_type, given.grantee::regrole);
END LOOP;
END $$`,
  ],
  checksFor: ({ table, columns }) => [
    `SELECT ${columns.map(({ name }) => quoteName(name)).join(', ')} FROM ${quoteTable(table)} LIMIT 0`,
  ],
  triggersFor,
  isReportedType: (type) => kindOf(type) !== undefined,
  namePattern: (prefix) => new RegExp(`^${prefix}_on_(change|truncate|touch)_.*_[0-9a-f]{8}$`),
  // A function takes its triggers with it.
  drop: (name) => `DROP FUNCTION IF EXISTS ${quoteName(name)}() CASCADE`,
  shared: [],
  alter: (query, statement) => query(`${BEFORE_ALTERING}; ${statement}`),
  isLockTimeout: (error) => driverError(error).code === LOCK_NOT_AVAILABLE,
  explain: (error) => error,
};

function triggersFor(source: TriggerSource): ReturnType<TriggerWriter['triggersFor']> {
  const { version, updatedAt, beforeUpdate } = source.declaration;
  const target = `${literal(quoteTable(source.table))}::regclass`;

  function trigger(kind: string, event: string, body: string): ReturnType<typeof triggersFor> {
    const definition = `${FUNCTION_OPTIONS}\nAS ${dollarQuoted('body', body)}`;
    const name = source.nameOf(`on ${kind}`, definition);
    const createFunction = `CREATE OR REPLACE FUNCTION ${name}() ${definition}`
      .replaceAll('%', '%%')
      .replaceAll(SCHEMA, '%1$s');
    const each = kind === 'truncate' ? 'STATEMENT' : 'ROW';
    const onTable = [
      `CREATE OR REPLACE TRIGGER ${name} ${event} ON %s FOR EACH ${each} EXECUTE FUNCTION ${name}()`,
      // A replicated row has been touched already.
      ...(kind === 'touch' ? [] : [`ALTER TABLE %s ENABLE ALWAYS TRIGGER ${name}`]),
    ];
    // Partitions inherit the triggers for rows, and other children none.
    const lacking = each === 'ROW' ? ` WHERE relid = ${target} OR NOT relispartition` : '';
    const steps = `DECLARE target regclass;
BEGIN
EXECUTE format(${dollarQuoted('function', createFunction)},
  (SELECT relnamespace::regnamespace FROM pg_class WHERE oid = 'cache_inbox'::regclass));
REVOKE ALL ON FUNCTION ${name}() FROM PUBLIC;
FOR target IN ${withDescendants(target)} JOIN pg_class ON oid = relid AND relkind <> 'f'${lacking} LOOP
${onTable.map((statement) => `  EXECUTE format('${statement}', target);`).join('\n')}
END LOOP;
END`;
    return [{ name, create: [`DO ${dollarQuoted('do', steps)}`] }];
  }

  const wholeTable = literal(wholeTableRow(source.table, source.id));
  return [
    ...trigger(
      'change',
      'AFTER INSERT OR UPDATE OR DELETE',
      reporting(readRow(source, wholeTable)),
    ),
    ...trigger('truncate', 'AFTER TRUNCATE', reporting(`reported := ${wholeTable};`)),
    ...(version || updatedAt || beforeUpdate
      ? trigger('touch', 'BEFORE UPDATE', touch(source))
      : []),
  ];
}

/** The INSERT is outside the block that handles errors, where each row would take a transaction id. */
function reporting(statements: string): string {
  return `DECLARE reported text; changed text[];
BEGIN
${statements}
IF to_regclass($inbox$${SCHEMA}.cache_inbox$inbox$) IS NOT NULL THEN
  INSERT INTO ${SCHEMA}.cache_inbox (changes) VALUES (reported);
END IF;
RETURN NULL;
END`;
}

function readRow(source: TriggerSource, wholeTable: string): string {
  const { table, id, columns, reported, named, reportsEveryUpdate } = source;
  // `concat` spells a value as a driver gets it, which a cast does not for `inet` or `char(n)`.
  function value(row: string, column: Column): string {
    const field = `${row}.${quoteName(column.name)}`;
    const isTooLong = `WHEN octet_length(${field}::text) > ${MAX_TEXT_BYTES} THEN 'false'`;
    const limit = kindOf(column.type) === 'exact' && !named.includes(column) ? isTooLong : '';
    return `CASE WHEN ${field}::text IS NULL THEN 'null' ${limit} ELSE to_json(concat(${field}))::text END`;
  }
  function image(row: string, unless: string): string {
    const members = reported.map(
      (column) => `${literal(`${JSON.stringify(column.name)}:`)} || ${value(row, column)}`,
    );
    return `CASE WHEN TG_OP = '${unless}' THEN 'null' ELSE '{' || ${joined(members)} || '}' END`;
  }
  const flags = columns.map(({ name }) => `CASE WHEN ${changed(name)} THEN ${literal(name)} END`);
  const parts = [
    literal(JSON.stringify(table)),
    `' "${id}"'`,
    image('OLD', 'INSERT'),
    image('NEW', 'DELETE'),
    'to_json(changed)::text',
  ];
  return `BEGIN
IF TG_OP = 'UPDATE' THEN
  changed := array_remove(${textArray(flags)}, NULL);
  ${reportsEveryUpdate ? '' : "IF changed = '{}' THEN RETURN NULL; END IF;"}
END IF;
reported := '[' || ${joined(parts)} || ']';
${UNREADABLE} reported := ${wholeTable};
END;`;
}

function touch(source: TriggerSource): string {
  const { columns, version, updatedAt, beforeUpdate = '' } = source.declaration;
  const setIfSame = (column: string, value: string): string =>
    `IF NOT (${changed(column)}) THEN NEW.${quoteName(column)} := ${value}; END IF;\n`;
  const sets = [
    version ? setIfSame(version, `OLD.${quoteName(version)} + 1`) : '',
    updatedAt ? setIfSame(updatedAt, 'statement_timestamp()') : '',
  ];
  const left = columns?.filter((column) => findColumn(source, column));
  return `BEGIN
IF ${left ? left.map(changed).join(' OR ') || 'FALSE' : 'TRUE'} THEN
${sets.join('')}${beforeUpdate}
END IF;
RETURN NEW;
${UNREADABLE} RETURN NEW;
END`;
}

/** Not every type has `=`, and by that of `citext` or of a collation, "cafe" may equal "Café". */
function changed(column: string): string {
  const asText = (row: string): string => `${row}.${quoteName(column)}::text COLLATE "C"`;
  return `${asText('OLD')} IS DISTINCT FROM ${asText('NEW')}`;
}

/** An array, since a function takes at most 100 arguments. NULLs are left out. */
function joined(items: readonly string[]): string {
  return `array_to_string(${textArray(items)}, ',')`;
}

function textArray(items: readonly string[]): string {
  return `ARRAY[\n  ${items.map((item) => `(${item}) COLLATE "C"`).join(',\n  ')}]::text[]`;
}

function dollarQuoted(tag: string, text: string): string {
  return text.includes(`$${tag}$`) ? dollarQuoted(`${tag}_`, text) : `$${tag}$\n${text}\n$${tag}$`;
}
