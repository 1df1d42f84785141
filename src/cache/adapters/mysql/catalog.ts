/** Reads tables from `information_schema`, on MySQL and MariaDB. */
import type { ColumnKind } from '../../rows/types.ts';
import { driverError } from '../sql/caller.ts';
import type { CatalogReader, Column, Glance, Query, Table } from '../tables/catalog.ts';
import { literal, quoteName } from './server.ts';
import { ASK_FOR_PROCEDURE, isReportedType, PROCEDURE } from './trigger-sql.ts';

/** Collations under which printable ASCII equals only itself, in either case. */
const CASELESS =
  /^(?:utf8|ascii).*_(?:general_ci|unicode_ci|unicode_520_ci|0900_ai_ci|uca1400_ai_ci)$/;
const EXACT = /^(?:utf8|ascii).*_bin$/;
/** The rules of a foreign key that change rows. */
const ACTS = /^(?:CASCADE|SET)/;

/** The account may not update `cache_tables`, that is missing, or the server is read-only. */
const CANNOT_ASK: readonly unknown[] = [1142, 1146, 1290];
const WAIT_MS = 100;

type Rows<Names extends string> = (Record<Names, string> & { of: string })[];

export const mysqlCatalog: CatalogReader = { readTables, glance, isBeingChanged };

async function readTables(query: Query, names: readonly string[]): Promise<Table[]> {
  const tables = await listTables(query, names);
  if (tables.length === 0) return [];
  const found = tables.map(({ of }) => of);
  const select = <Names extends string>(columns: string, from: string): Promise<Rows<Names>> =>
    query(`SELECT table_name \`of\`, ${columns} FROM information_schema.${from}`);

  const columns = await select<'name' | 'type' | 'collated' | 'extra' | 'expression'>(
    `column_name name, CONCAT(column_type) type, collation_name collated, extra extra,
       CONCAT(generation_expression) expression`,
    `columns WHERE ${within('table', found)} ORDER BY ordinal_position`,
  );
  const indexes = await select<'name' | 'kind'>(
    `MAX(IF(seq_in_index = 1, column_name, NULL)) name,
       IF(COUNT(*) = 1 AND MAX(non_unique) = 0, 'unique', 'plain') kind`,
    `statistics WHERE ${within('table', found)} GROUP BY table_name, index_name ORDER BY kind DESC`,
  );
  const rules = await select<'name' | 'onDelete' | 'onUpdate'>(
    'constraint_name name, delete_rule onDelete, update_rule onUpdate',
    `referential_constraints WHERE constraint_schema = DATABASE()
       AND table_name IN (${found.map(literal)}) ORDER BY constraint_name`,
  );
  const keys = await select<'name' | 'own' | 'parent' | 'referred'>(
    `constraint_name name, column_name own, referenced_column_name referred, CONCAT(IF(
       referenced_table_schema = table_schema, '', CONCAT(referenced_table_schema, '.')),
       referenced_table_name) parent`,
    `key_column_usage WHERE referenced_table_name IS NOT NULL AND ${within('table', found)}
     ORDER BY ordinal_position`,
  );
  const triggers = await readTriggers(query, found);
  const server = (await isMariaDb(query)) ? 'MariaDB' : 'MySQL';
  const storage = await readStorage(query, server === 'MariaDB');

  // The server may mind case, or not, where it compares names of tables.
  return names.flatMap((name): Table[] => {
    const table =
      tables.find(({ of }) => of === name) ??
      tables.find(({ of }) => of === name.toLowerCase() && !names.includes(of));
    if (!table) return [];
    const ofTable = <Row extends { of: string }>(rows: Row[]): Row[] =>
      rows.filter(({ of }) => of === table.of);
    const own = ofTable(columns);
    const columnOf = ({
      name,
      type,
      collated,
      extra,
      expression,
    }: (typeof own)[number]): Column => ({
      name,
      type,
      kind: kindOf(type, collated),
      index: ofTable(indexes).find((index) => index.name === name)?.kind as Column['index'],
      sources: expression
        ? own.flatMap((each) =>
            expression.toLowerCase().includes(each.name.toLowerCase()) ? each.name : [],
          )
        : undefined,
      isVirtual: /virtual/i.test(extra),
    });
    const parents = ofTable(rules).flatMap(({ name, onDelete, onUpdate }): Table['parents'] => {
      const pairs = ofTable(keys).filter((key) => key.name === name);
      if (!pairs[0] || !(ACTS.test(onDelete) || ACTS.test(onUpdate))) return [];
      const removal = onDelete === 'CASCADE' ? 'delete' : 'set';
      return [
        {
          parent: pairs[0].parent,
          columns: Object.fromEntries(pairs.map(({ own, referred }) => [own, referred])),
          onDelete: ACTS.test(onDelete) ? removal : undefined,
          onUpdate: ACTS.test(onUpdate) ? 'set' : undefined,
        },
      ];
    });
    return [
      {
        name,
        columns: own.map(columnOf),
        parents,
        triggers: ofTable(triggers),
        server,
        created: table.created ?? '',
        storage: storage.get(table.of),
        obstacle: table.engine === 'InnoDB' ? undefined : 'its engine is not InnoDB',
      },
    ];
  });
}

interface TableRow {
  of: string;
  engine: string;
  options: string | null;
  created: string | null;
  isNew: string;
}

/**
 * MariaDB keeps `create_time` with each open copy of a table, and a copy that its purge opened for a
 * virtual column has none. Asking for an index's cardinality fills it in.
 */
async function listTables(query: Query, names: readonly string[], tries = 5): Promise<TableRow[]> {
  const rows = await query<TableRow>(
    `SELECT CONCAT(table_name) \`of\`, engine engine, CONCAT(create_options) options,
       CONCAT(UNIX_TIMESTAMP(create_time)) created, IF(create_time >= NOW() - INTERVAL 1 SECOND, 'yes', '') isNew
     FROM information_schema.tables WHERE table_type <> 'VIEW' AND ${within('table', names)} ORDER BY 1`,
  );
  const untimed = rows.flatMap(({ of, engine, created }) =>
    engine === 'InnoDB' && !created ? of : [],
  );
  if (untimed.length === 0 || tries === 1) return rows;
  await query(
    `SELECT cardinality FROM information_schema.statistics WHERE ${within('table', untimed)}`,
  );
  return listTables(query, names, tries - 1);
}

/** Any ALTER sets `create_time`. That has whole seconds, so it says nothing of a table just made. */
async function glance(query: Query, names: readonly string[], last?: Glance): Promise<Glance> {
  const status = await readStatus(query);
  const rows = await listTables(query, names);

  // To list triggers, MariaDB parses each. So that is done only around a statement that may change one.
  const signs = JSON.stringify([status, rows]);
  const before = last?.notes as
    | { signs: string; isSettled: boolean; triggers: unknown }
    | undefined;
  let notes = before;
  if (signs !== before?.signs || !before.isSettled) {
    const isSettled =
      signs === before?.signs &&
      !(await isBeingChanged(
        query,
        rows.map(({ of }) => of),
      ));
    notes = { signs, isSettled, triggers: await readTriggers(query, names) };
  }

  const isPartitioned = rows.some(({ options }) => options?.includes('partitioned'));
  return {
    text: rows.every(({ isNew }) => !isNew) ? JSON.stringify([rows, notes?.triggers]) : undefined,
    startedAt: `${status.uptime}`,
    truncates: `${status.com_truncate} ${isPartitioned ? status.com_alter_table : ''}`,
    notes,
  };
}

/** `uptime` is reckoned from a fixed time, so it changes only when the server starts. */
async function readStatus(query: Query): Promise<Record<string, string>> {
  const wanted = `variable_name IN ('Uptime', 'Com_truncate', 'Com_alter_table', 'Com_rename_table',
    'Com_create_trigger', 'Com_drop_trigger', 'Com_create_procedure', 'Com_drop_procedure')`;
  const rows = await query<{ Variable_name: string; Value: string }>(
    (await isMariaDb(query))
      ? `SELECT variable_name Variable_name, variable_value - IF(variable_name = 'Uptime', UNIX_TIMESTAMP(), 0) Value
         FROM information_schema.global_status WHERE ${wanted}`
      : `SET timestamp = ${2 ** 31 - 1}; SHOW GLOBAL STATUS WHERE ${wanted}; SET timestamp = DEFAULT`,
  );
  return Object.fromEntries(rows.map((row) => [row.Variable_name.toLowerCase(), row.Value]));
}

/** A statement that asks for a table waits behind one that is changing it. This one soon gives up. */
async function isBeingChanged(query: Query, names: readonly string[]): Promise<boolean> {
  const selects = names.map((name) => `(SELECT 1 FROM ${quoteName(name)} LIMIT 0)`);
  return query(
    `/*M! SET STATEMENT max_statement_time = ${WAIT_MS / 1_000} FOR */
     SELECT /*+ MAX_EXECUTION_TIME(${WAIT_MS}) */ ${['1 cache_probe', ...selects].join(', ')}`,
  ).then(
    () => false,
    () => true,
  );
}

async function readTriggers(
  query: Query,
  names: readonly string[],
): Promise<{ of: string; name: string; created: string; isWorking: boolean }[]> {
  const rows = await query<Rows<'name' | 'created' | 'calls'>[number]>(
    `SELECT event_object_table \`of\`, trigger_name name, CONCAT(UNIX_TIMESTAMP(created)) created,
       IF(action_statement NOT LIKE '%CALL ${PROCEDURE}(%', '', 'yes') calls
     FROM information_schema.triggers WHERE ${within('event_object', names)} ORDER BY trigger_name`,
  );
  const canCall = rows.some(({ calls }) => calls) && (await hasProcedure(query));
  return rows.map(({ calls, ...trigger }) => ({ ...trigger, isWorking: canCall || !calls }));
}

/** The catalog hides it from an account that may not call it, but a trigger can for any account. */
async function hasProcedure(query: Query): Promise<boolean> {
  const listed = await query(`SELECT 1 FROM information_schema.routines
    WHERE routine_schema = DATABASE() AND routine_name = '${PROCEDURE}'`);
  if (listed.length > 0) return true;
  const ask = async (): Promise<boolean> => {
    for (const statement of ASK_FOR_PROCEDURE) await query(statement);
    return (await query('SELECT 1 FROM DUAL WHERE @cache_has_procedure')).length > 0;
  };
  return ask().catch((error: unknown) => {
    if (CANNOT_ASK.includes(driverError(error).errno)) return false;
    throw error;
  });
}

/** By table, InnoDB's ids for it and its partitions. Only an account with PROCESS may read them. */
async function readStorage(query: Query, isMariaDb: boolean): Promise<Map<string, string>> {
  const mayRead = await query(`SELECT 1 FROM information_schema.user_privileges
    WHERE privilege_type = 'PROCESS' AND REPLACE(grantee, '''', '') = CURRENT_USER()`);
  const storage = new Map<string, string>();
  if (mayRead.length === 0) return storage;
  const rows = await query<{ name: string; id: string }>(
    `SELECT name name, CONCAT_WS(':', table_id, n_cols /*!80029 , total_row_versions */) id
     FROM information_schema.${isMariaDb ? 'innodb_sys_tables' : 'innodb_tables'}
     WHERE CAST(SUBSTRING_INDEX(name, '/', 1) AS BINARY) = CAST(DATABASE() AS BINARY) ORDER BY 1`,
  );
  for (const { name, id } of rows) {
    const table = name.replace(/^.*?\/|#p#.*/gi, '');
    storage.set(table, `${storage.get(table) ?? ''}${id},`);
  }
  return storage;
}

async function isMariaDb(query: Query): Promise<boolean> {
  return (await query("SELECT 1 FROM DUAL WHERE VERSION() LIKE '%MariaDB%'")).length > 0;
}

function within(subject: 'table' | 'event_object', names: readonly string[]): string {
  const column = subject === 'table' ? 'table_name' : 'event_object_table';
  return `${subject}_schema = DATABASE() AND ${column} IN (${names.map(literal)})`;
}

/** A TIMESTAMP has none, since each session reads and compares it in a time zone of its own. */
function kindOf(type: string, collation: string | null): ColumnKind | undefined {
  if (!isReportedType(type)) return undefined;
  if (type === 'uuid') return 'uuid';
  if (type.startsWith('date')) return 'time';
  if (type.startsWith('varbinary')) return 'exact';
  if (!collation) return 'number';
  if (EXACT.test(collation)) return 'exact';
  return CASELESS.test(collation) ? 'caseless' : undefined;
}
