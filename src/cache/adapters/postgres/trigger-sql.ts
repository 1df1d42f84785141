/**
 * Writes the triggers for a set of tables. Each puts what a row's change invalidates into
 * `cache_inbox`, where it commits or rolls back with the change.
 *
 * They fire for each row, so that they also see cascades, a write to one partition, and rows that
 * arrive by logical replication. Each has a function of its own, of the same name.
 */
import { type RowName, type Table, triggerName } from '../trigger-tables.ts';

export interface Trigger {
  readonly name: string;
  /** Selects the tables that must have it, as `relid`. */
  readonly tables: string;
  /** One statement, which can be run again. */
  readonly create: string;
}

const MAX_NAME_LENGTH = 63;

/** A row of the inbox that is not JSON invalidates everything. */
const EVERYTHING = "'everything'";

/** Stands for the inbox's schema, which is known only when the function is created. No name has it. */
const SCHEMA = '\0';

/**
 * A function runs with its owner's rights, so that writers need none to the inbox. No setting of the
 * writer's may then decide what its names refer to, or how a value reads as text.
 */
const FUNCTION_OPTIONS = `RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC' SET DateStyle = 'ISO'
SET extra_float_digits = 1 SET bytea_output = 'hex'`;

/** Matches the names of the triggers that any declaration gives under `prefix`. */
export function namePattern(prefix: string): string {
  return `^${prefix}_on_(change|truncate|touch)_.*_[0-9a-f]{8}$`;
}

export function triggersFor(table: Table, prefix: string): Trigger[] {
  const target = table.name.split('.').map(quoteName).join('.');
  const itself = `SELECT ${literal(target)}::regclass AS relid`;
  const withPartitions = `${itself} UNION SELECT relid FROM pg_partition_tree(${literal(target)})`;

  function trigger(kind: 'change' | 'truncate' | 'touch', event: string, body: string): Trigger {
    const definition = `${FUNCTION_OPTIONS}\nAS ${dollarQuoted('body', `BEGIN\n${body}\nEND`)}`;
    const label = `${prefix} on ${kind} ${table.name}`;
    const name = triggerName(label, target + definition, MAX_NAME_LENGTH);
    const createFunction = `CREATE OR REPLACE FUNCTION ${name}() ${definition}`
      .replaceAll('%', '%%')
      .replaceAll(SCHEMA, '%1$s');
    const each = kind === 'truncate' ? 'STATEMENT' : 'ROW';
    const onTable = [
      `CREATE OR REPLACE TRIGGER ${name} ${event} ON %s FOR EACH ${each} EXECUTE FUNCTION ${name}()`,
      // A replicated row has been touched already.
      ...(kind === 'touch' ? [] : [`ALTER TABLE %s ENABLE ALWAYS TRIGGER ${name}`]),
    ];
    // The server checks a function's columns only when it runs, and would then fail the write.
    // Partitions inherit only the triggers for rows. What changed before now was never named.
    const steps = `DECLARE target regclass;
BEGIN
PERFORM ${columnsOf(table).map(quoteName).join(', ')} FROM ${target} LIMIT 0;
EXECUTE format(${dollarQuoted('function', createFunction)},
  (SELECT relnamespace::regnamespace FROM pg_class WHERE oid = 'cache_inbox'::regclass));
REVOKE ALL ON FUNCTION ${name}() FROM PUBLIC;
FOR target IN ${each === 'ROW' ? itself : withPartitions} LOOP
${onTable.map((statement) => `  EXECUTE format('${statement}', target);`).join('\n')}
END LOOP;
INSERT INTO cache_inbox (changes) VALUES (${EVERYTHING});
END`;
    return { name, tables: withPartitions, create: `DO ${dollarQuoted('do', steps)}` };
  }

  const { keys, tags, caches, version, updatedAt } = table;
  const naming = [
    trigger('change', 'AFTER INSERT OR UPDATE OR DELETE', nameChange(table)),
    trigger('truncate', 'AFTER TRUNCATE', `${insert(EVERYTHING)}\nRETURN NULL;`),
  ];
  return [
    ...(keys.length + tags.length + caches.length > 0 ? naming : []),
    ...(version || updatedAt ? [trigger('touch', 'BEFORE UPDATE', touch(table))] : []),
  ];
}

function columnsOf({ keys, tags, columns = [], version, updatedAt }: Table): string[] {
  const named = [...keys, ...tags].flatMap((each) => each.when ?? each.columns);
  return [...new Set([...columns, ...named, version ?? [], updatedAt ?? []].flat())];
}

/** `OLD` is null in an INSERT and `NEW` in a DELETE, and the inbox ignores a null. */
function nameChange({ keys, tags, caches, columns }: Table): string {
  const counts = (when: readonly string[] | undefined): string =>
    when ? `TG_OP <> 'UPDATE' OR ${anyChanged(when)}` : 'TRUE';
  const list = (names: readonly RowName[]): string => {
    const items = names.flatMap((name) => {
      const [before, after] = [text(name, 'OLD'), text(name, 'NEW')];
      const current = name.when ? `CASE WHEN ${counts(name.when)} THEN ${after} END` : after;
      return name.columns.length > 0 ? [current, `nullif(${before}, ${after})`] : current;
    });
    return `ARRAY[\n    ${items.join(',\n    ')}]::text[]`;
  };
  const byCache = keys.map((key) => `${literal(key.cache)}, ${list([key])}`);
  const changes = `json_build_object(
  'keys', json_build_object(${byCache.join(', ')}),
  'tags', ${list(tags)},
  'caches', ARRAY[${caches.map(literal).join(', ')}]::text[])`;

  const conditions = [...keys, ...tags].map(({ when }) => when);
  if (caches.length > 0) conditions.push(columns);
  const compared = conditions.includes(undefined)
    ? undefined
    : [...new Set(conditions.flatMap((when) => when ?? []))];
  return `IF ${counts(compared)} THEN\n${insert(changes)}\nEND IF;\nRETURN NULL;`;
}

function touch({ columns, version, updatedAt }: Table): string {
  const setIfSame = (column: string, value: string): string =>
    `IF NOT (${anyChanged([column])}) THEN NEW.${quoteName(column)} := ${value}; END IF;\n`;
  const sets = [
    version ? setIfSame(version, `OLD.${quoteName(version)} + 1`) : '',
    updatedAt ? setIfSame(updatedAt, 'statement_timestamp()') : '',
  ];
  return `IF ${columns ? anyChanged(columns) : 'TRUE'} THEN\n${sets.join('')}END IF;\nRETURN NEW;`;
}

function text({ template }: RowName, row: 'OLD' | 'NEW'): string {
  return template
    .map((part) => (typeof part === 'string' ? literal(part) : asText(row, part.column)))
    .join(' || ');
}

function anyChanged(columns: readonly string[]): string {
  const tests = columns.map(
    (column) => `${asText('OLD', column)} IS DISTINCT FROM ${asText('NEW', column)}`,
  );
  return tests.join(' OR ') || 'FALSE';
}

/** Not every type has `=`, and by that of `citext` or of a collation, "cafe" may equal "Café". */
function asText(row: 'OLD' | 'NEW', column: string): string {
  return `${row}.${quoteName(column)}::text COLLATE "C"`;
}

function insert(changes: string): string {
  return `INSERT INTO ${SCHEMA}.cache_inbox (changes) VALUES (${changes});`;
}

function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** It reads the same whatever `standard_conforming_strings` is. Knex would bind a bare `?`. */
function literal(value: string): string {
  const escaped = value.replace(/['\\]/g, '$&$&').replaceAll('?', '\\x3f');
  return `${escaped.includes('\\') ? 'E' : ''}'${escaped}'`;
}

function dollarQuoted(tag: string, text: string): string {
  return text.includes(`$${tag}$`) ? dollarQuoted(`${tag}_`, text) : `$${tag}$\n${text}\n$${tag}$`;
}
