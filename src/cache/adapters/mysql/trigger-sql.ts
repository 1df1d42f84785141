/**
 * Writes the triggers for a set of tables. Each puts what a row's change invalidates into
 * `cache_inbox`, where it commits or rolls back with the change. The SQL reads the same in MySQL and
 * MariaDB, and whatever the session's character set or quoting mode.
 *
 * Triggers use only `INSERT … VALUES`. `INSERT … SELECT` would hold the inbox's auto-increment lock
 * until the writer's statement ends, and deadlock other writers.
 */
import { type RowName, type Table, triggerName } from '../trigger-tables.ts';
import { sqlText } from './server.ts';

export interface Trigger {
  readonly name: string;
  readonly create: string;
}

type Lines = readonly string[];

/** A row of the inbox that is not JSON invalidates everything. */
export const INVALIDATE_EVERYTHING = "INSERT INTO cache_inbox (changes) VALUES ('everything')";

/**
 * A list was cut short (1260), or a key is bytes that are not UTF-8 (the others). Depending on the
 * SQL mode, that would either fail the write or name the wrong keys.
 */
const ON_UNNAMEABLE = `DECLARE EXIT HANDLER FOR 1260, 1300, 1366, 1977, 3854 ${INVALIDATE_EVERYTHING};`;

const MAX_NAME_LENGTH = 64;

/** Matches the names of the triggers that any declaration gives under `prefix`, in SQL too. */
export function namePattern(prefix: string): string {
  return `^${prefix}_(before|after)_(insert|update|delete)_.*_[0-9a-f]{8}$`;
}

export function triggersFor(tables: readonly Table[], prefix: string, skipIf?: string): Trigger[] {
  function trigger(event: string, table: string, lines: Lines): Trigger[] {
    if (lines.length === 0) return [];
    const body = skipIf ? ifThen(`@${skipIf} IS NULL`, lines) : lines;
    const definition = `${event} ON ${quoteName(table)} FOR EACH ROW\n${block(body).join('\n')}`;
    const name = triggerName(`${prefix} ${event} ${table}`, definition, MAX_NAME_LENGTH);
    return [{ name, create: `CREATE TRIGGER IF NOT EXISTS ${name} ${definition}` }];
  }

  const parents = new Set(tables.flatMap(({ cascades }) => cascades.map(({ parent }) => parent)));
  return [
    ...tables.flatMap((table) => [
      ...trigger('AFTER INSERT', table.name, nameRow(table, 'NEW')),
      ...trigger('AFTER UPDATE', table.name, nameUpdate(table)),
      ...trigger('AFTER DELETE', table.name, nameRow(table, 'OLD')),
      ...trigger('BEFORE UPDATE', table.name, touch(table)),
    ]),
    ...[...parents].flatMap((parent) => [
      ...trigger('BEFORE DELETE', parent, nameCascadedDeletes(tables, parent)),
      ...trigger('AFTER UPDATE', parent, nameCascadedUpdates(tables, parent)),
    ]),
  ];
}

function nameRow(table: Table, row: 'OLD' | 'NEW'): Lines {
  if (namesNothing(table)) return [];
  const changes = changesJson(table, (names) => jsonArray(names.map((name) => text(name, row))));
  return block([ON_UNNAMEABLE, insert(changes)], ';');
}

/** Triggers fire for every row that an UPDATE matches, even if it stays as it was. */
function nameUpdate(table: Table): Lines {
  if (namesNothing(table)) return [];
  const conditions = [...table.keys, ...table.tags].map(({ when }) => when);
  if (table.caches.length > 0) conditions.push(table.columns);
  const inTemplates = [...table.keys, ...table.tags].flatMap(({ columns }) => columns);
  const compared = [...new Set([...inTemplates, ...conditions.flatMap((when) => when ?? [])])];

  const flag = (column: string): string => quoteName(`changed ${column}`);
  const anyOf = (columns: Lines | undefined): string =>
    columns ? columns.map(flag).join(' OR ') || 'FALSE' : 'TRUE';
  const onlyIf = (columns: Lines | undefined, value: string): Lines =>
    columns?.length === 0 ? [] : [columns ? `IF(${anyOf(columns)}, ${value}, NULL)` : value];
  const changes = changesJson(table, (names) =>
    jsonArray(
      names.flatMap((name) => [
        ...onlyIf(name.when, text(name, 'NEW')),
        ...onlyIf(name.columns, text(name, 'OLD')),
      ]),
    ),
  );
  return block(
    [
      ...compared.map((column) => `DECLARE ${flag(column)} BOOL DEFAULT ${changed(column)};`),
      ON_UNNAMEABLE,
      ...ifThen(anyOf(conditions.includes(undefined) ? undefined : compared), [insert(changes)]),
    ],
    ';',
  );
}

function touch({ columns, version, updatedAt }: Table): Lines {
  const setIfSame = (column: string, value: string): Lines => {
    const name = quoteName(column);
    return ifThen(`NEW.${name} <=> OLD.${name}`, [`SET NEW.${name} = ${value};`]);
  };
  const sets = [
    ...(version ? setIfSame(version, `OLD.${quoteName(version)} + 1`) : []),
    ...(updatedAt ? setIfSame(updatedAt, 'UTC_TIMESTAMP(3)') : []),
  ];
  if (sets.length === 0 || !columns) return sets;
  return ifThen(columns.map(changed).join('\n  OR ') || 'FALSE', sets);
}

/**
 * Names the rows that deleting a row of `parent` will take with it, at any depth. The reads lock,
 * since the writer's snapshot may lack a row that the cascade finds.
 */
function nameCascadedDeletes(tables: readonly Table[], parent: string): Lines {
  function below(path: Lines, joins: Lines, where?: string): Lines {
    const above = path.at(-1) as string;
    return childrenOf(tables, above).flatMap(({ table, column, parentColumn }) => {
      const name = quoteName(table.name);
      const link = `${name}.${quoteName(column)} = ${where ? quoteName(above) : 'OLD'}.${quoteName(parentColumn)}`;
      // A cycle of foreign keys has no fixed depth. It counts only if a row is on it.
      const isCycle = path.includes(table.name);
      if (isCycle) {
        const cycleLink = `again${link.slice(name.length)}`;
        const from = [...joins, where ? `JOIN ${name} again ON ${cycleLink}` : `${name} again`];
        const found = `SELECT 1 FROM ${from.join(' ')} WHERE ${where ?? cycleLink} LOCK IN SHARE MODE`;
        return ifThen(`EXISTS (${found})`, [`${INVALIDATE_EVERYTHING};`]);
      }
      const from = [...joins, where ? `JOIN ${name} ON ${link}` : name];
      const changes = changesJson(table, (names) => {
        const lists = names.map((each) => `JSON_ARRAYAGG(${text(each, name)})`);
        return lists.length === 1 ? `${lists[0]}` : `JSON_MERGE_PRESERVE(${lists.join(', ')})`;
      });
      return [
        `SET cascaded = (SELECT IF(COUNT(*) = 0, NULL, ${changes})
  FROM ${from.join(' ')} WHERE ${where ?? link} LOCK IN SHARE MODE);`,
        ...ifThen('cascaded IS NOT NULL', [insert('cascaded')]),
        ...below([...path, table.name], from, where ?? link),
      ];
    });
  }
  const variable = 'DECLARE cascaded LONGTEXT CHARACTER SET utf8mb4;';
  return block([variable, ON_UNNAMEABLE, ...below([parent], [])], ';');
}

/** A key that other rows refer to hardly ever changes, so it is not worth finding those rows. */
function nameCascadedUpdates(tables: readonly Table[], parent: string): Lines {
  const referenced = new Set(childrenOf(tables, parent).map(({ parentColumn }) => parentColumn));
  return ifThen([...referenced].map(changed).join(' OR '), [`${INVALIDATE_EVERYTHING};`]);
}

function childrenOf(
  tables: readonly Table[],
  parent: string,
): { table: Table; column: string; parentColumn: string }[] {
  return tables.flatMap((table) =>
    table.cascades.filter((key) => key.parent === parent).map((key) => ({ table, ...key })),
  );
}

function namesNothing({ keys, tags, caches }: Table): boolean {
  return keys.length + tags.length + caches.length === 0;
}

/** The inbox's format. Values are raw: whoever drains the inbox escapes them into names. */
function changesJson(table: Table, list: (names: readonly RowName[]) => string): string {
  const { keys, tags, caches } = table;
  const byCache = keys.map((key) => `${literal(key.cache)}, ${list([key])}`);
  const members = [
    keys.length > 0 && `'keys', ${call('JSON_OBJECT', byCache)}`,
    tags.length > 0 && `'tags', ${list(tags)}`,
    caches.length > 0 && `'caches', ${jsonArray(caches.map(literal))}`,
  ];
  return call('JSON_OBJECT', members.filter(Boolean) as string[]);
}

function text({ template }: RowName, row: string): string {
  const parts = template.map((part) =>
    typeof part === 'string'
      ? literal(part)
      : `CONVERT(${row}.${quoteName(part.column)} USING utf8mb4)`,
  );
  return parts.length === 1 ? `${parts[0]}` : `CONCAT(${parts.join(', ')})`;
}

/** By value alone, "cafe" would equal "Café". By bytes alone, a FLOAT would be cut to six digits. */
function changed(column: string): string {
  const [before, after] = [`OLD.${quoteName(column)}`, `NEW.${quoteName(column)}`];
  return `NOT (${before} <=> ${after} AND CAST(${before} AS BINARY) <=> CAST(${after} AS BINARY))`;
}

export function quoteName(name: string): string {
  return `\`${name.replaceAll('`', '``')}\``;
}

function literal(value: string): string {
  return /^[\w :./-]*$/.test(value) ? `'${value}'` : `CONVERT(${sqlText(value)} USING utf8mb4)`;
}

function insert(changes: string): string {
  return `INSERT INTO cache_inbox (changes) VALUES (${changes});`;
}

function jsonArray(items: Lines): string {
  return call('JSON_ARRAY', items);
}

function call(name: string, args: Lines): string {
  if (args.length < 2) return `${name}(${args.join('')})`;
  return `${name}(\n${indent(args).join(',\n')})`;
}

function ifThen(condition: string, lines: Lines): Lines {
  return condition === 'TRUE' ? lines : [`IF ${condition} THEN`, ...indent(lines), 'END IF;'];
}

function block(lines: Lines, end = ''): Lines {
  return ['BEGIN', ...indent(lines), `END${end}`];
}

function indent(lines: Lines): Lines {
  return lines.map((line) => line.replace(/^/gm, '  '));
}
